/* Multiplies what was asked for into groups and rows. */
#include "harness/selection.h"
#include "harness/session.h"
#include "results/legacy.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/memory.h"

static void add_rows(struct session *session, const struct selection *selection,
                     const struct worker *worker, struct key key)
{
    for (size_t i = 0; i < bench_case_count; i++) {
        const struct bench_case *of = &bench_cases[i];
        if (!selection->cases[i] || ((of->flags & CASE_32_BIT) && worker->is.bits != 32))
            continue;
        for (int path = 0; path < PATH_COUNT; path++) {
            if (!selection->paths[path] || !of->family->loops[path])
                continue;
            size_t planned = session->result->row_count;
            APPEND(session->rows, planned)->path = path;
            key.on[AXIS_CASE] = (char *)of->name;
            key.on[AXIS_PATH] = (char *)path_names[path];
            legacy_complete(result_add_row(session->result, &key));
        }
    }
}

static void add_group(struct session *session, const struct selection *selection,
                      const struct worker *worker, const struct condition *condition, char *cpu,
                      uint32_t threads)
{
    struct group *group = APPEND(session->groups, session->group_count);
    *group = (struct group){worker, condition, .first_row = (uint32_t)session->result->row_count};
    add_rows(session, selection, worker,
             key_with_threads((struct key){{"", "", condition->name, worker->name, cpu}}, threads));
    group->end_row = (uint32_t)session->result->row_count;
    const char *obstacle = placement_make(&session->topology, cpu, threads,
                                          condition->busy_siblings, &group->placement);
    if (!obstacle)
        obstacle = condition_obstacle(condition, session->result, &worker->is);
    if (obstacle)
        group_set_status(session, group, STATUS_UNAVAILABLE, obstacle);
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
    struct selection selection;
    struct strings cpus = {0};
    const bool valid = selection_parse(session->request, &selection) &&
                       expand_cpu_names(&session->topology, &session->request->cpus, &cpus);
    if (valid)
        add_groups(session, &selection, &cpus);
    strings_free(&cpus);
    selection_free(&selection);
    return valid &&
           (session->result->row_count ||
            fail("no chosen case has a chosen path and worker; `vdsobench list` shows which do"));
}
