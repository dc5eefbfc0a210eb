#include "workloads/registry.h"

#include <string.h>

/* `make custom-worker` adds families from outside this folder. */
#ifndef EXTRA_FAMILIES
#define EXTRA_FAMILIES
#endif

/* FAMILY(name) registers `const struct family name_family`. */
#define FAMILIES                                                                                   \
    FAMILY(clocks)                                                                                 \
    FAMILY(cpu)                                                                                    \
    FAMILY(random)                                                                                 \
    FAMILY(entry)                                                                                  \
    FAMILY(fault)                                                                                  \
    FAMILY(signal)                                                                                 \
    FAMILY(switch)                                                                                 \
    FAMILY(deep)                                                                                   \
    FAMILY(instructions)                                                                           \
    EXTRA_FAMILIES

#define FAMILY(name) extern const struct family name##_family;
FAMILIES
#undef FAMILY
#define FAMILY(name) &name##_family,
const struct family *const registry_families[] = {FAMILIES NULL};

bool registry_is_compatible(void)
{
    for (const struct family *const *family = registry_families; *family; family++)
        if ((*family)->version != WORKLOAD_VERSION)
            return false;
    return true;
}

const struct workload_case *registry_case(size_t index)
{
    for (const struct family *const *family = registry_families; *family; family++)
        for (const struct workload_case *of = (*family)->cases; of->name; of++)
            if (index-- == 0)
                return of;
    return NULL;
}

const struct workload_case *registry_find(const char *name)
{
    for (const struct family *const *family = registry_families; *family; family++)
        for (const struct workload_case *of = (*family)->cases; of->name; of++)
            if (strcmp(of->name, name) == 0)
                return of;
    return NULL;
}

unsigned registry_paths(const struct workload_case *of)
{
    if (of->traits.flags & TRAIT_TIME64 && sizeof(long) > sizeof(int32_t))
        return 0;
    unsigned paths = 0;
    for (int path = 0; path < PATH_COUNT; path++)
        paths |= of->workload->loops[path] ? 1U << path : 0;
    return paths;
}

const char *registry_opt_in_word(const struct workload_case *of)
{
    const char *word = of->workload->opt_in_word ? of->workload->opt_in_word(of) : NULL;
    return word ? word : "";
}
