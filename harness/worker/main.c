/* vdsobench-worker: the small process that makes the calls. It links libc alone. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

#include "harness/worker/batches.h"
#include "harness/worker/channel.h"
#include "harness/worker/count.h"
#include "harness/worker/describe.h"
#include "harness/worker/exact.h"
#include "harness/worker/examine.h"
#include "harness/worker/exchanges.h"
#include "harness/worker/handshake.h"
#include "harness/worker/plugin.h"
#include "harness/worker/probe.h"
#include "harness/worker/rows.h"
#include "harness/worker/signals.h"
#include "harness/worker/switches.h"
#include "harness/worker/timer.h"
#include "harness/worker/trial.h"
#include "harness/worker/verify.h"
#include "harness/worker/watch.h"
#include "harness/worker/witness.h"

static void (*const jobs[JOB_LIMIT])(void) = {
    [JOB_DESCRIBE] = describe_job,
    [JOB_PROBE] = probe_job,
    [JOB_TIME] = batches_job,
    [JOB_COUNT] = count_job,
    [JOB_LATENCY] = batches_latency_job,
    [JOB_LIST] = describe_cases_job,
    [JOB_EXCHANGE] = exchanges_job,
    [JOB_MULTIPLY] = witness_multiply_job,
    [JOB_EXAMINE] = examine_job,
    [JOB_TRIAL] = trial_job,
    [JOB_WATCH] = watch_job,
    [JOB_EXACT] = exact_job,
};

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "verify") == 0)
        return verify_main(argc - 1, argv + 1);
    /* Where a sandbox denies this, an orphan still ends at its next reply. */
    prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L);
    const int watch_error = signal_watch_stops() && signal_watch_senders() ? 0 : errno;
    handshake_confirm();
    if (!channel_receive_plan() && !(handshake_make(argv) && channel_receive_plan())) {
        fputs(NO_DRIVER_MESSAGE "\n", stderr);
        return 2;
    }
    errno = watch_error;
    worker_require(!watch_error, "watch for signals");
    signal_forbid_core_files();
    timer_require_usable();
    switches_apply();
    rows_add_cases();
    /* A trial first tries the loading. */
    if (plan.plugin && plan.head.job != JOB_TRIAL)
        plugin_load();
    jobs[plan.head.job]();
    /* To a timed loop, a stop looks like a call that slept. */
    if (signal_was_stopped())
        worker_give_up(REPLY_DISTURBED, NO_ROW, "the worker was stopped");
    channel_reply(REPLY_DONE, NO_ROW, NULL, 0);
    worker_exit(0);
}
