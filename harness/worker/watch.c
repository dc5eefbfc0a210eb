#include "harness/worker/watch.h"

#include <poll.h>
#include <sys/param.h>

#include "harness/worker/rows.h"
#include "harness/worker/threads.h"
#include "harness/worker/timer.h"
#include "util/random.h"

/* Readings between two looks at the timer. A series starts with fewer, in case they are slow. */
enum { LONGEST_CHAIN = 64 };

/* In ns. */
static const double longest_series = 8e6;
/* Fine steps are polled alone; coarse ones all at once, so that their waits overlap. */
static const double polled_alone = 1e6;
static const double enough_edges = 100e6; /* their sum */
static const double patience = 250e6;     /* beyond the claimed resolution */
/* A longer round of polling was interrupted, and counts as no more than this. */
static const double longest_round = 1e6;

struct watch {
    const struct call *call;
    uint32_t row;
    double unit_ns; /* of a reading; 0 if the clock cannot be watched */
    struct wire_watch found;
    int64_t first_reading;
    double started_at;

    /* While it is polled: */
    bool is_polled;
    uint32_t advances;
    int64_t reading;
    double changed_at, read_at, edges_sum, present, patience;
};

static uint64_t dice;

static double now_ns(void)
{
    static uint64_t origin;
    const uint64_t ticks = timer_read(plan.head.timer);
    origin = origin ?: ticks;
    return (double)(int64_t)(ticks - origin) * 1e6 / plan.head.timer_khz;
}

static double advance_ns(const struct watch *watch, int64_t from, int64_t to)
{
    return (double)(int64_t)((uint64_t)to - (uint64_t)from) * watch->unit_ns;
}

/* A pass takes about a cycle, so that the waits lay no grid of their own on the advances. */
static void spin(uint32_t passes)
{
    for (; passes; passes--)
        __asm__ volatile("");
}

/* Waits of each order of magnitude are equally likely: near steps and far ones both show. */
static uint32_t draw_wait(uint32_t longest)
{
    enum { OCTAVES = 6 };
    return random_below(&dice, longest >> random_below(&dice, OCTAVES));
}

static void read_chain(const struct watch *watch, uint32_t longest_wait, uint32_t count,
                       double *advances)
{
    int64_t readings[LONGEST_CHAIN + 1];
    for (uint32_t i = 0; i <= count; i++) {
        if (longest_wait)
            spin(draw_wait(longest_wait));
        readings[i] = call_read(watch->call);
    }
    for (uint32_t i = 0; i < count; i++)
        advances[i] = advance_ns(watch, readings[i], readings[i + 1]);
}

/* Gives how many advances it took. Only the fastest chain's pace counts against the time. */
static uint32_t read_series(const struct watch *watch, uint32_t longest_wait, uint32_t most,
                            double *advances, double *reading_ns)
{
    uint32_t count = 0;
    for (*reading_ns = 0; count < most && count * *reading_ns < longest_series;) {
        const uint32_t chain = MIN(MIN(count + 2, LONGEST_CHAIN), most - count);
        row_warm_up(watch->call, watch->row, 1);
        const double start = now_ns();
        read_chain(watch, longest_wait, chain, advances + count);
        const double pace = (now_ns() - start) / (chain + 1);
        *reading_ns = count ? MIN(*reading_ns, pace) : pace;
        count += chain;
    }
    return count;
}

/* A rare slip needs more readings than a step does. */
static void count_slips(struct watch *watch, double reading_ns)
{
    enum { MOST_READINGS = 100000 };
    const uint32_t count = (uint32_t)MIN(longest_series / 2 / MAX(reading_ns, 1), MOST_READINGS);
    int64_t latest = call_read(watch->call);
    for (uint32_t i = 0; i < count; i++) {
        const int64_t reading = call_read(watch->call);
        channel_note_progress(watch->row);
        watch->found.further_backwards += reading < latest;
        latest = reading;
    }
}

/* The waits reach to several readings' time, which spans a few steps of a clock that is finer. */
static void read_all_series(struct watch *watch)
{
    enum { PASSES_PER_READING_NS = 12, FEWEST_PASSES = 512, MOST_PASSES = 1 << 16 };
    struct wire_watch *found = &watch->found;
    double reading_ns;
    found->in_a_row_count = read_series(watch, 0, WATCHED_IN_A_ROW, found->in_a_row, &reading_ns);
    count_slips(watch, reading_ns);
    const double passes = MIN(FEWEST_PASSES + PASSES_PER_READING_NS * reading_ns, MOST_PASSES);
    found->apart_count =
        read_series(watch, (uint32_t)passes, WATCHED_APART, found->apart, &reading_ns);
}

static bool is_still(double advance)
{
    return advance >= 0 && advance <= STILL_NS;
}

static bool mostly_stands(const struct wire_watch *found)
{
    uint32_t still = 0;
    for (uint32_t i = 0; i < found->in_a_row_count; i++)
        still += is_still(found->in_a_row[i]);
    return 2 * still >= found->in_a_row_count;
}

static void start_polling(struct watch *watch)
{
    const struct workload *workload = watch->call->of->workload;
    const int64_t claimed = workload->resolution_ns ? workload->resolution_ns(watch->call) : 0;
    watch->is_polled = true;
    watch->patience = patience + (double)claimed;
    watch->changed_at = watch->read_at = now_ns();
    watch->reading = call_read(watch->call);
}

/*
 * An advance is an edge if its two readings took less than half as long as the clock had stood,
 * since no value in between can then have been missed. A reader that loses its CPU at each tick
 * sees two ticks at a time.
 */
static void note_advance(struct watch *watch, double advance, double readings_ns)
{
    struct wire_watch *found = &watch->found;
    found->least_polled_ns = watch->advances++ ? MIN(found->least_polled_ns, advance) : advance;
    if (2 * readings_ns < watch->read_at - watch->changed_at) {
        found->edges[found->edge_count++] = advance;
        watch->edges_sum += advance;
    }
}

/* True if the clock moved while the reader was away. */
static bool poll_once(struct watch *watch)
{
    enum { MOST_ADVANCES = 8 * WATCHED_EDGES };
    struct wire_watch *found = &watch->found;
    const double start = now_ns();
    const int64_t reading = call_read(watch->call);
    const double advance = advance_ns(watch, watch->reading, reading);
    const double readings_ns = advance > STILL_NS ? now_ns() - watch->read_at : 0;
    if (advance > STILL_NS)
        note_advance(watch, advance, readings_ns);
    found->further_backwards += advance < 0;
    watch->present += MIN(start - watch->read_at, longest_round);
    watch->changed_at = is_still(advance) ? watch->changed_at : start;
    watch->reading = reading;
    watch->read_at = start;
    watch->is_polled = found->edge_count < WATCHED_EDGES && watch->edges_sum < enough_edges &&
                       watch->advances < MOST_ADVANCES && watch->present < watch->patience;
    return readings_ns > longest_round;
}

/* Beside a busy task the reader can be preempted at every tick. After a nap it outlasts some. */
static void shift_time_slice(void)
{
    enum { LONGEST_NAP_MS = 4 };
    poll(NULL, 0, 1 + (int)random_below(&dice, LONGEST_NAP_MS));
}

static void poll_together(struct watch *watches, uint32_t count, double longest)
{
    const double start = now_ns();
    for (bool any = true, napped = false; any && now_ns() - start < longest;) {
        bool missed = false;
        any = false;
        for (struct watch *watch = watches; watch < watches + count; watch++) {
            if (!watch->is_polled)
                continue;
            channel_note_progress(watch->row);
            missed |= poll_once(watch);
            any = true;
        }
        if (missed && !napped)
            shift_time_slice();
        napped = missed && !napped;
    }
}

static double unit_ns(const struct call *call)
{
    const struct workload *workload = call->of->workload;
    const bool has_spare_cpu = plan.head.thread_count > 1;
    if (!workload->reading ||
        (workload->run_owner && !(has_spare_cpu && workload->run_owner(call, plan.cpus[1]))))
        return 0;
    return call->of->traits.flags & TRAIT_COUNTER ? timer_counter_tick_ns() : 1;
}

static void watch_alone(struct watch *watch, double longest)
{
    watch->started_at = now_ns();
    watch->first_reading = call_read(watch->call);
    read_all_series(watch);
    if (!mostly_stands(&watch->found))
        return;
    start_polling(watch);
    poll_together(watch, 1, longest);
}

/* Gives the time at which the clock next changed, and what it then read; 0 if it stood on. */
static double await_change(const struct watch *watch, int64_t *reading)
{
    const double start = now_ns();
    const int64_t first = call_read(watch->call);
    while ((*reading = call_read(watch->call)) == first) {
        channel_note_progress(watch->row);
        if (now_ns() - start > patience)
            return 0;
    }
    return now_ns();
}

/*
 * Tasks that wake on its owner's CPU update a process's clock between the ticks. What a reader must
 * reckon with is the longest edge, of enough to span a tick. False if they are too few.
 */
static bool keep_longest_edge(struct watch *watch)
{
    static const double longest_tick = 10e6;
    struct wire_watch *found = &watch->found;
    for (uint32_t i = 1; i < found->edge_count; i++)
        found->edges[0] = MAX(found->edges[0], found->edges[i]);
    found->edge_count = MIN(found->edge_count, 1);
    return !found->edge_count || watch->edges_sum >= longest_tick;
}

/*
 * Another task's clock also stands while that waits for its CPU, and moves when it is switched out.
 * So it counts only if it kept pace with the timer.
 */
static void watch_owner(struct watch *watch)
{
    enum { TRIES = 3 };
    static const double least_pace = 0.96;
    int64_t first, last;
    double start;
    for (int i = 0; i < TRIES && (start = await_change(watch, &first)) > 0; i++) {
        watch_alone(watch, patience);
        watch->is_polled = false;
        const double end = await_change(watch, &last);
        if (end > 0 && advance_ns(watch, first, last) >= least_pace * (end - start) &&
            keep_longest_edge(watch))
            return;
        *watch = (struct watch){watch->call, watch->row, .unit_ns = watch->unit_ns};
    }
}

/* An owner has answered from its new CPU, so a clock that has not moved since is truly stuck. */
static void start_watching(struct watch *watch)
{
    const struct call *call = watch->call;
    const bool has_owner = call->of->workload->run_owner;
    channel_note_progress(watch->row);
    const int64_t asleep = has_owner ? call_read(call) : 0;
    watch->unit_ns = unit_ns(call);
    if (watch->unit_ns == 0)
        return;
    if (has_owner)
        watch_owner(watch);
    if (!has_owner || call_read(call) == asleep)
        watch_alone(watch, polled_alone);
}

static void send_found(struct watch *watch)
{
    const struct workload_case *of = watch->call->of;
    /* The readings went unchecked, but a device's loop keeps its first error. */
    row_warm_up(watch->call, watch->row, 1);
    if (watch->unit_ns > 0 && !(of->traits.flags & TRAIT_ASKS_SCHEDULER)) {
        watch->found.moved_ns = advance_ns(watch, watch->first_reading, call_read(watch->call));
        watch->found.span_ns = now_ns() - watch->started_at;
    }
    watch->found.polled_ns = watch->present;
    watch->found.unit_ns = of->traits.flags & TRAIT_COUNTER ? watch->unit_ns : 0;
    channel_reply(REPLY_DATA, watch->row, &watch->found, sizeof watch->found);
}

void watch_job(void)
{
    enum { LONGEST_IN_PATIENCES = 4 };
    const uint32_t count = plan.head.row_count, cpu = thread_pin(*plan.cpus);
    struct call *calls = rows_bind();
    struct watch *watches = worker_map(count, sizeof *watches);
    double most_patience = 0;
    for (uint32_t i = 0; i < count; i++) {
        watches[i].call = &calls[i];
        watches[i].row = plan.rows[i].id;
        start_watching(&watches[i]);
        most_patience = MAX(most_patience, watches[i].patience);
    }
    poll_together(watches, count, LONGEST_IN_PATIENCES * most_patience);
    for (uint32_t i = 0; i < count; i++)
        send_found(&watches[i]);
    rows_tear_down(calls);
    thread_require_cpu(cpu);
}
