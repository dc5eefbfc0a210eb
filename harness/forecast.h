/* Says how long a large run or one of slow calls will take, from its probes. */
#pragma once

#include "harness/session.h"

struct forecast {
    bool due; /* the run is large, and it has not been said yet */
    double start_s, start_cpu_s;
    size_t rows, unthreaded_rows; /* that are to be probed: all, and those on one thread */
    size_t probed_rows;           /* of those, so far */
};

struct forecast forecast_start(const struct session *session);
/* Follows the probe of each group in order. `rows` is how many of its rows were ok before it. */
void forecast_note_probe(struct forecast *forecast, const struct session_group *group, size_t rows);
/* Follows the last probe. It speaks if the calls of a smaller run cannot fit its time. */
void forecast_note_overrun(const struct session *session);
