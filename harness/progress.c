#include "harness/progress.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "harness/sandbox.h"
#include "workloads/vdso.h"

/* Each redraw wakes a terminal emulator, which competes with the measurement. */
static const double redraw_interval_s = 0.25;

static bool showing;
static double last_drawn_s;

/*
 * Under a seccomp filter this calls the vDSO instead. An allow-list made from a trace may lack
 * clock_gettime, which seldom enters the kernel, and kill the process for it.
 */
double harness_seconds(void)
{
    struct timespec now = {0};
    bool known = false;
#if __SIZEOF_LONG__ == 8
    struct vdso_image image;
    const bool sandboxed = sandbox_has_filter();
    int (*const by_vdso)(clockid_t, struct timespec *) =
        sandboxed && vdso_open_own(&image) ? vdso_find(&image, "clock_gettime") : NULL;
    known = (by_vdso ? by_vdso(CLOCK_MONOTONIC, &now)
                     : syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now)) == 0;
#endif
    known = known || clock_gettime(CLOCK_MONOTONIC, &now) == 0;
    return known ? (double)now.tv_sec + (double)now.tv_nsec / 1e9 : NAN;
}

void progress_show(const char *activity, double fraction)
{
    static const char full[] = "##############################";
    const int width = (int)strlen(full);
    const double now = harness_seconds();
    if (now - last_drawn_s < redraw_interval_s || !isatty(STDERR_FILENO) ||
        g_strcmp0(g_getenv("TERM"), "dumb") == 0)
        return;
    fraction = fmin(fraction, 1);
    fprintf(stderr, "\r%s [%-*.*s] %3.0f%%\033[K", activity, width, (int)(fraction * width), full,
            100 * fraction);
    showing = true;
    last_drawn_s = now;
}

void progress_clear(void)
{
    if (showing)
        fputs("\r\033[K", stderr);
    showing = false;
}
