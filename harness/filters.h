/* The seccomp programs of the conditions. */
#pragma once

#include <linux/filter.h>
#include <stdbool.h>
#include <stddef.h>

struct filter {
    struct sock_filter *code; /* allocated */
    size_t length;
};

bool filter_make_allow(struct filter *filter);
bool filter_make_args(struct filter *filter);
bool filter_make_container(struct filter *filter);
