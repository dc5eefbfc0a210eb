/* Starts other programs and waits for them. Functions that return false have set fail_message(). */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

enum { PROCESS_DEV_NULL = -1, PROCESS_MOST_REDIRECTS = 8 };

/* The child's descriptor `child` becomes a copy of `parent`, which may be PROCESS_DEV_NULL. */
struct redirect {
    int child, parent;
};

struct process {
    const char *const *argv;        /* ended by NULL */
    const char *const *environment; /* ended by NULL; NULL inherits the caller's */
    const char *folder;             /* to start in, or NULL */
    bool search_path;               /* find argv[0] as a shell would */
    bool unblock_signals;           /* else it inherits the caller's mask */
    /* They apply all at once, so one may overwrite the `parent` of another. */
    struct redirect redirects[PROCESS_MOST_REDIRECTS];
    size_t redirect_count;
};

/*
 * The child is killed when the caller ends, unless a sandbox denies prctl. On failure errno is the
 * cause, and no child is left.
 */
bool process_start(const struct process *process, pid_t *pid);
/*
 * Gives the child's wait status. After `seconds` (0: no limit), or on an interrupt, it kills the
 * child and fails. `name` is for messages.
 */
bool process_wait(pid_t pid, const char *name, double seconds, int *status);
/* Gives the child so long to end, and leaves its status to be collected. */
bool process_has_ended(pid_t pid, double seconds);
/* Kills the child and waits for it. One that was already exiting keeps its own status. */
bool process_kill(pid_t pid, const char *name, int *status);

/* Starts argv[0] from PATH with no input, and waits for it. `folder` may be NULL. */
bool process_run(const char *const *argv, const char *folder, int output, int errors,
                 double seconds, int *status);

/* "exited with 3" or "was killed by signal 9 (Killed)". */
const char *process_describe(int status);
