/* Every tuned constant of the statistics. METHODOLOGY.md explains the model that they belong to. */
#pragma once

/* clang-format off */

/* The gate. Tolerances are shares of the witness's reading on a free core. */
#define CLOCK_TOLERANCE 0.01
#define WIDTH_TOLERANCE 0.03
#define WINDOW_TOLERANCE 0.05
#define UNPREDICTED_FACTOR 3.0
#define CALM_SHARE 0.75
#define FLOOR_CLUSTER 0.08
#define FLOOR_SHARPNESS 0.01
#define INVERTED_ROWS 0.25
#define INVERTED_EXCESS 0.05
#define MOMENT_US 20000.0

#define TIME_BLOCKS 10
#define FEWEST_WORKERS 3
#define TRIMMED_SHARE 0.1
#define INTERVAL_TAIL 0.025
#define MOST_DOF 100.0
#define STALL_FACTOR 3.5
#define LONG_STALL_FACTOR 30.0
#define STALL_PERIOD 5000
#define INTERRUPTED_FACTOR 1.5
#define HOST_THREAD_STAY_US 6e6
#define REPEAT_ERROR 0.0007
#define HOST_THREAD_ERROR 0.002
#define TINY_CALL_NS 20.0
#define TINY_CALL_ERROR 0.01
#define MOST_SPACED_VISITS 300
#define HOST_CLOCK_ERROR 0.01
#define UNSEEN_WORKERS 1.5
#define ERRORS_IN_MARGIN 16.0
#define FEWEST_WANTED 40
#define LONG_VISITS 4
#define STALLING_MEAN 1.25

/* Pooling boots. */
#define SIMILAR_COST 2.0        /* rows within this factor are taken to vary alike between boots */
#define MOST_BORROWED_DOF 6.0   /* that such rows lend: few, since they also move together */

/* A difference. */
#define DEFAULT_THRESHOLD_PCT 5.0
#define DEFAULT_FLOOR_NS 2.0
#define UNLIKE_THRESHOLD_PCT 25.0 /* beside an import or another method, whose bias is unknown */
#define PRICE_THRESHOLD_PCT 1.0   /* the least that a report states as the price of something */
#define PAIRED_HALF_WIDTHS 2.0    /* a paired change is clear beyond this many half-widths, */
#define TINY_HALF_WIDTHS 3.0      /* or this many if it is below the floor */
#define FAMILY_ERROR 0.05         /* the chance that any row's bounds miss the truth (Bonferroni) */
#define SIBLING_FACTOR 3.0        /* the most by which a busy sibling thread multiplies a cost */
#define REVISION_BIAS 0.05
#define REVISION_BIAS_NS 2.0
#define SHARED_CPU 0.1            /* a run that lost this share of its time shared its CPU */

/* One system call against the others. */
#define FEWEST_NEIGHBOURS 8
#define LEAST_SCATTER 0.001     /* as a share of the cost; closer agreement is chance */
#define NOISE_ERRORS 2.0        /* a common change of more standard errors is real */

/* A shift of kernel entry. */
#define FEWEST_SHIFTED_ROWS 4
#define SHIFT_TOLERANCE 0.3     /* rows share it when within this share of the median change */
#define MOST_USER_SHIFT 0.5     /* of it: if user-space calls moved more, entry is not the cause */

/* Hosts as repeats. */
#define FEWEST_PEERS 3
#define SCATTER_CONFIDENCE 0.9    /* their scatter is taken at its upper bound */
#define MOST_MARGINS_HIDDEN 3.0   /* a host passes with its cohort if its change is under this */
#define FEWEST_MARGINS_BLAMED 0.5 /* and fails with it if its own change is over this */

/* clang-format on */
