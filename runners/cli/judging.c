#include "runners/cli/judging.h"

#include "results/stats/constants.h"

struct judging judging = {.options = {.threshold_pct = NAN, .floor_ns = DEFAULT_FLOOR_NS}};

bool judging_is_chosen(void)
{
    const struct pair_options *options = &judging.options;
    return !isnan(options->threshold_pct) || options->floor_ns != DEFAULT_FLOOR_NS ||
           options->strict || judging.accept;
}

bool judging_load(void)
{
    return !judging.accept || accepted_load(judging.accept, &judging.options.accepted);
}
