#include "harness/adaptive.h"

#include "harness/group.h"
#include "harness/long_sample.h"
#include "harness/progress.h"
#include "harness/samples.h"
#include "results/stats/constants.h"
#include "results/stats/values.h"
#include "util/random.h"

enum {
    FEWEST_PASSES = 3,
    FEWEST_ROUNDS = 3,
    BATCHES_PER_SURVEY = 240, /* with few rows a worker lives as long as with all of them */
    PASSES_PER_TURN = 4,      /* on one core, before the next takes over */
    FREE_SURVEYS_WANTED = 24,
    WARM_UP_DIVISOR = 4,
    /* vDSO getrandom refills after 96 bytes, and a batch holds whole cycles of that. */
    REFILL_CALLS = 24,
};

static const double default_seconds = 5, seconds_per_further_group = 4,
                    longest_default_seconds = 45;
/* Left for counting and for writing the result. */
static const double closing_share = 0.1;
/* A width witness this far above the best worker's means a busy sibling. */
static const double busy_factor = 1.05;

struct schedule {
    struct session *session;
    struct long_sampler sampler;
    size_t turn, passes_this_turn;
    double least_width, most_width;
    bool sibling_busy; /* during the last pass */
    size_t free_surveys;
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

static struct launch timing_launch(struct session *session, const struct session_group *group,
                                   size_t turn)
{
    struct launch launch = group_launch(session, group, JOB_TIME, turn);
    launch.head.shuffle = true;
    launch.head.stall_period = STALL_PERIOD;
    launch.head.witness_passes = group->worker->witness_passes;
    return launch;
}

static uint32_t batch_calls(const struct session *session, const struct session_group *group,
                            uint32_t row)
{
    const uint32_t calls = session_calls_lasting(session, row, group->worker->batch_ns);
    return calls > 2 * REFILL_CALLS ? (calls + REFILL_CALLS / 2) / REFILL_CALLS * REFILL_CALLS
                                    : calls;
}

static bool survey(struct session *session, struct session_group *group, size_t turn)
{
    const size_t rows = group_ok_rows(session, group);
    if (!rows)
        return true;
    struct launch launch = timing_launch(session, group, turn);
    launch.head.rounds =
        session->emulated
            ? 1
            : (uint32_t)fmax(FEWEST_ROUNDS, (double)BATCHES_PER_SURVEY / (double)rows);
    EACH_OK_ROW (row, session, group) {
        const uint32_t calls = batch_calls(session, group, row);
        group_add_row(&launch, session, row, calls / WARM_UP_DIVISOR + 1, calls);
    }
    return samples_collect(session, group, &launch);
}

/* No warm-up here: its calls are untimed, so a stall that fell in one would be missed. */
static bool take_long_sample(struct schedule *schedule, struct session_group *group, size_t turn)
{
    struct session *session = schedule->session;
    double length_ns;
    const uint32_t row = long_sample_choose(&schedule->sampler, group, &length_ns);
    if (row == NO_ROW)
        return true;
    struct launch launch = timing_launch(session, group, turn);
    const uint32_t calls = batch_calls(session, group, row);
    group_add_row(&launch, session, row, 0, calls);
    launch.head.rounds = (uint32_t)ceil(length_ns / session->rows[row].call_ns / calls);
    return samples_collect(session, group, &launch);
}

/* One worker of every group, close together in time, so that their rows can be paired. */
static bool run_pass(struct schedule *schedule, uint32_t *order, bool is_long)
{
    struct session *session = schedule->session;
    random_shuffle(&session->random, order, (uint32_t)session->group_count);
    for (size_t i = 0; i < session->group_count; i++) {
        struct session_group *group = &session->groups[order[i]];
        if (!(is_long ? take_long_sample(schedule, group, schedule->turn)
                      : survey(session, group, schedule->turn)))
            return false;
    }
    return true;
}

/* The usual width witness, in cycles, of the samples from `first` on; NAN without witnesses. */
static double usual_width(const struct result *result, size_t first)
{
    g_auto(auto_values) widths = {0};
    for (size_t i = first; i < result->sample_count; i++)
        values_add(&widths, result->samples[i].after.width_ns / result->samples[i].after.cycle_ns);
    return values_median(&widths);
}

static void note_width(struct schedule *schedule, double width, bool is_long)
{
    if (busy_factor * width < schedule->least_width)
        schedule->free_surveys = 0;
    schedule->least_width = fmin(schedule->least_width, width);
    schedule->most_width = fmax(schedule->most_width, width);
    schedule->sibling_busy = width > busy_factor * schedule->least_width;
    schedule->free_surveys += !schedule->sibling_busy && !is_long;
}

/*
 * True while the core is free, siblings have been seen, and few surveys have had a free core. On a
 * full host that may last a tenth of a second in a run, so it is spent on surveys of all rows.
 */
static bool should_keep_core(const struct schedule *schedule)
{
    return !schedule->sibling_busy && schedule->free_surveys < FREE_SURVEYS_WANTED &&
           schedule->most_width > busy_factor * schedule->least_width;
}

/* A busy sibling stays for tenths of a second, so the next pass then moves to another core. */
static void choose_core(struct schedule *schedule)
{
    if (schedule->sibling_busy ||
        (++schedule->passes_this_turn >= PASSES_PER_TURN && !should_keep_core(schedule))) {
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
        progress_show("Measuring", spent_s / length_s);
        const bool is_long = pass >= FEWEST_PASSES && !session->emulated &&
                             !should_keep_core(schedule) && long_sample_is_due(&schedule->sampler);
        const size_t first_sample = session->result->sample_count;
        if (!run_pass(schedule, order, is_long))
            return false;
        note_width(schedule, usual_width(session->result, first_sample), is_long);
        choose_core(schedule);
        long_sample_record(&schedule->sampler, first_sample, is_long,
                           session_seconds(session) - start_s - spent_s);
    }
    return true;
}

bool adaptive_measure(struct session *session)
{
    struct schedule schedule = {session, long_sample_begin(session, seconds_allowed(session)),
                                .least_width = INFINITY};
    g_autofree uint32_t *order = g_new0(uint32_t, session->group_count);
    for (uint32_t i = 0; i < session->group_count; i++)
        order[i] = i;
    const bool sound = run_passes(&schedule, order);
    long_sample_end(&schedule.sampler);
    return sound;
}
