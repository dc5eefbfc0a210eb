#include "workloads/arch/counter.h"

#include <stddef.h>

#include "workloads/arch/arch.h"

/* A clock whose step is longer than this is driven by the timer interrupt, as jiffies is. */
enum { LONGEST_PLAIN_STEP_NS = 500000 };
/* Fewer edges can line up by chance. */
enum { FEWEST_EDGES = 48, MOST_EDGES = 256, EDGES_SPAN_NS = 500000000, PHASES = 32 };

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

/* Waits until the clock leaves `ns`. */
static uint64_t next_reading(uint64_t (*clock_ns)(void), uint64_t ns)
{
    uint64_t next;
    while ((next = clock_ns()) == ns)
        continue;
    return next;
}

static struct instant next_edge(uint64_t (*clock_ns)(void), uint64_t ns)
{
    const uint64_t next = next_reading(clock_ns, ns);
    return (struct instant){arch_counter(), next};
}

uint64_t counter_clock_step_ns(uint64_t (*clock_ns)(void))
{
    enum { TRIES = 8 };
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        const uint64_t ns = clock_ns(), step = next_reading(clock_ns, ns) - ns;
        least = step < least ? step : least;
    }
    return least;
}

static double hz_between(struct instant start, struct instant end)
{
    return end.ticks > start.ticks
               ? (double)(end.ticks - start.ticks) * 1e9 / (double)(end.ns - start.ns)
               : 0;
}

static double hz_over_span(uint64_t (*clock_ns)(void), uint64_t span_ns)
{
    const struct instant start = read_both(clock_ns);
    while (clock_ns() - start.ns < span_ns)
        continue;
    return hz_between(start, read_both(clock_ns));
}

/* How many times more pairs of edges share a phase of `period`, in ticks, than would by chance. */
static double alignment(const struct instant *edges, size_t count, double period)
{
    uint32_t seen[PHASES] = {0}, pairs = 0;
    for (size_t i = 0; i < count; i++) {
        const double periods = (double)(edges[i].ticks - edges[0].ticks) / period;
        pairs += seen[(uint64_t)(periods * PHASES) % PHASES]++;
    }
    return 2.0 * PHASES * pairs / (double)(count * (count - 1));
}

/*
 * An interrupt can be late, and the clock never makes up for one that is lost, so even the time
 * from edge to edge can be far out. But the punctual edges keep the timer's beat: this finds the
 * rate at which they line up best. Lost interrupts put that below the apparent rate; the search
 * stops above half of it, where they line up again. 0 if there is no beat.
 */
static double hz_of_beat(const struct instant *edges, size_t count, uint64_t step_ns)
{
    static const double lowest = 0.55, highest = 1.05, least_alignment = 2.5;
    const double apparent_hz = hz_between(edges[0], edges[count - 1]);
    /* From one rate to the next, the last edge moves by about a phase. */
    const double steps = (double)(edges[count - 1].ns - edges[0].ns) / (double)step_ns;
    const double stride = lowest / (PHASES * steps);
    double best = least_alignment, best_hz = 0;
    for (int i = 0; apparent_hz > 0 && lowest + i * stride < highest; i++) {
        const double hz = apparent_hz * (lowest + i * stride);
        const double found = alignment(edges, count, hz * (double)step_ns / 1e9);
        if (found > best) {
            best = found;
            best_hz = hz;
        }
    }
    return best_hz;
}

static double hz_from_edges(uint64_t (*clock_ns)(void))
{
    struct instant edges[MOST_EDGES] = {next_edge(clock_ns, clock_ns())};
    uint64_t step_ns = UINT64_MAX;
    size_t count = 1;
    for (; count < MOST_EDGES; count++) {
        const uint64_t ns = edges[count - 1].ns;
        if (count >= FEWEST_EDGES && ns - edges[0].ns >= EDGES_SPAN_NS)
            break;
        edges[count] = next_edge(clock_ns, ns);
        step_ns = edges[count].ns - ns < step_ns ? edges[count].ns - ns : step_ns;
    }
    return hz_of_beat(edges, count, step_ns);
}

double counter_hz(uint64_t (*clock_ns)(void), uint64_t span_ns)
{
    enum { FEWEST_STEPS = 1000 };
    const uint64_t step_ns = counter_clock_step_ns(clock_ns), least_ns = FEWEST_STEPS * step_ns;
    if (step_ns > LONGEST_PLAIN_STEP_NS)
        return hz_from_edges(clock_ns);
    return hz_over_span(clock_ns, span_ns > least_ns ? span_ns : least_ns);
}
