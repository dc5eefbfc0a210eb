/* Every tuned constant of the statistics. METHODOLOGY.md explains the model that they belong to. */
#pragma once

/* clang-format off */

/* The gate. Tolerances are shares of the witness's reading on a free core. */
#define CLOCK_TOLERANCE 0.01    /* between the clock witnesses before and after a batch */
#define WIDTH_TOLERANCE 0.03    /* a sibling costs the width witness 13% or more */
#define WINDOW_TOLERANCE 0.05   /* and the window witness up to 80% */
#define UNPREDICTED_FACTOR 3.0  /* a sibling doubles the branch witness; lost prediction: 6 times */
#define FLOOR_OUTLIERS 16       /* the lowest readings, which come from a clock that moved */
#define FLOOR_CLUSTER 0.08      /* a floor is the median of the readings this near the lowest */
#define CALM_BATCHES 3          /* on each side: a sibling can fit between two witnesses */
#define CALM_SLACK 2.0          /* those neighbours get this many tolerances */
#define LEAST_CALM_SHARE 0.25   /* fewer neighbours are required until this share is kept */
#define INVERTED_ROWS 0.25      /* the gate is wrong if this share of the rows is dearer in the */
#define INVERTED_EXCESS 0.05    /* batches that pass it than in all batches, by this share */

/* One row of one run. */
#define TIME_BLOCKS 10          /* stretches of the run, which count as independent */
#define FEWEST_WORKERS 3        /* with fewer undisturbed workers, */
#define FEWEST_BLOCKS 3         /* or blocks of time, the row is noisy */
#define TRIMMED_SHARE 0.2       /* of the workers' medians, at each end */
#define INTERVAL_TAIL 0.025     /* every interval is two-sided, at 95% */
#define MOST_DOF 100.0          /* an assumed variance is not known exactly either */

/* Stalls. */
#define STALL_FACTOR 3.5        /* times a batch's usual time; no sibling slows it so much */
#define STALL_PERIOD 5000       /* the rarest stall that a run looks for: one in this many calls */
#define WITNESSES_PER_BATCH 6   /* a witness is this much shorter, so a stall is that much larger */
#define UNPREDICTED_CALL_NS 100 /* mispredicted branches cannot make a dearer call look stalled */
#define STALLING_MEAN 1.25      /* a mean this many times the typical cost shows stalls */

/* Standard errors between runs, which one run cannot measure, as shares of the cost. */
#define GUEST_ENTRY_ERROR 0.011 /* a guest's system calls differ on each of the host's threads */
#define TINY_CALL_ERROR 0.015   /* the cheapest calls move between a few levels */
#define TINY_CALL_NS 15
#define OTHER_CALL_ERROR 0.002
#define LEVEL_LIFETIME_US 5e5   /* how long a call stays on one such level */
#define WITNESS_ERROR 0.0005
#define NOISY_ERROR 0.02
#define BACKGROUND_ERROR 0.33   /* of the machine's own stalls, which enter every mean */
#define LEAST_MEAN_ERROR 0.005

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
#define WIDTH_FLOORS_APART 0.03   /* two runs whose floors differ more did not both have */
#define WINDOW_FLOORS_APART 0.10  /* a free core */
#define SHARED_CPU 0.1            /* a run that lost this share of its time shared its CPU */
#define STALL_ERRORS 2.5          /* a mean past the margin by this many errors may be a stall, */
#define STALL_SHARE 0.05          /* as may one past it by this share of the base, however unsure */
#define STALL_ERRORS_OF_TWO 3.5   /* for the mean of quiet batches, when stall_pct is known too */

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
