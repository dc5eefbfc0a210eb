/* The cases that this worker was built with, and those that were added since. */
#pragma once

#include "workloads/workload.h"

/* In the order of a result's rows, and ended by NULL. */
extern const struct family *const registry_families[];

/* False if a family is of another version, and so of another layout. Ask this first. */
bool registry_is_compatible(void);
#define REGISTRY_INCOMPATIBLE "one of its families was written for another WORKLOAD_VERSION"

/* The cases of all families, counted from 0; NULL past the last. */
const struct workload_case *registry_case(size_t index);
const struct workload_case *registry_find(const char *name);
/* How a message lists the case: by its name, or by a text that stands for its whole family. */
const char *registry_listed_as(const struct workload_case *of);

/*
 * These two give NULL, or why the case cannot be added. No other thread may use the registry
 * meanwhile. The first adds the member of a series that has that name, if there is one.
 */
const char *registry_make(const char *name);
const char *registry_add(const struct workload_case *of);
/* Adds the members of series that this machine has, such as its devices. */
void registry_make_present(void);
/* Whether a case has the name, or a series could have it. */
bool registry_is_taken(const char *name);

/* The set of paths that the case has. It is empty for a case that only a 32-bit worker has. */
unsigned registry_paths(const struct workload_case *of);
/* The word that a glob must contain to choose the case here, or "". */
const char *registry_opt_in_word(const struct workload_case *of);
