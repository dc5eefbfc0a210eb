/*
 * The default method. Surveys, in which a fresh worker times every row a few times, alternate with
 * close looks, in which one stays on a few rows long enough to meet their rare stalls.
 */
#include <stdlib.h>

#include "harness/progress.h"
#include "harness/session.h"
#include "results/summary/gate.h"
#include "results/summary/stats.h"
#include "util/random.h"

enum {
    FEWEST_PASSES = 3,
    FEWEST_ROUNDS = 3,
    BATCHES_PER_SURVEY = 240, /* with few rows a worker lives as long as with all of them */
    PASSES_PER_TURN = 4,      /* on one core, before the next takes over */
    WARM_UP_DIVISOR = 4,
    LOOK_ROWS = 4,
    LOOK_CALLS = 10500,
    SHORTEST_LOOK_NS = 1000000,
    LONGEST_LOOK_NS = 8000000,
};

static const double default_seconds = 5, seconds_per_further_group = 4,
                    longest_default_seconds = 45;
/* Left for counting and for writing the result. */
static const double closing_share = 0.06;
static const double look_share = 0.3;
/* A width witness this far above the best worker's means a sibling. */
static const double crowded_factor = 1.05;

/* How badly a row's mean needs more time. */
struct doubt {
    bool looked_at;
    double total_ns, stall_ns_squared;
};

struct schedule {
    struct session *session;
    struct doubt *doubts;
    size_t weighed_samples;
    double looking_s;
    size_t turn, passes_this_turn;
    double least_width;
};

static double seconds_allowed(const struct session *session)
{
    if (session->request->seconds > 0)
        return session->request->seconds;
    double seconds = default_seconds - seconds_per_further_group;
    for (size_t i = 0; i < session->group_count; i++)
        seconds += group_ok_rows(session, &session->groups[i]) ? seconds_per_further_group : 0;
    return fmin(seconds, longest_default_seconds);
}

static struct launch timing_launch(struct session *session, const struct group *group, size_t turn)
{
    struct launch launch = group_launch(session, group, JOB_TIME, turn);
    launch.head.shuffle = true;
    launch.head.witness_passes = group->worker->witness_passes;
    return launch;
}

static void add_batch_of(struct launch *launch, const struct session *session,
                         const struct group *group, uint32_t row)
{
    const uint32_t calls = calls_lasting(session, row, group->worker->batch_ns);
    launch_add_row(launch, session, row, calls / WARM_UP_DIVISOR + 1, calls);
}

static bool survey(struct session *session, struct group *group, size_t turn)
{
    const size_t rows = group_ok_rows(session, group);
    if (!rows)
        return true;
    struct launch launch = timing_launch(session, group, turn);
    launch.head.rounds =
        session->emulated
            ? 1
            : (uint32_t)fmax(FEWEST_ROUNDS, (double)BATCHES_PER_SURVEY / (double)rows);
    for (uint32_t row = group->first_row; row < group->end_row; row++)
        if (row_is_ok(session, row))
            add_batch_of(&launch, session, group, row);
    return group_time(session, group, &launch);
}

static void weigh_new_samples(struct schedule *schedule)
{
    const struct result *result = schedule->session->result;
    for (; schedule->weighed_samples < result->sample_count; schedule->weighed_samples++) {
        const struct sample *sample = &result->samples[schedule->weighed_samples];
        struct doubt *doubt = &schedule->doubts[sample->row];
        const double expected_ns = schedule->session->rows[sample->row].call_ns * sample->calls;
        if (sample->preempted)
            continue;
        doubt->total_ns += expected_ns;
        if (sample->elapsed_ns > STALL_FACTOR * expected_ns)
            doubt->stall_ns_squared += pow(sample->elapsed_ns - expected_ns, 2);
    }
}

/* Every row gets one look. After that, the variance that stalls give its mean decides. */
static double urgency(const struct doubt *doubt)
{
    return doubt->looked_at && doubt->total_ns > 0
               ? doubt->stall_ns_squared / pow(doubt->total_ns, 2)
               : INFINITY;
}

static uint32_t most_urgent_row(const struct schedule *schedule, uint32_t first, uint32_t end,
                                const struct launch *taken)
{
    uint32_t best = NO_ROW;
    for (uint32_t row = first; row < end; row++) {
        bool free_to_take = row_is_ok(schedule->session, row);
        for (size_t i = 0; i < taken->row_count; i++)
            free_to_take &= taken->rows[i].id != row;
        if (free_to_take &&
            (best == NO_ROW || urgency(&schedule->doubts[row]) > urgency(&schedule->doubts[best])))
            best = row;
    }
    return best;
}

static bool look_closely(struct schedule *schedule, struct group *group, size_t turn)
{
    struct session *session = schedule->session;
    if (!group_ok_rows(session, group))
        return true;
    weigh_new_samples(schedule);
    struct launch launch = timing_launch(session, group, turn);
    double look_ns = SHORTEST_LOOK_NS;
    for (uint32_t row;
         launch.row_count < LOOK_ROWS &&
         (row = most_urgent_row(schedule, group->first_row, group->end_row, &launch)) != NO_ROW;) {
        add_batch_of(&launch, session, group, row);
        schedule->doubts[row].looked_at = true;
        look_ns = fmax(look_ns, fmin(LOOK_CALLS * session->rows[row].call_ns, LONGEST_LOOK_NS));
    }
    launch.head.rounds = (uint32_t)ceil(look_ns / group->worker->batch_ns);
    return group_time(session, group, &launch);
}

/* One worker of every group, close together in time, so that their rows can be paired. */
static bool run_pass(struct schedule *schedule, uint32_t *order, bool looking)
{
    struct session *session = schedule->session;
    random_shuffle(&session->random, order, (uint32_t)session->group_count);
    for (size_t i = 0; i < session->group_count; i++) {
        struct group *group = &session->groups[order[i]];
        if (!(looking ? look_closely(schedule, group, schedule->turn)
                      : survey(session, group, schedule->turn)))
            return false;
    }
    return true;
}

/* The usual width witness, in cycles, of the samples from `first` on; NAN without witnesses. */
static double usual_width(const struct result *result, size_t first)
{
    double *widths = xcalloc(result->sample_count - first, sizeof *widths);
    size_t count = 0;
    for (size_t i = first; i < result->sample_count; i++)
        if (known(result->samples[i].after.cycle_ns))
            widths[count++] = result->samples[i].after.width_ns / result->samples[i].after.cycle_ns;
    const double width = median(widths, count);
    free(widths);
    return width;
}

/* A sibling stays for tenths of a second, so a crowded core gives up its turn at once. */
static void choose_core(struct schedule *schedule, size_t first_sample)
{
    const double width = usual_width(schedule->session->result, first_sample);
    schedule->least_width = fmin(schedule->least_width, width);
    if (width > crowded_factor * schedule->least_width ||
        ++schedule->passes_this_turn >= PASSES_PER_TURN) {
        schedule->turn++;
        schedule->passes_this_turn = 0;
    }
}

static bool anything_to_time(const struct session *session)
{
    for (size_t i = 0; i < session->group_count; i++)
        if (group_ok_rows(session, &session->groups[i]))
            return true;
    return false;
}

static bool run_passes(struct schedule *schedule, uint32_t *order)
{
    struct session *session = schedule->session;
    const double start_s = session_seconds(session), allowed_s = seconds_allowed(session);
    /* Set-up counts against the time, unless it was so slow that it would leave little. */
    const double length_s = allowed_s * (1 - closing_share) - fmin(start_s, allowed_s / 4);
    for (size_t pass = 0; anything_to_time(session); pass++) {
        const double spent_s = session_seconds(session) - start_s;
        if (pass >= FEWEST_PASSES && !(spent_s < length_s))
            break;
        show_progress("Measuring", spent_s / length_s);
        const bool looking = pass >= FEWEST_PASSES && !session->emulated &&
                             schedule->looking_s < look_share * spent_s;
        const size_t first_sample = session->result->sample_count;
        if (!run_pass(schedule, order, looking))
            return false;
        choose_core(schedule, first_sample);
        if (looking)
            schedule->looking_s += session_seconds(session) - start_s - spent_s;
    }
    return true;
}

bool time_adaptively(struct session *session)
{
    struct schedule schedule = {
        session, .doubts = xcalloc(session->result->row_count, sizeof *schedule.doubts),
        .least_width = INFINITY};
    uint32_t *order = xcalloc(session->group_count, sizeof *order);
    for (uint32_t i = 0; i < session->group_count; i++)
        order[i] = i;
    const bool sound = run_passes(&schedule, order);
    free(order);
    free(schedule.doubts);
    return sound;
}
