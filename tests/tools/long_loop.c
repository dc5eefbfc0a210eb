/*
 * long_loop SECONDS FREE_WIDTH: a second opinion that shares no timing code with the harness. Times
 * plain loops of 2 ms, and prints for each call the median time, in multiplies, of those on a free
 * core: one whose no-ops take FREE_WIDTH multiplies before the loop and after it.
 */
#include <err.h>
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "results/stats/values.h"
#include "workloads/arch/arch.h"

enum {
    LOOP_NS = 2000000,
    CHAIN = 8000,
    NO_OP_PASSES = 500,
    FEWEST_LOOPS = 10,
    MOST_LOOPS = 100000
};

static double now_ns(void)
{
    struct timespec now;
    if (clock_gettime(CLOCK_MONOTONIC_RAW, &now) != 0)
        err(1, "clock_gettime");
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#define TIMED(name, ...)                                                                           \
    static __attribute__((aligned(64))) double name(long count)                                    \
    {                                                                                              \
        __attribute__((unused)) struct timespec time;                                              \
        __attribute__((unused)) unsigned long product = (unsigned long)&time;                      \
        const double start = now_ns();                                                             \
        for (long i = 0; i < count; i++)                                                           \
            __VA_ARGS__;                                                                           \
        return (now_ns() - start) / (double)count;                                                 \
    }

/* Unrolled, or the loop's own instructions would delay the chain. */
#define FOUR_TIMES(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
TIMED(multiplies, { FOUR_TIMES(FOUR_TIMES(ARCH_MULTIPLY(product, product);)) })
TIMED(no_ops, __asm__ volatile(".rept 255\n" ARCH_NO_OP "\n.endr"))
TIMED(monotonic, clock_gettime(CLOCK_MONOTONIC, &time))
TIMED(coarse, clock_gettime(CLOCK_MONOTONIC_COARSE, &time))
TIMED(parent, getppid())

static const struct {
    const char *name;
    double (*loop)(long count);
} calls[] = {{"clock-gettime-monotonic", monotonic},
             {"clock-gettime-monotonic-coarse", coarse},
             {"getppid", parent}};

static double costs[MOST_LOOPS], widths[MOST_LOOPS], scratch[MOST_LOOPS];

static void time_loop(size_t index)
{
    double (*loop)(long) = calls[index % G_N_ELEMENTS(calls)].loop;
    const long count = (long)(LOOP_NS / loop(1000));
    const double width_before = no_ops(NO_OP_PASSES), before = multiplies(CHAIN / 16) / 16;
    const double ns = loop(count);
    const double after = multiplies(CHAIN / 16) / 16, width_after = no_ops(NO_OP_PASSES);
    costs[index] = 2 * ns / (before + after);
    widths[index] =
        fabs(before / after - 1) < 0.01 ? fmax(width_before, width_after) / after : INFINITY;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: long_loop SECONDS FREE_WIDTH");
    const double free_width = strtod(argv[2], NULL);
    size_t loops = 0;
    for (const double end = now_ns() + strtod(argv[1], NULL) * 1e9;
         now_ns() < end && loops < MOST_LOOPS; loops++)
        time_loop(loops);
    for (size_t call = 0; call < G_N_ELEMENTS(calls); call++) {
        size_t kept = 0;
        for (size_t i = call; i < loops; i += G_N_ELEMENTS(calls))
            if (fabs(widths[i] / free_width - 1) < 0.03)
                scratch[kept++] = costs[i];
        printf("%s %f\n", calls[call].name,
               kept >= FEWEST_LOOPS ? values_median(&(struct values){scratch, kept}) : NAN);
    }
    return 0;
}
