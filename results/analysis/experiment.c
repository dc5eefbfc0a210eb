#include "results/analysis/experiment.h"

#include "results/meta.h"

struct experiment experiment_of(const struct side sides[SIDES])
{
    const struct result *base = side_result(&sides[BASE]), *new = side_result(&sides[NEW]);
    const bool paired = base && new && *meta_get(base, "boot.experiment") &&
                        meta_agrees(base, new, "boot.experiment");
    const size_t pairs = paired ? MIN(sides[BASE].boots.count, sides[NEW].boots.count) : 0;
    return (struct experiment){paired, (uint32_t)pairs, {NAN, NAN}, {NAN, NAN}};
}
