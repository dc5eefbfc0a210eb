/* Moves a check from CPU to CPU. */
#pragma once

/* Skips the check unless at least `wanted` CPUs are allowed; gives their number. */
unsigned affinity_require(unsigned wanted);
/* Then pins this thread to the allowed CPU at `turn`, modulo their number, and gives that CPU. */
unsigned affinity_move(unsigned turn);
