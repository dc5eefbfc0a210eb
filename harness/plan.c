#include "harness/plan.h"

#include "harness/group.h"
#include "harness/selection.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/memory.h"

static void add_rows(struct session *session, const struct selection *selection,
                     const struct worker *worker, struct key key)
{
    for (size_t i = worker->first_case; i < worker->end_case; i++) {
        const struct wire_case *listed = &session->listing.cases[i];
        const unsigned paths = selection_paths_of(selection, listed);
        for (enum path path = 0; path < PATH_COUNT; path++) {
            if (!(paths & 1U << path))
                continue;
            size_t planned = session->result->row_count;
            *APPEND(session->rows, planned) =
                (struct row_plan){path, .operations_per_pass = listed->operations_per_pass};
            key.on[AXIS_CASE] = listed->name;
            key.on[AXIS_PATH] = path_names[path];
            result_add_row(session->result, &key)->traits = listed->traits[path];
        }
    }
}

static void add_group(struct session *session, const struct selection *selection,
                      const struct worker *worker, const struct condition *condition,
                      const char *cpu, uint32_t threads)
{
    const struct key key = {
        {[AXIS_CONDITION] = condition->name, [AXIS_WORKER] = worker->name, [AXIS_CPU] = cpu}};
    struct session_group *group = APPEND(session->groups, session->group_count);
    *group = (struct session_group){worker, condition,
                                    .first_row = (uint32_t)session->result->row_count};
    add_rows(session, selection, worker, key_with_threads(key, threads));
    group->end_row = (uint32_t)session->result->row_count;
    const char *unplaced = placement_make(&session->topology, cpu, threads,
                                          condition->busy_siblings, &group->placement);
    const char *obstacle = unplaced ?: condition_obstacle(condition, session->result, &worker->is);
    if (obstacle)
        group_set_status(session, group, STATUS_UNAVAILABLE,
                         unplaced ? REASON_PLACEMENT : REASON_CONDITION, obstacle);
    else if (group->placement.shares_cores)
        meta_set(session->result, "cpu.shared_from_threads", "%.0f",
                 fmin(threads, meta_number(session->result, "cpu.shared_from_threads")));
}

static void add_groups(struct session *session, const struct selection *selection,
                       const struct strings *cpus)
{
    for (size_t w = 0; w < session->worker_count; w++)
        for (size_t cpu = 0; cpu < cpus->count; cpu++)
            for (size_t t = 0; t < selection->thread_count; t++)
                for (size_t c = 0; c < session->conditions.count; c++)
                    add_group(session, selection, &session->workers[w],
                              &session->conditions.items[c], cpus->items[cpu],
                              selection->threads[t]);
}

bool plan_rows(struct session *session)
{
    const struct run_request *request = session->request;
    g_auto(auto_selection) selection = {0};
    g_auto(auto_strings) cpus = {0};
    if (!selection_check_globs(&request->cases, &session->listing) ||
        !selection_parse(request, &selection) ||
        !placement_expand_names(&session->topology, &request->cpus, &cpus))
        return false;
    add_groups(session, &selection, &cpus);
    return session->result->row_count ||
           fail("no chosen case has a chosen path and worker; `vdsobench list` shows which do");
}
