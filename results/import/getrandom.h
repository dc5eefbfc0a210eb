/*
 * The kernel's selftest vdso_test_getrandom, which asks for four bytes a call:
 *   vdso: 25000000 times in 0.527882568 seconds
 *   vdso: 25000000 x 256 times in 29.405172862 seconds
 */
#pragma once

#include "results/import/scan.h"

enum line_kind getrandom_read(const char *text, struct scanned_row *scanned,
                              char state[SCAN_NAME_SIZE]);
