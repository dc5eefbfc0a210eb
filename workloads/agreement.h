/*
 * What readings that two CPUs passed to each other prove of a clock. One that is taken after
 * another was received cannot truly be earlier, so the least difference each way bounds the offset.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of fixed widths, since it also travels from a 32-bit worker to the driver. NAN: none was seen. */
struct exchange {
    uint32_t cpu, other_cpu;
    uint64_t readings, backwards; /* that were received; that lay behind the one received */
    double there_ns, back_ns; /* the least by which a reading led, on `other_cpu` and on `cpu` */
    double advance_ns;        /* the least by which the clock moved on one CPU */
};

struct offset_bounds {
    double lo_ns, hi_ns;
};

/* Over all pairs. */
struct agreement {
    double step_ns;
    double least_ns, most_ns; /* of the largest offset; `most_ns` is NAN if a pair has no bounds */
    uint64_t readings, backwards;
    size_t pair_count;
    size_t silent_count;           /* pairs that did not pass a reading each way */
    const struct exchange *silent; /* the first of them, or NULL */
    const struct exchange *worst;  /* whose readings went back most, or NULL if none did */
};

/* The most by which a reading lay behind the one received, or 0. */
double agreement_slip_ns(const struct exchange *exchange);
/* On how far `other_cpu` is ahead. NAN if they are unknown, or no steady offset fits both ways. */
struct offset_bounds agreement_bounds(const struct exchange *exchange, double step_ns);
/* Where `step_ns` is NAN, the least advance stands for it. */
struct agreement agreement_of(const struct exchange *exchanges, size_t count, double step_ns);
/* Why `most_ns` is NAN, good until the next call; NULL if it is not. */
const char *agreement_gap(const struct agreement *agreement);
