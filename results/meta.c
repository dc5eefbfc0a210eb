#include "results/meta.h"

#include "util/memory.h"
#include "util/text.h"

static struct meta_entry *find_entry(const struct result *result, const char *key)
{
    for (size_t i = 0; i < result->meta_count; i++)
        if (strcmp(result->meta[i].key, key) == 0)
            return &result->meta[i];
    return NULL;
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
    struct meta_entry *entry = find_entry(result, key) ?: APPEND(result->meta, result->meta_count);
    *entry = (struct meta_entry){text_intern(key), text_intern(value)};
}

uint32_t meta_revision(const struct result *result)
{
    return (uint32_t)fmin(fmax(meta_number(result, "method.revision"), 1), INT32_MAX);
}
