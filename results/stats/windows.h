/*
 * From the windows of the exact method to a row's count of instructions. A window is a loop and
 * then one of twice as many calls; their difference holds the calls and nothing else.
 */
#pragma once

#include "results/stats/figures.h"
#include "results/stats/sample.h"

struct counted_window {
    double once, twice; /* the instructions of its loops */
    uint32_t calls, process;
    bool interrupted;
};

/* Zeroed means empty. Those of one process are adjacent. */
struct windows {
    struct counted_window *items;
    size_t count;
};

void windows_add(struct windows *windows, const struct sample *sample);
/* There is at least one. A row that follows the scheduler never counts as exact. */
void windows_describe(const struct windows *windows, bool follows_scheduler,
                      struct figures *figures);
/* Whether that leaves out the windows that were interrupted. */
bool windows_count_clean_only(const struct windows *windows);
