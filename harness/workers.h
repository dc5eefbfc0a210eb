/* The worker programs: one source, built against different libcs and ABIs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "harness/setback.h"
#include "util/strings.h"

enum { DESCRIPTION_TIMEOUT_S = 30 };

/* The names that --worker knows, ended by NULL. */
extern const char *const worker_names[];

/* The file of the worker with one of those names. */
const char *worker_file_name(const char *name);
/* The program for one of those names or for a path; NULL sets fail_message(). */
char *worker_find(const char *name);
/*
 * A portable build's dynamic worker may not start on a host with an older libc, or another one.
 * Gives the program that then takes the named worker's place, or NULL.
 */
char *worker_find_fallback(const char *name);

/* The cases that workers say that they have. The driver knows no others. */
struct listing {
    struct wire_case *cases; /* allocated */
    size_t count;
    /* Optional: the words of --case. A member of a series is listed only if one names it. */
    const struct strings *asked;
    const char *refusal; /* NULL, or what a worker found wrong with one of those */
};

/* Adds the cases of a worker program. False has set fail_message(). */
bool worker_list(const char *program, struct setbacks *setbacks, struct listing *listing);
/* Adds a plug-in's cases, if the ending is well. False if the driver itself failed. */
bool worker_list_plugin(const char *program, const struct plugin *plugin, double timeout_s,
                        struct setbacks *setbacks, struct listing *listing, struct ending *ending);
/*
 * As worker_list(), for a value of --worker. A shipped worker is looked for in the folder
 * `programs` first, unless that is NULL. All shipped workers list the same names, so any that runs
 * here may answer.
 */
bool worker_list_by_name(const char *word, const char *programs, struct listing *listing);
