#include "harness/counters.h"

#include "harness/group.h"
#include "harness/multiply.h"
#include "harness/shortfall.h"
#include "results/meta.h"
#include "util/memory.h"
#include "util/text.h"

enum { PASS_IN_BATCHES = 4 };

/* How far the PMU and the clock witness may disagree on the length of a cycle. */
static const double witness_tolerance = 0.05;

struct counting {
    const struct session_group *group;
    struct shortfall *shortfalls; /* for each event */
    size_t *event_of;             /* for each of the result's counters */
    uint32_t cpu;
    bool refuted; /* the PMU counted other cycles for a multiply than the witness assumed */
};

/* Whether the count stands. */
static bool take_note(struct counting *counting, const struct event *event,
                      const struct wire_count *count)
{
    struct shortfall *shortfall = &counting->shortfalls[count->event];
    const bool user_scope = event_scope(event, count->user_only) == SCOPE_USER;
    const bool idle = !count->error && count->running_share == 0;
    const bool dead = !count->error && !idle && count->stood && event_always_moves(event);
    shortfall->error = (int)count->error ?: shortfall->error;
    shortfall->user_only |= count->user_only && user_scope;
    shortfall->idle |= idle;
    shortfall->dead |= dead;
    shortfall->has_moved |= count->has_moved;
    return !count->error && !idle && !dead && !(user_scope && event_happens_in_kernel(event));
}

static void check_witness(struct counting *counting, double by_pmu)
{
    struct result *result = counting->group->session->result;
    const double assumed = multiply_cycles(counting->group->worker, counting->cpu);
    if (assumed == 0 || counting->refuted)
        return;
    counting->refuted = fabs(by_pmu / assumed - 1) > witness_tolerance;
    if (counting->refuted || !*meta_get(result, "cycles.multiply_by_pmu"))
        meta_set(result, "cycles.multiply_by_pmu", "%.3f", by_pmu);
    if (counting->refuted)
        meta_set(result, "cycles.source", "%s", "");
}

static bool receive_count(void *context, const struct reply *reply)
{
    struct counting *counting = context;
    const struct session *session = counting->group->session;
    struct result *result = session->result;
    const struct events *events = &session->events;
    const struct wire_count *count = reply->items;
    if (count->event >= events->count)
        return false;
    const struct event *event = &events->items[count->event];
    const enum scope scope = event_scope(event, count->user_only);
    const bool counted = take_note(counting, event, count);
    if (reply->row == NO_ROW) {
        if (counted && event_counts_cycles(event))
            check_witness(counting, count->per_call / MULTIPLIES_PER_PASS);
        return true;
    }
    if (!group_has_row(counting->group, reply->row))
        return false;
    const double per_call = count->per_call / session->rows[reply->row].operations_per_pass;
    size_t position = result->counter_count;
    *APPEND(counting->event_of, position) = count->event;
    *APPEND(result->counters, result->counter_count) =
        (struct counter){reply->row, event->name, scope, counted ? per_call : NAN,
                         counted ? count->running_share : NAN};
    return true;
}

static bool count_group(struct counting *counting, struct session_group *group)
{
    const struct events *events = &group->session->events;
    struct launch launch = group_launch(group, JOB_COUNT, 0, receive_count);
    g_autofree struct wire_event *encoded = NULL;
    const uint32_t pmu_type = group->session->topology.kinds.of_cpu[*launch.cpus].pmu_type;
    for (size_t i = 0; i < events->count; i++)
        *APPEND(encoded, launch.head.event_count) = event_for_pmu(&events->items[i], pmu_type);
    launch.events = encoded;
    launch.context = counting;
    counting->group = group;
    counting->cpu = *launch.cpus;
    EACH_OK_ROW (row, group) {
        const uint32_t calls = group_calls_lasting(group, row, group->worker->batch_ns);
        group_add_row(group, &launch, row, calls, PASS_IN_BATCHES * calls);
    }
    return group_run(group, &launch);
}

/* A PMU's counter that stayed at 0 through every worker's whole life cannot be told from a dead
 * one. */
static void withdraw_unmoved(struct session *session, struct counting *counting)
{
    for (size_t i = 0; i < session->result->counter_count; i++) {
        struct counter *counter = &session->result->counters[i];
        const size_t event = counting->event_of[i];
        if (isnan(counter->per_call) || counting->shortfalls[event].has_moved ||
            !event_needs_pmu(&session->events.items[event]))
            continue;
        counter->per_call = counter->running_share = NAN;
        counting->shortfalls[event].dead = true;
    }
}

/* Gives the group's rows their empty counts, without a worker. */
static void leave_group(const struct session_group *group)
{
    const struct session *session = group->session;
    struct result *result = session->result;
    for (size_t i = 0; i < session->events.count; i++) {
        const struct event *event = &session->events.items[i];
        EACH_OK_ROW (row, group)
            *APPEND(result->counters, result->counter_count) =
                (struct counter){row, event->name, event_scope(event, false), NAN, NAN};
    }
}

/* What a wrapper forbids says nothing of the other rows, and so is explained apart. */
static void explain_wrapped(const struct events *events, const struct shortfall *usual,
                            struct shortfall *wrapped, const struct shortfall_host *host,
                            char **note)
{
    for (size_t i = 0; i < events->count; i++)
        if (usual[i].error || (!wrapped[i].error && wrapped[i].user_only == usual[i].user_only))
            wrapped[i] = (struct shortfall){0};
    g_autofree char *own = host->denial ? NULL : shortfall_explain(events, wrapped, host);
    if (own && *own)
        text_add(note, "; ", "under a wrapper, %s", own);
}

/* After all counting, since these counts have no entry in `event_of`. */
static void leave_denied_groups(const struct session *session, char **note)
{
    for (size_t i = 0; i < session->group_count; i++) {
        const struct session_group *group = &session->groups[i];
        if (!group->uncounted || group->placement.threads > 1 || !group_ok_rows(group))
            continue;
        leave_group(group);
        const char *clause = text_of("nothing is counted under %s, which denies %s",
                                     group->condition->profile_part, group->uncounted);
        if (!strstr(*note, clause))
            text_add(note, "; ", "%s", clause);
    }
}

bool counters_measure(struct session *session)
{
    if (!session->events.count) {
        meta_set(session->result, "counters.note",
                 "nothing was counted: libpfm4 finds no perf events in this kernel");
        return true;
    }
    const struct shortfall_host host = shortfall_host_of(session->result);
    g_autofree struct shortfall *shortfalls = g_new0(struct shortfall, session->events.count);
    g_autofree struct shortfall *wrapped = g_new0(struct shortfall, session->events.count);
    struct counting counting = {.shortfalls = shortfalls};
    bool ok = true;
    for (size_t i = 0; ok && i < session->group_count; i++) {
        struct session_group *group = &session->groups[i];
        progress_show("Counting", (double)i / (double)session->group_count);
        if (group->uncounted || group->placement.threads > 1 || !group_ok_rows(group))
            continue;
        counting.shortfalls = group->condition->wrapper ? wrapped : shortfalls;
        if (host.denial)
            leave_group(group);
        else
            ok = count_group(&counting, group);
    }
    counting.shortfalls = shortfalls;
    if (counting.event_of)
        withdraw_unmoved(session, &counting);
    g_autofree char *note = shortfall_explain(&session->events, shortfalls, &host);
    explain_wrapped(&session->events, shortfalls, wrapped, &host, &note);
    leave_denied_groups(session, &note);
    meta_set(session->result, "counters.note", "%s", note);
    g_free(counting.event_of);
    return ok;
}
