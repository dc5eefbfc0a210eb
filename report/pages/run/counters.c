#include "report/pages/run/counters.h"

#include "report/names.h"
#include "results/meta.h"
#include "util/memory.h"
#include "util/text.h"

static const char *const default_events[] = {
    "cycles", "instructions", "branch-misses", "context-switches", "migrations", "faults", NULL};

/* Each column is the first counter of its event and scope. */
struct event_columns {
    const struct counter **columns;
    size_t count;
};

static size_t column_of(const struct event_columns *events, const char *event, enum scope scope)
{
    size_t i = 0;
    while (i < events->count &&
           !(g_str_equal(events->columns[i]->event, event) && events->columns[i]->scope == scope))
        i++;
    return i;
}

static bool measures_time(const char *event)
{
    return strstr(event, "cycles") || strstr(event, "-clock");
}

/* A screen has room only for the events that the user asked for. */
static struct event_columns events_of(const struct result *result, bool all)
{
    struct event_columns events = {0};
    for (size_t i = 0; i < result->counter_count; i++) {
        const struct counter *counter = &result->counters[i];
        if (meta_is_emulated(result) && measures_time(counter->event))
            continue;
        if (!isnan(counter->per_call) && (all || text_index(default_events, counter->event) < 0) &&
            column_of(&events, counter->event, counter->scope) == events.count)
            *APPEND(events.columns, events.count) = counter;
    }
    return events;
}

static bool is_user_only(const struct event_columns *events, const struct counter *counter)
{
    return counter->scope == SCOPE_USER &&
           column_of(events, counter->event, SCOPE_KERNEL) == events->count;
}

/* Rounded, since finer digits are the noise of the empty pass that was subtracted. */
static double shown_count(const struct counter *counter)
{
    return counter ? round(counter->per_call * 1e4) / 1e4 : NAN;
}

/* Takes out the events that never happened, and gives their names. */
static struct strings drop_zeros(struct event_columns *events, const struct result *result)
{
    g_autofree bool *happened = g_new0(bool, events->count + 1);
    for (size_t i = 0; i < result->counter_count; i++) {
        const struct counter *counter = &result->counters[i];
        happened[column_of(events, counter->event, counter->scope)] |=
            fabs(shown_count(counter)) > 0;
    }
    struct strings zeros = {0};
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++) {
        bool in_any_scope = false;
        for (size_t other = 0; other < events->count; other++)
            in_any_scope |= happened[other] &&
                            g_str_equal(events->columns[other]->event, events->columns[i]->event);
        if (!in_any_scope)
            strings_add_once(&zeros, events->columns[i]->event);
    }
    for (size_t i = 0; i < events->count; i++)
        if (!strings_contain(&zeros, events->columns[i]->event))
            events->columns[kept++] = events->columns[i];
    events->count = kept;
    return zeros;
}

static void add_count_cell(struct draft *draft, struct table *table, const struct counter *counter)
{
    struct cell *cell = table_number(table, shown_count(counter));
    if (counter && !isnan(counter->per_call) && counter->running_share < 1)
        draft_sign(draft, cell, SIGN_MULTIPLEXED);
}

static void add_table(struct draft *draft, const struct result *result,
                      const struct event_columns *events)
{
    const size_t width = events->count + 1;
    g_autofree const struct counter **grid =
        g_new0(const struct counter *, result->row_count *width);
    for (size_t i = 0; i < result->counter_count; i++) {
        const struct counter *counter = &result->counters[i];
        grid[counter->row * width + column_of(events, counter->event, counter->scope)] = counter;
    }
    struct table *table = draft_row_table(draft);
    bool user_only = false;
    for (size_t i = 0; i < events->count; i++) {
        const struct counter *counter = events->columns[i];
        user_only |= is_user_only(events, counter);
        table_column(table, ALIGN_NUMBER, "%s%s", counter->event,
                     is_user_only(events, counter)    ? " (user only)"
                     : counter->scope == SCOPE_USER   ? " (user)"
                     : counter->scope == SCOPE_KERNEL ? " (kernel)"
                                                      : "");
    }
    size_t zero_rows = 0;
    for (size_t row = 0; row < result->row_count; row++) {
        bool counted = false, happened = false;
        for (size_t i = 0; i < events->count; i++) {
            counted |= !isnan(shown_count(grid[row * width + i]));
            happened |= fabs(shown_count(grid[row * width + i])) > 0;
        }
        zero_rows += counted && !happened;
        if (happened)
            draft_key_cells(table, &result->rows[row].key, AXIS_NONE);
        for (size_t i = 0; happened && i < events->count; i++)
            add_count_cell(draft, table, grid[row * width + i]);
    }
    draft_fold(draft, table, "Events per call");
    draft_end_table(draft, table);
    if (zero_rows)
        document_note(&draft->doc, "Left out: %s with none of these events.",
                      names_count(zero_rows, "row"));
    if (user_only)
        document_note(
            &draft->doc,
            "A user-only count leaves out the kernel's work, so a system call looks cheap in it.");
}

void counters_add(struct draft *draft, const struct run *run)
{
    struct event_columns events = events_of(run->result, draft->full);
    const char *note = meta_get(run->result, "counters.note");
    const bool asked = !draft->full && events.count;
    g_auto(auto_strings) zeros = drop_zeros(&events, run->result);
    const bool speaks = events.count || asked || (draft->full && draft->view->count == 1);
    const bool shows_note = *note && draft->full && speaks;
    if (events.count || shows_note || (zeros.count && speaks))
        draft_section(draft, run, "Counters");
    if (events.count) {
        document_paragraph(&draft->doc, "Events per call, counted apart from the timed batches.");
        add_table(draft, run->result, &events);
    }
    if (zeros.count && speaks)
        document_paragraph(&draft->doc, "Counted, and 0 in every row: %s.",
                           names_list(&zeros, SIZE_MAX));
    if (shows_note)
        document_paragraph(&draft->doc, "Note: %s", note);
    free(events.columns);
}
