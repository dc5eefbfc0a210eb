#include "runners/cli/run.h"

#include <time.h>
#include <unistd.h>

#include "harness/plan.h"
#include "harness/run.h"
#include "report/report.h"
#include "results/meta.h"
#include "results/store/write.h"
#include "results/summary.h"
#include "runners/cli/options.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/interrupt.h"
#include "util/notify.h"
#include "util/random.h"
#include "util/text.h"

enum { CLASSIC_ITERATIONS = 2000000, CLASSIC_REPEATS = 5, LONGEST_NAME = 200 };

struct settings {
    const char *output, *label, *host;
    struct run_request request;
};

#define SETTING(field) offsetof(struct settings, field)

static const struct option_spec options[] = {
    {"output", 'o', OPTION_TEXT, SETTING(output), "DIR",
     .help = "a new or empty folder for the result (default: vdsobench-DATE-TIME)"},
    {"time", 0, OPTION_NUMBER, SETTING(request.seconds), "SEC",
     "how long to run (default: 5, and 4 more for each further condition, worker, CPU or thread "
     "count, up to 45)",
     .min = 0.01, .max = 300},
    {"label", 0, OPTION_TEXT, SETTING(label), "TEXT", .help = "the result's name in reports"},
    {"host", 0, OPTION_TEXT, SETTING(host), "NAME",
     .help = "a host name to record, by which compare pairs results (default: none)"},
    {"case", 0, OPTION_LIST, SETTING(request.cases), "GLOB,...",
     .help = "the cases to measure (default: all)"},
    {"path", 0, OPTION_LIST, SETTING(request.paths), "P,...",
     .help = "libc, vdso, syscall (the default three), inline, int80, vsyscall, or all"},
    {"condition", 0, OPTION_LIST, SETTING(request.conditions), "C,...",
     .help = "conditions to price against plain, such as ssbd, seccomp-args+ssbd, or all"},
    {"worker", 0, OPTION_LIST, SETTING(request.workers), "W,...",
     .help = "native (the default), static, musl, i386, or the path of a worker"},
    {"cpu", 0, OPTION_LIST, SETTING(request.cpus), "LIST",
     .help = "rows for each of these: CPUs such as 2,4-6, a core kind such as kind0, kinds for "
             "every kind, or auto (the default)"},
    {"threads", 0, OPTION_LIST, SETTING(request.threads), "N,...",
     .help = "make each call on so many threads at once (default: 1)"},
    {"events", 0, OPTION_LIST, SETTING(request.events), "E,...",
     .help = "libpfm4 events to count in place of the default ones"},
    {"latency", 0, OPTION_FLAG, SETTING(request.latency),
     .help = "also time single calls, and the first call of a fresh process"},
    {"seed", 0, OPTION_INTEGER, SETTING(request.seed), "N",
     "decides the order of rows (default: a fresh one)", .max = UINT32_MAX},
    {"method", 0, OPTION_CHOICE, SETTING(request.method), "METHOD",
     "how to measure (default: adaptive)", .choices = method_names},
    {"batch", 0, OPTION_NUMBER, SETTING(request.batch_us), "US",
     "adaptive: the length of a batch in microseconds (default: about 15, from the timer)",
     .min = 2, .max = 10000},
    {"iterations", 0, OPTION_INTEGER, SETTING(request.iterations), "N",
     "fixed: calls per loop (default: 2000000)", .min = 1, .max = 2e9},
    {"repeats", 0, OPTION_INTEGER, SETTING(request.repeats), "N",
     "fixed: loops per row, of which the fastest counts (default: 5)", .min = 1, .max = 1000},
    {0},
};

/* Refuses an option that the chosen method would ignore. */
static bool check_settings(const struct settings *settings)
{
    const struct run_request *request = &settings->request;
    if (request->method == METHOD_FIXED && (request->seconds > 0 || request->batch_us > 0))
        return fail(
            "--time and --batch are for --method adaptive; fixed takes --iterations and --repeats");
    if (request->method == METHOD_ADAPTIVE && (request->iterations || request->repeats))
        return fail("--iterations and --repeats need --method fixed");
    if (strlen(settings->label) > LONGEST_NAME || strlen(settings->host) > LONGEST_NAME)
        return fail("--label and --host take at most %d bytes", LONGEST_NAME);
    return plan_check_names(request);
}

bool run_parse(int argc, char **argv, struct run_request *request, const char **output)
{
    struct settings settings = {.label = "", .host = ""};
    const bool valid =
        options_parse(&run_command, argc, argv, &settings, NULL) && check_settings(&settings);
    *request = settings.request;
    *output = settings.output;
    return valid;
}

/* Paths, which only --worker takes, shrink to their base names. */
static char *list_text(const struct option_spec *spec, const struct strings *list)
{
    char *text = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const bool is_path =
            spec->offset == SETTING(request.workers) && strchr(list->items[i], '/');
        text_add(&text, ",", "%s%s", is_path ? "./" : "",
                 is_path ? file_base_name(list->items[i]) : list->items[i]);
    }
    return text;
}

/* NULL for an option that was not given, or that does not bear on what is measured. */
static char *value_text(const struct option_spec *spec, const struct settings *settings)
{
    const void *field = (const char *)settings + spec->offset;
    switch (spec->offset == SETTING(request.seed) ? OPTION_TEXT : spec->kind) {
    case OPTION_FLAG:
        return *(const bool *)field ? g_strdup("") : NULL;
    case OPTION_LIST:
        return list_text(spec, field);
    case OPTION_NUMBER:
        return *(const double *)field > 0 ? g_strdup_printf("%g", *(const double *)field) : NULL;
    case OPTION_INTEGER:
        return *(const uint64_t *)field ? g_strdup_printf("%.0f", (double)*(const uint64_t *)field)
                                        : NULL;
    case OPTION_CHOICE:
        return *(const int *)field ? g_strdup(spec->choices[*(const int *)field]) : NULL;
    default:
        return NULL;
    }
}

static void record_command(const struct settings *settings, struct result *result)
{
    g_autofree char *command = g_strdup("vdsobench run");
    for (const struct option_spec *spec = options; spec->name; spec++) {
        g_autofree char *value = value_text(spec, settings);
        g_autofree char *word = value && *value ? text_shell_word(value) : NULL;
        if (value)
            text_append(&command, " --%s", spec->name);
        if (word)
            text_append(&command, " %s", word);
    }
    meta_set(result, "format", "%d", RESULT_FORMAT);
    meta_set(result, "label", "%s", settings->label);
    meta_set(result, "host", "%s", settings->host);
    meta_set(result, "command", "%s", command);
}

static char *fresh_folder_name(void)
{
    const time_t now = time(NULL);
    struct tm local;
    char stem[64] = "vdsobench";
    if (localtime_r(&now, &local))
        strftime(stem, sizeof stem, "vdsobench-%Y%m%d-%H%M%S", &local);
    char *name = g_strdup(stem);
    for (int copy = 2; access(name, F_OK) == 0; copy++) {
        free(name);
        name = g_strdup_printf("%s-%d", stem, copy);
    }
    return name;
}

/* Makes the staging folder and removes it at once, so that a run that is killed leaves nothing. */
static bool can_store_in(const char *folder)
{
    struct staged_folder staged;
    const bool usable = folder_stage(&staged, folder);
    folder_discard(&staged);
    return usable;
}

static bool store(struct result *result, const char *folder)
{
    struct staged_folder staged;
    const bool stored = folder_stage(&staged, folder) && store_write(result, staged.temporary) &&
                        (!interrupt_came() || fail("interrupted")) && folder_publish(&staged);
    folder_discard(&staged);
    return stored;
}

static bool measure_into(const char *folder, struct run_request *request, struct result *result)
{
    request->iterations = request->iterations ? request->iterations : CLASSIC_ITERATIONS;
    request->repeats = request->repeats ? request->repeats : CLASSIC_REPEATS;
    if (!interrupt_catch() || !can_store_in(folder) || !harness_run(request, result))
        return false;
    summary_fill(result);
    if (*meta_get(result, "counters.note"))
        notify("%s", meta_get(result, "counters.note"));
    /* Stored first, since a closed pipe ends the program; shown even if it could not be stored. */
    const bool stored = store(result, folder);
    if (interrupt_came() || !report_print_text(stdout, result) || !stored)
        return interrupt_came() ? fail("interrupted") : false;
    if (fflush(stdout) == 0)
        notify("the result is in %s", folder);
    return true;
}

static enum exit_status run(int argc, char **argv)
{
    uint64_t entropy = (uint64_t)time(NULL) << 22 ^ (uint64_t)getpid();
    struct settings settings = {
        .label = "", .host = "", .request.seed = (uint32_t)random_next(&entropy)};
    struct result result = {0};
    bool done =
        options_parse(&run_command, argc, argv, &settings, NULL) && check_settings(&settings);
    if (done) {
        g_autofree char *folder = settings.output ? g_strdup(settings.output) : fresh_folder_name();
        record_command(&settings, &result);
        done = measure_into(folder, &settings.request, &result);
    }
    result_free(&result);
    request_free(&settings.request);
    return done ? EXIT_FINE : EXIT_TROUBLE;
}

const struct command run_command = {
    .name = "run",
    .operands = "",
    .summary = "measure this machine, store the result and print its table",
    .description = "Times every case by every path in pinned workers, observes whether each call "
                   "enters the kernel, "
                   "counts events, stores the result as CSV and prints its table. It needs no root "
                   "and changes no setting.\n"
                   "What this machine lacks becomes a row marked unavailable, with the reason. "
                   "`vdsobench list` shows the cases, paths, conditions and workers.",
    .options = options,
    .examples =
        (const struct example[]){
            {"vdsobench run -o before", "Measure everything, in about 5 seconds."},
            {"vdsobench run --case 'clock-gettime-*,getppid' --condition all",
             "Price each protection that a process can switch by itself."},
            {"vdsobench run --method fixed", "Repeat the classic protocol of published posts."},
            {0}},
    .run = run,
};
