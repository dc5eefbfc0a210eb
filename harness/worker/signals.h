/* Tells what a process did to itself from what was done to it. The driver uses the inline parts. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <time.h>

/* Whether a process gets the signal for an instruction or a call of its own. */
static inline bool signal_is_crash(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
           number == SIGTRAP || number == SIGSYS || number == SIGABRT;
}

/* A blocked SIGCONT still continues the process, and then stays pending as the trace of a stop. */
static inline bool signal_watch_stops(void)
{
    sigset_t set;
    return sigemptyset(&set) == 0 && sigaddset(&set, SIGCONT) == 0 &&
           sigprocmask(SIG_BLOCK, &set, NULL) == 0;
}

/* Whether the process was continued since that, or since this was last asked. */
static inline bool signal_was_stopped(void)
{
    sigset_t set;
    return sigemptyset(&set) == 0 && sigaddset(&set, SIGCONT) == 0 &&
           sigtimedwait(&set, NULL, &(struct timespec){0}) == SIGCONT;
}

/*
 * As far as a sandbox lets it. A limit of one byte, unlike one of none, also stops a core that is
 * piped to a crash handler.
 */
static inline void signal_forbid_core_files(void)
{
    if (setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}) != 0)
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* From now on, a crash signal that another process sends kills by SIGKILL, and so is no crash. A
 * forbidden read of the counter is named as such. */
bool signal_watch_senders(void);
