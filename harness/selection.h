/* The cases, paths and thread counts that a request names. */
#ifndef HARNESS_SELECTION_H
#define HARNESS_SELECTION_H

#include "harness/run.h"
#include "workloads/case.h"

struct selection {
    bool *cases; /* by position in the case table */
    bool paths[PATH_COUNT];
    uint32_t *threads;
    size_t thread_count;
};

/* Free it whether or not this succeeds. */
bool selection_parse(const struct run_request *request, struct selection *selection);
void selection_free(struct selection *selection);

#endif
