/*
 * Does MEDDLE to the first MEDDLE_TIMES workers whose job is MEDDLE_JOB, from another process. It
 * strikes in getppid() or, with MEDDLE_AT=reply and in a job that makes no calls, before a reply.
 */
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/worker/protocol.h"

static const char *const job_names[JOB_LIMIT] = {
    [JOB_DESCRIBE] = "describe", [JOB_PROBE] = "probe",    [JOB_TIME] = "time",
    [JOB_COUNT] = "count",       [JOB_LIST] = "list",      [JOB_LATENCY] = "latency",
    [JOB_MULTIPLY] = "multiply", [JOB_EXAMINE] = "examine"};

static bool armed, at_reply;

static bool is_set(const char *variable, const char *value)
{
    return strcmp(getenv(variable) ?: "", value) == 0;
}

/* A folder for each strike counts them across processes. */
static bool take_turn(void)
{
    char name[32];
    for (long i = 1; i <= strtol(getenv("MEDDLE_TIMES") ?: "1", NULL, 10); i++)
        if (snprintf(name, sizeof name, "struck-%ld", i) > 0 && mkdir(name, 0700) == 0)
            return true;
    return false;
}

static __attribute__((constructor)) void arm(void)
{
    struct wire_plan plan;
    armed = strcmp(program_invocation_short_name, "vdsobench-worker") == 0 &&
            recv(PLAN_FD, &plan, sizeof plan, MSG_PEEK | MSG_WAITALL) == sizeof plan &&
            is_set("MEDDLE_JOB", job_names[plan.job]);
    at_reply = armed && (plan.job == JOB_LIST || !plan.row_count || is_set("MEDDLE_AT", "reply"));
}

static void move_to_other_cpus(pid_t worker)
{
    cpu_set_t others;
    memset(&others, 0xff, sizeof others);
    CPU_CLR(sched_getcpu(), &others);
    sched_setaffinity(worker, sizeof others, &others);
}

static void pause_both(pid_t one, pid_t other, unsigned seconds)
{
    kill(one, SIGSTOP);
    kill(other, SIGSTOP);
    sleep(seconds);
    kill(one, SIGCONT);
    kill(other, SIGCONT);
}

static void act(pid_t worker, pid_t driver)
{
    if (is_set("MEDDLE", "move"))
        move_to_other_cpus(worker);
    else if (is_set("MEDDLE", "pause"))
        pause_both(worker, worker, 0);
    else if (is_set("MEDDLE", "ctrl-z"))
        pause_both(driver, worker, 4);
    else
        kill(worker, (int)strtol(getenv("MEDDLE") ?: "0", NULL, 10));
}

static void strike(void)
{
    armed = false;
    if (!take_turn())
        return;
    const pid_t worker = getpid(), driver = (pid_t)syscall(SYS_getppid), meddler = fork();
    if (meddler == 0) {
        act(worker, driver);
        _exit(0);
    }
    waitpid(meddler, NULL, 0);
}

pid_t getppid(void)
{
    if (armed && !at_reply)
        strike();
    return (pid_t)syscall(SYS_getppid);
}

ssize_t write(int fd, const void *bytes, size_t size)
{
    if (armed && at_reply && fd == REPLY_FD)
        strike();
    return syscall(SYS_write, fd, bytes, size);
}
