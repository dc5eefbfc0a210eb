#include "harness/counters.h"

#include <errno.h>

#include "harness/group.h"
#include "harness/multiply.h"
#include "results/meta.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/text.h"

enum { PASS_IN_BATCHES = 4 };

/* How far the PMU and the clock witness may disagree on the length of a cycle. */
static const double witness_tolerance = 0.05;

struct counting {
    const struct session_group *group;
    struct strings unsupported, forbidden, idle, other;
    int other_error;
    uint32_t cpu;
    bool refuted; /* the PMU counted other cycles for a multiply than the witness assumed */
};

static void note_shortfall(struct counting *counting, const char *name,
                           const struct wire_count *count)
{
    const int error = (int)count->error;
    if (error == ENOENT || error == EOPNOTSUPP || error == ENODEV || error == ENOSYS) {
        strings_add_once(&counting->unsupported, name);
    } else if (error == EACCES || error == EPERM || count->user_only) {
        strings_add_once(&counting->forbidden, name);
    } else if (error) {
        strings_add_once(&counting->other, name);
        counting->other_error = error;
    } else if (count->running_share == 0) {
        strings_add_once(&counting->idle, name);
    }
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
    const bool counted =
        count->running_share > 0 && !(scope == SCOPE_USER && event_happens_in_kernel(event));
    if (!count->user_only || scope == SCOPE_USER)
        note_shortfall(counting, event->name, count);
    if (reply->row == NO_ROW) {
        if (counted && event_counts_cycles(event))
            check_witness(counting, count->per_call / MULTIPLIES_PER_PASS);
        return true;
    }
    if (!group_has_row(counting->group, reply->row))
        return false;
    const double per_call = count->per_call / session->rows[reply->row].operations_per_pass;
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

static void explain(char **note, struct strings *names, const char *what, const char *cause)
{
    g_autofree char *list = strings_join(names, ", ");
    if (names->count)
        text_add(note, "; ", "%s %s: %s", list, what, cause);
    strings_free(names);
}

static void record_note(struct result *result, struct counting *counting)
{
    g_autofree char *paranoid = file_read_setting("/proc/sys/kernel/perf_event_paranoid");
    g_autofree char *note = g_strdup("");
    const char *permission =
        text_of("that takes CAP_PERFMON or kernel.perf_event_paranoid of 1 or less (it is %s), "
                "and no sandbox that denies perf_event_open",
                *paranoid ? paranoid : "unknown");
    explain(&note, &counting->unsupported, "not counted",
            "the kernel offers no such counter (a VM needs its hypervisor to expose the PMU)");
    explain(&note, &counting->forbidden, "not counted in the kernel", permission);
    explain(&note, &counting->idle, "not counted",
            "no counter was free (the NMI watchdog holds one)");
    explain(&note, &counting->other, "not counted", strerror(counting->other_error));
    meta_set(result, "counters.note", "%s", note);
}

bool counters_measure(struct session *session)
{
    struct counting counting = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < session->group_count; i++) {
        struct session_group *group = &session->groups[i];
        progress_show("Counting", (double)i / (double)session->group_count);
        if (group->placement.threads == 1 && group_ok_rows(group))
            ok = count_group(&counting, group);
    }
    record_note(session->result, &counting);
    return ok;
}
