/* The seccomp programs of the conditions. */
#ifndef HARNESS_FILTERS_H
#define HARNESS_FILTERS_H

#include <linux/filter.h>
#include <stdbool.h>
#include <stddef.h>

struct filter {
    struct sock_filter *code; /* allocated */
    size_t length;
};

bool make_allow_filter(struct filter *filter);
bool make_args_filter(struct filter *filter);
bool make_container_filter(struct filter *filter);

#endif
