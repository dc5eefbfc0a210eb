#include "harness/session.h"

#include "harness/progress.h"

double session_seconds(const struct session *session)
{
    return harness_seconds() - session->start_s;
}

bool session_row_is_ok(const struct session *session, uint32_t row)
{
    return session->result->rows[row].status == STATUS_OK;
}

uint32_t session_calls_lasting(const struct session *session, uint32_t row, double ns)
{
    return (uint32_t)fmin(fmax(ceil(ns / session->rows[row].call_ns), 1), INT32_MAX);
}

void session_free(struct session *session)
{
    for (size_t i = 0; i < session->worker_count; i++) {
        g_free(session->workers[i].name);
        g_free(session->workers[i].program);
    }
    for (size_t i = 0; i < session->group_count; i++)
        g_free(session->groups[i].placement.spread.ids);
    g_free(session->workers);
    g_free(session->groups);
    g_free(session->rows);
    listing_free(&session->listing);
    conditions_free(&session->conditions);
    events_free(&session->events);
    hwloc_bitmap_free(session->used_cpus);
    topology_free(&session->topology);
}
