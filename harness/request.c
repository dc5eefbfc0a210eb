#include "harness/request.h"

const char *const method_names[] = {"adaptive", "fixed", "exact", NULL};

void request_free(struct run_request *request)
{
    struct strings *const lists[] = {&request->suites,  &request->cases,      &request->plugins,
                                     &request->paths,   &request->conditions, &request->wrappers,
                                     &request->workers, &request->cpus,       &request->threads,
                                     &request->events};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        strings_free(lists[i]);
}

double request_given_seconds(const struct run_request *request)
{
    return request->seconds > 0 ? request->seconds : (request->precision_pct > 0) * LONGEST_RUN_S;
}
