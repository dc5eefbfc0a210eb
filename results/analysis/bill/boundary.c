#include "results/analysis/bill/boundary.h"

/* BOUNDARIES for a row that stands for none. A guest's count leaves out what its host does. */
static enum boundary boundary_of(const struct run *run, const struct row *row)
{
    if (!row_has_cost(row) || !run_is_usual(run, &row->key) ||
        !key_is_usual_on(&row->key, AXIS_CONDITION))
        return BOUNDARIES;
    if (run_prices_entry(run, row))
        return BOUNDARY_CALL;
    if (row->traits.suite != SUITE_CROSSINGS)
        return BOUNDARIES;
    switch (row->traits.crossing) {
    case CROSSING_SYSCALL:
        return row_has(row, TRAIT_DEEP) ? BOUNDARY_DEEP_CALL : BOUNDARIES;
    case CROSSING_FAULT:
        return BOUNDARY_FAULT;
    case CROSSING_SWITCH:
        return row_has(row, TRAIT_SOCKETS) ? BOUNDARY_SOCKET_SWITCH : BOUNDARY_SWITCH;
    case CROSSING_VMEXIT:
        return run->measure == MEASURE_TIME ? BOUNDARY_VM_EXIT : BOUNDARIES;
    default:
        return BOUNDARIES;
    }
}

static bool is_better(const struct row *row, const struct row *other)
{
    const int order = row_has(other, TRAIT_OTHER_PROCESS) - row_has(row, TRAIT_OTHER_PROCESS);
    return order ? order < 0 : run_prices_entry_better(row, other);
}

static size_t count_having(const struct run *runs, struct subset all, struct key key)
{
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++)
        count += row_has_cost(run_find(boundary_run(runs, all.results[i]), key));
    return count;
}

bool boundary_choose_rows(const struct run *runs, struct subset reference, struct subset all,
                          const struct row *rows[BOUNDARIES])
{
    g_auto(auto_keys) tried = {0};
    size_t most[BOUNDARIES] = {0};
    for (size_t i = 0; i < reference.count; i++) {
        const struct run *run = boundary_run(runs, reference.results[i]);
        EACH_ROW (row, run->result) {
            const enum boundary at = boundary_of(run, row);
            if (at == BOUNDARIES || keys_has(&tried, row->key))
                continue;
            keys_add(&tried, row->key);
            const size_t having = count_having(runs, all, row->key);
            if (!rows[at] || having > most[at] ||
                (having == most[at] && is_better(row, rows[at]))) {
                rows[at] = row;
                most[at] = having;
            }
        }
    }
    return tried.count;
}
