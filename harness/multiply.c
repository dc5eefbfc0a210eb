#include "harness/multiply.h"

#include "harness/group.h"
#include "harness/pinning.h"
#include "results/meta.h"
#include "util/memory.h"
#include "util/notify.h"
#include "util/text.h"

/* How far from a whole number of cycles a multiply may measure. */
static const double tolerance = 0.25;
/* On Zen 4 a busy sibling made 3 cycles measure 2.7 or 3.6, for a tenth of a second at a time. */
static const double patience_s = 1;

double multiply_cycles(const struct worker *worker, uint32_t cpu)
{
    return cpu < worker->cpu_count ? worker->multiply_cycles[cpu] : 0;
}

static bool receive_cycles(void *cycles, const struct reply *reply)
{
    memcpy(cycles, reply->items, sizeof(double));
    return true;
}

/* `cycles` becomes 0 if the figure is no whole number, or the worker gave none. */
static bool measure_on(struct session *session, const struct worker *worker, uint32_t cpu,
                       double *cycles, struct ending *ending)
{
    double measured = 0;
    const struct launch launch = {
        .program = worker->program,
        .topology = pinning_topology(session),
        .head = {.job = JOB_MULTIPLY,
                 .timer = worker->info.timer,
                 .witness_passes = worker->witness_passes,
                 .thread_count = 1},
        .cpus = &cpu,
        .timeout_s = DESCRIPTION_TIMEOUT_S,
        .receive = receive_cycles,
        .context = &measured,
    };
    if (!setback_launch(session->setbacks, &launch, ending))
        return false;
    *cycles = fabs(measured - round(measured)) < tolerance ? round(measured) : 0;
    return true;
}

/*
 * Measures until the figure in `cycles` comes again, or any whole one if that is 0. When patience
 * runs out or workers keep failing, `cycles` is the last whole figure there was.
 */
static bool measure_patiently(struct session *session, const struct worker *worker, uint32_t cpu,
                              double *cycles)
{
    const double wanted = *cycles, deadline_s = session_seconds(session) + patience_s;
    double measured;
    unsigned pardons = 0;
    do {
        struct ending ending;
        if (!measure_on(session, worker, cpu, &measured, &ending))
            return false;
        if (ending.kind != ENDED_WELL && !setback_pardon(session->setbacks, &pardons, &ending))
            break;
        *cycles = measured > 0 ? measured : *cycles;
    } while ((wanted > 0 ? measured != wanted : measured == 0) &&
             session_seconds(session) < deadline_s);
    return true;
}

/* The first figure is the run's, and the others are recorded where they differ from it. */
static void record(struct result *result, const struct worker *worker, uint32_t cpu)
{
    const double cycles = multiply_cycles(worker, cpu);
    if (!*meta_get(result, "cycles.multiply"))
        meta_set(result, "cycles.multiply", "%.0f", cycles);
    else if (cycles != meta_number(result, "cycles.multiply"))
        meta_set(result, text_of("worker.%s.multiply_cpu%u", worker->name, (unsigned)cpu), "%.0f",
                 cycles);
}

static bool measure_group(const struct session_group *group, bool *whole)
{
    struct session *session = group->session;
    struct worker *worker = &session->workers[group->worker - session->workers];
    const struct placement *placement = &group->placement;
    for (size_t i = 0; *whole && i < MAX(placement->turns, placement->threads); i++) {
        const uint32_t cpu = placement->spread.ids[i];
        while (worker->cpu_count <= cpu)
            (void)APPEND(worker->multiply_cycles, worker->cpu_count);
        double *cycles = &worker->multiply_cycles[cpu];
        if (*cycles == 0 && !measure_patiently(session, worker, cpu, cycles))
            return false;
        *whole = *cycles > 0;
        if (*whole)
            record(session->result, worker, cpu);
    }
    return true;
}

bool multiply_measure(struct session *session)
{
    /* An unpinned worker may run on any kind of core, and kinds differ in their multiply. */
    bool whole = session->request->method == METHOD_ADAPTIVE && !session->emulated &&
                 !(session->unpinned && session->topology.kinds.count > 1);
    for (size_t i = 0; i < session->group_count; i++)
        if (group_ok_rows(&session->groups[i]) && !measure_group(&session->groups[i], &whole))
            return false;
    for (size_t i = 0; !whole && i < session->worker_count; i++)
        session->workers[i].cpu_count = 0;
    meta_set(session->result, "cycles.source", "%s", whole ? "witness" : "");
    return true;
}

/* A spoilt figure can be whole by chance: on Zen 4, 3 cycles once measured 2. */
bool multiply_confirm(struct session *session)
{
    for (size_t i = 0; i < session->worker_count; i++) {
        const struct worker *worker = &session->workers[i];
        for (uint32_t cpu = 0; cpu < worker->cpu_count; cpu++) {
            const double first = multiply_cycles(worker, cpu);
            double again = first;
            if (first > 0 && !measure_patiently(session, worker, cpu, &again))
                return false;
            if (again == first)
                continue;
            meta_set(session->result, "cycles.source", "%s", "");
            notify("there are no cycles: on CPU %u a multiply measured %.0f cycles before the "
                   "timing and %.0f after it, which a busy sibling can cause; run again for them",
                   (unsigned)cpu, first, again);
            return true;
        }
    }
    return true;
}
