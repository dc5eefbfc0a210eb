#include "harness/fixed.h"

#include "harness/samples.h"
#include "util/notify.h"

enum { WARM_UP_DIVISOR = 10 };

void fixed_add_effort(const struct session_group *group, struct effort *effort)
{
    const struct run_request *request = group->session->request;
    const double calls = (double)request->iterations * (1 + 1.0 / WARM_UP_DIVISOR);
    EACH_OK_ROW (row, group) {
        effort->ns += (double)request->repeats * calls * group->session->rows[row].call_ns;
        effort->workers += (double)request->repeats;
    }
}

static double expected_seconds(const struct session *session)
{
    struct effort effort = {0};
    for (size_t i = 0; i < session->group_count; i++)
        fixed_add_effort(&session->groups[i], &effort);
    return effort.ns / 1e9;
}

/* A worker per loop, so that the progress bar moves and a crash costs no other row its repeat. */
static bool time_one_loop(struct session *session, uint32_t row)
{
    const uint32_t calls = (uint32_t)session->request->iterations;
    struct session_group *group = session->groups;
    while (!group_has_row(group, row))
        group++;
    struct launch launch = group_launch(group, JOB_TIME, 0, samples_receive);
    group_add_row(group, &launch, row, calls / WARM_UP_DIVISOR, calls);
    return group_run(group, &launch);
}

bool fixed_measure(struct session *session)
{
    const size_t rows = session->result->row_count;
    const uint64_t repeats = session->request->repeats;
    const double expected_s = expected_seconds(session);
    progress_clear();
    notify("the fixed method will take about %.0f s", ceil(expected_s));
    for (uint64_t repeat = 0; repeat < repeats; repeat++) {
        for (size_t i = 0; i < rows; i++) {
            const uint32_t row = (uint32_t)((i + repeat * rows / repeats) % rows);
            progress_show("Measuring", session_seconds(session) / expected_s);
            if (session_row_is_ok(session, row) && !time_one_loop(session, row))
                return false;
        }
    }
    return true;
}
