#include "results/stats/latency.h"

#include <stdlib.h>

static int by_row_and_time(const void *a, const void *b)
{
    const struct latency *left = a, *right = b;
    if (left->row != right->row)
        return left->row < right->row ? -1 : 1;
    if (left->first != right->first)
        return left->first < right->first ? -1 : 1;
    return (left->ns > right->ns) - (left->ns < right->ns);
}

size_t latency_merge(struct latency *entries, size_t start, size_t count)
{
    if (count == start)
        return count;
    qsort(entries + start, count - start, sizeof *entries, by_row_and_time);
    size_t last = start;
    for (size_t i = start + 1; i < count; i++) {
        if (by_row_and_time(&entries[last], &entries[i]) == 0)
            entries[last].count += entries[i].count;
        else
            entries[++last] = entries[i];
    }
    return last + 1;
}

static double count_calls(const struct latency *first, const struct latency *end)
{
    double calls = 0;
    for (; first < end; first++)
        calls += first->count;
    return calls;
}

/* The nearest rank, so that a quantile is a time that some call really took. */
static double per_mille(const struct latency *first, const struct latency *end, double thousandths)
{
    double to_go = ceil(count_calls(first, end) * thousandths / 1000);
    for (; first < end; first++)
        if ((to_go -= first->count) <= 0)
            return first->ns;
    return NAN;
}

size_t latency_describe(const struct latency *entries, size_t count, struct figures *figures)
{
    const struct latency *first = entries, *end = first;
    while (end < first + count && end->row == first->row && end->first == first->first)
        end++;
    if (first->first) {
        figures->first_call_ns = per_mille(first, end, 500);
        return (size_t)(end - first);
    }
    figures->latency_p50 = per_mille(first, end, 500);
    figures->latency_p90 = per_mille(first, end, 900);
    figures->latency_p99 = per_mille(first, end, 990);
    figures->latency_p999 = per_mille(first, end, 999);
    figures->latency_max = end[-1].ns;
    figures->latency_calls = count_calls(first, end);
    return (size_t)(end - first);
}
