/*
 * Starts a program below a process that adopts its orphans, so that all that the program starts can
 * be found and ended, and nothing else. The keeper also ends them if the caller dies.
 */
#pragma once

#include <glib.h>

#include "util/process.h"

/* How the program ended. */
struct keeper_report {
    int status;   /* a wait status */
    int error;    /* the errno with which it could not be started, or 0 */
    bool orphans; /* a process that it started outlived its parent */
};

struct keeper {
    pid_t pid;
    int reports;    /* readable when keeper_wait() has news */
    bool has_ended; /* the program, so that `report` holds */
    bool is_empty;  /* all that it started has ended too */
    struct keeper_report report;
};

/* False has set fail_message(). */
bool keeper_start(const struct process *process, struct keeper *keeper);
/* Waits so long for `state`, which is the keeper's `has_ended` or `is_empty`, and gives it. */
bool keeper_wait(struct keeper *keeper, const bool *state, double seconds);
/* The pid_t of each live process below the keeper, parents first. */
GArray *keeper_family(const struct keeper *keeper);
/* Ends what is left, by SIGTERM and then SIGKILL, and returns once it is gone. */
void keeper_end(struct keeper *keeper);
