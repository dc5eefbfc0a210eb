/* Order statistics of a list of numbers. */
#pragma once

#include <glib.h>

/* Zeroed means empty; `g_auto(auto_values) list = {0}` frees itself. */
typedef struct values {
    double *items;
    size_t count;
} auto_values;

/* Leaves NAN out. */
void values_add(struct values *values, double value);
void values_free(struct values *values);

void values_sort(struct values *values);
/* Both are NAN without values. The median reorders them; the quantile needs them sorted. */
double values_median(struct values *values);
double values_quantile(const struct values *sorted, double fraction);
/* The median of two or more sorted values, once one that equals `omitted` is taken out. */
double values_median_without(const struct values *sorted, double omitted);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_values, values_free)
