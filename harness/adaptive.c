/*
 * The default method. Surveys, in which a fresh worker times every row a few times, alternate with
 * close looks, in which one stays on one row long enough to meet its rare stalls.
 */
#include <stdlib.h>

#include "harness/looks.h"
#include "harness/progress.h"
#include "harness/session.h"
#include "results/summary/stats.h"
#include "util/random.h"

enum {
    FEWEST_PASSES = 3,
    FEWEST_ROUNDS = 3,
    BATCHES_PER_SURVEY = 240, /* with few rows a worker lives as long as with all of them */
    PASSES_PER_TURN = 4,      /* on one core, before the next takes over */
    FREE_SURVEYS_WANTED = 24,
    WARM_UP_DIVISOR = 4,
    REFILL_CALLS =
        24, /* vDSO getrandom refills after 96 bytes; a batch holds whole cycles of that */
};

static const double default_seconds = 5, seconds_per_further_group = 4,
                    longest_default_seconds = 45;
/* Left for counting and for writing the result. */
static const double closing_share = 0.1;
/* A width witness this far above the best worker's means a sibling. */
static const double crowded_factor = 1.05;

struct schedule {
    struct session *session;
    struct looks looks;
    size_t turn, passes_this_turn;
    double least_width, most_width;
    bool crowded; /* the last pass */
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

static struct launch timing_launch(struct session *session, const struct group *group, size_t turn)
{
    struct launch launch = group_launch(session, group, JOB_TIME, turn);
    launch.head.shuffle = true;
    launch.head.witness_passes = group->worker->witness_passes;
    return launch;
}

static uint32_t batch_calls(const struct session *session, const struct group *group, uint32_t row)
{
    const uint32_t calls = calls_lasting(session, row, group->worker->batch_ns);
    return calls > 2 * REFILL_CALLS ? (calls + REFILL_CALLS / 2) / REFILL_CALLS * REFILL_CALLS
                                    : calls;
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
    for (uint32_t row = group->first_row; row < group->end_row; row++) {
        if (!row_is_ok(session, row))
            continue;
        const uint32_t calls = batch_calls(session, group, row);
        launch_add_row(&launch, session, row, calls / WARM_UP_DIVISOR + 1, calls);
    }
    return group_time(session, group, &launch);
}

/* A row that is alone stays warm, and a warm-up would hide some of its stalls. */
static bool look_closely(struct schedule *schedule, struct group *group, size_t turn)
{
    struct session *session = schedule->session;
    double look_ns;
    const uint32_t row = looks_choose(&schedule->looks, group, &look_ns);
    if (row == NO_ROW)
        return true;
    struct launch launch = timing_launch(session, group, turn);
    const uint32_t calls = batch_calls(session, group, row);
    launch_add_row(&launch, session, row, 0, calls);
    launch.head.rounds = (uint32_t)ceil(look_ns / session->rows[row].call_ns / calls);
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
    double *widths = g_malloc0_n(result->sample_count - first, sizeof *widths);
    size_t count = 0;
    for (size_t i = first; i < result->sample_count; i++)
        if (!isnan(result->samples[i].after.cycle_ns))
            widths[count++] = result->samples[i].after.width_ns / result->samples[i].after.cycle_ns;
    const double width = median(widths, count);
    free(widths);
    return width;
}

static void note_width(struct schedule *schedule, double width, bool looking)
{
    if (crowded_factor * width < schedule->least_width)
        schedule->free_surveys = 0;
    schedule->least_width = fmin(schedule->least_width, width);
    schedule->most_width = fmax(schedule->most_width, width);
    schedule->crowded = width > crowded_factor * schedule->least_width;
    schedule->free_surveys += !schedule->crowded && !looking;
}

/* On a full host a core may be free for a tenth of a second in a run: all rows must share that. */
static bool core_is_precious(const struct schedule *schedule)
{
    return !schedule->crowded && schedule->free_surveys < FREE_SURVEYS_WANTED &&
           schedule->most_width > crowded_factor * schedule->least_width;
}

/* A sibling stays for tenths of a second, so a crowded core gives up its turn at once. */
static void choose_core(struct schedule *schedule)
{
    if (schedule->crowded ||
        (++schedule->passes_this_turn >= PASSES_PER_TURN && !core_is_precious(schedule))) {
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
                             !core_is_precious(schedule) && looks_are_due(&schedule->looks);
        const size_t first_sample = session->result->sample_count;
        if (!run_pass(schedule, order, looking))
            return false;
        note_width(schedule, usual_width(session->result, first_sample), looking);
        choose_core(schedule);
        looks_record(&schedule->looks, first_sample, looking,
                     session_seconds(session) - start_s - spent_s);
    }
    return true;
}

bool time_adaptively(struct session *session)
{
    struct schedule schedule = {session, looks_begin(session, seconds_allowed(session)),
                                .least_width = INFINITY};
    uint32_t *order = g_malloc0_n(session->group_count, sizeof *order);
    for (uint32_t i = 0; i < session->group_count; i++)
        order[i] = i;
    const bool sound = run_passes(&schedule, order);
    free(order);
    looks_free(&schedule.looks);
    return sound;
}
