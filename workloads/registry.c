#include "workloads/registry.h"

#include <stdlib.h>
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
    FAMILY(pipes)                                                                                  \
    FAMILY(sockets)                                                                                \
    FAMILY(deep)                                                                                   \
    FAMILY(instructions)                                                                           \
    FAMILY(further_clocks)                                                                         \
    FAMILY(counters)                                                                               \
    FAMILY(ptp)                                                                                    \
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

/* A case that was added while the worker ran. */
struct addition {
    struct workload_case of;
    const struct workload_case *before; /* the listed case that follows it, or NULL */
    struct addition *next;              /* in the order of their arguments */
    char name[];
};

static struct addition *additions;

static const struct workload_case *added_before(const struct workload_case *listed, size_t *index)
{
    for (const struct addition *added = additions; added; added = added->next)
        if (added->before == listed && (*index)-- == 0)
            return &added->of;
    return NULL;
}

const struct workload_case *registry_case(size_t index)
{
    for (const struct family *const *family = registry_families; *family; family++)
        for (const struct workload_case *of = (*family)->cases; of->name; of++) {
            const struct workload_case *added = added_before(of, &index);
            if (added || index-- == 0)
                return added ? added : of;
        }
    return added_before(NULL, &index);
}

const struct workload_case *registry_find(const char *name)
{
    for (const struct family *const *family = registry_families; *family; family++)
        for (const struct workload_case *of = (*family)->cases; of->name; of++)
            if (strcmp(of->name, name) == 0)
                return of;
    for (const struct addition *added = additions; added; added = added->next)
        if (strcmp(added->name, name) == 0)
            return &added->of;
    return NULL;
}

const char *registry_listed_as(const struct workload_case *of)
{
    for (const struct family *const *family = registry_families; *family; family++)
        for (const struct workload_case *listed = (*family)->cases; listed->name; listed++)
            if (listed == of && (*family)->short_list)
                return (*family)->short_list;
    return of->name;
}

static const char *add(const struct workload_case *of, const struct workload_case *before)
{
    const size_t name_size = strlen(of->name) + 1;
    struct addition *added = malloc(sizeof *added + name_size), **link = &additions;
    if (!added)
        return "the worker is out of memory";
    while (*link && (*link)->of.argument <= of->argument)
        link = &(*link)->next;
    *added = (struct addition){*of, before, *link};
    added->of.name = memcpy(added->name, of->name, name_size);
    *link = added;
    return NULL;
}

const char *registry_add(const struct workload_case *of)
{
    return add(of, NULL);
}

/* The family whose series has the name or refuses it; else NULL. */
static const struct family *ask_series(struct workload_case *of, const char **refusal)
{
    for (const struct family *const *family = registry_families; *family; family++) {
        *refusal = (*family)->make_case ? (*family)->make_case(of) : NULL;
        if (*refusal || of->workload)
            return *family;
    }
    return NULL;
}

/* Sizes stand in their order; a member of another series follows the listed ones. */
static bool precedes(const struct workload_case *listed, const struct workload_case *member)
{
    return listed->traits.bytes ? listed->traits.bytes < member->traits.bytes
                                : listed->workload == member->workload;
}

const char *registry_make(const char *name)
{
    struct workload_case of = {.name = name};
    const char *refusal = NULL;
    const struct family *family = registry_find(name) ? NULL : ask_series(&of, &refusal);
    if (!family || refusal)
        return refusal;
    const struct workload_case *before = family->cases;
    while (before->name && precedes(before, &of))
        before++;
    return add(&of, before->name ? before : NULL);
}

void registry_make_present(void)
{
    for (const struct family *const *family = registry_families; *family; family++)
        if ((*family)->find_cases)
            (*family)->find_cases(registry_make);
}

bool registry_is_taken(const char *name)
{
    const char *refusal;
    return registry_find(name) || ask_series(&(struct workload_case){.name = name}, &refusal);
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
