#include "runners/cli/judging.h"

#include "results/stats/constants.h"

struct judging judging = {.options = {.threshold_pct = NAN, .floor_ns = NAN}};

bool judging_is_chosen(void)
{
    const struct pair_options *options = &judging.options;
    return !isnan(options->threshold_pct) || !isnan(options->floor_ns) || options->strict ||
           judging.accept;
}

bool judging_load(void)
{
    judging.floor_given = !isnan(judging.options.floor_ns);
    if (!judging.floor_given)
        judging.options.floor_ns = DEFAULT_FLOOR_NS;
    return !judging.accept || accepted_load(judging.accept, &judging.options.accepted);
}
