#include "results/meta.h"

#include "util/memory.h"
#include "util/text.h"

/* The first place in meta_order whose key is not before `key`. */
static size_t place_of(const struct result *result, const char *key)
{
    size_t low = 0, high = result->meta_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (strcmp(result->meta[result->meta_order[middle]].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct meta_entry *find_entry(const struct result *result, const char *key)
{
    const size_t place = place_of(result, key);
    struct meta_entry *entry =
        place < result->meta_count ? &result->meta[result->meta_order[place]] : NULL;
    return entry && g_str_equal(entry->key, key) ? entry : NULL;
}

static struct meta_entry *add_entry(struct result *result, const char *key)
{
    const size_t place = place_of(result, key), count = result->meta_count;
    uint32_t *order = result->meta_order = g_renew(uint32_t, result->meta_order, count + 1);
    memmove(order + place + 1, order + place, (count - place) * sizeof *order);
    order[place] = (uint32_t)count;
    return APPEND(result->meta, result->meta_count);
}

static int by_key(const void *a, const void *b, void *entries)
{
    const struct meta_entry *meta = entries;
    return strcmp(meta[*(const uint32_t *)a].key, meta[*(const uint32_t *)b].key);
}

void meta_index(struct result *result)
{
    result->meta_order = g_renew(uint32_t, result->meta_order, result->meta_count);
    for (uint32_t i = 0; i < result->meta_count; i++)
        result->meta_order[i] = i;
    g_qsort_with_data(result->meta_order, (gint)result->meta_count, sizeof *result->meta_order,
                      by_key, result->meta);
}

const char *meta_get(const struct result *result, const char *key)
{
    const struct meta_entry *entry = find_entry(result, key);
    return entry ? entry->value : "";
}

double meta_number(const struct result *result, const char *key)
{
    double number;
    return text_to_double(meta_get(result, key), &number) ? number : NAN;
}

const char *meta_of_worker(const struct result *result, const char *worker, const char *fact)
{
    g_autofree char *key = g_strdup_printf("worker.%s.%s", worker, fact);
    return meta_get(result, key);
}

void meta_set(struct result *result, const char *key, const char *format, ...)
{
    g_autofree char *value = TEXT_OF_ARGUMENTS(format);
    struct meta_entry *entry = find_entry(result, key) ?: add_entry(result, key);
    *entry = (struct meta_entry){text_intern(key), text_intern(value)};
}

bool meta_switched_clocksource(const struct result *result)
{
    const char *before = meta_get(result, "clocksource.before");
    const char *after = meta_get(result, "clocksource.after");
    return *before && *after && !g_str_equal(before, after) &&
           !(g_str_equal(before, "tsc-early") && g_str_equal(after, "tsc"));
}

uint32_t meta_revision(const struct result *result)
{
    return (uint32_t)fmin(fmax(meta_number(result, "method.revision"), 1), INT32_MAX);
}

const char *meta_slow_clocksource(const struct result *result)
{
    static const char *const slow[] = {"hpet",    "acpi_pm",         "pit",
                                       "jiffies", "refined-jiffies", NULL};
    const char *before = meta_get(result, "clocksource.before");
    const char *after = meta_get(result, "clocksource.after");
    return text_index(slow, after) >= 0 ? after : text_index(slow, before) >= 0 ? before : NULL;
}
