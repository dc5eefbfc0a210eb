#include "harness/skew.h"

#include "harness/group.h"
#include "harness/pairs.h"
#include "harness/sandbox.h"
#include "harness/suites.h"
#include "results/meta.h"
#include "util/memory.h"
#include "util/notify.h"
#include "util/text.h"
#include "workloads/agreement.h"

/* The whole phase takes so long, or a tenth of a shorter run, unless the pairs are many. */
static const double usual_seconds = 0.5, share_of_run = 0.1;

static const uint32_t clock_traits[] = {TRAIT_PRECISE_TIME | TRAIT_HEADLINE,
                                        TRAIT_COUNTER | TRAIT_HEADLINE};

struct subject {
    struct session_group *group;
    uint32_t row;
};

struct subjects {
    struct subject *items;
    size_t count;
};

struct harvest {
    uint32_t row;
    const struct cpu_pairs *pairs;
    struct exchange *exchanges;
    size_t count;
};

/* Other conditions change what a call costs, and not what it reads. */
static bool suits(const struct session_group *group)
{
    const struct condition *condition = group->condition;
    if (group->placement.threads > 1 || condition->busy_siblings || condition->working_set.size ||
        condition->profile)
        return false;
    return condition == group->session->conditions || condition->wrapper ||
           condition->preload.path || condition->switches & SWITCH_TIMENS;
}

/* A case's rows are in the order of their paths, so this is libc's if that works. */
static uint32_t first_row_with(const struct session_group *group, uint32_t traits)
{
    EACH_OK_ROW (row, group)
        if (row_has(&group->session->result->rows[row], traits))
            return row;
    return NO_ROW;
}

/* Groups that differ only in --cpu would repeat the same pairs. */
static bool is_taken(const struct subjects *subjects, const struct session_group *group,
                     uint32_t traits)
{
    for (size_t i = 0; i < subjects->count; i++) {
        const struct subject *other = &subjects->items[i];
        if (other->group->worker == group->worker && other->group->condition == group->condition &&
            row_has(&group->session->result->rows[other->row], traits))
            return true;
    }
    return false;
}

static struct subjects choose_subjects(const struct session *session)
{
    struct subjects subjects = {0};
    for (size_t i = 0; i < session->group_count; i++) {
        struct session_group *group = &session->groups[i];
        for (size_t clock = 0; suits(group) && clock < G_N_ELEMENTS(clock_traits); clock++) {
            const uint32_t row = first_row_with(group, clock_traits[clock]);
            if (row != NO_ROW && !is_taken(&subjects, group, clock_traits[clock]))
                *APPEND(subjects.items, subjects.count) = (struct subject){group, row};
        }
    }
    return subjects;
}

/* A number in --cpu stands for itself, and any other word for the allowed CPUs. */
static struct cpu_pairs choose_pairs(const struct session *session)
{
    hwloc_bitmap_t cpus = memory_require(hwloc_bitmap_alloc());
    for (size_t i = 0; i < session->cpus.count; i++) {
        uint64_t cpu;
        if (text_to_uint64(session->cpus.items[i], &cpu))
            hwloc_bitmap_set(cpus, (unsigned)cpu);
        else
            hwloc_bitmap_or(cpus, cpus, session->topology.allowed);
    }
    const struct cpu_pairs pairs = pairs_choose(session->topology.hwloc, cpus);
    hwloc_bitmap_free(cpus);
    return pairs;
}

static const char *find_obstacle(const struct session *session, const struct cpu_pairs *pairs)
{
    if (session->unpinned)
        return text_of("its threads must be pinned, but %s", session->unpinned);
    if (!pairs->count)
        return "only one CPU is allowed or named";
    return sandbox_denial(USE_THREADS | USE_PINNING | USE_EXCHANGING, BY_ANY_WAY);
}

static bool receive(void *context, const struct reply *reply)
{
    struct harvest *harvest = context;
    const struct exchange *found = reply->items;
    if (reply->row != harvest->row || harvest->count == harvest->pairs->count)
        return false;
    const struct cpu_pair *pair = &harvest->pairs->items[harvest->count];
    *APPEND(harvest->exchanges, harvest->count) = *found;
    return found->cpu == pair->cpu && found->other_cpu == pair->other_cpu &&
           found->backwards <= found->readings && found->readings <= UINT32_MAX;
}

static void note(struct result *result, const struct row *row, const char *what, const char *why)
{
    const struct key *key = &row->key;
    const char *earlier = meta_get(result, "skew.note");
    meta_set(result, "skew.note", "%s%s%s (%s, %s) %s: %s", earlier, *earlier ? "; " : "",
             key->on[AXIS_CASE], key->on[AXIS_CONDITION], key->on[AXIS_WORKER], what, why);
}

/* A clock that stood still has shown no more than a floor of its step. */
static double known_step_ns(const struct row *row)
{
    return row->step.kind == STEP_AT_LEAST ? NAN : row->step.ns;
}

static void record(struct result *result, const struct harvest *harvest)
{
    struct row *row = &result->rows[harvest->row];
    const struct agreement all =
        agreement_of(harvest->exchanges, harvest->count, known_step_ns(row));
    for (size_t i = 0; i < harvest->count; i++) {
        const struct exchange *pair = &harvest->exchanges[i];
        const struct offset_bounds bounds = agreement_bounds(pair, all.step_ns);
        *APPEND(result->offsets, result->offset_count) =
            (struct offset){.row = harvest->row,
                            .cpu = pair->cpu,
                            .other_cpu = pair->other_cpu,
                            .ns = (bounds.lo_ns + bounds.hi_ns) / 2,
                            .ns_lo = bounds.lo_ns,
                            .ns_hi = bounds.hi_ns,
                            .readings = (uint32_t)pair->readings,
                            .backwards = (uint32_t)pair->backwards,
                            .back_ns = agreement_slip_ns(pair)};
    }
    if (all.backwards || all.silent_count < harvest->count)
        row->skew = (struct skew){all.least_ns, all.most_ns, (double)all.backwards};
    if (agreement_gap(&all))
        note(result, row, "has no bound", agreement_gap(&all));
}

/* Not by group_run(), where a bad ending would cost the row its timing. */
static bool measure_subject(struct subject subject, const struct cpu_pairs *pairs, double seconds)
{
    struct session *session = subject.group->session;
    const struct row *row = &session->result->rows[subject.row];
    struct harvest harvest = {.row = subject.row, .pairs = pairs};
    struct launch launch = group_launch(subject.group, JOB_EXCHANGE, 0, receive);
    launch.context = &harvest;
    for (size_t i = 0; i < pairs->count; i++) {
        group_add_row(subject.group, &launch, subject.row, 0, 0);
        launch.rows[i].pair = (struct wire_pair){pairs->items[i].cpu, pairs->items[i].other_cpu,
                                                 (uint32_t)(1e6 * seconds / (double)pairs->count)};
    }
    struct ending ending;
    const bool ok = setback_launch(session->setbacks, &launch, &ending);
    if (ok && ending.kind == ENDED_WELL && harvest.count == pairs->count) {
        record(session->result, &harvest);
    } else if (ok) {
        const char *why = ending.kind == ENDED_WELL ? "the worker left out pairs" : ending.text;
        note(session->result, row, "was not measured", why);
        if (ending.kind != ENDED_REFUSING)
            notify("%s keeps its timing, but its skew between CPUs was not measured: %s",
                   row->key.on[AXIS_CASE], why);
    }
    g_free(launch.rows);
    g_free(harvest.exchanges);
    return ok;
}

bool skew_measure(struct session *session)
{
    if (!(suites_chosen(&session->request->suites) & 1U << SUITE_CLOCKS))
        return true;
    const struct subjects subjects = choose_subjects(session);
    const struct cpu_pairs pairs = choose_pairs(session);
    const char *obstacle =
        subjects.count ? find_obstacle(session, &pairs)
                       : "no row with one thread has the monotonic clock or ordered counter";
    if (obstacle)
        meta_set(session->result, "skew.note", "%s", obstacle);
    const double given_s = request_given_seconds(session->request);
    const double seconds =
        given_s > 0 ? fmin(share_of_run * given_s, usual_seconds) : usual_seconds;
    bool ok = true;
    for (size_t i = 0; ok && !obstacle && i < subjects.count; i++) {
        progress_show("Comparing CPUs", (double)i / (double)subjects.count);
        ok = measure_subject(subjects.items[i], &pairs, seconds / (double)subjects.count);
    }
    g_free(subjects.items);
    g_free(pairs.items);
    return ok;
}
