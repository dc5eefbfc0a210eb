/* A fleet's hosts by verdict, cause and CPU model. A cause holds no figure of one host. */
#pragma once

#include "report/pages/compare/words.h"

struct host_group {
    enum verdict verdict;
    const char *cause, *cpu_model;
    const struct pair **pairs;
    size_t count;
};

typedef struct host_groups {
    struct host_group *items; /* gravest first; none unless the comparison is of a fleet */
    size_t count;
} auto_host_groups;

struct host_groups groups_of(const struct comparison *comparison);
void groups_free(struct host_groups *groups);
/* As ranges_of_hosts() gives them. */
const char *groups_name_hosts(const struct host_group *group, size_t limit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_host_groups, groups_free)
/* Of the exact counts that changed and are `same`: the largest rise, or else fall. Or NULL. */
const struct compared *groups_largest_under_margin(const struct pair *const *pairs, size_t count);
