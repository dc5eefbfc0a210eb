#include "harness/worker/surroundings.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "harness/worker/channel.h"

/* Under Linux's shortest time slice, of 0.7 ms, and far over the stalls that a mean looks for. */
static const double least_inferred_loss_ms = 0.5;

struct surroundings surroundings;

pid_t surroundings_tracer(void)
{
    static const char field[] = "\nTracerPid:";
    char status[1024] = "";
    const int fd = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    const char *found = read(fd, status, sizeof status - 1) > 0 ? strstr(status, field) : NULL;
    close(fd);
    return found ? (pid_t)strtol(found + strlen(field), NULL, 10) : 0;
}

bool surroundings_show_gvisor(void)
{
    struct utsname kernel;
    return uname(&kernel) == 0 && (strcmp(kernel.version, GVISOR_BUILD) == 0 ||
                                   strstr(kernel.release, GVISOR_RELEASE_END));
}

void surroundings_find(void)
{
    surroundings.is_gvisor = surroundings_show_gvisor();
    const pid_t tracer = surroundings_tracer();
    if (!tracer || clock_getcpuclockid(tracer, &surroundings.tracer_clock) != 0)
        surroundings.tracer_clock = 0;
}

static uint64_t step_of(const struct wire_batch *batches, uint32_t at, uint32_t count, uint64_t end)
{
    return (at + 1 < count ? batches[at + 1].start : end) - batches[at].start;
}

/* gVisor counts no switches, and CPU time in steps of 10 ms. So a loss shows only by its length. */
void surroundings_infer_losses(struct wire_batch *batches, uint32_t count, uint64_t end)
{
    uint64_t shortest = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++)
        shortest = MIN(shortest, step_of(batches, i, count, end));
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t excess = step_of(batches, i, count, end) - shortest;
        if (excess > shortest && (double)excess > least_inferred_loss_ms * plan.head.timer_khz)
            batches[i].taken_ticks = excess;
    }
}
