#include "harness/adaptive.h"

#include "harness/group.h"
#include "harness/suites.h"
#include "harness/wishes.h"
#include "results/meta.h"
#include "results/stats/constants.h"
#include "results/stats/needs.h"
#include "util/notify.h"
#include "util/random.h"

static const double share_per_further_group = 0.8, longest_usual_seconds = 45;
static const double longest_wait_s = 25;
/* Left for counting and for writing the result. */
static const double closing_share = 0.1;
/* Of a given --time: after it, rows that lack something come first. */
static const double even_share = 0.6;
/* An estimate takes time from the measurement, so the next is due this much later, or 4%. */
static const double estimate_interval_s = 0.2;

/* In seconds since the measurement began. */
struct timetable {
    double even_s;    /* until then all rows are visited alike, so that all span the same time */
    double least_s;   /* the run lasts this long, */
    double verdict_s; /* at most this long for what a verdict needs, */
    double most_s;    /* and at most this long for --precision */
};

struct schedule {
    struct session *session;
    struct timetable times;
    double start_s, estimated_s;
    uint32_t *order; /* of the groups */
    struct wishes wishes;
    bool said_waiting;
};

static size_t ok_groups(const struct session *session)
{
    size_t count = 0;
    for (size_t i = 0; i < session->group_count; i++)
        count += group_ok_rows(&session->groups[i]) > 0;
    return count;
}

/* Set-up counts against the time, unless it was so slow that it would leave little. */
static double time_to_measure(double set_up_s, double allowed_s)
{
    return allowed_s * (1 - closing_share) - fmin(set_up_s, allowed_s / 4);
}

static struct timetable make_timetable(const struct session *session, double set_up_s)
{
    const struct run_request *request = session->request;
    const double further = fmax((double)ok_groups(session) - 1, 0);
    const double first_s = suites_seconds(suites_chosen(&request->suites));
    const double usual_s =
        time_to_measure(set_up_s, fmin(first_s + further * (first_s * share_per_further_group),
                                       longest_usual_seconds));
    const double given_s = time_to_measure(set_up_s, request_given_seconds(request));
    const double waited_s = usual_s + !session->emulated * longest_wait_s;
    if (request->precision_pct > 0 && !session->emulated)
        return (struct timetable){fmin(usual_s, even_share * given_s), fmin(usual_s, given_s),
                                  fmin(waited_s, given_s), given_s};
    if (request->seconds > 0)
        return (struct timetable){even_share * given_s, given_s, given_s, given_s};
    return (struct timetable){usual_s, usual_s, waited_s, waited_s};
}

struct time_limits adaptive_limits(const struct session *session, double set_up_s)
{
    const struct timetable times = make_timetable(session, set_up_s);
    return (struct time_limits){times.least_s, times.most_s};
}

static double spent_s(const struct schedule *schedule)
{
    return session_seconds(schedule->session) - schedule->start_s;
}

/* Every group in turn, close together in time, so that their rows can be paired. */
static bool run_pass(struct schedule *schedule, struct visitor *visitor, size_t pass)
{
    struct session *session = schedule->session;
    const struct timetable *times = &schedule->times;
    const double began_s = spent_s(schedule);
    wishes_make(&schedule->wishes, session, pass, began_s < times->even_s);
    random_shuffle(&session->random, schedule->order, (uint32_t)session->group_count);
    visitor->may_stop = pass >= FEWEST_WORKERS;
    visitor->deadline_s = schedule->start_s + times->most_s;
    for (size_t i = 0; i < session->group_count; i++)
        if (!visits_make(visitor, &session->groups[schedule->order[i]], schedule->wishes.of))
            return false;
    wishes_note_pass(&schedule->wishes, spent_s(schedule) - began_s);
    return true;
}

static void show_progress(struct schedule *schedule)
{
    const struct timetable *times = &schedule->times;
    const double spent = spent_s(schedule);
    const bool waiting = spent > times->least_s + 1;
    if (waiting && !schedule->said_waiting && schedule->wishes.lacking && spent < times->most_s) {
        progress_clear();
        notify("%zu %s more undisturbed samples: going on for up to %.0f s more (--time sets this)",
               schedule->wishes.lacking, schedule->wishes.lacking == 1 ? "row needs" : "rows need",
               times->most_s - spent);
        schedule->said_waiting = true;
    }
    progress_show(waiting ? "Waiting" : "Measuring",
                  spent / (waiting ? times->most_s : times->least_s));
}

static bool is_over(const struct schedule *schedule)
{
    const double spent = spent_s(schedule);
    return !(spent < (schedule->wishes.lacking ? schedule->times.most_s : schedule->times.least_s));
}

/* An erratic device never settles, so a run waits for one only to reach a given --precision. */
static void find_needs(struct schedule *schedule)
{
    const bool only_precision = spent_s(schedule) > schedule->times.verdict_s;
    const bool wants_precision = schedule->session->request->precision_pct > 0;
    wishes_find_needs(&schedule->wishes, schedule->session,
                      (struct heeded_needs){only_precision ? NEED_PRECISION : ~0U,
                                            wants_precision ? NEED_PRECISION : 0});
    schedule->estimated_s = spent_s(schedule);
}

static bool run_passes(struct schedule *schedule)
{
    struct visitor visitor = {0};
    for (size_t pass = 0; ok_groups(schedule->session); pass++) {
        const double since_s = spent_s(schedule) - schedule->estimated_s;
        if (pass >= FEWEST_WORKERS &&
            (pass == FEWEST_WORKERS || is_over(schedule) ||
             since_s > fmax(estimate_interval_s, schedule->estimated_s / 25))) {
            find_needs(schedule);
            if (is_over(schedule))
                break;
        }
        show_progress(schedule);
        if (!run_pass(schedule, &visitor, pass))
            return false;
    }
    return true;
}

static void report_precision(const struct schedule *schedule)
{
    const struct session *session = schedule->session;
    const double precision_pct = session->request->precision_pct;
    const bool has_cycles = *meta_get(session->result, "cycles.source");
    const char *unit = has_cycles ? "cycles" : "ns";
    const struct key *example = NULL;
    size_t wider = 0;
    EACH_ROW (row, session->result) {
        if (row_is_timed(row) && !needs_precision_met(&row->figures, precision_pct / 100)) {
            example = example ?: &row->key;
            wider++;
        }
    }
    if (example)
        notify("%zu %s wider than %g%% in %s (%s by %s%s): %s", wider,
               wider == 1 ? "interval is" : "intervals are", precision_pct, unit,
               example->on[AXIS_CASE], example->on[AXIS_PATH], wider == 1 ? "" : ", for one",
               schedule->wishes.all_needs & NEED_PRECISION
                   ? "the time ran out"
                   : "more time would not help, as runs differ by more");
    else
        notify("every interval of %s is within %g%%", unit, precision_pct);
    if (has_cycles)
        notify("the table's intervals are of ns; report --full has those of cycles");
}

static void report_shortfall(struct schedule *schedule)
{
    const struct session *session = schedule->session;
    progress_clear();
    if (session->request->precision_pct > 0)
        report_precision(schedule);
    const unsigned for_verdict = ~(unsigned)NEED_PRECISION;
    wishes_find_needs(&schedule->wishes, session, (struct heeded_needs){for_verdict, for_verdict});
    const size_t lacking = schedule->wishes.lacking;
    meta_set(session->result, "method.unsettled_rows", "%zu", lacking);
    if (lacking)
        notify("compare may find %zu %s inconclusive: a longer --time gives more samples", lacking,
               lacking == 1 ? "row" : "rows");
}

bool adaptive_measure(struct session *session)
{
    const size_t rows = session->result->row_count;
    g_autofree struct visit_wish *wishes = g_new0(struct visit_wish, rows);
    g_autofree unsigned *needs = g_new0(unsigned, rows);
    g_autofree uint32_t *order = g_new0(uint32_t, session->group_count);
    for (uint32_t i = 0; i < session->group_count; i++)
        order[i] = i;
    const double start_s = session_seconds(session);
    struct schedule schedule = {session, make_timetable(session, start_s), start_s, .order = order,
                                .wishes = {wishes, .needs = needs}};
    if (!run_passes(&schedule))
        return false;
    if (!session->emulated)
        report_shortfall(&schedule);
    return true;
}
