/* vdsobench-worker: the small process that makes the calls. It links libc alone. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "harness/worker/jobs.h"
#include "harness/worker/switches.h"
#include "harness/worker/verify.h"

static void (*const jobs[JOB_LIMIT])(const struct plan *plan) = {
    [JOB_DESCRIBE] = describe_job, [JOB_PROBE] = probe_job,     [JOB_TIME] = time_job,
    [JOB_COUNT] = count_job,       [JOB_LATENCY] = latency_job,
};

/* A limit of one byte, unlike one of none, also stops a core that is piped to a crash handler. */
static bool forbid_core_files(void)
{
    return setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}) == 0 ||
           setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "verify") == 0)
        return verify_main(argc - 1, argv + 1);
    const bool tied = prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L) == 0;
    struct plan plan;
    if (!receive_plan(&plan)) {
        fputs("vdsobench-worker: this program is for vdsobench to start\n", stderr);
        return 2;
    }
    require(tied, "tie the worker's life to the driver's");
    require(forbid_core_files(), "forbid core files");
    apply_condition(&plan);
    jobs[plan.head.job](&plan);
    send_reply(REPLY_DONE, NO_ROW, NULL, 0);
    end_worker(0);
}
