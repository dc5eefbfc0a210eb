/* A result's record of the run and the machine, as keys and values. */
#pragma once

#include "results/result.h"

/* The value, or "" when the key is absent. */
const char *meta_get(const struct result *result, const char *key);
/* The value as a number, or NAN. */
double meta_number(const struct result *result, const char *key);
/* The value of worker.WORKER.FACT. */
const char *meta_of_worker(const struct result *result, const char *worker, const char *fact);
/* Adds the key, or replaces its value. */
void meta_set(struct result *result, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Must follow any direct change to the result's array of entries. */
void meta_index(struct result *result);

static inline bool meta_is(const struct result *result, const char *key, const char *value)
{
    return g_str_equal(meta_get(result, key), value);
}

static inline bool meta_agrees(const struct result *a, const struct result *b, const char *key)
{
    return meta_is(a, key, meta_get(b, key));
}

static inline bool meta_is_imported(const struct result *result)
{
    return meta_is(result, "method", "imported");
}

/* Whether it counted instructions. It is then emulated too. */
static inline bool meta_is_exact(const struct result *result)
{
    return meta_is(result, "method", "exact");
}

static inline bool meta_is_emulated(const struct result *result)
{
    return meta_is(result, "emulated", "yes");
}

static inline bool meta_is_traced(const struct result *result)
{
    return meta_is(result, "process.traced", "yes");
}

static inline bool meta_is_unpinned(const struct result *result)
{
    return meta_is(result, "cpu.pinned", "no");
}

/* Whether it changed during the run, other than from tsc-early to tsc as x86's does at boot. */
bool meta_switched_clocksource(const struct result *result);
/* Of the method that took the samples. Release 1.0 recorded none, and has 1. */
uint32_t meta_revision(const struct result *result);
/* The run's clocksource at its start or end, if no vDSO can read it; else NULL. */
const char *meta_slow_clocksource(const struct result *result);
