#include "harness/forecast.h"

#include <sys/resource.h>

#include "harness/adaptive.h"
#include "harness/fixed.h"
#include "harness/latency.h"
#include "harness/visits.h"
#include "results/stats/constants.h"
#include "util/notify.h"
#include "util/text.h"

enum { LARGE_RUN_ROWS = 1000 };

static const double sampling_s = 1;
/* In probes of one row, which consist mostly of starting processes. */
static const double worker_cost = 1, counting_cost = 0.6, last_probe_cost = 0.6;

/* Of the workers that have ended, and of the driver. */
static double cpu_seconds(void)
{
    struct rusage usage[2] = {0};
    getrusage(RUSAGE_SELF, &usage[0]);
    getrusage(RUSAGE_CHILDREN, &usage[1]);
    double seconds = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(usage); i++)
        seconds += (double)(usage[i].ru_utime.tv_sec + usage[i].ru_stime.tv_sec) +
                   (double)(usage[i].ru_utime.tv_usec + usage[i].ru_stime.tv_usec) / 1e6;
    return seconds;
}

struct forecast forecast_start(const struct session *session)
{
    struct forecast forecast = {.due = session->timing &&
                                       session->request->method != METHOD_EXACT &&
                                       session->result->row_count >= LARGE_RUN_ROWS,
                                .start_s = session_seconds(session)};
    forecast.start_cpu_s = forecast.due ? cpu_seconds() : 0;
    for (size_t i = 0; i < session->group_count; i++) {
        const struct session_group *group = &session->groups[i];
        forecast.rows += group_ok_rows(group);
        forecast.unthreaded_rows += group->placement.threads == 1 ? group_ok_rows(group) : 0;
    }
    return forecast;
}

/* What the rest of the run takes for each row that is probed, in seconds. */
struct row_costs {
    double probe, timing;
    double afterwards; /* of a row on one thread */
    double workers;    /* a count: those that time it */
};

static struct row_costs costs_up_to(const struct forecast *forecast,
                                    const struct session_group *last)
{
    const struct session *session = last->session;
    const struct run_request *request = session->request;
    struct effort timing = {0}, latency = {0};
    for (const struct session_group *group = session->groups; group <= last; group++) {
        if (request->method == METHOD_FIXED)
            fixed_add_effort(group, &timing);
        for (int pass = 0; request->method != METHOD_FIXED && pass < FEWEST_WORKERS; pass++)
            visits_add_effort(group, &timing);
        if (request->latency)
            latency_add_effort(group, &latency);
    }
    const double wall_s = session_seconds(session) - forecast->start_s;
    const double rows = (double)forecast->probed_rows, probe_s = wall_s / rows;
    /* Other tasks stretch the calls as they stretched the probes. */
    const double s_per_ns =
        fmax(wall_s / fmax(cpu_seconds() - forecast->start_cpu_s, 0.01), 1) / 1e9;
    const double worker_s = worker_cost * probe_s;
    return (struct row_costs){probe_s, (timing.ns * s_per_ns + timing.workers * worker_s) / rows,
                              (latency.ns * s_per_ns + latency.workers * worker_s) / rows +
                                  counting_cost * probe_s,
                              (timing.workers + latency.workers) / rows};
}

/* What wrappers add to the workers, and those that stay to their first on each further CPU. */
static double wrapping_seconds(const struct session *session, double workers_per_row)
{
    enum { UNTIMED_WORKERS = 3 }; /* two probe, and one counts */
    double seconds = 0;
    for (size_t i = 0; i < session->group_count; i++) {
        const struct session_group *group = &session->groups[i];
        const struct wrapper *wrapper = group->condition->wrapper;
        const double rows = (double)group_ok_rows(group);
        if (wrapper && rows > 0)
            seconds += wrapper->start_s * (wrapper_is_slow(wrapper) && !wrapper->lets_go
                                               ? (double)group->placement.turns
                                               : rows * workers_per_row + UNTIMED_WORKERS);
    }
    return seconds;
}

static const char *duration_text(double seconds)
{
    return seconds < 120 ? text_of("%.0f s", ceil(seconds)) : text_of("%.0f min", seconds / 60);
}

static void announce(const struct forecast *forecast, const struct session_group *last)
{
    const struct session *session = last->session;
    const struct row_costs costs = costs_up_to(forecast, last);
    const double rows = (double)forecast->rows;
    const double set_up_s = forecast->start_s + rows * costs.probe;
    const double rest_s = set_up_s + (double)forecast->unthreaded_rows * costs.afterwards +
                          rows * last_probe_cost * costs.probe;
    const struct time_limits limits = session->request->method == METHOD_FIXED
                                          ? (struct time_limits){0}
                                          : adaptive_limits(session, set_up_s);
    const double timing_s = rows * costs.timing + wrapping_seconds(session, costs.workers);
    const char *least = duration_text(rest_s + fmax(timing_s, limits.least_s));
    const char *most = duration_text(rest_s + fmax(timing_s, limits.most_s));
    progress_clear();
    notify("%zu rows will take about %s%s", session->result->row_count, least,
           g_str_equal(least, most) ? ""
                                    : text_of(", or up to %s if some need more samples", most));
}

/* The ok row with the longest call. */
static uint32_t slowest_row(const struct session *session)
{
    uint32_t slowest = NO_ROW;
    for (uint32_t row = 0; row < session->result->row_count; row++)
        if (session_row_is_ok(session, row) &&
            (slowest == NO_ROW || session->rows[row].call_ns > session->rows[slowest].call_ns))
            slowest = row;
    return slowest;
}

/* Every row gets its fewest visits, whatever the time. The fixed method has its own forecast. */
void forecast_note_overrun(const struct session *session)
{
    static const double tolerated_s = 1;
    if (!session->timing || session->request->method != METHOD_ADAPTIVE ||
        session->result->row_count >= LARGE_RUN_ROWS)
        return;
    struct effort effort = {0};
    for (size_t i = 0; i < session->group_count; i++) {
        for (int pass = 0; pass < FEWEST_WORKERS; pass++)
            visits_add_effort(&session->groups[i], &effort);
        if (session->request->latency)
            latency_add_effort(&session->groups[i], &effort);
    }
    const double set_up_s = session_seconds(session), calls_s = effort.ns / 1e9;
    if (calls_s < fmax(adaptive_limits(session, set_up_s).least_s, 0) + tolerated_s)
        return;
    const uint32_t row = slowest_row(session);
    const struct key *key = &session->result->rows[row].key;
    progress_clear();
    notify("the run will overrun its time, and take about %s: one call of %s by %s takes %.3g ms",
           duration_text(set_up_s * (1 + last_probe_cost + counting_cost) + calls_s),
           key->on[AXIS_CASE], key->on[AXIS_PATH], session->rows[row].call_ns / 1e6);
}

void forecast_note_probe(struct forecast *forecast, const struct session_group *group, size_t rows)
{
    const struct session *session = group->session;
    forecast->probed_rows += rows;
    if (!forecast->due || !forecast->probed_rows ||
        (forecast->probed_rows < forecast->rows &&
         session_seconds(session) - forecast->start_s < sampling_s))
        return;
    forecast->due = false;
    announce(forecast, group);
}
