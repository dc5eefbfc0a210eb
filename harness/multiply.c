#include "harness/multiply.h"

#include "harness/group.h"
#include "results/meta.h"
#include "util/memory.h"
#include "util/text.h"

/* How far from a whole number of cycles a multiply may measure. */
static const double tolerance = 0.25;

double multiply_cycles(const struct worker *worker, uint32_t cpu)
{
    return cpu < worker->cpu_count ? worker->multiply_cycles[cpu] : 0;
}

static bool receive_cycles(void *cycles, const struct reply *reply)
{
    memcpy(cycles, reply->items, sizeof(double));
    return true;
}

/* `whole` is cleared if the figure is no whole number, or the worker gave none. */
static bool measure_on(struct session *session, struct worker *worker, uint32_t cpu, bool *whole)
{
    double measured = 0;
    const struct launch launch = {
        .program = worker->program,
        .topology = &session->topology,
        .head = {.job = JOB_MULTIPLY,
                 .timer = worker->info.timer,
                 .witness_passes = worker->witness_passes,
                 .thread_count = 1},
        .cpus = &cpu,
        .timeout_s = DESCRIPTION_TIMEOUT_S,
        .receive = receive_cycles,
        .context = &measured,
    };
    if (!launch_worker(&launch, &(struct ending){0}))
        return false;
    while (worker->cpu_count <= cpu)
        (void)APPEND(worker->multiply_cycles, worker->cpu_count);
    worker->multiply_cycles[cpu] = round(measured);
    *whole = round(measured) >= 1 && fabs(measured - round(measured)) < tolerance;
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
        if (multiply_cycles(worker, cpu) == 0 && !measure_on(session, worker, cpu, whole))
            return false;
        if (*whole)
            record(session->result, worker, cpu);
    }
    return true;
}

bool multiply_measure(struct session *session)
{
    bool whole = session->request->method == METHOD_ADAPTIVE && !session->emulated;
    for (size_t i = 0; i < session->group_count; i++)
        if (group_ok_rows(&session->groups[i]) && !measure_group(&session->groups[i], &whole))
            return false;
    for (size_t i = 0; !whole && i < session->worker_count; i++)
        session->workers[i].cpu_count = 0;
    meta_set(session->result, "cycles.source", "%s", whole ? "witness" : "");
    return true;
}
