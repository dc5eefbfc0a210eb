/* Counts instructions, in a guest whose counter advances by one for each. */
#pragma once

#include <stdbool.h>

/* Whether the CPU's counter does so, as under QEMU's -icount shift=0. */
bool exact_counter_counts_instructions(void);
void exact_job(void);
