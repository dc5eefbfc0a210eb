/*
 * Stands in for every /dev/ptpN. MOCK_PTP lists the devices that exist, as in "0=fine 3=slow", by
 * the words of answer() and open(). With MOCK_PTP_JOB, they are fine in the workers of other jobs.
 * A seccomp filter traps the calls on a descriptor's clock id, so all paths are served.
 *
 * The file `opened` gets a line "N WORD MODE" for each opening, and `looked` a job's name whenever
 * its worker asks whether a device exists.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "harness/worker/protocol.h"

#define NODE "/dev/ptp"

#if defined(__x86_64__)
#define ARGUMENT(context, n) ((context)->uc_mcontext.gregs[(n) ? REG_RSI : REG_RDI])
#define RESULT(context) ((context)->uc_mcontext.gregs[REG_RAX])
#elif defined(__aarch64__)
#define ARGUMENT(context, n) ((context)->uc_mcontext.regs[n])
#define RESULT(context) ARGUMENT(context, 0)
#else /* where the tests skip */
#define ARGUMENT(context, n) ((context)->uc_flags)
#define RESULT(context) ((context)->uc_flags)
#endif

static const char *job = "other";
/* Of the device that this thread opened last. */
static _Thread_local char behaviour[32];
static _Thread_local unsigned reads;

static __attribute__((constructor)) void find_job(void)
{
    static const char *const names[JOB_LIMIT] = {
        [JOB_LIST] = "list", [JOB_TIME] = "time", [JOB_WATCH] = "watch"};
    struct wire_plan plan;
    if (strcmp(program_invocation_short_name, "vdsobench-worker") == 0 &&
        recv(PLAN_FD, &plan, sizeof plan, MSG_PEEK | MSG_WAITALL) == sizeof plan)
        job = names[plan.job] ?: job;
}

static bool is(const char *word)
{
    return strcmp(behaviour, word) == 0;
}

static bool find_device(const char *number, char word[sizeof behaviour])
{
    const char *list = getenv("MOCK_PTP") ?: "";
    char listed[sizeof behaviour];
    for (int used; sscanf(list, " %31[0-9]=%31s%n", listed, word, &used) == 2; list += used)
        if (strcmp(listed, number) == 0)
            return true;
    return false;
}

static __attribute__((format(printf, 2, 3))) void note(const char *file, const char *format, ...)
{
    const int fd = openat(AT_FDCWD, file, O_WRONLY | O_CREAT | O_APPEND, 0600);
    va_list arguments;
    va_start(arguments, format);
    vdprintf(fd, format, arguments);
    va_end(arguments);
    close(fd);
}

/*
 * As in state D, SIGKILL neither ends the process nor closes its files: a tracer holds it at its
 * exit. That lets go once the file `hold` is removed.
 */
static void become_unkillable(void)
{
    enum { MOST_POLLS = 3000, POLL_US = 20000, FILES = 256 };
    const pid_t worker = getpid();
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0L, 0L, 0L);
    if (fork() != 0)
        return;
    for (int fd = 0; fd < FILES; fd++)
        close(fd);
    if (ptrace(PTRACE_SEIZE, worker, 0L, (long)PTRACE_O_TRACEEXIT) != 0)
        note("untraced", "%d\n", errno);
    for (int i = 0; i < MOST_POLLS && faccessat(AT_FDCWD, "hold", F_OK, 0) == 0; i++)
        usleep(POLL_US);
    note("released", "\n");
    _exit(0);
}

static long answer(struct timespec *time)
{
    reads++;
    if (is("unkillable"))
        become_unkillable();
    while (is("blocks") || is("unkillable"))
        pause();
    if (is("sleeps"))
        usleep(20);
    if (is("fades"))
        usleep(strcmp(job, "time") == 0 ? 450 : 50);
    if (is("slow") || (is("erratic") && reads % 16 == 0))
        usleep(is("slow") ? 1000 : 50000);
    if ((is("throttled") && reads > 125) || (is("refuses-once") && reads == 3))
        return -EBUSY;
    if (is("removed") || is("unsupported"))
        return is("removed") ? -ENODEV : -EOPNOTSUPP;
    return is("silent") ? 0 : clock_gettime(CLOCK_MONOTONIC, time);
}

static void on_trap(int number, siginfo_t *info, void *saved)
{
    ucontext_t *context = saved;
    struct timespec *time = (struct timespec *)ARGUMENT(context, 1);
    (void)number;
    if (info->si_syscall == SYS_clock_getres)
        *time = (struct timespec){.tv_nsec = 8};
    RESULT(context) = info->si_syscall == SYS_clock_getres ? 0 : answer(time);
}

static void trap_clock_of(int fd)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clock_gettime, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clock_getres, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)(-8 * fd - 5), 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    if (sigaction(SIGSYS, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO},
                  NULL) != 0 ||
        prctl(PR_SET_TIMERSLACK, 1L, 0L, 0L, 0L) != 0 ||
        prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
        prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &program, 0L, 0L) != 0)
        abort();
}

static int open_device(const char *number, int flags)
{
    if (!find_device(number, behaviour))
        return errno = ENOENT, -1;
    if (strcmp(getenv("MOCK_PTP_JOB") ?: job, job) != 0)
        snprintf(behaviour, sizeof behaviour, "fine");
    note("opened", "%s %s %s\n", number, behaviour, (flags & O_ACCMODE) == O_RDONLY ? "r" : "w");
    while (is("blocks-in-open"))
        pause();
    if (is("forbidden") || is("nodeless"))
        return errno = is("forbidden") ? EACCES : ENOENT, -1;
    const int fd = openat(AT_FDCWD, "/dev/null", flags);
    if (!is("no-clock"))
        trap_clock_of(fd);
    return fd;
}

int open(const char *path, int flags, ...)
{
    if (strncmp(path, NODE, strlen(NODE)) == 0)
        return open_device(path + strlen(NODE), flags);
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = va_arg(arguments, mode_t);
    va_end(arguments);
    return openat(AT_FDCWD, path, flags, mode);
}

int access(const char *path, int mode)
{
    const char *name = strrchr(path, '/');
    if (!name || strncmp(name, "/ptp", strlen("/ptp")) != 0)
        return faccessat(AT_FDCWD, path, mode, 0);
    if (strncmp(path, NODE, strlen(NODE)) == 0)
        note("looked", "%s\n", job);
    char word[sizeof behaviour];
    return find_device(name + strlen("/ptp"), word) ? 0 : (errno = ENOENT, -1);
}
