#include "results/stats/added.h"

void added_set(struct added *added, struct estimate percent, const struct figures *reference)
{
    added->pct = percent;
    added->ns = estimate_scaled(percent, reference->ns.value / 100);
    added->cycles = isnan(reference->cycles.value)
                        ? estimate_bare(NAN)
                        : estimate_scaled(percent, reference->cycles.value / 100);
}
