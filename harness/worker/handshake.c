#include "harness/worker/handshake.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/worker/channel.h"
#include "harness/worker/surroundings.h"
#include "harness/worker/timer.h"

/* What a worker tells the one that it executes. */
#define LIKENESS_VARIABLE "VDSOBENCH_LIKENESS"
#define FORKED_VARIABLE "VDSOBENCH_FORKED"
#define LIBRARY_VARIABLE "VDSOBENCH_LIBRARY"

/* The exit status of a child that the wrapper did not follow. It has left the plan unread. */
enum { ESCAPED = 99 };
enum { HIGHEST_NR_CPUS = 8192, LIKENESS_SIZE = 64, SPARE_FDS = 20 };

#define decline(...) worker_give_up(REPLY_REFUSED, NO_ROW, __VA_ARGS__)

static bool read_exactly(int fd, void *buffer, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = read(fd, (char *)buffer + done, size - done);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return false;
    }
    return true;
}

/* What differs in a process that a tracer, an emulator or another loader has let go of. */
static void describe_likeness(char likeness[LIKENESS_SIZE])
{
    char name[16] = "";
    prctl(PR_GET_NAME, name, 0L, 0L, 0L);
    snprintf(likeness, LIKENESS_SIZE, "%d %d %lx %s", surroundings_tracer() != 0,
             getauxval(AT_SYSINFO_EHDR) != 0, getauxval(AT_HWCAP), name);
}

static bool is_loaded(const char *library)
{
#ifdef STATIC_WORKER
    (void)library;
    return false;
#else
    return dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
#endif
}

/* The loader's words, without the path that they start with. */
static const char *why_not_loaded(const char *library)
{
#ifdef STATIC_WORKER
    (void)library;
#else
    const char *error = dlopen(library, RTLD_LAZY) ? NULL : dlerror();
    const char *path = error ? strstr(error, library) : NULL;
    if (error)
        return path ? path + strlen(library) + strlen(": ") : error;
#endif
    return "it ignores LD_PRELOAD";
}

void handshake_confirm(void)
{
    const char *wanted = getenv(LIKENESS_VARIABLE), *library = getenv(LIBRARY_VARIABLE);
    if (!wanted)
        return;
    char likeness[LIKENESS_SIZE];
    describe_likeness(likeness);
    if (strcmp(likeness, wanted) != 0 && getenv(FORKED_VARIABLE))
        worker_exit(ESCAPED);
    if (strcmp(likeness, wanted) != 0)
        decline(
            "the wrapper does not follow the worker through the exec that this condition needs");
    if (library && !is_loaded(library))
        decline("the loader did not preload the library: %s", why_not_loaded(library));
    surroundings_find();
}

static void set_variable(const char *name, const char *value)
{
    worker_require(setenv(name, value, true) == 0, "set a variable");
}

/* To a list with colons. Of preloaded libraries the first wins; of tunables, the last. */
static void add_to_variable(const char *name, const char *item, bool first)
{
    const char *old = getenv(name) ?: "";
    char *joined;
    worker_require(
        asprintf(&joined, "%s%s%s", first ? item : old, *old ? ":" : "", first ? old : item) >= 0,
        "set a variable");
    set_variable(name, joined);
    free(joined);
}

/* The loader splits LD_PRELOAD at spaces and colons and expands $: such a file goes by number. */
static void ask_for_library(const char *library)
{
    char by_number[sizeof "/proc/self/fd/2147483647"];
    const int fd = open(library, O_RDONLY);
    if (fd < 0)
        decline("the worker cannot open the library: %s", strerror(errno));
    if (strpbrk(library, " :$")) {
        snprintf(by_number, sizeof by_number, "/proc/self/fd/%d", fd);
        library = by_number;
        if (access(library, R_OK) != 0)
            decline("a library with a space, colon or $ in its path needs /proc, which is missing");
    } else {
        close(fd);
    }
    if (is_loaded(library))
        decline("the worker has this library loaded anyway");
    set_variable(LIBRARY_VARIABLE, library);
    add_to_variable("LD_PRELOAD", library, true);
}

/* The loader reads these variables before main(), and the wrapper must not get them. */
static _Noreturn void start_afresh(const struct wire_order *order, const char *likeness,
                                   char **argv)
{
    set_variable(LIKENESS_VARIABLE, likeness);
    if (order->no_rseq)
        add_to_variable("GLIBC_TUNABLES", RSEQ_OFF_TUNABLE, false);
    if (*order->preload)
        ask_for_library(order->preload);
    execv((const char *)getauxval(AT_EXECFN), argv);
    decline("the worker cannot execute itself under the wrapper: %s", strerror(errno));
}

/* False if the wrapper does not follow a child. If the child ends badly, so does this process. */
static bool leave_to_child(const struct wire_order *order, const char *likeness, char **argv)
{
    const pid_t child = fork();
    if (child == 0) {
        set_variable(FORKED_VARIABLE, "1");
        start_afresh(order, likeness, argv);
    }
    if (child < 0)
        return false;
    int status;
    while (waitpid(child, &status, 0) != child)
        if (errno != EINTR)
            return false;
    if (status != 0 && WEXITSTATUS(status) != ESCAPED)
        worker_exit(WIFSIGNALED(status) ? STATUS_OF_SIGNALS + WTERMSIG(status)
                                        : WEXITSTATUS(status));
    return status == 0;
}

/* A wrapper may leave a stream non-blocking, as runsc does now and then. */
static bool make_blocking(int fd)
{
    const int flags = fcntl(fd, F_GETFL);
    return flags >= 0 && fcntl(fd, F_SETFL, flags & ~O_NONBLOCK) == 0;
}

/* A socket also takes the replies, so that a wrapper may redirect standard output. */
static bool take_channel(void)
{
    struct stat input;
    uint32_t knock;
    if (fstat(STDIN_FILENO, &input) != 0 || !(S_ISSOCK(input.st_mode) || S_ISFIFO(input.st_mode)) ||
        !make_blocking(STDIN_FILENO) || !read_exactly(STDIN_FILENO, &knock, sizeof knock) ||
        knock != PROTOCOL_MAGIC || dup2(STDIN_FILENO, PLAN_FD) < 0 ||
        dup2(S_ISSOCK(input.st_mode) ? STDIN_FILENO : STDOUT_FILENO, REPLY_FD) < 0 ||
        !make_blocking(REPLY_FD))
        return false;
    /* A copy stays open, since gVisor shuts the host's socket down when this one is closed. */
    fcntl(STDOUT_FILENO, F_DUPFD, SPARE_FDS);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return true;
}

/* False if the driver's page did not come through; one that nobody reads then takes its place. */
static bool take_progress_page(void)
{
    struct wire_progress seen[2];
    if (pread(PROGRESS_FD, seen, sizeof seen, 0) == sizeof *seen && seen->row == NO_ROW)
        return true;
    const int fd = (int)syscall(SYS_memfd_create, "progress", 0);
    if (fd < 0 || write(fd, &(struct wire_progress){.row = NO_ROW}, sizeof *seen) < 0 ||
        dup2(fd, PROGRESS_FD) < 0)
        perror("vdsobench-worker: cannot make a progress page");
    return false;
}

static bool greet(bool has_progress)
{
    struct wire_greeting greeting = {.is_gvisor = surroundings.is_gvisor,
                                     .has_progress = has_progress};
    memcpy(greeting.mark, GREETING_MARK, sizeof greeting.mark);
    cpu_set_t set[HIGHEST_NR_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof set, set) == 0)
        greeting.cpu_count = (uint32_t)CPU_COUNT_S(sizeof set, set);
    while (greeting.cpu_count && !CPU_ISSET_S(greeting.first_cpu, sizeof set, set))
        greeting.first_cpu++;
    return write(REPLY_FD, &greeting, sizeof greeting) == sizeof greeting;
}

static void await_gvisor(void)
{
    const double early_s = GVISOR_CALIBRATED_S - (double)timer_clock_ns(CLOCK_MONOTONIC) / 1e9;
    if (early_s > 0)
        usleep((useconds_t)(early_s * 1e6));
}

bool handshake_make(char **argv)
{
    if (!take_channel())
        return false;
    const bool has_progress = take_progress_page();
    char likeness[LIKENESS_SIZE];
    describe_likeness(likeness);
    surroundings_find();
    if (surroundings.is_gvisor)
        await_gvisor();
    struct wire_order order;
    do {
        if (!greet(has_progress) || !read_exactly(PLAN_FD, &order, sizeof order))
            worker_exit(0);
    } while (order.stay && leave_to_child(&order, likeness, argv));
    if (order.no_rseq || *order.preload)
        start_afresh(&order, likeness, argv);
    return true;
}
