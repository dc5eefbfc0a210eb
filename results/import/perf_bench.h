/*
 * perf bench syscall, which calls libc. The call is named some lines above its figure:
 *   # Executed 10000000 getppid() calls
 *         0.079223 usecs/op
 *         12622549 ops/sec
 */
#pragma once

#include "results/import/scan.h"

enum line_kind perf_bench_read(const char *text, struct scanned_row *scanned,
                               char state[SCAN_NAME_SIZE]);
