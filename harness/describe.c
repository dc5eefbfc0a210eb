#include "harness/describe.h"

#include "harness/machine/parse.h"
#include "harness/pinning.h"
#include "harness/plugins.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/notify.h"
#include "util/text.h"
#include "workloads/arch/arch.h"

/*
 * A witness must be long beside the timer's step and cost, and a batch beside a witness; both must
 * be short beside the milliseconds in which a sibling comes and goes.
 */
enum {
    SHORTEST_WITNESS_NS = 2500,
    LONGEST_WITNESS_NS = 200000,
    WITNESS_IN_TIMER_STEPS = 250,
    WITNESS_IN_TIMER_COSTS = 50,
    BATCH_IN_WITNESSES = 6,
};

static bool receive_description(void *context, const struct reply *reply)
{
    struct wire_description *info = context;
    memcpy(info, reply->items, sizeof *info);
    info->libc[WIRE_NAME_SIZE - 1] = info->interposer[WIRE_NAME_SIZE - 1] = '\0';
    info->compiler[WIRE_TEXT_SIZE - 1] = info->flags[WIRE_TEXT_SIZE - 1] = '\0';
    return true;
}

/* An old x86's TSC follows the core clock. A hypervisor or gVisor may hide the flag of a new one.
 */
static bool counter_drifts(const struct result *machine)
{
    const char *flags = meta_get(machine, "cpu.tsc_flags");
    return *flags && !strstr(flags, "constant_tsc") && !*meta_get(machine, "hypervisor") &&
           !*meta_get(machine, "machine.sandbox");
}

static bool ask(struct session *session, struct worker *worker, uint32_t cpu, bool mute,
                struct ending *ending)
{
    const struct launch launch = {
        .program = worker->program,
        .topology = pinning_topology(session),
        .head = {.job = JOB_DESCRIBE,
                 .timer = counter_drifts(session->result) ? TIMER_SYSCALL : TIMER_COUNTER,
                 .calibrate = session->timing,
                 .witness_passes = !session->emulated,
                 .thread_count = 1},
        .cpus = &cpu,
        .mute = mute,
        .timeout_s = DESCRIPTION_TIMEOUT_S,
        .receive = receive_description,
        .context = &worker->info,
    };
    return setback_launch(session->setbacks, &launch, ending);
}

static bool describe_worker(struct session *session, struct worker *worker, uint32_t cpu)
{
    g_autofree char *fallback = worker_find_fallback(worker->name);
    struct ending ending;
    bool ok = ask(session, worker, cpu, fallback != NULL, &ending);
    if (ok && ending.kind != ENDED_WELL && ending.kind != ENDED_REFUSING && fallback) {
        meta_set(session->result, "worker.note",
                 "the dynamic worker cannot run here (%s), so the static one measured its own "
                 "libc, not the host's",
                 ending.text);
        worker->program = text_intern(fallback);
        ok = ask(session, worker, cpu, false, &ending);
        if (ok && ending.kind == ENDED_WELL)
            notify("%s", meta_get(session->result, "worker.note"));
    }
    worker->first_case = session->listing.count;
    ok = ok && launch_ended_well(worker->program, &ending) &&
         worker_list(worker->program, session->setbacks, &session->listing) &&
         plugins_list(session, worker);
    worker->end_case = session->listing.count;
    return ok;
}

static void size_batches(const struct session *session, struct worker *worker)
{
    const struct wire_description *info = &worker->info;
    worker->ns_per_tick = 1e9 / info->timer_hz;
    const double by_timer = fmax(WITNESS_IN_TIMER_STEPS * info->timer_step_ticks,
                                 WITNESS_IN_TIMER_COSTS * info->timer_cost_ticks) *
                            worker->ns_per_tick;
    const double witness_ns = fmin(fmax(by_timer, SHORTEST_WITNESS_NS), LONGEST_WITNESS_NS);
    const double pass_ns = info->multiply_ticks * worker->ns_per_tick * MULTIPLIES_PER_PASS;
    if (pass_ns > 0)
        worker->witness_passes =
            WINDOW_PASS_DIVISOR * (uint32_t)ceil(witness_ns / pass_ns / WINDOW_PASS_DIVISOR);
    const double chosen_ns = 1000 * session->request->batch_us;
    worker->batch_ns = chosen_ns > 0 ? chosen_ns : BATCH_IN_WITNESSES * witness_ns;
    worker->batch_ticks = (uint64_t)(worker->batch_ns / worker->ns_per_tick);
}

static void record_worker(struct result *result, const struct worker *worker)
{
    const struct wire_description *info = &worker->info;
    const char *const facts[][2] = {
        {"libc", info->libc},
        {"linkage", info->is_static ? "static" : "dynamic"},
        {"bits", info->bits == 32 ? "32" : "64"},
        {"vdso", info->has_vdso ? "yes" : "no"},
        {"rseq", info->has_rseq ? "yes" : "no"},
        {"interposer", info->interposer},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        meta_set(result, text_of("worker.%s.%s", worker->name, facts[i][0]), "%s", facts[i][1]);
}

static void record_timer(struct session *session, const struct worker *worker)
{
    struct result *result = session->result;
    const struct wire_description *info = &worker->info;
    const bool by_counter = info->timer == TIMER_COUNTER;
    meta_set(result, "timer", "%s", by_counter ? ARCH_COUNTER_NAME : "monotonic-raw-syscall");
    meta_set(result, "timer.hz", "%.0f", info->timer_hz);
    meta_set(result, "timer.cost_ns", "%.1f", info->timer_cost_ticks * worker->ns_per_tick);
    meta_set(result, "timer.step_ns", "%.1f", info->timer_step_ticks * worker->ns_per_tick);
}

static void record_first_worker(struct session *session, const struct worker *worker)
{
    /* Only words without a slash, since -I and -ffile-prefix-map hold the builder's paths. */
    g_autofree char *flags = parse_matching_words(worker->info.flags, (const char *[]){"*", NULL});
    meta_set(session->result, "libc", "%s", worker->info.libc);
    meta_set(session->result, "tool.compiler", "%s", worker->info.compiler);
    meta_set(session->result, "tool.flags", "%s", flags);
    if (session->timing)
        record_timer(session, worker);
}

static bool add_worker(struct session *session, const char *word)
{
    g_autofree char *program = worker_find(word);
    if (!program)
        return false;
    const char *name = file_base_name(word);
    struct worker *worker = APPEND(session->workers, session->worker_count);
    *worker = (struct worker){.name = name, .program = text_intern(program)};
    if (name != word && text_index(worker_names, name) >= 0)
        return fail("the worker %s would pass for the shipped '%s': rename the file", word, name);
    for (const struct worker *other = session->workers; other < worker; other++)
        if (g_str_equal(other->name, name))
            return fail("two workers are named '%s'", name);
    return true;
}

bool describe_workers(struct session *session, uint32_t cpu)
{
    const struct strings *words = &session->request->workers;
    session->listing.asked = &session->request->cases;
    bool ok = words->count || add_worker(session, key_usual_on(AXIS_WORKER));
    for (size_t i = 0; ok && i < words->count; i++)
        ok = add_worker(session, words->items[i]);
    for (size_t i = 0; ok && i < session->worker_count; i++) {
        struct worker *worker = &session->workers[i];
        ok = describe_worker(session, worker, cpu);
        if (ok && session->timing)
            size_batches(session, worker);
        if (ok && i == 0)
            record_first_worker(session, worker);
        record_worker(session->result, worker);
    }
    return ok;
}
