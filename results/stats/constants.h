/*
 * Every tuned constant of the statistics, with its evidence. METHODOLOGY.md explains the model that
 * they belong to. The figures are from KVM guests on the CPUs named.
 */
#pragma once

/* clang-format off */

/* The gate. Tolerances are shares of a witness's reading on a free core. */
#define CLOCK_TOLERANCE 0.01    /* between a batch's two sides; 96% of free ones meet it */
#define WIDTH_TOLERANCE 0.03    /* a free core stays within 1%; Skylake's sibling adds 13% */
#define WINDOW_TOLERANCE 0.05   /* an awake sibling adds 35% (Skylake) to 85% (Zen 5) */
#define UNPREDICTED_FACTOR 3.0  /* a sibling doubles the branch witness; lost prediction: 6 times */
#define CALM_SHARE 0.75         /* of a visit's batches: a sibling can fit between two witnesses */
#define FLOOR_CLUSTER 0.08      /* a floor is the median of the readings this near the lowest */
#define FLOOR_SHARPNESS 0.01    /* so near it lie over 63% of those; with a sibling, under 47% */
#define INVERTED_ROWS 0.25      /* the gate is wrong if this share of the rows is dearer in the */
#define INVERTED_EXCESS 0.05    /* visits that pass it, by more than host threads differ */
#define SHARED_CPU 0.1          /* of a moment: an idle guest loses 1%, a rival takes half */
#define MOMENT_US 20000.0       /* holds several time slices of 3 ms */

/* One row of one run. */
#define FEWEST_WORKERS 3        /* for an error that one odd worker cannot hide */
#define TIME_BLOCKS 10          /* fewer make t large; shorter ones are not independent */
#define SHARE_BLOCKS 30         /* for the parts of a mean, which the host's states leave alone */
#define TRIMMED_SHARE 0.2       /* at each end: a dear tenth of 100 workers often comes near 0.15 */
#define INTERVAL_TAIL 0.025     /* every interval is two-sided, at 95% */
#define MOST_DOF 100.0          /* an assumed variance is not known exactly either */
#define SIBLING_FACTOR 3.0      /* the most by which a busy sibling was seen to multiply a cost */
#define TINY_CALL_NS 20.0       /* under the precise clocks, whose counter read hides the steps */

/* Stalls. */
#define RUNNING_BATCHES 5       /* against their median, an excess scatters by 1.4% on Zen 3; */
                                /* against a whole visit's by 2.5%, or 7% beside a sibling */
#define STALL_PERIOD 5000       /* the rarest stall that a run looks for: one in this many calls */
#define LONGEST_VISIT_NS 50e6   /* holds that many of the dearest default call, at 10 us */
#define UNSEEN_STALL 0.05       /* the error of a mean without long visits: too wide to pass */
#define DILUTION_ERRORS 1.5     /* a pass's bound, at 1.65, then covers what a sibling can hide */
#define STALL_FACTOR 3.5        /* times a batch's usual time; no sibling slows it so much */
#define LONG_STALL_FACTOR 30.0  /* more than refilling the caches after a preemption costs */
#define INTERRUPTED_FACTOR 1.5  /* of the clock witness, which a sibling slows by a fifth at most */

/* Standard errors between runs, which one run cannot measure, as shares of the cost. */
#define REPEAT_ERROR 0.0007     /* calls in user space spread by 0.01% (Zen 3) to 0.09% (Skylake) */
#define TINY_CALL_ERROR 0.01    /* without it, 85% of their intervals held on Zen 5 */
#define HOST_THREAD_ERROR 0.002 /* system calls spread by 0.08% to 0.18% on Zen 3, with no shift */
#define DEEP_ERROR 0.004        /* a fault, fstat and a read spread by 0.3% to 0.7% on Zen 3 */
#define VM_EXIT_ERROR 0.015     /* cpuid has levels 4% apart there, and can stay on one for a run */
#define HOST_CLOCK_ERROR 0.025  /* a guest's ns spread by 1.0% (Zen 3) to 3.3% (Ice Lake) */

/* A call amid work, whose cost is the work's time with the calls less that without. On Zen 3: */
#define WORK_ERROR 0.0002       /* of the work's time, of which the empty loop read up to 0.02% */
#define WORK_ERROR_NS 0.3       /* the empty loop read up to a cycle less than in a hot loop, */
#define FENCE_ERROR_NS 1.0      /* and a vDSO call 6 cycles less, which its fences hide */
#define INTERRUPT_NS 2000.0     /* a batch this far over its level is taken to have met one */

/* A guest's system calls shift together: by 1% on Skylake, between levels 3% apart on Zen 5. */
#define HOST_THREAD_STAY_US 6e6 /* one draw of that; single stays lasted up to 10 s */
#define MOST_SPACED_VISITS 300  /* without spacing, runs spread a seventh more on Zen 5 */

/* A count of instructions. */
#define FEWEST_CLEAN_WINDOWS 16 /* that agree, and so from four workers, before a count is exact */
#define LOOP_OVERHEAD 40.0      /* instructions around a loop, give or take as many */
#define SCHEDULER_ERROR 0.003   /* between boots, the CPU-time clocks and switches spread by 0.2% */

/* When a run has enough. */
#define UNSEEN_WORKERS 2.0      /* n workers miss a dear share of 4/n one time in 55: two margins */
#define WORKERS_IN_HAND 1.5     /* times those that a pass needs: a later floor may refuse some */
#define FEWEST_WANTED 12        /* workers; most of a tiny call's agree within 1% on Zen 3 */
#define LONG_VISITS 4           /* a random stall in STALL_PERIOD misses them one time in 55 */
#define TYPICAL_ERRORS 8.0      /* in a margin, so that 80 unchanged rows all pass */
#define ERRORS_IN_MARGIN 12.0   /* between a part of a mean and the margin; t is 4, on two sides */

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
#define REVISION_BIAS 0.05        /* revision 1 read getppid 4% low on Zen 3, */
#define REVISION_BIAS_NS 2.0      /* and the coarse clock 1.5 ns high */
#define MOST_EFFORT 25.0          /* times the data; past that, the errors predict too little */
#define MOST_MARGINS_ADVISED 2.0  /* a higher threshold would no longer be the user's gate */
#define STALLING_MEAN 1.25        /* a report says that calls stall from this many typical costs */

/* Paired boots, judged after every pair. `make bench-paired` gives the rates. */
#define STOPPING_ALARMS 0.01    /* the chance that any row is wrongly slower at any look */
#define CHANCE_OF_FAKE_RISE 0.25 /* in one pair, of a row whose boots take two levels */

/* One system call against the others. */
#define FEWEST_NEIGHBOURS 8
#define LEAST_SCATTER 0.001     /* as a share of the cost; closer agreement is chance */
#define NOISE_ERRORS 2.0        /* a common change of more standard errors is real */

/* A shift of kernel entry. */
#define FEWEST_SHIFTED_ROWS 4
#define SHIFT_TOLERANCE 0.3     /* rows share it when within this share of the median change */
#define MOST_USER_SHIFT 0.5     /* of it: if user-space calls moved more, entry is not the cause */

/* A clock's step. */
#define REPEATING_SHARE 0.05    /* of readings in a row: a step then outlasts a reading */
#define FEWEST_STEPS_SEEN 12    /* among those, so that a few interrupts are not taken for steps */
#define WHOLE_MULTIPLE 0.01     /* a lost tick doubles an advance to within this; NTP slews 0.05% */
#define MOST_LOST_TICKS 32      /* at a time; polling ends after 0.1 s of edges, or 25 ticks of 4 ms */
#define PACE_FACTOR 4.0         /* off real time; lost ticks can halve the pace of jiffies in a guest */
#define FEWEST_ADVANCES 64      /* nine in ten of them lie on a grid by chance once in 10^11 */
#define UNINTERRUPTED_SHARE 0.9 /* of the advances; 3% of a guest's system calls meet an interrupt */
#define CLUSTER_GAP_NS 2.1      /* rounding to ticks and to ns spreads one multiple over 3 values */
#define GRID_TOLERANCE_NS 1.6   /* and so leaves it this near */
#define ON_GRID_SHARE 0.9       /* on Zen 3 all are; steal takes a few CPU-time advances off it */
#define FEWEST_IN_CLUSTER 3     /* advances, and clusters in a grid */
#define FINEST_STEP_NS 5.0      /* the clusters of a coarser grid stay apart, */
#define DENSE_WIDTH_NS 15.0     /* so one this wide rules it out */

/* A history. Sizes are shares of the gate's threshold and floor. */
#define STEP_SIZE 0.4           /* 2% by default: under the 3% to be found, over most host levels */
#define STEP_SURE_SIZE 0.1      /* what a step's bounds must clear */
#define STEP_FLOOR 0.2          /* 0.4 ns, so that 3% of a precise clock is a step */
#define TINY_STEP_FLOOR 0.5     /* 1 ns: a tiny call's levels lie up to 0.9 ns apart on Zen 3, */
#define TINY_STEP_NS 15.0       /* and it costs less than this; a precise clock has 20 on Zen 5 */
#define STRAY_SHARE 0.02        /* a quiet run's system calls stray so far on Zen 3, */
#define STRAY_SCATTERS 4.0      /* and a normal night so many deviations once in 16,000 */
#define PAIRED_STRAY_SHARE 0.25 /* two nights that come back from less than this are no level */
#define LASTING_NIGHTS 8        /* a shorter level needs a larger step: hosts stay 3% off for a few */
#define LEVEL_NIGHTS 30         /* the most that speak for a level, so that it is a recent one */
#define JUMP_QUANTILE 0.75      /* of the changes from night to night; the median misses two levels */
#define JUMP_DEVIATIONS 1.63    /* that quantile, for normal nights */
#define CUT_PENALTY 12.0        /* in squared deviations; no step is sure at less */
#define KNOWN_PLACE_BONUS 6.0   /* likewise: odds of 20 that a row moved when another one did */
#define FALSE_STEP 0.005        /* in a history, by its rows; and as much by their common shift */
#define MOST_CORRELATION 0.6    /* between nights; more is a drift, which is to be reported */

/* Hosts as repeats. */
#define FEWEST_PEERS 3
#define SCATTER_CONFIDENCE 0.9    /* their scatter is taken at its upper bound */
#define MOST_MARGINS_HIDDEN 3.0   /* a host passes with its cohort if its change is under this */
#define FEWEST_MARGINS_BLAMED 0.5 /* and fails with it if its own change is over this */

/* clang-format on */
