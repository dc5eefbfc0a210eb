#include "results/analysis/bill/bills.h"

#include "results/analysis/bill/across.h"
#include "results/analysis/bill/attribution.h"
#include "results/analysis/bill/service.h"
#include "results/analysis/bill/standing.h"
#include "results/analysis/bill/within.h"
#include "results/meta.h"
#include "results/setting.h"
#include "util/memory.h"

struct biller {
    struct bills *bills;
    const struct run *runs;
    const struct matrix *matrix;
    const struct rates *rates;
    const struct result *baseline; /* of the plain results, under --rate; else NULL */
    GHashTable *setup_of;          /* by result */
    GHashTable *ranked;            /* a set of setups */
};

static bool is_ranked(const struct biller *biller, const struct result *result)
{
    return g_hash_table_contains(biller->ranked, g_hash_table_lookup(biller->setup_of, result));
}

/* Every experiment; and beside one, the first setup of each other CPU, for its whole cost. */
static void choose_ranked(const struct biller *biller)
{
    const struct setups *setups = &biller->bills->setups;
    const struct setup *end = setups->items + setups->count;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (const struct setup *setup = setups->items; setup < end; setup++)
        if (setup->is_experiment)
            g_ptr_array_add(chosen, (void *)setup);
    for (const struct setup *setup = setups->items; chosen->len && setup < end; setup++) {
        bool is_new = posture_is_recorded(setup_result(setup)), has_peer = false;
        for (size_t i = 0; i < chosen->len; i++) {
            is_new &= !setting_same_cpu(setup_result(setup), setup_result(chosen->pdata[i]));
            has_peer |= meta_agrees(setup_result(setup), setup_result(chosen->pdata[i]), "method");
        }
        if (is_new && has_peer)
            g_ptr_array_add(chosen, (void *)setup);
    }
    for (size_t i = 0; i < chosen->len; i++)
        g_hash_table_add(biller->ranked, chosen->pdata[i]);
}

/* Two results of one configuration are set against each other. More are taken for its repeats. */
static struct party plain_party(const struct biller *biller, const struct state *state, size_t i)
{
    if (biller->bills->all.count == 2)
        return (struct party){{&state->results.results[i], 1}, state->results.results[i]->name};
    const bool named = state->results.count > 1 && biller->matrix->count == 1;
    return (struct party){state->results, named ? state->name : matrix_result(state)->name};
}

static struct party baseline_party(const struct biller *biller)
{
    const struct state *state = matrix_state_of(biller->matrix, biller->baseline);
    size_t i = 0;
    while (state->results.results[i] != biller->baseline)
        i++;
    return plain_party(biller, state, i);
}

static void add_results_of(const struct biller *biller, struct bill *bill,
                           const struct state *state)
{
    for (size_t i = 0; i < state->results.count; i += plain_party(biller, state, i).results.count) {
        const struct party party = plain_party(biller, state, i);
        const struct result *first = party.results.results[0];
        if (first != bill->reference.results.results[0] && !is_ranked(biller, first) &&
            boundary_run(biller->runs, first)->measure == MEASURE_TIME)
            across_price(bill, line_add(bill, LINE_RESULT, party.name, party.name), party,
                         bill->reference);
    }
}

static void add_results(const struct biller *biller, struct bill *bill)
{
    const struct matrix *matrix = biller->matrix;
    for (const struct cpu_model *cpu = matrix->cpus; cpu < matrix->cpus + matrix->count; cpu++)
        for (size_t i = 0; i < cpu->count; i++)
            add_results_of(biller, bill, &cpu->states[i]);
}

/* Of a line's clear charges, the largest part of the whole; under --rate, the service's. */
static double weight_of(const struct bill_line *line)
{
    double most = 0;
    for (enum boundary at = 0; at < BOUNDARIES; at++)
        most = fmax(most, line->at[at].is_clear ? line->at[at].pct.value : 0);
    return isnan(line->at[BOUNDARY_SERVICE].pct.value) ? most
                                                       : line->at[BOUNDARY_SERVICE].pct.value;
}

static int dearest_first(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    const struct bill_line *a = left, *b = right;
    if (a->kind != b->kind || a->kind >= LINE_UNATTRIBUTED)
        return (int)a->kind - (int)b->kind;
    return line_has_figures(b) - line_has_figures(a)
               ?: (weight_of(a) < weight_of(b)) - (weight_of(a) > weight_of(b))
               ?: strcmp(a->name, b->name);
}

static struct subset results_of(const struct setup *setup)
{
    struct subset all = {0};
    for (const struct booted *state = setup->states; state < setup->states + setup->count; state++)
        for (size_t i = 0; i < state->results.count; i++)
            *APPEND(all.results, all.count) = state->results.results[i];
    return all;
}

/* Under --rate, the bill that holds the baseline also prices the plain results against it. */
static void add_bill(const struct biller *biller, const struct setup *setup)
{
    const bool has_baseline =
        biller->baseline && g_hash_table_lookup(biller->setup_of, biller->baseline) == setup;
    const bool ranked = g_hash_table_contains(biller->ranked, setup);
    struct bill bill = {
        setup,
        has_baseline && !ranked ? baseline_party(biller) : attribution_party(setup->defaults),
        boundary_run(biller->runs, setup_result(setup))->measure, .is_ranked = ranked};
    if (!ranked && !has_baseline && !within_has_conditions(bill.reference.results))
        return;
    const struct subset own = results_of(setup);
    const bool has_rows = boundary_choose_rows(biller->runs, bill.reference.results,
                                               has_baseline ? biller->bills->all : own, bill.rows);
    g_free(own.results);
    if (!has_rows)
        return;
    across_add_whole(&bill);
    if (setup->is_experiment)
        attribution_add_lines(&bill);
    within_add_conditions(&bill, biller->runs);
    if (has_baseline)
        add_results(biller, &bill);
    if (biller->rates && bill.measure == MEASURE_TIME)
        service_price(&bill, biller->rates);
    g_qsort_with_data(bill.lines, (int)bill.count, sizeof *bill.lines, dearest_first, NULL);
    *APPEND(biller->bills->items, biller->bills->count) = bill;
}

/* The baseline if it has real times, or else the first result that does; or NULL. */
static const struct result *timed_baseline(const struct set *set, const struct run *runs,
                                           const struct matrix *matrix)
{
    if (boundary_run(runs, matrix->baseline)->measure == MEASURE_TIME)
        return matrix->baseline;
    for (size_t i = 0; i < set->count; i++)
        if (runs[i].measure == MEASURE_TIME)
            return runs[i].result;
    return NULL;
}

struct bills bills_of(const struct set *set, const struct run *runs, const struct matrix *matrix,
                      const struct rates *rates)
{
    struct bills bills = {setups_of(set), .all = set_all(set)};
    g_autoptr(GHashTable) setup_of = g_hash_table_new(NULL, NULL),
                          ranked = g_hash_table_new(NULL, NULL);
    for (struct setup *setup = bills.setups.items; setup < bills.setups.items + bills.setups.count;
         setup++) {
        const struct subset own = results_of(setup);
        for (size_t i = 0; i < own.count; i++)
            g_hash_table_insert(setup_of, (void *)own.results[i], setup);
        g_free(own.results);
    }
    const struct biller biller = {
        &bills,   runs,  matrix, rates, rates ? timed_baseline(set, runs, matrix) : NULL,
        setup_of, ranked};
    choose_ranked(&biller);
    for (size_t i = 0; i < bills.setups.count; i++)
        add_bill(&biller, &bills.setups.items[i]);
    standing_rank(bills.items, bills.count);
    return bills;
}

void bills_free(struct bills *bills)
{
    for (struct bill *bill = bills->items; bill < bills->items + bills->count; bill++) {
        EACH_LINE (line, bill)
            posture_change_free(&line->change);
        g_free(bill->lines);
        strings_free(&bill->unpriced);
        strings_free(&bill->left_on);
    }
    g_free(bills->items);
    g_free(bills->all.results);
    setups_free(&bills->setups);
}
