#include "harness/worker/list.h"

#include <stdio.h>
#include <string.h>

#include "workloads/registry.h"

static void send_case(const struct family *family, const struct workload_case *of)
{
    const struct workload *workload = of->workload;
    struct wire_case listed = {
        .paths = registry_paths(of),
        .operations_per_pass = workload->operations_per_pass ? workload->operations_per_pass : 1,
    };
    if (strlen(of->name) >= sizeof listed.name || registry_find(of->name) != of)
        worker_give_up(REPLY_FAULT, NO_ROW, "the name of its case '%s' is too long or taken",
                       of->name);
    if (of->traits.suite == SUITE_UNKNOWN)
        worker_give_up(REPLY_FAULT, NO_ROW, "its case '%s' names no suite", of->name);
    snprintf(listed.name, sizeof listed.name, "%s", of->name);
    snprintf(listed.opt_in_word, sizeof listed.opt_in_word, "%s", registry_opt_in_word(of));
    snprintf(listed.listed_as, sizeof listed.listed_as, "%s",
             family->short_list ? family->short_list : of->name);
    for (int path = 0; path < PATH_COUNT; path++) {
        listed.traits[path] = of->traits;
        listed.traits[path].flags |= workload->path_traits[path];
    }
    channel_reply(REPLY_DATA, NO_ROW, &listed, sizeof listed);
}

void list_job(const struct worker_plan *plan)
{
    (void)plan;
    if (!registry_is_compatible())
        worker_give_up(REPLY_FAULT, NO_ROW, REGISTRY_INCOMPATIBLE);
    for (const struct family *const *family = registry_families; *family; family++)
        for (const struct workload_case *of = (*family)->cases; of->name; of++)
            send_case(*family, of);
}
