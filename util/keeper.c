#include "util/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/file.h"
#include "util/text.h"

/* Waits are counted in polls, so that time spent suspended by Ctrl-Z does not count. */
enum { POLL_MS = 20, POLLS_BEFORE_SIGKILL = 25, POLLS_BEFORE_GIVING_UP = 250 };

/* Not SIGTERM, which a whole process group may get while the caller wants a clean end. */
enum { END_SIGNAL = SIGUSR1 };

struct lineage {
    pid_t pid, parent;
};

/* From /proc, since a kernel may lack the `children` files. Zombies are left out. */
static GArray *live_processes(void)
{
    GArray *all = g_array_new(false, false, sizeof(struct lineage));
    g_autoptr(GDir) folder = g_dir_open("/proc", 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        uint64_t pid;
        if (!text_to_uint64(name, &pid))
            continue;
        g_autofree char *stat = file_read_setting("/proc/%s/stat", name);
        const char *state = strrchr(stat, ')');
        if (!state || strlen(state) < strlen(") S 1") || text_starts_with(state, ") Z"))
            continue;
        const struct lineage found = {(pid_t)pid, (pid_t)strtol(state + strlen(") S"), NULL, 10)};
        g_array_append_val(all, found);
    }
    return all;
}

static GArray *descendants_of(pid_t root)
{
    g_autoptr(GArray) all = live_processes();
    GArray *family = g_array_new(false, false, sizeof(pid_t));
    g_array_append_val(family, root);
    for (guint next = 0; next < family->len && next < all->len; next++)
        for (guint i = 0; i < all->len; i++)
            if (g_array_index(all, struct lineage, i).parent == g_array_index(family, pid_t, next))
                g_array_append_val(family, g_array_index(all, struct lineage, i).pid);
    return g_array_remove_index(family, 0);
}

GArray *keeper_family(const struct keeper *keeper)
{
    return descendants_of(keeper->pid);
}

/* Only a child's id cannot pass to another process meanwhile. */
static void signal_if_child(pid_t pid, int number)
{
    if (waitid(P_PID, (id_t)pid, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0)
        kill(pid, number);
}

/* The children of those that die become the keeper's, and are signalled the next time. */
static void signal_children(pid_t program, int number)
{
    g_autoptr(GArray) family = descendants_of(getpid());
    signal_if_child(program, number);
    for (guint i = 0; i < family->len; i++)
        if (g_array_index(family, pid_t, i) != program)
            signal_if_child(g_array_index(family, pid_t, i), number);
}

static void send_report(int reports, const struct keeper_report *report)
{
    /* If the caller is gone, END_SIGNAL follows. */
    G_GNUC_UNUSED const ssize_t sent = write(reports, report, sizeof *report);
}

/* False once no child is left. */
static bool reap(pid_t program, int reports, struct keeper_report *report)
{
    bool ended = false;
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        ended |= pid == program;
        report->orphans |= pid != program;
        report->status = pid == program ? status : report->status;
    }
    report->orphans |= ended && pid == 0;
    if (ended)
        send_report(reports, report);
    return pid == 0;
}

/* It gives up on a process that it may not signal, such as one that sudo started. */
static void keep(pid_t program, int reports)
{
    struct keeper_report report = {0};
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    sigaddset(&wanted, END_SIGNAL);
    while (sigwaitinfo(&wanted, NULL) != END_SIGNAL)
        if (!reap(program, reports, &report))
            return;
    for (int polls = 0; polls < POLLS_BEFORE_GIVING_UP && reap(program, reports, &report);
         polls++) {
        if (polls == 0 || polls >= POLLS_BEFORE_SIGKILL)
            signal_children(program, polls ? SIGKILL : SIGTERM);
        sigtimedwait(&wanted, NULL, &(struct timespec){.tv_nsec = POLL_MS * 1000000L});
    }
}

static _Noreturn void be_keeper(struct process process, pid_t caller, int reports)
{
    pid_t program;
    process.unblock_signals = true;
    signal(SIGCHLD, SIG_DFL);
    if (prctl(PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L) != 0 ||
        prctl(PR_SET_PDEATHSIG, (long)END_SIGNAL, 0L, 0L, 0L) != 0 || kill(caller, 0) != 0 ||
        !process_start(&process, &program)) {
        send_report(reports, &(struct keeper_report){.error = errno});
        _exit(0);
    }
    /* So that the caller sees an end of file when the program closes them. */
    for (size_t i = 0; i < process.redirect_count; i++)
        close(process.redirects[i].parent);
    keep(program, reports);
    _exit(0);
}

bool keeper_start(const struct process *process, struct keeper *keeper)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno("cannot start %s", process->argv[0]);
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    const pid_t caller = getpid(), pid = fork();
    if (pid == 0)
        be_keeper(*process, caller, ends[1]);
    const bool started = pid > 0 || fail_errno("cannot start %s", process->argv[0]);
    sigprocmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
    if (started)
        *keeper = (struct keeper){.pid = pid, .reports = ends[0]};
    else
        close(ends[0]);
    return started;
}

/* A keeper that was killed reports nothing, and its program is killed with it. */
static void read_report(struct keeper *keeper)
{
    keeper->is_empty = read(keeper->reports, &keeper->report, sizeof keeper->report) <= 0;
    if (keeper->is_empty && !keeper->has_ended)
        keeper->report.status = W_EXITCODE(0, SIGKILL);
    keeper->has_ended = true;
}

bool keeper_wait(struct keeper *keeper, const bool *state, double seconds)
{
    for (double left_ms = seconds * 1000; !*state;) {
        if (poll(&(struct pollfd){keeper->reports, POLLIN, 0}, 1, left_ms > 0 ? POLL_MS : 0) > 0)
            read_report(keeper);
        else if (left_ms <= 0)
            break;
        left_ms -= POLL_MS;
    }
    return *state;
}

void keeper_end(struct keeper *keeper)
{
    kill(keeper->pid, END_SIGNAL);
    kill(keeper->pid, SIGCONT);
    TEMP_FAILURE_RETRY(waitpid(keeper->pid, NULL, 0));
    close(keeper->reports);
}
