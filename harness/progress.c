#include "harness/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "util/text.h"

/* Each redraw wakes a terminal emulator, which competes with the measurement. */
static const double redraw_interval_s = 0.25;

static bool showing;
static double last_drawn_s;

double monotonic_seconds(void)
{
    struct timespec now = {0};
#if __SIZEOF_LONG__ == 8
    if (syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now) != 0)
#endif
        if (clock_gettime(CLOCK_MONOTONIC, &now) != 0)
            return NAN;
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool on_terminal(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && equal(terminal, "dumb"));
}

void show_progress(const char *activity, double fraction)
{
    static const char full[] = "##############################";
    const int width = (int)strlen(full);
    const double now = monotonic_seconds();
    if (now - last_drawn_s < redraw_interval_s || !on_terminal())
        return;
    fraction = fmin(fraction, 1);
    fprintf(stderr, "\r%s [%-*.*s] %3.0f%%\033[K", activity, width, (int)(fraction * width), full,
            100 * fraction);
    showing = true;
    last_drawn_s = now;
}

void clear_progress(void)
{
    if (showing)
        fputs("\r\033[K", stderr);
    showing = false;
}
