#include "report/pages/matrix/prices.h"

#include "report/names.h"
#include "report/number.h"
#include "report/pages/compare/doubts.h"
#include "results/meta.h"
#include "util/text.h"

enum { DEFAULT_RATE = 100000, MOST_FINDINGS = 6 };

static const char *const unpriced_words[] = {
    [UNPRICED_IS_BASELINE] = "baseline",  [UNPRICED_NO_BASELINE] = "no baseline",
    [UNPRICED_EMULATED] = "emulated",     [UNPRICED_OTHER_METHOD] = "other method",
    [UNPRICED_OTHER_ROWS] = "other rows", [UNPRICED_NOT_MEASURED] = "not measured",
    [UNPRICED_UNLIKE_COUNTS] = "unlike",
};

/* With the CPU's id where a hypervisor gives different CPUs one name. */
static const char *cpu_name(const struct view *view, const struct cpu_model *cpu)
{
    const struct result *result = matrix_result(cpu->states);
    const char *model = meta_get(result, "cpu.model");
    for (const struct cpu_model *other = view->matrix.cpus;
         other < view->matrix.cpus + view->matrix.count; other++)
        if (other != cpu && meta_is(matrix_result(other->states), "cpu.model", model))
            return text_of("%s (%s)", names_or(model, "CPU"),
                           names_or(meta_get(result, "cpu.id"), meta_get(result, "arch")));
    return names_or(model, "an unrecorded CPU");
}

static double call_rate(const struct view *view)
{
    return view->options->rate > 0 ? view->options->rate : DEFAULT_RATE;
}

static bool is_counted(const struct price *price)
{
    return price->measure == MEASURE_INSTRUCTIONS;
}

/* In percent. Unknown for a count, and under --relative, where it would give the time away. */
static struct estimate core_share(const struct view *view, const struct price *price)
{
    return estimate_scaled(price->added, view->options->relative || is_counted(price)
                                             ? NAN
                                             : 100 * call_rate(view) / 1e9);
}

/* Its runs pool, so one that was undisturbed makes it a figure. `state` may be NULL. */
static enum bound state_bound(const struct view *view, const struct state *state)
{
    const struct key *call = &view->pricing.call;
    enum bound bound = BOUND_NONE;
    for (size_t i = 0; state && i < state->results.count; i++) {
        const struct run *run = &view->runs[state->results.results[i] - view->runs->result];
        const struct row *row = run_timed(run, call->on[AXIS_CASE], call->on[AXIS_PATH]);
        if (row && !bound_of(row))
            return BOUND_NONE;
        bound |= bound_of(row);
    }
    return bound;
}

/* Of all that the state adds. An uncertain unit scales a difference of either sign. */
static enum bound added_bound(const struct view *view, const struct price *price)
{
    return view->unit_bound ? BOUND_ROUGH
                            : bound_against(state_bound(view, price->state),
                                            state_bound(view, price->cpu->baseline));
}

static void add_change_cell(struct draft *draft, struct table *table, const struct price *price,
                            struct estimate added, enum bound bound, bool is_clear)
{
    struct cell *cell = is_counted(price) ? table_count(table, added, "+")
                                          : table_bounded_difference(table, added, bound);
    if (is_clear)
        draft_sign(draft, cell, SIGN_CHANGED);
}

static void add_added_cell(struct draft *draft, struct table *table, const struct price *price)
{
    if (price->unpriced)
        table_cell(table, "%s", unpriced_words[price->unpriced])->mark = MARK_FAINT;
    else
        add_change_cell(draft, table, price, price->added, added_bound(draft->view, price),
                        price->is_clear);
}

/* That of a CPU's figures. A state of another measure than its baseline's has no price. */
static enum measure measure_of(const struct price *prices)
{
    enum measure measure = MEASURE_NONE;
    for (const struct price *price = prices; price < prices + prices->cpu->count; price++) {
        if (price->state == prices->cpu->baseline && price->measure != MEASURE_NONE)
            return price->measure;
        measure = MIN(measure, price->measure);
    }
    return measure;
}

/* `prices` are those of one CPU. */
static void add_matrix_line(struct draft *draft, struct table *table, const struct price *prices,
                            const struct strings *states)
{
    table_cell(table, "%s", cpu_name(draft->view, prices->cpu));
    for (size_t i = 0; i < states->count; i++) {
        size_t at = 0;
        while (at < prices->cpu->count && !g_str_equal(prices[at].state->name, states->items[i]))
            at++;
        if (at < prices->cpu->count)
            add_added_cell(draft, table, &prices[at]);
        else
            table_number(table, NAN);
    }
}

static void add_matrix(struct draft *draft, const struct pricing *pricing)
{
    g_auto(auto_strings) states = {0};
    for (int any = 0; any < 2; any++)
        for (size_t i = 0; i < pricing->count; i++)
            if (any || pricing->prices[i].unpriced == UNPRICED_IS_BASELINE)
                strings_add_once(&states, pricing->prices[i].state->name);
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "CPU");
    for (size_t i = 0; i < states.count; i++)
        table_column(table, ALIGN_NUMBER, "%s", states.items[i]);
    for (size_t first = 0; first < pricing->count; first += pricing->prices[first].cpu->count)
        add_matrix_line(draft, table, &pricing->prices[first], &states);
    draft_end_table(draft, table);
}

static void add_plot(struct draft *draft, const struct pricing *pricing)
{
    struct plot *plot = draft_plot(draft, NULL, PLOT_ROWS, "mitigations",
                                   "Added cost of kernel entry, against each CPU's baseline", "");
    plot->value_label = draft->view->options->relative ? "added relative cost"
                                                       : text_of("added %s", plot->value_label);
    plot->reference = 0;
    for (const struct price *price = pricing->prices; price < pricing->prices + pricing->count;
         price++)
        plot_bound(
            plot_add(plot, price->state->name, cpu_name(draft->view, price->cpu), price->added),
            added_bound(draft->view, price));
}

static void explain_changes(struct draft *draft, const struct price *price)
{
    const struct state *state = price->state, *baseline = price->cpu->baseline;
    if (!baseline || state == baseline)
        return;
    if (meta_is_imported(matrix_result(state)) || meta_is_imported(matrix_result(baseline))) {
        document_item(&draft->doc, "%s: an imported result does not record what differs.",
                      state->name);
        return;
    }
    const bool confounded = price->changes > 1 && !price->unpriced;
    g_autofree char *mitigations = strings_join(&price->mitigations, ", "),
                    *others = strings_join(&price->others, ", ");
    document_item(&draft->doc, "%s: %s%s%s.%s", state->name,
                  *mitigations ? "mitigations that differ: " : "no mitigation differs", mitigations,
                  names_around("; other differences: ", others, ""),
                  confounded ? " More than one thing changed, so the cost is not that of any one."
                             : "")
        ->mark = confounded ? MARK_NOTICE : MARK_NONE;
}

static enum bound crossing_bound(const struct view *view, const struct crossing_price *crossing)
{
    return view->unit_bound ? BOUND_ROUGH
                            : bound_against(crossing->noisy ? BOUND_UPPER : BOUND_NONE,
                                            crossing->baseline_noisy ? BOUND_UPPER : BOUND_NONE);
}

static void add_crossing_cell(struct draft *draft, struct table *table, const struct price *price,
                              const struct key *key)
{
    for (size_t i = 0; i < price->crossing_count; i++) {
        const struct crossing_price *crossing = &price->crossings[i];
        if (key_equal(&crossing->key, key))
            return add_change_cell(draft, table, price, crossing->added,
                                   crossing_bound(draft->view, crossing), crossing->is_clear);
    }
    table_number(table, NAN);
}

/* A line for each row of the crossings suite, and a column for each state of one CPU. */
static void add_crossings(struct draft *draft, const struct price *prices)
{
    const struct price *end = prices + prices->cpu->count;
    g_auto(auto_keys) lines = {0};
    for (const struct price *price = prices; price < end; price++)
        for (size_t i = 0; i < price->crossing_count; i++)
            keys_add(&lines, price->crossings[i].key);
    if (!lines.count)
        return;
    document_paragraph(&draft->doc, "What each state adds to the crossings, in %s per call.",
                       view_unit(draft->view, measure_of(prices)));
    struct table *table = draft_row_table(draft);
    for (const struct price *price = prices; price < end; price++)
        if (price->crossing_count)
            table_column(table, ALIGN_NUMBER, "%s", price->state->name);
    for (size_t line = 0; line < lines.count; line++) {
        draft_key_cells(table, &lines.items[line], AXIS_NONE);
        for (const struct price *price = prices; price < end; price++)
            if (price->crossing_count)
                add_crossing_cell(draft, table, price, &lines.items[line]);
    }
    draft_end_table(draft, table);
}

static void add_states(struct draft *draft, const struct price *prices)
{
    const struct view *view = draft->view;
    const enum measure measure = measure_of(prices);
    const char *unit = view_unit(view, measure);
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "state");
    TABLE_COLUMNS(table, ALIGN_NUMBER, "boots", unit, text_of("added %s", unit), "added cycles",
                  "added %", "% of a core");
    for (const struct price *price = prices; price < prices + prices->cpu->count; price++) {
        const enum bound bound = added_bound(view, price);
        table_cell(table, "%s", price->state->name);
        table_number(table, price->boots ? (double)price->boots : NAN);
        if (price->measure != measure)
            table_number(table, NAN);
        else if (is_counted(price))
            draft_count_cell(draft, table, price->cost);
        else
            table_bounded(table, price->cost,
                          bound_against(state_bound(view, price->state), view->unit_bound));
        add_added_cell(draft, table, price);
        table_bounded_difference(table, price->added_cycles, bound);
        table_bounded_difference(table, draft_percent(price->measure, price->added_pct), bound);
        table_bounded_difference(table, core_share(view, price), bound);
    }
    draft_end_table(draft, table);
}

static void add_cpu(struct draft *draft, const struct price *prices)
{
    document_subheading(&draft->doc, "States of %s", cpu_name(draft->view, prices->cpu));
    if (measure_of(prices) != MEASURE_NONE)
        add_states(draft, prices);
    for (size_t i = 0; i < prices->cpu->count; i++)
        explain_changes(draft, &prices[i]);
    add_crossings(draft, prices);
}

static bool rests_on_one_boot(const struct price *price)
{
    const bool repeats = is_counted(price) && estimate_half_width(price->added) == 0;
    return !price->unpriced && !repeats && (price->boots == 1 || price->baseline_boots == 1);
}

static void add_prices(struct draft *draft, const struct pricing *pricing)
{
    const struct view *view = draft->view;
    bool one_boot = false, by_cycles = false, crossings = false;
    for (size_t i = 0; i < pricing->count; i++) {
        one_boot |= rests_on_one_boot(&pricing->prices[i]);
        by_cycles |= pricing->prices[i].by_cycles;
        crossings |= pricing->prices[i].crossing_count > 0;
    }
    document_paragraph(
        &draft->doc,
        "What each state adds to kernel entry (%s), in %s, against the baseline of the same "
        "CPU.%s%s",
        names_row(&pricing->call), view_unit(view, draft->measure),
        by_cycles ? " Where both have cycles, it is the added cycles at the baseline's clock speed."
                  : "",
        view->options->relative || draft->measure != MEASURE_TIME
            ? ""
            : text_of(" The share of a core is at %.15g system calls a second.", call_rate(view)));
    add_matrix(draft, pricing);
    document_paragraph(
        &draft->doc,
        "Entry cost leaves out the mitigations that act on a context switch or a VM exit, "
        "so a real workload can lose more%s.%s",
        crossings                        ? "; the crossings are priced below"
        : draft->measure == MEASURE_TIME ? ": run --suite crossings times those"
                                         : "",
        one_boot ? " Where a state has one boot, boot-to-boot variation is unmeasured and the "
                   "interval is too narrow."
                 : "");
    add_plot(draft, pricing);
}

/* Times and counts get a matrix each. False if no CPU has figures of this measure. */
static bool add_prices_in(struct draft *draft, enum measure measure)
{
    const struct pricing *all = &draft->view->pricing;
    g_autofree struct price *prices = g_new(struct price, all->count);
    struct pricing some = {all->call, .prices = prices};
    for (size_t first = 0; first < all->count; first += all->prices[first].cpu->count)
        for (size_t i = 0;
             measure_of(&all->prices[first]) == measure && i < all->prices[first].cpu->count; i++)
            prices[some.count++] = all->prices[first + i];
    draft->measure = measure;
    if (some.count)
        add_prices(draft, &some);
    draft->measure = MEASURE_TIME;
    return some.count > 0;
}

void prices_add(struct draft *draft)
{
    const struct pricing *pricing = &draft->view->pricing;
    if (!pricing->count)
        return;
    document_heading(&draft->doc, "Across boots and CPUs");
    const bool times = add_prices_in(draft, MEASURE_TIME);
    if (!add_prices_in(draft, MEASURE_INSTRUCTIONS) && !times)
        document_paragraph(&draft->doc, "Emulated times price no state; boot --exact counts what "
                                        "each adds. This is how the states differ.");
    for (size_t first = 0; first < pricing->count; first += pricing->prices[first].cpu->count)
        add_cpu(draft, &pricing->prices[first]);
}

/* "+12.5 ±0.4 ns" or "+10 instructions". */
static const char *change_words(const struct view *view, const struct price *price,
                                struct estimate added, enum bound bound)
{
    if (is_counted(price))
        return names_instructions(added, "+");
    return text_of("%s %s", number_bounded_difference(added, bound).text, view->unit);
}

/* Entry cost alone would call a state free that doubles a context switch. */
static const char *dearest_crossing(const struct view *view, const struct price *price)
{
    const struct crossing_price *most = NULL;
    for (size_t i = 0; i < price->crossing_count; i++) {
        const struct crossing_price *crossing = &price->crossings[i];
        if (crossing->is_clear && (!most || fabs(crossing->added.value) > fabs(most->added.value)))
            most = crossing;
    }
    if (!most)
        return "";
    const enum bound bound = crossing_bound(view, most);
    return text_of(
        " Of the crossings, %s changes most: %s (%s%%).", names_row(&most->key),
        change_words(view, price, most->added, bound),
        number_bounded_percent(draft_percent(price->measure, most->added_pct), bound).text);
}

static void say_price(struct draft *draft, const struct price *price)
{
    const struct view *view = draft->view;
    const enum bound bound = added_bound(view, price);
    const struct number percent = bound ? number_bounded_difference(core_share(view, price), bound)
                                        : number_signed(core_share(view, price));
    const char *share =
        text_of(", or %s%% of a core at %.15g calls a second", percent.text, call_rate(view));
    document_item(
        &draft->doc, "On %s, %s against %s %s %s%s%s.%s%s%s%s", cpu_name(view, price->cpu),
        price->state->name, price->cpu->baseline->name,
        price->is_clear ? "changes kernel entry by" : "makes no clear change to kernel entry:",
        change_words(view, price, price->added, bound),
        names_around(" (", number_bounded_difference(price->added_cycles, bound).text, " cycles)"),
        price->is_clear && !isnan(core_share(view, price).value) ? share : "",
        dearest_crossing(view, price), price->changes > 1 ? " More than one thing changed." : "",
        rests_on_one_boot(price) ? " A side has only one boot." : "",
        price->noisy ? " A run was noisy."
                     : names_around(" It is in doubt, since ",
                                    doubts_of_disturbance(price->disturbance), "."));
}

void prices_find(struct draft *draft)
{
    const struct pricing *pricing = &draft->view->pricing;
    size_t count = 0;
    for (int clear = 1; clear >= 0; clear--)
        for (size_t i = 0; i < pricing->count; i++)
            if (!pricing->prices[i].unpriced && pricing->prices[i].is_clear == clear &&
                count++ < MOST_FINDINGS)
                say_price(draft, &pricing->prices[i]);
    if (count > MOST_FINDINGS)
        document_item(&draft->doc, "States priced only under \"Across boots and CPUs\": %zu more.",
                      count - MOST_FINDINGS);
}
