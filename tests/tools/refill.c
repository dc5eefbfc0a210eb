/*
 * refill LINES: what it costs, in ns, to flush so many lines of a chain and to load them again,
 * over the same with lines that the chain does not use. It times each round singly with libc's
 * clock and shares no code with the harness, so it is the reference for a planted eviction.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#include "results/stats/values.h"
#include "tests/tools/flush.h"

enum { PAGES = 64, STEP = 4096 + 64, ROUNDS = 4001, INTERRUPT_NS = 3000 };

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_round(char *chain, const char *flushed, long lines)
{
    const double start = now_ns();
    flush_lines(flushed, STEP, lines);
    void *volatile *link = (void *)chain;
    for (int i = 0; i < PAGES; i++)
        link = *link;
    return now_ns() - start;
}

/* The mean, since memory now and then answers late. A round that met an interrupt is left out. */
static double usual_round(char *chain, const char *flushed, long lines)
{
    g_auto(auto_values) rounds = {0};
    for (int i = 0; i < ROUNDS; i++)
        values_add(&rounds, time_round(chain, flushed, lines));
    const double limit = values_median(&rounds) + INTERRUPT_NS;
    double sum = 0, count = 0;
    for (size_t i = 0; i < rounds.count; i++) {
        sum += rounds.items[i] < limit ? rounds.items[i] : 0;
        count += rounds.items[i] < limit;
    }
    return sum / count;
}

int main(int argc, char **argv)
{
    const long lines = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    char *chain = mmap(NULL, (size_t)2 * PAGES * STEP, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (lines < 1 || lines > PAGES || chain == MAP_FAILED)
        return 2;
    /* A full-period generator, so that no prefetcher follows the order. */
    for (size_t i = 0; i < PAGES; i++)
        *(void **)(chain + i * STEP) = chain + (21 * i + 13) % PAGES * STEP;
    const char *unused = chain + (size_t)PAGES * STEP;
    printf("%.1f\n", usual_round(chain, chain, lines) - usual_round(chain, unused, lines));
    return 0;
}
