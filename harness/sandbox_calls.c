#include "harness/sandbox_calls.h"

#include <errno.h>
#include <glib.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/sandbox.h"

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

/* Without those that a program makes before main(). tests/harness/denials.bats finds any other. */
const struct sandbox_call sandbox_calls[] = {
    VITAL("rt_sigaction", USE_FILES | USE_PROGRAMS),
    VITAL("fcntl", USE_FILES | USE_PROGRAMS, WITH(BAD)),
    {"getdents64", USE_FILES | USE_PROBING, .vital_to = USE_PROBING, WITH(BAD)},
    USED("sigaltstack", USE_FILES),
    USED("ioctl", USE_FILES, WITH(BAD)),
    USED("lseek", USE_FILES, WITH(BAD)),
    USED("faccessat2", USE_FILES, WITH(BAD), .may_be_missing = true),
    USED("getcwd", USE_FILES),
    USED("mremap", USE_FILES),
    USED("sysinfo", USE_FILES),
    USED("getrandom", USE_FILES | USE_CASES),
    USED("futex", USE_FILES | USE_CASES | USE_THREADS, WITH(BAD)),
    {"readlink", USE_FILES | USE_PROGRAMS, .vital_to = USE_PROGRAMS, .successor = "readlinkat"},

    VITAL("mkdir", USE_STORING, .successor = "mkdirat"),
    VITAL("rename", USE_STORING, .successor = "renameat"),
    VITAL("rmdir", USE_STORING),
    VITAL("unlink", USE_STORING, .successor = "unlinkat"),
    VITAL("fsync", USE_STORING, WITH(BAD)),
    USED("flock", USE_STORING, WITH(BAD)),

    VITAL("clone", USE_PROGRAMS | USE_THREADS, WITH(BAD, BAD)),
    VITAL("wait4", USE_PROGRAMS, WITH(BAD, 0, BAD)),
    VITAL("vfork", USE_PROGRAMS),
    VITAL("dup2", USE_PROGRAMS, WITH(BAD, BAD), .successor = "dup3"),
    VITAL("kill", USE_PROGRAMS, WITH(INT32_MAX)),
    VITAL("getpid", USE_PROGRAMS | USE_CASES),
    VITAL("rt_sigprocmask", USE_PROGRAMS),
    VITAL("rt_sigtimedwait", USE_PROGRAMS),
    VITAL("prlimit64", USE_PROGRAMS),
    {"prctl", USE_PROGRAMS | USE_OBSERVING | USE_FILTERS | USE_MITIGATING, .vital_to = USE_CHECKING,
     WITH(PR_SET_PDEATHSIG)},

    VITAL("uname", USE_PROBING),
    VITAL("sched_getaffinity", USE_PROBING),
    VITAL("memfd_create", USE_PROBING),
    VITAL("socketpair", USE_PROBING, WITH(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC)),
    VITAL("sendto", USE_PROBING, WITH(BAD)),
    VITAL("recvfrom", USE_PROBING, WITH(BAD)),
    VITAL("pread64", USE_PROBING, WITH(BAD)),
    VITAL("poll", USE_PROBING, WITH(BAD, 1), .successor = "ppoll"),
    USED("waitid", USE_PROBING),

    VITAL("getrusage", USE_TIMING),
    {"clock_gettime", USE_CASES, .vital_to = USE_TIMING},
    {"getcpu", USE_CASES, .vital_to = USE_TIMING},

    VITAL("pipe2", USE_CHECKING, WITH(0, BAD)),
    VITAL("setitimer", USE_CHECKING, WITH(BAD, BAD)),
    VITAL("getitimer", USE_CHECKING),
    VITAL("times", USE_CHECKING),
    USED("alarm", USE_CHECKING),
    {"getppid", USE_CASES | USE_OBSERVING, .vital_to = USE_CHECKING},

    USED("clock_getres", USE_CASES),
    USED("gettimeofday", USE_CASES),
    USED("time", USE_CASES),
    USED(UNKNOWN_CALL, USE_CASES, .may_be_missing = true),

    USED("clone3", USE_THREADS, .may_be_missing = true),
    USED("madvise", USE_THREADS),
    USED("exit", USE_THREADS),

    USED("sched_setaffinity", USE_PINNING),
    USED("perf_event_open", USE_COUNTING, WITH(0, 0, BAD, BAD, BAD)),
    USED("seccomp", USE_FILTERS, WITH(BAD)),
    USED("unshare", USE_TIMENS),
    USED("setns", USE_TIMENS, WITH(BAD)),
};
const size_t sandbox_call_count = G_N_ELEMENTS(sandbox_calls);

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
    const bool denied =
        errno == EPERM || errno == EACCES || (errno == ENOSYS && !call->may_be_missing);
    return result == -1 && denied ? errno : 0;
}
