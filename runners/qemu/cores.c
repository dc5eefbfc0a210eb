#include "runners/qemu/cores.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "util/memory.h"
#include "util/text.h"

/* Any user can lock the CPU's folder in sysfs, and the lock goes with the process. */
bool cores_claim_on_host(uint32_t cpu)
{
    const int lock = open(text_of("/sys/devices/system/cpu/cpu%u", cpu), O_RDONLY | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    const bool taken = errno == EWOULDBLOCK;
    close(lock);
    return !taken;
}

/* The fastest kind with `count` cores, or else with that many threads; -1 if there is none. */
static int choose_kind(const struct topology *topology, size_t count)
{
    int with_threads = -1;
    for (int kind = topology_best_kind(topology); kind >= 0; kind--) {
        struct cpus cpus = {0};
        const size_t cores = topology_spread(topology, kind, &cpus);
        g_free(cpus.ids);
        if (cores >= count)
            return kind;
        if (cpus.count >= count)
            with_threads = MAX(with_threads, kind);
    }
    return with_threads;
}

const char *cores_choose(const struct topology *topology, size_t count, cores_claim *claim,
                         struct cpus *chosen)
{
    const int kind = choose_kind(topology, count);
    if (kind < 0)
        return text_of("fewer than %zu host CPUs of one kind are allowed", count);
    struct cpus cpus = {0};
    const size_t cores = topology_spread(topology, kind, &cpus);
    size_t tried = 0;
    for (; tried < cpus.count && chosen->count < count; tried++)
        if (claim(cpus.ids[tried]))
            *APPEND(chosen->ids, chosen->count) = cpus.ids[tried];
    g_free(cpus.ids);
    if (chosen->count == count)
        return tried > cores ? "the host has too few free cores, so some share one" : NULL;
    g_clear_pointer(&chosen->ids, g_free);
    chosen->count = 0;
    return "other `boot` commands hold the host's CPUs";
}
