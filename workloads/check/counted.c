/* Whether a case crosses the boundary that it declares, once in each operation. */
#include <math.h>

#include "workloads/check/check.h"
#include "workloads/crossing.h"

static void run_crossing(const struct check_subject *subject)
{
    const struct crossing_proof proof = crossing_prove(&subject->call);
    if (!proof.obstacle.text)
        check_remark("%.2f for each call", proof.per_operation);
    else if (isnan(proof.per_operation) && proof.obstacle.code != REASON_WORKER_FAULT)
        check_skip("%s", proof.obstacle.text);
    else
        check_fail("%s", proof.obstacle.text);
}

const struct check check_crossing = {"crossing", PATHS_ALL, .run = run_crossing};
