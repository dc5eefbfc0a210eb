#include "results/analysis/bill/within.h"

#include "results/analysis/addition.h"
#include "results/working_set.h"
#include "util/memory.h"
#include "util/text.h"

/* One figure of each run. Disturbed runs count only where there is no other. */
struct draws {
    struct estimate *costs, *cycles;
    size_t count, cycle_count;
    bool disturbed;
};

static bool is_listed(const struct row *row)
{
    return !key_is_usual_on(&row->key, AXIS_CONDITION) && !working_set_of(&row->key).size;
}

bool within_has_conditions(struct subset results)
{
    for (size_t i = 0; i < results.count; i++)
        EACH_ROW (row, results.results[i])
            if (is_listed(row))
                return true;
    return false;
}

static void draw(struct draws *draws, struct added_cost added, double dof, bool disturbed)
{
    if (isnan(added.cost.value) || (disturbed && draws->count && !draws->disturbed))
        return;
    if (draws->disturbed && !disturbed)
        draws->count = draws->cycle_count = 0;
    draws->disturbed = disturbed;
    *APPEND(draws->costs, draws->count) = estimate_with_error(added.cost, dof);
    *APPEND(draws->cycles, draws->cycle_count) = estimate_with_error(added.cycles, dof);
}

static void price_at(const struct bill *bill, struct bill_line *line, enum boundary at,
                     const struct run *runs)
{
    const struct key key = key_with(bill->rows[at]->key, AXIS_CONDITION, line->name);
    struct draws draws = {0};
    for (size_t i = 0; i < bill->reference.results.count; i++) {
        const struct run *run = boundary_run(runs, bill->reference.results.results[i]);
        const struct row *row = run_find(run, key), *plain = row ? run_plain(run, row) : NULL;
        if (plain && row_has_cost(row))
            draw(&draws, addition_of_condition(run, row), row->figures.dof,
                 row_is_disturbed(row) || row_is_disturbed(plain));
        else if (row && row->status != STATUS_OK)
            line->unmeasured = line->unmeasured ?: row;
    }
    struct charge *charge = &line->at[at];
    charge->too_high = charge->too_low = draws.disturbed;
    charge->cycles = estimate_mean(draws.cycles, draws.count);
    line_charge(bill, line, at, estimate_mean(draws.costs, draws.count));
    g_free(draws.costs);
    g_free(draws.cycles);
}

/* The call under CONDITION+working-set=SIZE, less the same under working-set=SIZE. */
static void price_amid_work(const struct bill *bill, struct bill_line *line, const struct run *run)
{
    const struct key call = bill->rows[BOUNDARY_CALL]->key;
    EACH_ROW (row, run->result) {
        const char *work = row->key.on[AXIS_CONDITION];
        const struct key same = key_with(call, AXIS_CONDITION, work);
        if (!key_equal(&same, &row->key) || !working_set_is_alone(&row->key))
            continue;
        const struct row *joined =
            run_find(run, key_with(call, AXIS_CONDITION, text_of("%s+%s", line->name, work)));
        if (!row_is_real(row) || !row_is_real(joined) || row_is_disturbed(row) ||
            row_is_disturbed(joined))
            continue;
        const double by = joined->figures.ns.value - row->figures.ns.value;
        const double half_width =
            hypot(estimate_half_width(joined->figures.ns), estimate_half_width(row->figures.ns));
        line_take_amid_work(line, estimate_within(by, by - half_width, by + half_width));
    }
}

static void add_condition(struct bill *bill, const char *name, const struct run *runs)
{
    struct bill_line *line = line_add(bill, LINE_CONDITION, name, name);
    for (enum boundary at = 0; at < BOUNDARIES; at++)
        if (bill->rows[at])
            price_at(bill, line, at, runs);
    for (size_t i = 0; bill->rows[BOUNDARY_CALL] && i < bill->reference.results.count; i++)
        price_amid_work(bill, line, boundary_run(runs, bill->reference.results.results[i]));
    line->unmeasured = line_has_figures(line) ? NULL : line->unmeasured;
}

void within_add_conditions(struct bill *bill, const struct run *runs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < bill->reference.results.count; i++)
        EACH_ROW (row, bill->reference.results.results[i])
            if (is_listed(row) && g_hash_table_add(seen, (void *)row->key.on[AXIS_CONDITION]))
                add_condition(bill, row->key.on[AXIS_CONDITION], runs);
}
