#include "runners/cli/run.h"

#include <inttypes.h>
#include <time.h>

#include "harness/conditions.h"
#include "harness/plan.h"
#include "harness/run.h"
#include "report/report.h"
#include "results/meta.h"
#include "results/store/read.h"
#include "results/store/write.h"
#include "results/summary.h"
#include "runners/cli/options.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/interrupt.h"
#include "util/notify.h"
#include "util/text.h"

enum { CLASSIC_ITERATIONS = 2000000, CLASSIC_REPEATS = 5, LONGEST_NAME = 200 };

#define FRESH_SEED UINT64_MAX

static const char *output, *label = "", *host = "";
static bool no_samples;
static struct run_request request = {.seed = FRESH_SEED};

static const struct option_spec options[] = {
    {"output", 'o', OPTION_TEXT, &output, "DIR",
     .help = "a new or empty folder for the result (default: vdsobench-DATE-TIME)"},
    {"time", 0, OPTION_NUMBER, &request.seconds, "SEC",
     "how long to run (default: 5 for calls, 10 for each other suite, and 80% of that more for "
     "each "
     "further condition, worker, CPU or thread count, up to 45; then up to 25 more while rows lack "
     "undisturbed samples)",
     .min = 0.01, .max = LONGEST_RUN_S},
    {"precision", 0, OPTION_NUMBER, &request.precision_pct, "PCT",
     "after a default run, go on until every 95% interval of cycles is within PCT of its figure, "
     "for at most --time "
     "(default: 300)",
     .min = 0.2, .max = 100},
    {"no-samples", 0, OPTION_FLAG, &no_samples,
     .help = "leave out samples.csv, which is nearly all of a result and only summarize needs"},
    {"label", 0, OPTION_TEXT, &label, "TEXT", .help = "the result's name in reports"},
    {"host", 0, OPTION_TEXT, &host, "NAME",
     .help = "a host name to record, by which compare pairs results (default: none)"},
    {"suite", 0, OPTION_LIST, &request.suites, "S,...",
     .help = "calls (the default), crossings (faults, signals, switches and VM exits), clocks "
             "(every clock and the raw counter, with advice), or all"},
    {"case", 0, OPTION_LIST, &request.cases, "GLOB,...",
     .help = "the cases to measure (default: all of the chosen suites; name any other in full)"},
    {"plugin", 0, OPTION_LIST, &request.plugins, "FILE,...",
     .help = "shared objects with calls of your own, built against vdsobench.h; their cases and "
             "the controls are then the default"},
    {"path", 0, OPTION_LIST, &request.paths, "P,...",
     .help = "libc, vdso, syscall (the default three), inline, int80, vsyscall, or all"},
    {"condition", 0, OPTION_LIST, &request.conditions, "C,...",
     .help = "conditions to price against plain, such as ssbd, seccomp-args+ssbd, seccomp=FILE, "
             "working-set=1M, or all"},
    {"under", 0, OPTION_TEXTS, &request.wrappers, "NAME=COMMAND",
     .help = "also price workers that COMMAND starts, as the condition NAME; may be repeated"},
    {"worker", 0, OPTION_LIST, &request.workers, "W,...",
     .help = "native (the default), static, musl, i386, or the path of a worker"},
    {"cpu", 0, OPTION_LIST, &request.cpus, "LIST",
     .help = "rows for each of these: CPUs such as 2,4-6, a core kind such as kind0, kinds for "
             "every kind, or auto (the default)"},
    {"threads", 0, OPTION_LIST, &request.threads, "N,...",
     .help = "make each call on so many threads at once (default: 1)"},
    {"events", 0, OPTION_LIST, &request.events, "E,...",
     .help = "libpfm4 events to count in place of the default ones"},
    {"latency", 0, OPTION_FLAG, &request.latency,
     .help = "also time single calls, and the first call of a fresh process"},
    {"seed", 0, OPTION_INTEGER, &request.seed, "N",
     "decides the order of rows (default: a fresh one)", .max = UINT32_MAX},
    {"method", 0, OPTION_CHOICE, &request.method, "METHOD",
     "how to measure (default: adaptive); exact is what `boot --exact` runs in its guest",
     .choices = method_names},
    {"batch", 0, OPTION_NUMBER, &request.batch_us, "US",
     "adaptive: the length of a batch in microseconds (default: about 15, from the timer)",
     .min = 2, .max = 10000},
    {"iterations", 0, OPTION_INTEGER, &request.iterations, "N",
     "fixed: calls per loop (default: 2000000)", .min = 1, .max = 2e9},
    {"repeats", 0, OPTION_INTEGER, &request.repeats, "N",
     "fixed: loops per row, of which the fastest counts (default: 5)", .min = 1, .max = 1000},
    {0},
};

/* Refuses an option that the chosen method would ignore. */
static bool check_settings(void)
{
    if (request.method == METHOD_FIXED &&
        (request.seconds + request.batch_us + request.precision_pct > 0))
        return fail("--time, --precision and --batch are for --method adaptive; fixed takes "
                    "--iterations and --repeats");
    if (request.method == METHOD_EXACT &&
        (request.seconds + request.batch_us + request.precision_pct > 0 || request.latency ||
         request.events.count))
        return fail("--time, --precision, --batch, --latency and --events do not apply to an exact "
                    "count of instructions");
    if (request.method != METHOD_FIXED && (request.iterations || request.repeats))
        return fail("--iterations and --repeats need --method fixed");
    if (strlen(label) > LONGEST_NAME || strlen(host) > LONGEST_NAME)
        return fail("--label and --host take at most %d bytes", LONGEST_NAME);
    return plan_check_names(&request);
}

const struct run_request *run_parse(const struct strings *words, const char **folder)
{
    g_autofree char **argv = g_new0(char *, words->count + 2);
    argv[0] = (char *)run_command.name;
    for (size_t i = 0; i < words->count; i++)
        argv[i + 1] = words->items[i];
    g_auto(auto_strings) operands = {0};
    const bool parsed = options_parse(&run_command, (int)words->count + 1, argv, &operands);
    *folder = output;
    return parsed && check_settings() ? &request : NULL;
}

/* The paths of workers, plug-ins and conditions' files shrink to their base names. */
static const char *list_text(const struct strings *list)
{
    g_autofree char *text = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const char *item = list->items[i];
        if (list == &request.plugins)
            item = file_base_name(item);
        if (list == &request.conditions)
            item = condition_without_paths(item, NULL);
        const bool is_path = list == &request.workers && strchr(item, '/');
        text_add(&text, ",", "%s", is_path ? text_of("./%s", file_base_name(item)) : item);
    }
    return text_intern(text);
}

/* NULL for an option that was not given, or that does not bear on what is measured. */
static const char *value_text(const struct option_spec *spec)
{
    const void *value = spec->value;
    switch (value == &request.seed || value == &no_samples ? OPTION_TEXT : spec->kind) {
    case OPTION_FLAG:
        return *(const bool *)value ? "" : NULL;
    case OPTION_LIST:
        return list_text(value);
    case OPTION_NUMBER:
        return *(const double *)value > 0 ? text_of("%g", *(const double *)value) : NULL;
    case OPTION_INTEGER:
        return *(const uint64_t *)value ? text_of("%" PRIu64, *(const uint64_t *)value) : NULL;
    case OPTION_CHOICE:
        return *(const int *)value ? spec->choices[*(const int *)value] : NULL;
    default:
        return NULL;
    }
}

static void record_command(struct result *result)
{
    g_autofree char *command = g_strdup("vdsobench run");
    for (const struct option_spec *spec = options; spec->name; spec++) {
        const char *value = value_text(spec);
        g_autofree char *word = value && *value ? text_shell_word(value) : NULL;
        if (value)
            text_append(&command, " --%s%s%s", spec->name, word ? " " : "", word ?: "");
    }
    for (size_t i = 0; i < request.wrappers.count; i++) {
        g_autofree char *word = text_shell_word(wrapper_outline(request.wrappers.items[i]));
        text_append(&command, " --under %s", word);
    }
    meta_set(result, "format", "%d", RESULT_FORMAT);
    meta_set(result, "label", "%s", label);
    meta_set(result, "host", "%s", host);
    meta_set(result, "command", "%s", command);
}

static const char *dated_name(void)
{
    struct tm local;
    char name[64] = "vdsobench";
    if (localtime_r(&(time_t){time(NULL)}, &local))
        strftime(name, sizeof name, "vdsobench-%Y%m%d-%H%M%S", &local);
    return text_intern(name);
}

static bool store(const char *folder, void *result)
{
    return store_write(result, folder) && (!interrupt_came() || fail("interrupted"));
}

static bool measure(const char *folder, struct result *result)
{
    record_command(result);
    request.iterations = request.iterations ?: CLASSIC_ITERATIONS;
    request.repeats = request.repeats ?: CLASSIC_REPEATS;
    request.seed = request.seed == FRESH_SEED ? g_random_int() : request.seed;
    if (!interrupt_catch() || !folder_write(folder, NULL, NULL))
        return false;
    result->spool = no_samples ? NULL : folder_scratch_beside(folder);
    if ((!no_samples && !result->spool) || !harness_run(&request, result))
        return false;
    summary_fill(result);
    if (*meta_get(result, "counters.note"))
        notify("%s", meta_get(result, "counters.note"));
    return true;
}

/* The table of what was stored, so that it rounds as that of `report` does. */
static bool show_stored(const char *folder)
{
    struct result stored = {0};
    const bool shown =
        store_load(folder, LOAD_COUNTERS, &stored) && report_print_text(stdout, &stored);
    result_free(&stored);
    return shown;
}

/* Stored first, since a pager can hold up the table; shown even if it could not be stored. */
static bool store_and_show(const char *wanted, struct result *result)
{
    const char *folder = folder_write_or_number(wanted, store, result);
    const bool stored = folder && (!output || g_str_equal(folder, output));
    g_autofree char *trouble = g_strdup(fail_message());
    const bool shown =
        !interrupt_came() && (folder ? show_stored(folder) : report_print_text(stdout, result));
    fflush(stdout);
    if (!stored)
        return fail("%s", trouble);
    notify("the result is in %s", folder);
    return interrupt_came() ? fail("interrupted") : shown;
}

/* Failed rows are a warning beside measured ones, and by themselves a failure. */
static bool check_rows(const struct result *result)
{
    const struct row *first = NULL;
    size_t failed = 0, measured = 0;
    EACH_ROW (row, result) {
        measured += row_is_timed(row);
        if (row->status == STATUS_FAILED && failed++ == 0)
            first = row;
    }
    if (!first)
        return true;
    const char *account =
        text_of("%zu of %zu %s failed, %s %s by %s: %s", failed, result->row_count,
                result->row_count == 1 ? "row" : "rows", failed == 1 ? "namely" : "first",
                first->key.on[AXIS_CASE], first->key.on[AXIS_PATH], first->reason);
    if (measured)
        notify("%s", account);
    return measured || fail("nothing was measured: %s", account);
}

static enum exit_status run(G_GNUC_UNUSED const struct strings *operands)
{
    struct result result = {0};
    /* A free name is sought again afterwards, since another run may have started in this second. */
    const char *dated = dated_name();
    const bool done = check_settings() && measure(output ?: folder_free_name(dated), &result) &&
                      store_and_show(output ?: folder_free_name(dated), &result) &&
                      check_rows(&result);
    result_free(&result);
    return done ? EXIT_FINE : EXIT_TROUBLE;
}

const struct command run_command = {
    .name = "run",
    .operands = "",
    .summary = "measure this machine, store the result and print its table",
    .description =
        "Times the chosen cases by every path in pinned workers, observes whether each call enters "
        "the kernel, counts events, stores the result as CSV and prints its table. It needs no "
        "root and changes no setting.\n"
        "What this machine lacks becomes a row marked unavailable, with the reason. "
        "`vdsobench list` shows the cases, paths, conditions and workers.\n"
        "Exit status: 0 the result is stored; 2 it is not where -o asked, or rows failed and none "
        "was measured.",
    .options = options,
    .examples =
        (const struct example[]){
            {"vdsobench run -o before", "Measure every call, in 5 seconds where a core is free."},
            {"vdsobench run --suite crossings --condition ibpb",
             "Measure the other ways into the kernel, and what IBPB adds to each."},
            {"vdsobench run --suite clocks", "Learn which clock to call, and how fine each is."},
            {"vdsobench run --case 'clock-gettime-*,getppid' --condition all",
             "Price each protection that a process can switch by itself."},
            {"vdsobench run --method fixed", "Repeat the classic protocol of published posts."},
            {0}},
    .uses = USE_FILES | USE_STORING | USE_PROGRAMS | USE_PROBING | USE_TIMING,
    .run = run,
};
