#include "workloads/check/runner.h"

#include <stdlib.h>
#include <string.h>

#include "workloads/check/invoke.h"
#include "workloads/check/result.h"
#include "workloads/registry.h"

struct task {
    const struct check *check;
    const struct check_subject *subject;
    double seconds;
};

static void run_task(const void *argument)
{
    const struct task *task = argument;
    struct check_subject subject = *task->subject;
    subject.call = invoke_bind(subject.call.of, subject.call.path);
    if (!(task->check->flags & CHECK_EVEN_ERRORS))
        check_require_kernel(&subject.call);
    if (task->check->flags & CHECK_TIMED)
        check_start_timer(task->seconds);
    task->check->run(&subject);
    call_tear_down(&subject.call);
}

bool check_run(const struct check *check, const struct check_subject *subject, double seconds,
               struct check_outcome *outcome)
{
    return check_isolate(run_task, &(struct task){check, subject, seconds}, outcome);
}

int check_run_restarted(const char *check_name, const char *case_name, const char *path_name)
{
    static _Alignas(max_align_t) char output[CALL_OUTPUT_SIZE];
    const struct workload_case *of = registry_find(case_name);
    struct call call;
    int path = 0;
    while (path < PATH_COUNT && strcmp(path_names[path], path_name) != 0)
        path++;
    if (!of || !of->workload->checks || path == PATH_COUNT ||
        call_bind(&call, of, (enum path)path, output).text)
        return EXIT_FAILURE;
    int status = EXIT_FAILURE;
    for (const struct check *const *check = of->workload->checks->checks; *check; check++)
        if ((*check)->restarted && strcmp((*check)->name, check_name) == 0)
            status = (*check)->restarted(&call);
    call_tear_down(&call);
    return status;
}
