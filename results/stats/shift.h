/* What most calls that enter the kernel gained or lost alike. */
#pragma once

#include "results/stats/difference.h"

/* A row that enters the kernel on both sides. */
struct shift_row {
    const struct difference *difference;
    enum verdict verdict; /* the row's, which a lost call overrides */
    bool *explained;      /* set if the shift accounts for that verdict */
};

/* `rows` is 0 when there is none. */
struct shift {
    size_t rows;
    enum unit unit;
    double change;
    double change_ns;
    double share;         /* of the median call's base cost */
    enum verdict verdict; /* the gravest that it accounts for; `same` only for counts */
};

/* `user_share` is the median change of the calls that stay in user space, or NAN. */
struct shift shift_find(const struct shift_row *rows, size_t count, double user_share);
/* The same for counts, which share only the very same change. `user_change` is in instructions. */
struct shift shift_find_in_counts(const struct shift_row *rows, size_t count, double user_change);
/* The median of the hosts' shifts, if most of them have one. */
struct shift shift_common(const struct shift *shifts, size_t count);
