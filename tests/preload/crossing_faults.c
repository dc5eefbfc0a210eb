/*
 * Plants $CROSSING_FAULT in a worker, with $CROSSING_FAULT_LATE only once the timing has begun.
 * The faults of a partner strike before ping number $CROSSING_FAULT_PING.
 */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/worker/protocol.h"

static const char *fault = "";
static long (*real_syscall)(long, ...);
static _Thread_local pid_t partner;
static _Thread_local long pings;

static bool is(const char *name)
{
    return strcmp(fault, name) == 0;
}

/* A folder tells later workers that it has. */
static bool timing_has_begun(void)
{
    struct wire_plan plan;
    if (recv(PLAN_FD, &plan, sizeof plan, MSG_PEEK | MSG_WAITALL) == sizeof plan &&
        plan.job == JOB_TIME)
        mkdir("begun", 0700);
    return access("begun", F_OK) == 0;
}

static __attribute__((constructor)) void arm(void)
{
    if (strcmp(program_invocation_short_name, "vdsobench-worker") == 0 &&
        (!getenv("CROSSING_FAULT_LATE") || timing_has_begun()))
        fault = getenv("CROSSING_FAULT") ?: "";
}

int madvise(void *start, size_t size, int advice)
{
    if (advice == MADV_DONTNEED && is("keep-pages"))
        return 0;
    if (advice == MADV_DONTNEED && is("keep-half"))
        size /= 2;
    if (advice == MADV_DONTNEED && is("dear-drop"))
        usleep(100000);
    return (int)syscall(SYS_madvise, start, size, advice);
}

pid_t fork(void)
{
    pid_t (*const real)(void) = dlsym(RTLD_NEXT, "fork");
    pings = 0;
    return partner = real();
}

/* Another socket connects before the workload's own can. */
int listen(int fd, int backlog)
{
    int (*const real)(int, int) = dlsym(RTLD_NEXT, "listen");
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    const int result = real(fd, backlog);
    if (result == 0 && is("connect-first") &&
        (getsockname(fd, (struct sockaddr *)&address, &size) != 0 ||
         connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&address, size) != 0))
        abort();
    return result;
}

/* Appends the partner's process id, and what the kernel says of its indirect branches. */
static void log_partner(void)
{
    char path[64], line[256] = "\n";
    snprintf(path, sizeof path, "/proc/%d/status", partner);
    FILE *status = fopen(path, "r"), *log = fopen("partners", "a");
    if (!status || !log)
        abort();
    while (fgets(line, sizeof line, status) && !strstr(line, "SpeculationIndirectBranch"))
        continue;
    fprintf(log, "%d %s", partner, line);
    fclose(status);
    fclose(log);
}

/* Appends the TCP sockets of the network namespace. */
static void log_sockets(void)
{
    char line[256];
    FILE *table = fopen("/proc/net/tcp", "r"), *log = fopen("sockets", "a");
    if (!table || !log)
        abort();
    while (fgets(line, sizeof line, table))
        fputs(line, log);
    fclose(table);
    fclose(log);
}

static void kill_partner(void)
{
    if (kill(partner, SIGKILL) == 0)
        waitid(P_PID, (id_t)partner, &(siginfo_t){0}, WEXITED | WNOWAIT);
}

/* A counter's reading has three words. */
ssize_t read(int fd, void *bytes, size_t size)
{
    if (partner > 0 && size == 3 * sizeof(uint64_t) && is("kill-counted-partner"))
        kill_partner();
    return syscall(SYS_read, fd, bytes, size);
}

/* A partner that is stopped cannot see the end of its pipe. */
static void die_before_partner(void)
{
    log_partner();
    kill(partner, SIGSTOP);
    waitpid(partner, NULL, WUNTRACED);
    raise(SIGKILL);
}

/* The first ping is the set-up's. */
static void before_ping(void)
{
    const char *at = getenv("CROSSING_FAULT_PING");
    if (is("sleep"))
        usleep(20);
    if (partner <= 0 || ++pings != strtol(at ?: "2", NULL, 10))
        return;
    if (is("kill-partner"))
        kill_partner();
    if (is("kill-worker"))
        die_before_partner();
    if (is("leave-partner")) {
        log_partner();
        raise(SIGKILL);
    }
    if (is("log-partner"))
        log_partner();
    if (is("log-sockets"))
        log_sockets();
}

long syscall(long number, ...)
{
    long with[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++)
        with[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_tgkill && is("lose-signal"))
        with[2] = 0;
    if (number == SYS_write && with[2] == 1)
        before_ping();
    if (!real_syscall)
        real_syscall = dlsym(RTLD_NEXT, "syscall");
    return real_syscall(number, with[0], with[1], with[2], with[3], with[4], with[5]);
}
