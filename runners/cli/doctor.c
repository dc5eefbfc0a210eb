#include "harness/run.h"
#include "report/pages/doctor/json.h"
#include "report/pages/doctor/prometheus.h"
#include "report/pages/doctor/text.h"
#include "runners/cli/options.h"

static const char *const format_names[] = {"text", "json", "prometheus", NULL};
static void (*const printers[])(FILE *out, const struct diagnosis *diagnosis) = {
    doctor_print_text, doctor_print_json, doctor_print_prometheus};

/* Of a series of sizes, the headline stands for all. */
static bool is_service(const struct traits *traits)
{
    return traits->flags & TRAITS_OF_SERVICE && (!traits->bytes || traits->flags & TRAIT_HEADLINE);
}

struct settings {
    int format;
    const char *worker;
};

static enum exit_status print_diagnosis(const struct result *result, int format)
{
    static const enum exit_status statuses[] = {
        [HOST_FAST] = EXIT_FINE, [HOST_SLOW] = EXIT_FINDING, [HOST_UNKNOWN] = EXIT_INCONCLUSIVE};
    struct diagnosis diagnosis = diagnosis_of(result);
    printers[format](stdout, &diagnosis);
    const enum exit_status status = statuses[diagnosis.verdict];
    diagnosis_free(&diagnosis);
    return status;
}

static enum exit_status run_doctor(int argc, char **argv)
{
    struct settings settings = {.worker = "native"};
    if (!options_parse(&doctor_command, argc, argv, &settings, NULL))
        return EXIT_TROUBLE;
    g_auto(auto_request) request = {.wants = is_service};
    struct result result = {0};
    strings_add(&request.workers, settings.worker);
    const enum exit_status status =
        harness_probe(&request, &result) ? print_diagnosis(&result, settings.format) : EXIT_TROUBLE;
    result_free(&result);
    return status;
}

const struct command doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "say whether this host is on the fast path, and if not, why",
    .description =
        "Observes whether each call enters the kernel, by libc and by the vDSO, and gives the "
        "likely cause and a remedy where it should not. It also warns of an interposed "
        "clock_gettime, a seccomp filter that denies the fallback calls, and a time namespace. It "
        "times nothing and needs no root.\n"
        "Exit status: 0 on the fast path, even with warnings or advice; 1 a call that should stay "
        "in user space here does not; 2 the host could not be probed; 3 entry could not be "
        "observed.",
    .options =
        (const struct option_spec[]){
            {"format", 0, OPTION_CHOICE, offsetof(struct settings, format), "FORMAT",
             "how to print the diagnosis (default text)", .choices = format_names},
            {"worker", 0, OPTION_TEXT, offsetof(struct settings, worker), "W",
             .help = "the libc and ABI to diagnose: native (default), static, musl, i386, or the "
                     "path of a worker"},
            {0},
        },
    .examples =
        (const struct example[]){
            {"vdsobench doctor", "Find out why timestamps are slow on this host."},
            {"vdsobench doctor --worker musl", "See what a static musl program would get."},
            {"vdsobench doctor --format prometheus > vdso.tmp; mv vdso.tmp vdso.prom",
             "Feed node_exporter's textfile collector, to catch a clocksource that changes later."},
            {0},
        },
    .run = run_doctor,
};
