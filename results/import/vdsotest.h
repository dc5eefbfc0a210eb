/*
 * vdsotest, in its present and its older format:
 *   clock-gettime-tai:    vdso: 23 nsec/call
 *   getcpu vdso calls per second:   4972290 (1.01x speedup)
 */
#pragma once

#include "results/import/scan.h"

enum line_kind vdsotest_read(const char *text, struct scanned_row *scanned,
                             char state[SCAN_NAME_SIZE]);
