#include "results/stats/thinned.h"

enum { MOST_KEPT = 4096 };

void thinned_add(struct thinned *thinned, double ns)
{
    struct values *kept = &thinned->kept;
    if (kept->count == MOST_KEPT) {
        kept->count /= 2;
        thinned->halvings++;
        for (size_t i = 0; i < kept->count; i++)
            kept->items[i] = kept->items[2 * i];
    }
    thinned->least = thinned->count ? fmin(thinned->least, ns) : ns;
    thinned->sum += ns;
    if (thinned->count++ % (UINT64_C(1) << thinned->halvings) == 0)
        values_add(kept, ns);
}

void thinned_describe(const struct thinned *thinned, struct figures *figures)
{
    const struct values *kept = &thinned->kept;
    g_auto(auto_values) sorted = {0};
    for (size_t i = 0; i < kept->count; i++)
        values_add(&sorted, kept->items[i]);
    values_sort(&sorted);
    figures->batches = (double)thinned->count;
    figures->ns_min = thinned->least;
    figures->ns_p05 = values_quantile(&sorted, 0.05);
    figures->ns_p25 = values_quantile(&sorted, 0.25);
    figures->ns_all = values_quantile(&sorted, 0.5);
    figures->ns_p75 = values_quantile(&sorted, 0.75);
    figures->ns_p95 = values_quantile(&sorted, 0.95);
}
