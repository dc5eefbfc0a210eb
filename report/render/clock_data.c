#include "report/render/clock_data.h"

#include "report/clock_words.h"
#include "results/columns.h"

static const char *const fit_names[] = {
    [FIT_RESOLVES] = "resolves",           [FIT_COST_UNPROVED] = "cost-unproved",
    [FIT_STEP_UNPROVED] = "step-unproved", [FIT_BACKWARDS] = "backwards",
    [FIT_TOO_SLOW] = "too-slow",           [FIT_TOO_COARSE] = "too-coarse",
    [FIT_NO_CLOCK] = "no-clock",
};
static const char *const safety_names[] = {
    [SAFETY_SAFE] = "safe", [SAFETY_NOT_SHOWN] = "not-shown", [SAFETY_UNSAFE] = "unsafe"};

/* Enough to find it among the result's rows; null for none. */
static void put_row(struct record *record, const char *name, const struct row *row)
{
    if (!row)
        return record_text(record, name, NULL);
    struct record key = record_add_object(record, name);
    for (size_t i = 0; i < key_columns.count; i++)
        record_cell(&key, key_columns.items[i].name, &key_columns.items[i], row);
}

static void put_choice(struct record record, const struct clock_choice *choice)
{
    const bool resolves = choice->fit == FIT_RESOLVES;
    record_figure(&record, "interval_ns", choice->interval_ns);
    record_text(&record, "fit", fit_names[choice->fit]);
    put_row(&record, "chosen", resolves ? choice->row : NULL);
    put_row(&record, "nearest", resolves ? NULL : choice->row);
    put_row(&record, "past_libc", choice->detour);
    record_flag(&record, "may_be_beaten", choice->may_be_beaten);
    record_text(&record, "text", clock_words_of_choice(choice));
}

static void put_saving(json_t *savings, const struct row *counter, const struct row *clock)
{
    const struct estimate ns = raw_counter_saving(counter, clock);
    if (isnan(ns.value))
        return;
    const enum bound bound = bound_against(bound_of(clock), bound_of(counter));
    struct record record = record_append_object(savings);
    put_row(&record, "counter", counter);
    put_row(&record, "against", clock);
    record_flag(&record, "ordered", row_has(counter, TRAIT_HEADLINE));
    record_estimate(&record, "ns", bound ? estimate_bare(ns.value) : ns);
    record_text(&record, "bound", bound_name(bound));
}

static void put_safety(struct record *record, const struct result *result,
                       const struct raw_counter *counter)
{
    record_text(record, "safety", safety_names[counter->safety]);
    json_t *reasons = record_add_array(record, "reasons");
    for (enum ground ground = 0; ground < GROUNDS; ground++) {
        if (!(counter->grounds & 1U << ground))
            continue;
        struct record reason = record_append_object(reasons);
        record_text(&reason, "id", raw_counter_grounds[ground].name);
        record_text(&reason, "allows", safety_names[raw_counter_grounds[ground].allows]);
        record_text(&reason, "text", clock_words_of_ground(result, counter, ground));
    }
}

void clock_data_put(struct record *record, const struct view *view, const struct run *run)
{
    const struct clock_view *clocks = view_clocks(view, run);
    if (!clocks->has_suite)
        return record_text(record, "advice", NULL);
    struct record advice = record_add_object(record, "advice");
    json_t *choices = record_add_array(&advice, "clocks");
    struct record counter = record_add_object(&advice, "counter");
    put_safety(&counter, run->result, &clocks->counter);
    json_t *savings = record_add_array(&counter, "savings");
    if (view->options->relative)
        return;
    for (size_t i = 0; i < CLOCK_CHOICES; i++)
        put_choice(record_append_object(choices), &clocks->choices[i]);
    put_saving(savings, clocks->counter.ordered, view_finest_clock(clocks));
    put_saving(savings, clocks->counter.bare, view_finest_clock(clocks));
}
