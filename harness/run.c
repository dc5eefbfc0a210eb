#include "harness/run.h"

#include <time.h>

#include "harness/adaptive.h"
#include "harness/counters.h"
#include "harness/describe.h"
#include "harness/exact.h"
#include "harness/examination.h"
#include "harness/fixed.h"
#include "harness/group.h"
#include "harness/latency.h"
#include "harness/machine/record.h"
#include "harness/multiply.h"
#include "harness/pinning.h"
#include "harness/plan.h"
#include "harness/plugins.h"
#include "harness/probing.h"
#include "harness/profile/trial.h"
#include "harness/relay.h"
#include "harness/skew.h"
#include "harness/steal.h"
#include "harness/steps.h"
#include "harness/traps.h"
#include "harness/vetting.h"
#include "harness/worker/surroundings.h"
#include "results/meta.h"
#include "util/file.h"
#include "util/memory.h"

static void record_start(const struct session *session)
{
    const time_t now = time(NULL);
    struct tm utc;
    char date[sizeof "2000-01-01T00:00:00Z"];
    if (gmtime_r(&now, &utc) && strftime(date, sizeof date, "%FT%TZ", &utc))
        meta_set(session->result, "date", "%s", date);
    meta_set(session->result, "method", "%s", method_names[session->request->method]);
    meta_set(session->result, "method.revision", "%d", METHOD_REVISION);
    meta_set(session->result, "seed", "%llu", (unsigned long long)session->request->seed);
    meta_set(session->result, "tool.version", VDSOBENCH_VERSION);
}

static void record_end(const struct session *session)
{
    g_autofree char *used = topology_list_text(session->used_cpus);
    meta_set(session->result, "cpu.used", "%s", used);
    meta_set(session->result, "duration_s", "%.1f", harness_seconds() - session->start_s);
    if (session->timing) {
        setback_report(session->setbacks, session->result);
        record_after_timing(session->result);
    }
    record_afterwards(session->result);
}

/* The CPU that the first row will run on, which the record of the machine describes. */
static uint32_t first_cpu(const struct session *session)
{
    struct placement placement;
    placement_make(&session->topology, session->cpus.items[0], 1, false, &placement);
    const uint32_t cpu = placement.spread.ids[0];
    placement_free(&placement);
    return cpu;
}

/* By harness_seconds(), which in gVisor is the age of the sandbox. */
static void sleep_until(double seconds)
{
    const double early_s = seconds - harness_seconds();
    if (early_s > 0)
        g_usleep((gulong)(early_s * G_USEC_PER_SEC));
}

/*
 * perf's hooks stay in the scheduler for a second after the last event is closed, as by the run
 * before this one. On Zen 3 they add 3% to a switch. A run of under a second does not wait.
 */
static void await_bare_scheduler(const struct session *session)
{
    static const double hooks_stay_s = 1.1;
    const double seconds = session->request->seconds;
    if (session->emulated || session->request->method == METHOD_FIXED ||
        (seconds > 0 && seconds < 1))
        return;
    EACH_ROW (row, session->result)
        if (row->status == STATUS_OK && row->traits.crossing == CROSSING_SWITCH)
            sleep_until(session->start_s + hooks_stay_s);
}

static bool prepare(struct session *session, bool pins)
{
    const struct run_request *request = session->request;
    if (!plugins_open(session) || !topology_load(&session->topology) ||
        !placement_expand_names(&session->topology, &request->cpus, &session->cpus) ||
        !wrappers_parse(&request->wrappers, &session->wrappers) ||
        !conditions_parse(&request->conditions, &session->wrappers, &session->conditions,
                          &session->condition_count) ||
        (session->timing && !events_encode(&request->events, &session->events)))
        return false;
    const uint32_t cpu = first_cpu(session);
    record_start(session);
    profile_record(session);
    record_machine(&session->topology, cpu, session->result);
    session->emulated = meta_is_emulated(session->result);
    if (meta_is(session->result, "machine.sandbox", "gvisor"))
        sleep_until(GVISOR_CALIBRATED_S);
    return (!pins || pinning_choose(session, cpu)) && describe_workers(session, cpu) &&
           (request->method != METHOD_EXACT || exact_prepare(session)) && plan_rows(session) &&
           plugins_claim_rows(session) && vetting_do(session) && probing_before(session);
}

static bool time_rows(struct session *session)
{
    static bool (*const methods[])(struct session *) = {[METHOD_ADAPTIVE] = adaptive_measure,
                                                        [METHOD_FIXED] = fixed_measure,
                                                        [METHOD_EXACT] = exact_measure};
    await_bare_scheduler(session);
    const double start_s = harness_seconds();
    g_autofree char *before = file_read_setting("/proc/stat");
    const bool ok = methods[session->request->method](session);
    g_autofree char *after = file_read_setting("/proc/stat");
    const double stolen_s =
        steal_seconds(after, session->used_cpus) - steal_seconds(before, session->used_cpus);
    uint32_t threads = 1;
    for (size_t i = 0; i < session->group_count; i++)
        threads = MAX(
            threads, group_ok_rows(&session->groups[i]) ? session->groups[i].placement.threads : 1);
    /* An idle CPU is not stolen from, so the sum is over the time of those in use at once. */
    if (stolen_s >= 0)
        meta_set(session->result, "cpu.steal_share", "%.3f",
                 fmin(stolen_s / threads / (harness_seconds() - start_s), 1));
    return ok;
}

/* Counting follows all timing: the kernel stays on slower paths after a counter is closed. */
static bool measure(struct session *session)
{
    const struct run_request *request = session->request;
    return traps_find(session) && multiply_measure(session) && time_rows(session) &&
           multiply_confirm(session) && steps_measure(session) &&
           (!request->latency || latency_measure(session)) && skew_measure(session) &&
           (request->method == METHOD_EXACT || counters_measure(session)) && probing_after(session);
}

static void free_session(struct session *session)
{
    for (size_t i = 0; i < session->group_count; i++)
        placement_free(&session->groups[i].placement);
    for (size_t i = 0; i < session->worker_count; i++)
        g_free(session->workers[i].multiply_cycles);
    g_free(session->groups);
    g_free(session->rows);
    g_free(session->workers);
    g_free(session->conditions);
    wrappers_free(&session->wrappers);
    g_free(session->events.items);
    g_free(session->listing.cases);
    strings_free(&session->cpus);
    hwloc_bitmap_free(session->used_cpus);
    topology_free(&session->topology);
}

enum depth { DEPTH_PROBE, DEPTH_EXAMINE, DEPTH_MEASURE };

static bool run_session(const struct run_request *request, struct result *result, enum depth depth)
{
    const bool timing = depth == DEPTH_MEASURE, examines = depth == DEPTH_EXAMINE;
    struct setbacks setbacks;
    if (!setback_start(&setbacks))
        return false;
    struct session session = {request,
                              result,
                              timing,
                              .start_s = setbacks.seen_s,
                              .setbacks = &setbacks,
                              .random = request->seed,
                              .used_cpus = memory_require(hwloc_bitmap_alloc())};
    bool ok = prepare(&session, !examines) && (!timing || measure(&session)) &&
              (!examines || examination_make(&session));
    relay_close_all();
    /* Starting a worker pins this process too. */
    if (session.binds)
        ok = topology_bind(&session.topology, NO_CPU) && ok;
    progress_clear();
    plugins_close(&session);
    if (ok)
        record_end(&session);
    free_session(&session);
    return ok;
}

bool harness_describe_host(struct result *result)
{
    struct session session = {0};
    const bool loaded =
        topology_load(&session.topology) &&
        placement_expand_names(&session.topology, &(struct strings){0}, &session.cpus);
    if (loaded) {
        record_machine(&session.topology, first_cpu(&session), result);
        record_after_timing(result);
    }
    strings_free(&session.cpus);
    topology_free(&session.topology);
    return loaded;
}

bool harness_probe(const struct run_request *request, struct result *result)
{
    return run_session(request, result, DEPTH_PROBE);
}

bool harness_examine(const struct run_request *request, struct result *result)
{
    return run_session(request, result, DEPTH_EXAMINE);
}

bool harness_run(const struct run_request *request, struct result *result)
{
    return run_session(request, result, DEPTH_MEASURE);
}
