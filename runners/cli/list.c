#include "harness/conditions.h"
#include "harness/run.h"
#include "harness/suites.h"
#include "harness/workers.h"
#include "results/meta.h"
#include "runners/cli/command.h"
#include "util/text.h"

static struct strings plugins;

/* The paths of the measurable rows with that value, or NULL. *reason is that of any other row. */
static char *available_paths(const struct result *result, enum axis axis, const char *value,
                             const char **reason)
{
    char *paths = NULL;
    EACH_ROW (row, result) {
        if (!g_str_equal(row->key.on[axis], value))
            continue;
        if (row->status == STATUS_OK)
            text_add(&paths, " ", "%s", row->key.on[AXIS_PATH]);
        else
            *reason = row->reason;
    }
    return paths;
}

static void print_availability(const struct result *result, enum axis axis, const char *value)
{
    const char *reason = "no case has it";
    g_autofree char *paths = available_paths(result, axis, value, &reason);
    puts(paths ? "available" : text_of("unavailable: %s", reason));
}

/* A reason may be in a plug-in's words, which can hold anything. */
static void print_case(const struct result *result, const char *name)
{
    const char *given = NULL;
    g_autofree char *paths = available_paths(result, AXIS_CASE, name, &given);
    g_autofree char *reason = given ? text_printable(given) : NULL;
    if (paths && reason)
        printf("  %-31s %s (others: %s)\n", name, paths, reason);
    else if (paths || reason)
        printf("  %-31s %s%s\n", name, paths ? "" : "unavailable: ", paths ? paths : reason);
}

/* Gives each run of cases that the worker lists without paths as a glob of their common start. */
static void print_32_bit_cases(const struct listing *listing)
{
    g_autofree char *globs = NULL;
    for (size_t first = 0, end = 1; first < listing->count; first = end++) {
        const char *name = listing->cases[first].name;
        size_t common = strlen(name);
        if (listing->cases[first].paths)
            continue;
        for (; end < listing->count && !listing->cases[end].paths; end++)
            while (strncmp(name, listing->cases[end].name, common) != 0)
                common--;
        text_add(&globs, " and ", "%.*s*", (int)common, name);
    }
    if (globs)
        printf("  A 32-bit worker adds %s.\n", globs);
}

static void print_plugin_cases(const struct result *result)
{
    g_auto(auto_strings) names = {0};
    EACH_ROW (row, result)
        if (row->traits.suite == SUITE_PLUGIN)
            strings_add_once(&names, row->key.on[AXIS_CASE]);
    if (names.count)
        puts("\nCases of plug-ins:");
    for (size_t i = 0; i < names.count; i++)
        print_case(result, names.items[i]);
}

static void print_suite(const struct listing *listing, const struct result *result,
                        enum suite suite)
{
    for (size_t i = 0; i < listing->count; i++)
        if (listing->cases[i].traits->suite == suite)
            print_case(result, listing->cases[i].name);
}

/* The name of a case that has a size ends in it. */
static void print_series(const struct listing *listing)
{
    for (const struct wire_case *sized = listing->cases; sized < listing->cases + listing->count;
         sized++) {
        const char *end = strrchr(sized->name, '-');
        if (sized->traits->bytes && end) {
            printf("  Any other size can be named, as %.*s-N.\n", (int)(end - sized->name),
                   sized->name);
            return;
        }
    }
}

static void print_cases_and_paths(const struct listing *listing, const struct result *result)
{
    puts("Cases, and the paths that each has here:");
    print_suite(listing, result, SUITE_CALLS);
    print_32_bit_cases(listing);
    print_series(listing);
    for (enum suite suite = SUITE_CALLS + 1; suite < SUITE_PLUGIN; suite++) {
        printf("  Those of --suite %s:\n", suites_name(suite));
        print_suite(listing, result, suite);
    }
    print_plugin_cases(result);
    puts("\nPaths:");
    for (size_t i = 0; path_names[i]; i++) {
        printf("  %-20s", path_names[i]);
        print_availability(result, AXIS_PATH, path_names[i]);
    }
}

static void print_conditions(const struct result *result)
{
    puts("\nConditions:");
    for (const struct condition_kind *kind = condition_kinds; kind->name; kind++) {
        printf("  %-20s%s\n", condition_kind_usage(kind), kind->summary);
        if (kind->placeholder)
            continue;
        printf("  %-20s", "");
        print_availability(result, AXIS_CONDITION, kind->name);
    }
}

static void print_denials(void)
{
    const char *denial = sandbox_denial(USE_CASES | USE_THREADS | USE_PINNING, BY_ANY_WAY);
    if (denial)
        printf("\nSandbox: %s\n", denial);
}

static bool any_case(G_GNUC_UNUSED const struct traits *traits)
{
    return true;
}

/* The empty loop works everywhere, so only its condition or worker can make it unavailable. */
static bool makes_no_call(const struct traits *traits)
{
    return traits->flags & TRAIT_NO_CALL;
}

static bool probe(bool (*wants)(const struct traits *), const char *conditions, const char *worker,
                  struct result *result)
{
    g_auto(auto_request) request = {.wants = wants};
    strings_add(&request.paths, "all");
    strings_add(&request.conditions, conditions);
    strings_add(&request.workers, worker);
    for (size_t i = 0; wants == any_case && i < plugins.count; i++)
        strings_add(&request.plugins, plugins.items[i]);
    return harness_probe(&request, result);
}

static void print_worker(const char *name)
{
    struct result result = {0};
    if (probe(makes_no_call, key_usual_on(AXIS_CONDITION), name, &result))
        printf("  %-20savailable: %s, %s, %s-bit\n", name, meta_get(&result, "libc"),
               meta_of_worker(&result, name, "linkage"), meta_of_worker(&result, name, "bits"));
    else
        printf("  %-20sunavailable: %s\n", name, fail_message());
    result_free(&result);
}

static enum exit_status run(G_GNUC_UNUSED const struct strings *operands)
{
    const char *worker = key_usual_on(AXIS_WORKER);
    struct listing listing = {0};
    struct result cases = {0}, conditions = {0};
    const bool probed = probe(any_case, key_usual_on(AXIS_CONDITION), worker, &cases) &&
                        probe(makes_no_call, "all", worker, &conditions) &&
                        worker_list_by_name(worker, NULL, &listing);
    if (probed) {
        print_cases_and_paths(&listing, &cases);
        print_conditions(&conditions);
        print_denials();
        puts("\nWorkers:");
        for (size_t i = 0; worker_names[i]; i++)
            print_worker(worker_names[i]);
    }
    g_free(listing.cases);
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
    .options = (const struct option_spec[]){{"plugin", 0, OPTION_LIST, &plugins, "FILE,...",
                                             .help = "also try the cases of these plug-ins"},
                                            {0}},
    .examples =
        (const struct example[]){{"vdsobench list", "See what `vdsobench run` can be asked for."},
                                 {0}},
    .uses = USE_FILES | USE_PROGRAMS | USE_PROBING,
    .run = run,
};
