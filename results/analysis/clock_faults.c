#include "results/analysis/clock_faults.h"

/* Two watches of one clock stay within this factor of each other. */
static const double CLEARLY = 2.02;

bool clock_faults_is_stuck(const struct row *row)
{
    return row->step.kind == STEP_AT_LEAST && !(row->step.ns <= CLEARLY * row->resolution_ns);
}

bool clock_faults_is_coarser(const struct row *a, const struct row *b)
{
    return a && b && row_least_step(a) > CLEARLY * row_most_step(b);
}

static const struct row *finer_row(const struct run *run, const struct row *row)
{
    const struct row *const others[] = {
        run_find(run, run_key(run, row->key.on[AXIS_CASE], row->key.on[AXIS_PATH])),
        run_find(run, key_with(row->key, AXIS_PATH, "libc")),
        run_find(run, key_with(row->key, AXIS_PATH, "vdso")),
        run_find(run, key_with(row->key, AXIS_PATH, "syscall")),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (clock_faults_is_coarser(row, others[i]))
            return others[i];
    return NULL;
}

static void count(struct clock_fault *fault, const struct row *row, const struct row *finer)
{
    if (!fault->rows++ || row_has(row, TRAIT_HEADLINE) > row_has(fault->row, TRAIT_HEADLINE)) {
        fault->row = row;
        fault->finer = finer;
    }
}

struct clock_faults clock_faults_of(const struct run *run)
{
    struct clock_faults faults = {0};
    EACH_ROW (row, run->result) {
        const struct row *finer = row->step.kind ? finer_row(run, row) : NULL;
        if (row->step.backwards > 0)
            count(&faults.of[CLOCK_WENT_BACK], row, NULL);
        if (clock_faults_disagrees(row))
            count(&faults.of[CLOCK_DISAGREES], row, NULL);
        if (clock_faults_is_stuck(row))
            count(&faults.of[CLOCK_STUCK], row, NULL);
        else if (finer)
            count(&faults.of[CLOCK_COARSER], row, finer);
    }
    return faults;
}
