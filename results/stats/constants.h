/* Every tuned constant of the statistics. METHODOLOGY.md explains the model that they belong to. */
#ifndef RESULTS_STATS_CONSTANTS_H
#define RESULTS_STATS_CONSTANTS_H

#define STALL_FACTOR 3.5
#define STALL_PERIOD 5000
#define SIBLING_FACTOR 3.0

#endif
