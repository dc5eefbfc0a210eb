#include "harness/sandbox_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/futex.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <seccomp.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

#define UNKNOWN_CALL "an unknown call"
enum { UNKNOWN_NUMBER = 9999, BAD = -1 };

#define VITAL(call, to, ...)                                                                       \
    {                                                                                              \
        call, .uses = (to), .vital_to = (to), __VA_ARGS__                                          \
    }
#define USED(call, by, ...)                                                                        \
    {                                                                                              \
        call, .uses = (by), __VA_ARGS__                                                            \
    }
#define WITH(...) .arguments = {__VA_ARGS__}

/*
 * Without those that a program makes before main(), and clone and wait4, by which the others are
 * tried. Filters may look at an operation's number, so those are the ones in use.
 */
const struct sandbox_call sandbox_calls[] = {
    [SANDBOX_LIMITING] = VITAL("prlimit64", USE_PROGRAMS, .tolerated = ANY_ERROR),
    VITAL("rt_sigaction", USE_FILES),
    VITAL("newfstatat", USE_FILES, WITH(BAD), .successor = "statx"),
    VITAL("fcntl", USE_FILES, WITH(BAD, F_GETFD)),
    USED("getdents64", USE_FILES, WITH(BAD), .vital_to = USE_PROBING),
    VITAL("sigaltstack", USE_FILES, .tolerated = ANY_ERROR),
    USED("ioctl", USE_FILES, WITH(BAD, TCGETS), .vital_to = USE_TIMING, .tolerated = ANY_ERROR),
    USED("lseek", USE_FILES, WITH(BAD), .vital_to = USE_STORING | USE_CHECKING),
    USED("access", USE_FILES, .successor = "faccessat", .vital_to = USE_TIMING),
    USED("faccessat2", USE_FILES | USE_TOPOLOGY, WITH(BAD), .tolerated = ENOSYS),
    USED("getcwd", USE_FILES),
    USED("mremap", USE_FILES),
    USED("sysinfo", USE_FILES),
    USED("getrandom", USE_FILES | USE_CASES, WITH(0, 0, GRND_NONBLOCK)),
    USED("futex", USE_FILES | USE_THREADS, WITH(BAD, FUTEX_WAKE_PRIVATE), .vital_to = USE_FILES),
    USED("readlink", USE_FILES, .successor = "readlinkat", .vital_to = USE_PROGRAMS),

    VITAL("mkdir", USE_STORING, .successor = "mkdirat"),
    VITAL("rename", USE_STORING, .successor = "renameat"),
    VITAL("rmdir", USE_STORING),
    VITAL("unlink", USE_STORING, .successor = "unlinkat"),
    VITAL("fsync", USE_STORING, WITH(BAD)),
    VITAL("flock", USE_STORING, WITH(BAD)),
    VITAL("chmod", USE_REPLACING, .successor = "fchmodat"),
    VITAL("getxattr", USE_REPLACING),
    VITAL("setxattr", USE_REPLACING),
    VITAL("removexattr", USE_REPLACING),

    VITAL("vfork", USE_PROGRAMS),
    VITAL("dup2", USE_PROGRAMS, WITH(BAD, BAD), .successor = "dup3"),
    VITAL("kill", USE_PROGRAMS, WITH(INT32_MAX)),
    VITAL("getpid", USE_PROGRAMS),
    VITAL("rt_sigprocmask", USE_PROGRAMS),
    VITAL("rt_sigtimedwait", USE_PROGRAMS),
    USED("prctl", USE_PROGRAMS | USE_OBSERVING | USE_FILTERS | USE_MITIGATING | USE_WRAPPING,
         WITH(PR_SET_PDEATHSIG), .vital_to = USE_CHECKING),

    USED("uname", USE_PROBING | USE_EXCHANGING, .vital_to = USE_PROBING),
    USED("sched_getaffinity", USE_PINNING, .vital_to = USE_PROBING),
    VITAL("memfd_create", USE_PROBING),
    VITAL("socketpair", USE_PROBING, WITH(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC)),
    VITAL("sendto", USE_PROBING, WITH(BAD)),
    VITAL("recvfrom", USE_PROBING, WITH(BAD)),
    VITAL("pread64", USE_PROBING, WITH(BAD)),
    VITAL("poll", USE_PROBING, WITH(BAD, 1), .successor = "ppoll"),
    USED("waitid", USE_PROBING),

    USED("getrusage", USE_CASES, .vital_to = USE_TIMING),
    USED("clock_gettime", USE_CASES, .vital_to = USE_TIMING),
    USED("getcpu", USE_CASES, .vital_to = USE_TIMING),

    USED("pipe2", USE_CASES | USE_WRAPPING, WITH(0, BAD), .vital_to = USE_CHECKING),
    VITAL("setitimer", USE_CHECKING, WITH(BAD, BAD)),
    VITAL("getitimer", USE_CHECKING),
    USED("times", USE_CASES, .vital_to = USE_CHECKING),
    VITAL("alarm", USE_CHECKING),
    USED("getppid", USE_CASES, .vital_to = USE_CHECKING),

    USED("clock_getres", USE_CASES),
    USED("gettimeofday", USE_CASES),
    USED("time", USE_CASES),
    USED("fstat", USE_CASES, WITH(BAD)),
    USED("gettid", USE_CASES),
    USED("tgkill", USE_CASES, WITH(BAD)),
    USED("socket", USE_CASES, WITH(AF_INET, SOCK_STREAM | SOCK_CLOEXEC)),
    USED("setsockopt", USE_CASES, WITH(BAD, IPPROTO_TCP, TCP_NODELAY)),
    USED("bind", USE_CASES, WITH(BAD)),
    USED("getsockname", USE_CASES, WITH(BAD)),
    USED("listen", USE_CASES, WITH(BAD)),
    USED("connect", USE_CASES, WITH(BAD)),
    USED("accept4", USE_CASES, WITH(BAD)),
    USED("epoll_create1", USE_CASES, WITH(BAD)),
    USED("epoll_ctl", USE_CASES, WITH(BAD, EPOLL_CTL_ADD)),
    USED("epoll_wait", USE_CASES, WITH(BAD), .successor = "epoll_pwait"),
    USED("close_range", USE_CASES, WITH(1), .tolerated = ANY_ERROR),
    USED("setpgid", USE_OBSERVING, WITH(0, BAD), .tolerated = ANY_ERROR),
    USED(UNKNOWN_CALL, USE_CASES, .tolerated = ENOSYS),

    USED("clone3", USE_THREADS, .tolerated = ENOSYS),
    USED("madvise", USE_THREADS | USE_CASES, WITH(0, 0, MADV_DONTNEED), .tolerated = ANY_ERROR),
    USED("exit", USE_THREADS, .vital_to = USE_CHECKING),

    USED("sched_setaffinity", USE_PINNING),
    USED("perf_event_open", USE_COUNTING, WITH(0, 0, BAD, BAD, BAD)),
    USED("seccomp", USE_FILTERS, WITH(BAD)),
    USED("unshare", USE_TIMENS),
    USED("setns", USE_TIMENS, WITH(BAD)),
    USED("rseq", USE_RSEQ),
    USED("shutdown", USE_WRAPPING, WITH(BAD)),
    USED("ftruncate", USE_WRAPPING, WITH(BAD)),
    USED("clock_nanosleep", USE_WRAPPING | USE_CASES | USE_EXCHANGING, WITH(BAD)),
    USED("readlinkat", USE_STARTING, WITH(BAD)),
    VITAL("exit_group", USE_PROGRAMS),
};
const size_t sandbox_call_count = G_N_ELEMENTS(sandbox_calls);

bool sandbox_call_is_denied(int error)
{
    return error == EPERM || error == EACCES || error == ENOSYS;
}

/* Negative if this architecture has no such call. */
static long number_of(const char *name)
{
    return g_str_equal(name, UNKNOWN_CALL) ? UNKNOWN_NUMBER : seccomp_syscall_resolve_name(name);
}

const char *sandbox_call_name(const struct sandbox_call *call)
{
    if (number_of(call->name) >= 0)
        return call->name;
    return call->successor && number_of(call->successor) >= 0 ? call->successor : NULL;
}

/* Not by syscall(), since the child would return from that on its parent's stack. */
static __attribute__((noinline)) long try_vfork(void)
{
    const pid_t child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
    if (child == 0)
        _exit(0);
    return child;
}

int sandbox_call_try(const struct sandbox_call *call)
{
    const char *name = sandbox_call_name(call);
    const long *with = call->arguments;
    const long result = g_str_equal(name, "vfork") ? try_vfork()
                                                   : syscall(number_of(name), with[0], with[1],
                                                             with[2], with[3], with[4], 0L);
    const bool denied = result == -1 && sandbox_call_is_denied(errno);
    return denied && call->tolerated != errno && call->tolerated != ANY_ERROR ? errno : 0;
}
