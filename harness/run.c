/* A run from start to end: the order of the phases. */
#include "harness/run.h"

#include <stdlib.h>
#include <time.h>

#include "harness/machine/record.h"
#include "harness/progress.h"
#include "harness/selection.h"
#include "harness/session.h"
#include "results/meta.h"
#include "util/memory.h"

const char *const method_names[] = {"adaptive", "fixed", NULL};

static void record_start(const struct session *session)
{
    const time_t now = time(NULL);
    struct tm utc;
    char date[sizeof "2000-01-01T00:00:00Z"];
    if (gmtime_r(&now, &utc) && strftime(date, sizeof date, "%FT%TZ", &utc))
        meta_set(session->result, "date", "%s", date);
    meta_set(session->result, "method", "%s", method_names[session->request->method]);
    meta_set(session->result, "seed", "%llu", (unsigned long long)session->request->seed);
    meta_set(session->result, "tool.version", VDSOBENCH_VERSION);
}

static void record_end(const struct session *session)
{
    char *used = cpu_list_text(session->used_cpus);
    meta_set(session->result, "cpu.used", "%s", used);
    meta_set(session->result, "duration_s", "%.1f", session_seconds(session));
    record_clocksource(session->result, "clocksource.after");
    free(used);
}

/* The CPU that the first row will run on, which the record of the machine describes. */
static bool first_cpu(const struct session *session, uint32_t *cpu)
{
    struct strings names = {0};
    const bool valid = expand_cpu_names(&session->topology, &session->request->cpus, &names);
    if (valid) {
        struct placement placement;
        placement_make(&session->topology, names.items[0], 1, false, &placement);
        *cpu = placement.spread.ids[0];
        free(placement.spread.ids);
    }
    strings_free(&names);
    return valid;
}

static bool prepare(struct session *session)
{
    const struct run_request *request = session->request;
    uint32_t cpu;
    if (!topology_load(&session->topology) || !first_cpu(session, &cpu) ||
        !conditions_parse(&request->conditions, &session->conditions) ||
        (session->timing && !events_encode(&request->events, &session->events)))
        return false;
    record_start(session);
    record_machine(&session->topology, cpu, session->result);
    session->emulated = g_str_equal(meta_get(session->result, "emulated"), "yes");
    return describe_workers(session, cpu) && plan_rows(session) && probe_rows(session);
}

/* Counting comes last: the kernel stays on slower paths for a while after a counter is closed. */
static bool measure(struct session *session)
{
    const struct run_request *request = session->request;
    return (request->method == METHOD_FIXED ? time_fixed(session) : time_adaptively(session)) &&
           (!request->latency || time_single_calls(session)) && count_events(session);
}

static void session_free(struct session *session)
{
    for (size_t i = 0; i < session->worker_count; i++) {
        free(session->workers[i].name);
        free(session->workers[i].program);
    }
    for (size_t i = 0; i < session->group_count; i++)
        free(session->groups[i].placement.spread.ids);
    free(session->workers);
    free(session->groups);
    free(session->rows);
    conditions_free(&session->conditions);
    events_free(&session->events);
    hwloc_bitmap_free(session->used_cpus);
    topology_free(&session->topology);
}

static bool run_session(const struct run_request *request, struct result *result, bool timing)
{
    struct session session = {request,
                              result,
                              timing,
                              .start_s = monotonic_seconds(),
                              .random = request->seed,
                              .used_cpus = memory_require(hwloc_bitmap_alloc())};
    bool sound = prepare(&session) && (!timing || measure(&session));
    /* Starting a worker pins this process too. */
    if (session.worker_count)
        sound = topology_bind(&session.topology, NO_CPU) && sound;
    clear_progress();
    if (sound)
        record_end(&session);
    session_free(&session);
    return sound;
}

bool run_request_check_names(const struct run_request *request)
{
    struct selection selection;
    struct conditions conditions = {0};
    const bool valid =
        selection_parse(request, &selection) && conditions_parse(&request->conditions, &conditions);
    selection_free(&selection);
    conditions_free(&conditions);
    return valid;
}

bool harness_probe(const struct run_request *request, struct result *result)
{
    return run_session(request, result, false);
}

bool harness_run(const struct run_request *request, struct result *result)
{
    return run_session(request, result, true);
}

void run_request_free(struct run_request *request)
{
    struct strings *const lists[] = {&request->cases,   &request->paths, &request->conditions,
                                     &request->workers, &request->cpus,  &request->threads,
                                     &request->events};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        strings_free(lists[i]);
}
