#include "harness/machine/tracer.h"

#include <fcntl.h>
#include <unistd.h>

#include "harness/machine/fact.h"
#include "harness/machine/parse.h"
#include "results/meta.h"
#include "util/text.h"

enum { READINGS = 4, CALLS_PER_READING = 3, STATUS_SIZE = 16 << 10 };

struct readings {
    char status[READINGS][STATUS_SIZE];
};

static void read_status(void *answer)
{
    struct readings *readings = answer;
    for (int i = 0; i < READINGS; i++) {
        const int fd = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
        if (fd < 0 || read(fd, readings->status[i], STATUS_SIZE - 1) < 0 || close(fd) != 0)
            return;
    }
}

static bool number_in(const char *status, const char *field, uint64_t *number)
{
    g_autofree char *text = parse_field(status, field);
    return text_to_uint64(text, number);
}

/* A stop for a tracer counts as a voluntary switch, and these calls do not sleep otherwise. */
static bool stopped_at_every_call(const struct readings *readings)
{
    for (uint64_t i = 0, before = 0, now; i < READINGS; i++, before = now)
        if (!number_in(readings->status[i], "voluntary_ctxt_switches", &now) ||
            (i && now < before + CALLS_PER_READING))
            return false;
    return true;
}

/*
 * A child looks, since a tracer of the driver alone slows no worker. TracerPid is 0 for a tracer
 * outside the PID namespace, such as one on a container's host, so its stops are counted too.
 */
void tracer_record(struct result *result)
{
    if (meta_is_traced(result))
        return;
    g_autofree struct readings *readings = g_new0(struct readings, 1);
    fact_ask_in_child(read_status, readings);
    uint64_t tracer;
    if (number_in(readings->status[0], "TracerPid", &tracer))
        meta_set(result, "process.traced", "%s",
                 tracer || stopped_at_every_call(readings) ? "yes" : "no");
}
