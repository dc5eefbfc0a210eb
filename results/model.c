#include "results/model.h"

#include <stdlib.h>

#include "util/text.h"

const char *const status_names[] = {"ok", "unavailable", "failed", NULL};
const char *const entry_names[] = {"unknown", "user", "kernel", NULL};
const char *const quality_names[] = {"", "quiet", "noisy", "fixed", "emulated", "imported", NULL};
const char *const scope_names[] = {"both", "user", "kernel", NULL};

static struct meta_entry *find_meta(const struct result *result, const char *key)
{
    for (size_t i = 0; i < result->meta_count; i++)
        if (equal(result->meta[i].key, key))
            return &result->meta[i];
    return NULL;
}

const char *meta_get(const struct result *result, const char *key)
{
    const struct meta_entry *entry = find_meta(result, key);
    return entry ? entry->value : "";
}

double meta_number(const struct result *result, const char *key)
{
    double number;
    return parse_double(meta_get(result, key), &number) ? number : NAN;
}

void meta_set(struct result *result, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *value = xvasprintf(format, arguments);
    va_end(arguments);
    struct meta_entry *entry = find_meta(result, key);
    if (!entry) {
        entry = APPEND(result->meta, result->meta_count);
        entry->key = xstrdup(key);
    }
    free(entry->value);
    entry->value = value;
}

struct row_key default_key(const char *case_name, const char *path)
{
    return (struct row_key){(char *)case_name, (char *)path,   (char *)"plain",
                            (char *)"native",  (char *)"auto", 1};
}

int key_compare(const struct row_key *a, const struct row_key *b)
{
    const char *const left[] = {a->case_name, a->path, a->condition, a->worker, a->cpu};
    const char *const right[] = {b->case_name, b->path, b->condition, b->worker, b->cpu};
    for (size_t i = 0; i < COUNT_OF(left); i++) {
        const int order = strcmp(left[i], right[i]);
        if (order != 0)
            return order;
    }
    return (a->threads > b->threads) - (a->threads < b->threads);
}

struct row *result_add_row(struct result *result, const struct row_key *key)
{
    const struct row_key copy = {xstrdup(key->case_name), xstrdup(key->path),
                                 xstrdup(key->condition), xstrdup(key->worker),
                                 xstrdup(key->cpu),       key->threads};
    struct row *row = APPEND(result->rows, result->row_count);
    row->key = copy;
    row->reason = xstrdup("");
    row->resolution_ns = NAN;
    row_forget_figures(row);
    return row;
}

const struct row *result_find_row(const struct result *result, const struct row_key *key)
{
    for (size_t i = 0; i < result->row_count; i++)
        if (key_compare(&result->rows[i].key, key) == 0)
            return &result->rows[i];
    return NULL;
}

void row_set_status(struct row *row, enum status status, const char *reason)
{
    char *copy = xstrdup(reason);
    free(row->reason);
    row->reason = copy;
    row->status = status;
}

void row_forget_figures(struct row *row)
{
    const double unknown = NAN;
    for (size_t offset = 0; offset < sizeof row->figures; offset += sizeof unknown)
        memcpy((char *)&row->figures + offset, &unknown, sizeof unknown);
    row->quality = QUALITY_NONE;
}

static void row_free(struct row *row)
{
    free(row->key.case_name);
    free(row->key.path);
    free(row->key.condition);
    free(row->key.worker);
    free(row->key.cpu);
    free(row->reason);
}

void result_free(struct result *result)
{
    for (size_t i = 0; i < result->meta_count; i++) {
        free(result->meta[i].key);
        free(result->meta[i].value);
    }
    for (size_t i = 0; i < result->row_count; i++)
        row_free(&result->rows[i]);
    for (size_t i = 0; i < result->counter_count; i++)
        free(result->counters[i].event);
    free(result->folder);
    free(result->meta);
    free(result->rows);
    free(result->samples);
    free(result->latencies);
    free(result->counters);
    *result = (struct result){0};
}

bool keys_share_workers(const struct row_key *a, const struct row_key *b)
{
    return equal(a->condition, b->condition) && equal(a->worker, b->worker) &&
           equal(a->cpu, b->cpu) && a->threads == b->threads;
}
