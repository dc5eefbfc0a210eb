#include "workloads/arch/counter.h"

#include "workloads/arch/arch.h"

struct instant {
    uint64_t ticks, ns;
};

/* Reads the clock between two readings of the counter, and keeps the least interrupted try. */
static struct instant read_both(uint64_t (*clock_ns)(void))
{
    enum { TRIES = 20 };
    struct instant best = {0};
    uint64_t shortest = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        const uint64_t before = arch_counter(), ns = clock_ns();
        const uint64_t span = arch_counter() - before;
        if (span < shortest) {
            shortest = span;
            best = (struct instant){before + span / 2, ns};
        }
    }
    return best;
}

double counter_hz(uint64_t (*clock_ns)(void), uint64_t span_ns)
{
    const struct instant start = read_both(clock_ns);
    while (clock_ns() - start.ns < span_ns)
        continue;
    const struct instant end = read_both(clock_ns);
    return end.ticks > start.ticks
               ? (double)(end.ticks - start.ticks) * 1e9 / (double)(end.ns - start.ns)
               : 0;
}
