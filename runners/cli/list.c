#include <stdlib.h>

#include "harness/conditions.h"
#include "harness/run.h"
#include "harness/workers.h"
#include "results/meta.h"
#include "runners/cli/options.h"
#include "util/text.h"
#include "workloads/case.h"

/* Ends a line with whether the rows that match (NULL matches any) can be measured here. */
static void print_availability(const struct result *result, const char *path, const char *condition)
{
    const char *reason = "no case has it";
    for (const struct row *row = result->rows; row < result->rows + result->row_count; row++) {
        if ((path && !g_str_equal(row->key.on[AXIS_PATH], path)) ||
            (condition && !g_str_equal(row->key.on[AXIS_CONDITION], condition)))
            continue;
        if (row->status == STATUS_OK) {
            puts("available");
            return;
        }
        reason = row->reason;
    }
    printf("unavailable: %s\n", reason);
}

static void print_case(const struct result *result, const char *name)
{
    char *paths = NULL;
    const char *reason = NULL;
    for (const struct row *row = result->rows; row < result->rows + result->row_count; row++) {
        if (!g_str_equal(row->key.on[AXIS_CASE], name))
            continue;
        if (row->status == STATUS_OK)
            text_append(&paths, "%s%s", paths ? " " : "", row->key.on[AXIS_PATH]);
        else
            reason = row->reason;
    }
    if (paths && reason)
        printf("  %-32s%s (others: %s)\n", name, paths, reason);
    else if (paths || reason)
        printf("  %-32s%s%s\n", name, paths ? "" : "unavailable: ", paths ? paths : reason);
    free(paths);
}

static void print_cases_and_paths(const struct result *result)
{
    puts("Cases, and the paths that each has here:");
    for (size_t i = 0; i < bench_case_count; i++)
        print_case(result, bench_cases[i].name);
    puts("  A 32-bit worker adds clock-gettime64-* and clock-getres64-*.\n\nPaths:");
    for (size_t i = 0; path_names[i]; i++) {
        printf("  %-20s", path_names[i]);
        print_availability(result, path_names[i], NULL);
    }
}

static void print_conditions(const struct result *result)
{
    puts("\nConditions:");
    for (const struct condition_kind *kind = condition_kinds; kind->name; kind++) {
        printf("  %-20s%s\n  %-20s", kind->name, kind->summary, "");
        print_availability(result, NULL, kind->name);
    }
}

static bool probe(const char *cases, const char *conditions, const char *worker,
                  struct result *result)
{
    struct run_request request = {0};
    strings_add(&request.cases, cases);
    strings_add(&request.paths, "all");
    strings_add(&request.conditions, conditions);
    strings_add(&request.workers, worker);
    const bool probed = harness_probe(&request, result);
    run_request_free(&request);
    return probed;
}

static void print_worker(const char *name)
{
    struct result result = {0};
    char *linkage = g_strdup_printf("worker.%s.linkage", name),
         *bits = g_strdup_printf("worker.%s.bits", name);
    if (probe("empty-loop", "plain", name, &result))
        printf("  %-20savailable: %s, %s, %s-bit\n", name, meta_get(&result, "libc"),
               meta_get(&result, linkage), meta_get(&result, bits));
    else
        printf("  %-20sunavailable: %s\n", name, fail_message());
    free(linkage);
    free(bits);
    result_free(&result);
}

static enum exit_status run(int argc, char **argv)
{
    struct result cases = {0}, conditions = {0};
    const bool probed = options_parse(&list_command, argc, argv, NULL, NULL) &&
                        probe("*", "plain", "native", &cases) &&
                        probe("empty-loop", "all", "native", &conditions);
    if (probed) {
        print_cases_and_paths(&cases);
        print_conditions(&conditions);
        puts("\nWorkers:");
        for (size_t i = 0; worker_names[i]; i++)
            print_worker(worker_names[i]);
    }
    result_free(&cases);
    result_free(&conditions);
    return probed ? EXIT_FINE : EXIT_TROUBLE;
}

const struct command list_command = {
    .name = "list",
    .operands = "",
    .summary = "show the cases, paths, conditions and workers, and which this machine has",
    .description = "Tries every case, path, condition and worker once, and shows which of them "
                   "work on this machine and why the others do not. Nothing is timed.",
    .options = (const struct option_spec[]){{0}},
    .examples =
        (const struct example[]){{"vdsobench list", "See what `vdsobench run` can be asked for."},
                                 {0}},
    .run = run,
};
