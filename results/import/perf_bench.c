/*
 * perf bench syscall, which calls libc, and perf bench sched pipe. Every benchmark prints its time
 * alike, so the lines above it, or else the command line, must say which one it is:
 *   # Executed 10000000 getppid() calls
 *         0.079223 usecs/op
 *         12622549 ops/sec
 */
#include "results/import/importer.h"
#include "results/import/perf_command.h"
#include "util/fail.h"
#include "util/text.h"

/* The memory is the subject whose figure is due: a call's name or one of these. */
static const char PROCESSES[] = "processes", THREADS[] = "threads";
static const char SOME_PIPE[] = "either", ANOTHER_SUITE[] = "another";
/* After a time, whose rate says the same again. */
static const char TIMED[] = "timed";

/* perf's defaults, and the least total of which its milliseconds give three digits. */
#define PIPE_LOOPS 1e6
#define GETPPID_LOOPS 1e7
#define LEAST_SECONDS 0.1

static const struct figure_format time_format = {NUMBER_FRACTION, {"usecs/op"}, NULL};
static const struct figure_format rate_format = {NUMBER_COUNT, {"ops/sec"}, NULL};

static const char *subject_of(const char *suite, const char *benchmark)
{
    if (g_str_equal(suite, "syscall"))
        return text_intern(g_str_equal(benchmark, "basic") ? "getppid" : benchmark);
    return g_str_equal(suite, "sched") && g_str_equal(benchmark, "pipe") ? SOME_PIPE
                                                                         : ANOTHER_SUITE;
}

/* What a line that starts with "Running" or "Executed" names; NULL for any other. */
static const char *announced_subject(const char *text)
{
    char first[SCAN_NAME_SIZE], second[SCAN_NAME_SIZE];
    if (scan_words(&text, "Running")) {
        scan_words(&text, "'");
        return scan_name(&text, first) && scan_words(&text, "/") && scan_name(&text, second) &&
                       strstr(text, " benchmark")
                   ? subject_of(first, second)
                   : NULL;
    }
    /* Old releases print the second spelling, and "tasks". */
    if (!scan_any(&text, (const char *const[]){"Executed", "Extecuted", NULL}) ||
        !scan_count(&text, &(double){0}))
        return NULL;
    if (scan_words(&text, "pipe operations")) {
        scan_words(&text, "between two");
        if (scan_any(&text, (const char *const[]){"processes", "tasks", NULL}))
            return PROCESSES;
        return scan_words(&text, "threads") ? THREADS : SOME_PIPE;
    }
    if (!scan_name(&text, first))
        return NULL;
    if (scan_words(&text, "( ) calls"))
        return text_intern(first);
    return scan_any(&text, (const char *const[]){"calls", "operations", NULL}) ? ANOTHER_SUITE
                                                                               : NULL;
}

static const char *due_subject(const char *memory, const struct perf_command *command)
{
    const char *subject = memory == TIMED ? NULL : memory;
    if (!subject && command->benchmark && !g_str_equal(command->benchmark, "all"))
        subject = subject_of(command->suite, command->benchmark);
    if (subject == SOME_PIPE && command->suite)
        return command->is_threaded ? THREADS : PROCESSES;
    return subject;
}

/* On two CPUs a round trip is two wake-ups of an idle CPU, and need not hold any switch. */
static void name_pipe(const char *subject, const struct perf_command *command,
                      struct scanned_row *scanned)
{
    const bool is_ours = command->is_on_one_cpu && !command->has_other_options;
    g_snprintf(scanned->name, SCAN_NAME_SIZE, "%s-%s", is_ours ? "switch" : "perf-pipe", subject);
    scanned->path = is_ours ? "syscall" : "libc";
    for (size_t i = 0; is_ours && i < scanned->column_count; i++)
        scanned->figures[i] /= 2;
    if (!is_ours)
        scanned->remark =
            text_of("read as %s, a round trip, and not as switch-%s: %s", scanned->name, subject,
                    command->has_other_options
                        ? "the command's options change the work"
                        : "perf may have run on two CPUs. If it ran on one, put \"$ taskset -c 0 "
                          "perf bench sched pipe\" directly above its output");
}

/* For figures in ns an operation. */
static enum line_kind name_row(const char *subject, const struct perf_command *command,
                               struct scanned_row *scanned)
{
    if (subject == SOME_PIPE) {
        fail_set(false, "it may be of threads or of processes: put the \"# Executed ... pipe "
                        "operations between two processes\" line above it");
        return LINE_SKIPPED;
    }
    const bool is_pipe = subject == PROCESSES || subject == THREADS;
    scanned->tool = is_pipe ? "perf bench sched pipe" : "perf bench syscall";
    scanned->stands_alone = true;
    scanned->path = "libc";
    g_strlcpy(scanned->name, subject, SCAN_NAME_SIZE);
    if (is_pipe)
        name_pipe(subject, command, scanned);
    return LINE_FIGURES;
}

static enum line_kind skip_another_suite(void)
{
    fail_set(false, "of perf bench, only syscall and sched pipe can be imported");
    return LINE_SKIPPED;
}

static enum line_kind read_figures(const char *text, bool is_rate, struct scanned_row *scanned,
                                   struct importer_state *state)
{
    if (is_rate && state->memory == TIMED) {
        state->memory = NULL;
        return LINE_IGNORED;
    }
    const struct perf_command command = perf_command_parse(state->command);
    const char *subject = due_subject(state->memory, &command);
    if (subject == ANOTHER_SUITE)
        return skip_another_suite();
    if (!subject) {
        fail_set(false,
                 "every perf benchmark prints %s: put the \"# Executed ... calls\" line that names "
                 "the call above it",
                 is_rate ? "ops/sec" : "usecs/op");
        return is_rate ? LINE_SKIPPED : LINE_AMBIGUOUS;
    }
    state->memory = is_rate ? NULL : TIMED;
    const enum line_kind kind = scan_figures(text, is_rate ? &rate_format : &time_format, scanned);
    for (size_t i = 0; i < scanned->column_count; i++)
        scanned->figures[i] = is_rate ? 1e9 / scanned->figures[i] : scanned->figures[i] * 1e3;
    return kind == LINE_FIGURES ? name_row(subject, &command, scanned) : kind;
}

/* All that --format=simple prints: the seconds that the loops took, with three decimals. */
static bool scan_total(const char *text, double *seconds)
{
    text += strspn(text, " \t");
    const size_t whole = strspn(text, G_CSET_DIGITS);
    return whole && text[whole] == '.' && strspn(text + whole + 1, G_CSET_DIGITS) == 3 &&
           !text[whole + 4] && text_to_double(text, seconds);
}

static enum line_kind read_total(double seconds, struct scanned_row *scanned,
                                 struct importer_state *state)
{
    const struct perf_command command = perf_command_parse(state->command);
    const char *subject = due_subject(state->memory, &command);
    if (subject == ANOTHER_SUITE)
        return skip_another_suite();
    const double usual = subject == PROCESSES || subject == THREADS ? PIPE_LOOPS
                         : g_strcmp0(subject, "getppid") == 0       ? GETPPID_LOOPS
                                                                    : 0;
    const double loops = command.loops != 0 ? command.loops : usual;
    if (!command.is_simple || !subject || !(loops > 0)) {
        fail_set(false, "a bare number: if perf bench printed it, put the command line, with "
                        "--format=simple and any --loop, directly above it");
        return LINE_SKIPPED;
    }
    if (seconds < LEAST_SECONDS) {
        fail_set(false, "so short a total has too few digits: use perf's default format");
        return LINE_SKIPPED;
    }
    state->memory = NULL;
    scanned->figures[scanned->column_count++] = seconds * 1e9 / loops;
    return name_row(subject, &command, scanned);
}

static enum line_kind read_line(const char *text, struct scanned_row *scanned,
                                struct importer_state *state)
{
    const char *subject = announced_subject(text);
    if (subject) {
        state->memory = subject;
        return LINE_IGNORED;
    }
    if (scan_words(&(const char *){text}, "Total time :")) {
        const struct perf_command command = perf_command_parse(state->command);
        if (due_subject(state->memory, &command) == ANOTHER_SUITE)
            return skip_another_suite();
        fail_set(false, "a total alone: add perf's line with usecs/op below it");
        return LINE_PARTIAL;
    }
    double seconds;
    if (scan_total(text, &seconds))
        return read_total(seconds, scanned, state);
    const bool is_rate = scan_is_figure(text, &rate_format);
    if (is_rate || scan_is_figure(text, &time_format))
        return read_figures(text, is_rate, scanned, state);
    return LINE_FOREIGN;
}

const struct importer perf_bench_importer = {
    "perf bench", "perf bench", "0.079223 usecs/op", {"usecs/op", "ops/sec"}, read_line};
