/* The cases, paths and thread counts that a request names. */
#pragma once

#include "harness/listing.h"
#include "harness/request.h"

/* `g_auto(auto_selection)` frees it. */
typedef struct selection {
    const struct run_request *request;
    unsigned paths; /* a set; empty if the request names none */
    uint32_t *threads;
    size_t thread_count;
} auto_selection;

bool selection_parse(const struct run_request *request, struct selection *selection);
void selection_free(struct selection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_selection, selection_free)

/* Refuses a glob that matches none of the listed cases, and names the choices. */
bool selection_check_globs(const struct strings *globs, const struct listing *listing);
/* The set of paths by which the case is to be measured; empty if it is not chosen. */
unsigned selection_paths_of(const struct selection *selection, const struct wire_case *listed);
