/*
 * Makes libc's CLOCK_MONOTONIC a clock whose truth is known. ROUND_NS=N truncates it to multiples
 * of N. ROUND_UNIQUE=1 then adds 1 ns to each reading that would repeat. ROUND_SLIP=N sets every
 * Nth reading back by a second. ROUND_PACE_PCT=N makes it run at N% of real time. ROUND_CLOCK names
 * another clock's id, or with -1 all that are negative.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { NS_PER_S = 1000000000, NO_CLOCK = 1000 };

static __typeof__(clock_gettime) *real;
static int64_t step, unique, slip, pace_pct, chosen = NO_CLOCK;

static int64_t setting(const char *name, int64_t usual)
{
    const char *text = getenv(name);
    return text ? strtoll(text, NULL, 10) : usual;
}

static __attribute__((constructor)) void choose(void)
{
    real = dlsym(RTLD_NEXT, "clock_gettime");
    step = setting("ROUND_NS", 1);
    unique = setting("ROUND_UNIQUE", 0);
    pace_pct = setting("ROUND_PACE_PCT", 100);
    slip = setting("ROUND_SLIP", 0);
    if (strcmp(program_invocation_short_name, "vdsobench") != 0)
        chosen = setting("ROUND_CLOCK", CLOCK_MONOTONIC);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    static _Thread_local int64_t latest, readings;
    if (!real)
        choose();
    const int result = real(clock, time);
    if (result != 0 || (clock < 0 ? -1 : clock) != chosen)
        return result;
    int64_t ns = time->tv_sec * NS_PER_S + time->tv_nsec;
    ns = pace_pct == 100 ? ns : ns / 100 * pace_pct;
    ns -= ns % step;
    latest = ns = unique && ns <= latest ? latest + 1 : ns;
    if (slip && ++readings % slip == 0 && ns > NS_PER_S)
        ns -= NS_PER_S;
    *time = (struct timespec){ns / NS_PER_S, ns % NS_PER_S};
    return 0;
}
