#include "harness/adaptive.h"

#include "harness/group.h"
#include "harness/samples.h"
#include "results/stats/constants.h"
#include "results/stats/values.h"
#include "util/random.h"

enum {
    FEWEST_PASSES = 3,
    FEWEST_ROUNDS = 3,
    BATCHES_PER_SURVEY = 240, /* so a survey of few rows lasts as long as one of many */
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

/* A row's first long sample spans one stall period, to detect a stall; later ones, to size it. */
static const struct length {
    double periods, least_ns, longest_factor;
} first_length = {1.1, 1e6, 1}, later_length = {2.1, 6e6, 2};

/* The long samples' share of the time: while some row is above high_priority, and otherwise. */
static const double high_share = 0.5, low_share = 0.15;
/* The share of the run that the first long samples of all rows may take. */
static const double all_rows_longest_share = 0.3;
/* Interrupts alone cost less than this share of a row's time. */
static const double least_lost_share = 0.03;
/* The priority of a row that loses 40% of its time, after eight long samples. */
static const double high_priority = 0.4 * 0.4 / 8;

struct stalls {
    double usual_ns, lost_ns;
};

struct stall_record {
    uint32_t long_samples;
    struct stalls in_long, in_all;
};

struct schedule {
    struct session *session;
    uint32_t *order; /* of the groups */
    size_t turn, passes_this_turn;
    double least_width, most_width;
    bool sibling_busy; /* during the last pass */
    size_t free_surveys;
    struct stall_record *stalls; /* by row */
    double longest_ns;           /* of a row's first long sample */
    double long_budget_s;        /* grows with every pass, and shrinks with those of long samples */
};

static size_t ok_rows(const struct session *session)
{
    size_t rows = 0;
    for (size_t i = 0; i < session->group_count; i++)
        rows += group_ok_rows(&session->groups[i]);
    return rows;
}

static double seconds_allowed(const struct session *session)
{
    if (session->request->seconds > 0)
        return session->request->seconds;
    double seconds = default_seconds - seconds_per_further_group;
    for (size_t i = 0; i < session->group_count; i++)
        seconds += group_ok_rows(&session->groups[i]) ? seconds_per_further_group : 0;
    return fmin(seconds, longest_default_seconds);
}

static struct launch timing_launch(const struct schedule *schedule, struct session_group *group)
{
    struct launch launch = group_launch(group, JOB_TIME, schedule->turn, samples_receive);
    launch.head.shuffle = true;
    launch.head.stall_period = STALL_PERIOD;
    launch.head.witness_passes = group->worker->witness_passes;
    return launch;
}

static uint32_t batch_calls(const struct session_group *group, uint32_t row)
{
    const uint32_t calls = group_calls_lasting(group, row, group->worker->batch_ns);
    return calls > 2 * REFILL_CALLS ? (calls + REFILL_CALLS / 2) / REFILL_CALLS * REFILL_CALLS
                                    : calls;
}

/* A survey is one worker that times every row of its group, in shuffled order. */
static bool survey(const struct schedule *schedule, struct session_group *group)
{
    struct launch launch = timing_launch(schedule, group);
    if (!schedule->session->emulated)
        launch.head.rounds =
            (uint32_t)MAX(FEWEST_ROUNDS, BATCHES_PER_SURVEY / group_ok_rows(group));
    EACH_OK_ROW (row, group) {
        const uint32_t calls = batch_calls(group, row);
        group_add_row(group, &launch, row, calls / WARM_UP_DIVISOR + 1, calls);
    }
    return group_run(group, &launch);
}

/* Infinite before the first long sample; then the squared share of time lost, per long sample. */
static double priority(const struct schedule *schedule, uint32_t row)
{
    const struct stall_record *of = &schedule->stalls[row];
    if (!session_row_is_ok(schedule->session, row))
        return 0;
    if (!of->long_samples)
        return INFINITY;
    const double share =
        fmax(of->in_long.lost_ns / of->in_long.usual_ns, of->in_all.lost_ns / of->in_all.usual_ns);
    return share > least_lost_share ? share * share / of->long_samples : 0;
}

static double highest_priority(const struct schedule *schedule)
{
    double most = 0;
    for (uint32_t row = 0; row < schedule->session->result->row_count; row++)
        most = fmax(most, priority(schedule, row));
    return most;
}

/* One worker times many batches of one row alone: the one that most needs a long sample. */
static bool take_long_sample(struct schedule *schedule, struct session_group *group)
{
    uint32_t row = group->first_row;
    EACH_OK_ROW (other, group)
        row = priority(schedule, other) > priority(schedule, row) ? other : row;
    if (priority(schedule, row) == 0)
        return true;
    const struct length *length =
        schedule->stalls[row].long_samples++ ? &later_length : &first_length;
    const double call_ns = schedule->session->rows[row].call_ns;
    const double ns = fmin(fmax(length->periods * STALL_PERIOD * call_ns, length->least_ns),
                           length->longest_factor * schedule->longest_ns);
    const uint32_t calls = batch_calls(group, row);
    struct launch launch = timing_launch(schedule, group);
    launch.head.rounds = (uint32_t)ceil(ns / call_ns / calls);
    /* No warm-up here: its calls are untimed, so a stall that fell in one would be missed. */
    group_add_row(group, &launch, row, 0, calls);
    return group_run(group, &launch);
}

/* One worker of every group, close together in time, so that their rows can be paired. */
static bool run_pass(struct schedule *schedule, bool is_long)
{
    struct session *session = schedule->session;
    random_shuffle(&session->random, schedule->order, (uint32_t)session->group_count);
    for (size_t i = 0; i < session->group_count; i++) {
        struct session_group *group = &session->groups[schedule->order[i]];
        if (group_ok_rows(group) &&
            !(is_long ? take_long_sample(schedule, group) : survey(schedule, group)))
            return false;
    }
    return true;
}

static void add_batch(struct stalls *stalls, double usual_ns, double elapsed_ns)
{
    stalls->usual_ns += usual_ns;
    stalls->lost_ns += elapsed_ns > STALL_FACTOR * usual_ns ? elapsed_ns - usual_ns : 0;
}

/* After every pass, long or not, whose samples begin at `first_sample`. */
static void note_stalls(struct schedule *schedule, size_t first_sample, bool is_long,
                        double seconds)
{
    const struct session *session = schedule->session;
    for (size_t i = first_sample; i < session->result->sample_count; i++) {
        const struct sample *sample = &session->result->samples[i];
        struct stall_record *of = &schedule->stalls[sample->row];
        const double usual_ns = session->rows[sample->row].call_ns * sample->calls;
        if (sample->preempted)
            continue;
        add_batch(&of->in_all, usual_ns, sample->elapsed_ns);
        if (is_long)
            add_batch(&of->in_long, usual_ns, sample->elapsed_ns);
    }
    const double share = highest_priority(schedule) > high_priority ? high_share : low_share;
    /* A surplus is dropped, or long samples would come in bursts and all meet the same noise. */
    schedule->long_budget_s = fmin(schedule->long_budget_s, 0) + (share - is_long) * seconds;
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
 * Whether to stay on a core past its turn. On a busy host a core is free for only a tenth of a
 * second in a run, so the run stays while it is, until all rows have enough surveys on a free core.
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

static bool run_passes(struct schedule *schedule)
{
    struct session *session = schedule->session;
    const double start_s = session_seconds(session), allowed_s = seconds_allowed(session);
    /* Set-up counts against the time, unless it was so slow that it would leave little. */
    const double length_s = allowed_s * (1 - closing_share) - fmin(start_s, allowed_s / 4);
    for (size_t pass = 0; ok_rows(session); pass++) {
        const double spent_s = session_seconds(session) - start_s;
        if (pass >= FEWEST_PASSES && !(spent_s < length_s))
            break;
        progress_show("Measuring", spent_s / length_s);
        const bool is_long = pass >= FEWEST_PASSES && !session->emulated &&
                             !should_keep_core(schedule) && schedule->long_budget_s > 0 &&
                             highest_priority(schedule) > 0;
        const size_t first_sample = session->result->sample_count;
        if (!run_pass(schedule, is_long))
            return false;
        note_width(schedule, usual_width(session->result, first_sample), is_long);
        choose_core(schedule);
        note_stalls(schedule, first_sample, is_long, session_seconds(session) - start_s - spent_s);
    }
    return true;
}

bool adaptive_measure(struct session *session)
{
    g_autofree struct stall_record *stalls =
        g_new0(struct stall_record, session->result->row_count);
    g_autofree uint32_t *order = g_new0(uint32_t, session->group_count);
    for (uint32_t i = 0; i < session->group_count; i++)
        order[i] = i;
    const double all_rows_ns = all_rows_longest_share * seconds_allowed(session) * 1e9;
    struct schedule schedule = {session, order, .least_width = INFINITY, .stalls = stalls,
                                .longest_ns = all_rows_ns / fmax((double)ok_rows(session), 1)};
    return run_passes(&schedule);
}
