#include "harness/visits.h"

#include "harness/group.h"
#include "harness/samples.h"
#include "results/stats/constants.h"
#include "results/stats/dataset.h"
#include "util/memory.h"
#include "util/random.h"

enum {
    /* Enough for a median and a quartile of the witnesses. */
    BATCHES_PER_VISIT = 8,
    /* Few rows get longer visits, so that a worker lasts a time slice and meets any rival task. */
    BATCHES_PER_WORKER = 240,
    /* A row whose stall period takes no more batches than this gets only long visits. */
    AFFORDABLE_BATCHES = 12,
    /* On Zen 3 getppid reads 5% low until its hundredth call. */
    WARM_UP_CALLS = 128,
    /* A switch reads 1.5% high there for its first 150. */
    WARM_UP_SWITCHES = 256,
    /*
     * On Zen 3 a switch reads 2% more in batches of six than of four or eight. So a batch of
     * crossings holds this many, unless it would then be this many times as long as usual.
     */
    FEWEST_CROSSINGS = 32,
    LONGEST_BATCH_FACTOR = 16,
    WARM_UP_BATCHES = 2,
    LONGEST_WARM_UP_BATCHES = 8,
    /* Visits double in length after each so many, so their number grows with log(time). */
    VISITS_PER_DOUBLING = 50000,
    /* vDSO getrandom refills after 96 bytes, and a batch holds whole cycles of that. */
    REFILL_CALLS = 24,
};

/* A worker takes no further row past this, so that the next can move to a free core. */
static const double longest_worker_ns = 15e6;
/*
 * On Zen 3 the coarse clock starts at 15 cycles or more, and comes down to 12 in steps. After 2 ms
 * half of the workers have arrived, and after 4.5 ms nearly all.
 */
static const double lone_warm_up_ns = 5e6;
static const double turn_s = 0.25;

/* A worker that is being planned. */
struct load {
    struct launch launch;
    double ns;
};

/*
 * Other calls in its process change a call's cost for longer than any warm-up. They leave a cheap
 * one up to six cycles dearer, unless a counter read hides that. On Zen 3, one clock_getres leaves
 * a CPU-time clock 6% cheaper.
 */
enum company visits_company(const struct session *session, uint32_t row)
{
    const struct row *subject = &session->result->rows[row];
    if (session->emulated)
        return COMPANY_ANY;
    if (row_has(subject, TRAIT_NEEDS_PARTNER))
        return COMPANY_PARTNER;
    if (session->rows[row].call_ns < LONE_CALL_NS && !row_has(subject, TRAIT_READS_CLOCKSOURCE))
        return COMPANY_NONE;
    return row_has(subject, TRAIT_ASKS_SCHEDULER) ? COMPANY_CPU_TIME : COMPANY_ANY;
}

double visits_long_ns(const struct session *session, uint32_t row)
{
    return fmin(STALL_PERIOD * session->rows[row].call_ns, LONGEST_VISIT_NS);
}

static bool is_crossing(const struct session *session, uint32_t row)
{
    return session->result->rows[row].traits.crossing > CROSSING_SYSCALL;
}

static uint32_t batch_calls(const struct session_group *group, uint32_t row)
{
    const double batch_ns = group->worker->batch_ns;
    const uint32_t calls = group_calls_lasting(group, row, batch_ns);
    if (group->condition->working_set.size &&
        row_has(&group->session->result->rows[row], TRAIT_RANDOM))
        return (calls + REFILL_CALLS - 1) / REFILL_CALLS * REFILL_CALLS;
    if (is_crossing(group->session, row) && calls < FEWEST_CROSSINGS)
        return MIN(FEWEST_CROSSINGS,
                   group_calls_lasting(group, row, LONGEST_BATCH_FACTOR * batch_ns));
    return calls > 2 * REFILL_CALLS ? (calls + REFILL_CALLS / 2) / REFILL_CALLS * REFILL_CALLS
                                    : calls;
}

static uint32_t warm_calls(const struct session_group *group, uint32_t row, uint32_t calls)
{
    if (visits_company(group->session, row) == COMPANY_NONE)
        return group_calls_lasting(group, row, lone_warm_up_ns);
    if (visits_company(group->session, row) == COMPANY_PARTNER)
        return MIN(WARM_UP_SWITCHES, group_calls_lasting(group, row, lone_warm_up_ns));
    return CLAMP(WARM_UP_CALLS, WARM_UP_BATCHES * calls, LONGEST_WARM_UP_BATCHES * calls);
}

struct row_timing visits_plan(const struct session_group *group, uint32_t row, uint32_t batches,
                              bool is_long)
{
    struct session *session = group->session;
    const uint32_t calls = batch_calls(group, row);
    if (session->emulated)
        return (struct row_timing){calls, calls, .batches = 1};
    /* Longer batches are fewer. So are those of a call that would make a visit last for seconds. */
    const uint32_t usual_calls = group_calls_lasting(group, row, group->worker->batch_ns);
    const uint32_t most = MIN(is_crossing(session, row) ? batches * usual_calls / calls : batches,
                              group_calls_lasting(group, row, LONGEST_VISIT_NS));
    batches = MIN(batches, MAX(BATCHES_PER_VISIT, most));
    struct row_timing timing = {warm_calls(group, row, calls), calls, .batches = batches,
                                .sweep = session->result->rows[row].entry != ENTRY_USER};
    /* Rare stalls are for the plain row to find. */
    if (group->condition->working_set.size)
        return timing;
    const uint32_t period = MIN(STALL_PERIOD, group_calls_lasting(group, row, LONGEST_VISIT_NS));
    const uint32_t period_batches = (period + calls - 1) / calls;
    if (is_long || period_batches <= MAX(AFFORDABLE_BATCHES, batches)) {
        timing.batches = MAX(batches, period_batches);
        timing.phase_calls = random_below(&session->random, period);
    }
    return timing;
}

static void add_visit(const struct visitor *visitor, struct session_group *group, struct load *load,
                      uint32_t row, uint32_t batches, const struct visit_wish *wish)
{
    if (!load->launch.head.row_count) {
        load->launch = group_launch(group, JOB_TIME, visitor->turn, samples_receive);
        load->launch.head.witness_passes = group->worker->witness_passes;
    }
    const bool is_long = wish->long_visit || (wish->long_if_busy && !visitor->core_was_free);
    const uint32_t stretched = (uint32_t)BATCHES_PER_VISIT << visitor->visits / VISITS_PER_DOUBLING;
    const struct row_timing timing = visits_plan(group, row, MAX(batches, stretched), is_long);
    group_add_timed_row(group, &load->launch, row, timing);
    load->ns += group->session->rows[row].call_ns * timing.calls * timing.batches;
}

/* A busy sibling stays for tenths of a second, so the next worker then moves to another core. */
static bool run_load(struct visitor *visitor, struct session_group *group, struct load *load)
{
    const struct session *session = group->session;
    const uint32_t rows = load->launch.head.row_count;
    if (!rows)
        return true;
    const uint32_t last_row = load->launch.rows[rows - 1].id;
    const bool ok = group_run(group, &load->launch);
    *load = (struct load){0};
    visitor->visits += (size_t)rows * group->placement.threads;
    visitor->core_was_free =
        session->result->dataset && dataset_was_undisturbed(session->result->dataset, last_row);
    if (!visitor->core_was_free || session->launch_s > visitor->turn_start_s + turn_s) {
        visitor->turn++;
        visitor->turn_start_s = session->launch_s;
    }
    return ok;
}

static bool is_late(const struct visitor *visitor, const struct session *session)
{
    return visitor->may_stop && session->launch_s > visitor->deadline_s;
}

/*
 * Rows share a worker's batches as if all were visited, so that following a few up is quick. But a
 * call that asks the scheduler needs its worker to last, however few rows are left in it.
 */
uint32_t visits_batches(const struct session_group *group, const struct visit_wish *wishes,
                        enum company company)
{
    uint32_t sharing = 0;
    EACH_OK_ROW (row, group)
        sharing += visits_company(group->session, row) == company &&
                   (wishes[row].visit || company != COMPANY_CPU_TIME);
    return company == COMPANY_NONE ? 0 : BATCHES_PER_WORKER / MAX(sharing, 1);
}

static bool visit_in_company(struct visitor *visitor, struct session_group *group,
                             const struct visit_wish *wishes, enum company company)
{
    struct session *session = group->session;
    g_autofree uint32_t *order = NULL;
    uint32_t count = 0;
    EACH_OK_ROW (row, group)
        if (wishes[row].visit && visits_company(session, row) == company)
            *APPEND(order, count) = row;
    random_shuffle(&session->random, order, count);
    const uint32_t batches = visits_batches(group, wishes, company);
    struct load load = {0};
    for (uint32_t i = 0; i < count && !is_late(visitor, session); i++) {
        add_visit(visitor, group, &load, order[i], batches, &wishes[order[i]]);
        const bool is_full =
            company == COMPANY_NONE || (load.ns > longest_worker_ns && !session->emulated);
        if (is_full && !run_load(visitor, group, &load))
            return false;
    }
    return run_load(visitor, group, &load);
}

bool visits_make(struct visitor *visitor, struct session_group *group,
                 const struct visit_wish *wishes)
{
    for (enum company company = 0; company < COMPANIES; company++)
        if (!visit_in_company(visitor, group, wishes, company))
            return false;
    return true;
}

/* The witnesses after a batch take two thirds of its time, and a sweep as long as ten batches. */
static double visit_ns(const struct session_group *group, uint32_t row, uint32_t batches)
{
    const struct row_timing timing = visits_plan(group, row, batches, false);
    const double calls =
        timing.phase_calls + timing.warm_calls + (double)timing.calls * timing.batches;
    return calls * group->session->rows[row].call_ns +
           (timing.batches * 2.0 / 3 + 10 * timing.sweep) * group->worker->batch_ns;
}

/* Planning draws random numbers, and a forecast must not change the order that a seed gives. */
void visits_add_effort(const struct session_group *group, struct effort *effort)
{
    struct session *session = group->session;
    const uint64_t random = session->random;
    uint32_t rows[COMPANIES] = {0};
    EACH_OK_ROW (row, group)
        rows[visits_company(session, row)]++;
    EACH_OK_ROW (row, group) {
        const enum company company = visits_company(session, row);
        const bool alone = company == COMPANY_NONE;
        const uint32_t batches = alone ? 0 : BATCHES_PER_WORKER / MAX(rows[company], 1);
        effort->ns += visit_ns(group, row, MAX(batches, BATCHES_PER_VISIT));
        effort->workers += alone || company == COMPANY_PARTNER ? 1 : 1.0 / rows[company];
    }
    session->random = random;
}
