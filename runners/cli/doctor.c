#include "harness/run.h"
#include "report/pages/doctor/json.h"
#include "report/pages/doctor/prometheus.h"
#include "report/pages/doctor/text.h"
#include "runners/cli/command.h"

static const char *const format_names[] = {"text", "json", "prometheus", NULL};
static void (*const printers[])(FILE *out, const struct diagnosis *diagnosis) = {
    doctor_print_text, doctor_print_json, doctor_print_prometheus};

/* A call that is measured at several sizes is probed at its headline size only. */
static bool is_service(const struct traits *traits)
{
    return traits->suite == SUITE_CALLS && traits->flags & TRAITS_OF_SERVICE &&
           (!traits->bytes || traits->flags & TRAIT_HEADLINE);
}

static int format;
static const char *worker = "native";

static enum exit_status run_doctor(G_GNUC_UNUSED const struct strings *operands)
{
    static const enum exit_status statuses[] = {
        [HOST_FAST] = EXIT_FINE, [HOST_SLOW] = EXIT_FINDING, [HOST_UNKNOWN] = EXIT_INCONCLUSIVE};
    g_auto(auto_request) request = {.wants = is_service};
    struct result result = {0};
    enum exit_status status = EXIT_TROUBLE;
    strings_add(&request.workers, worker);
    if (harness_examine(&request, &result)) {
        struct diagnosis diagnosis = diagnosis_of(&result);
        printers[format](stdout, &diagnosis);
        status = statuses[diagnosis.verdict];
        diagnosis_free(&diagnosis);
    }
    result_free(&result);
    return status;
}

const struct command doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "say whether this host is on the fast path, and if not, why",
    .description =
        "Observes whether each call enters the kernel, by libc and by the vDSO, and gives the "
        "likely cause and a remedy where it should not. It checks that the clocks tell the "
        "kernel's time and that no read is very slow. It also warns of an interposed "
        "clock_gettime, a seccomp filter that denies the fallback calls, and a time namespace. It "
        "needs no root.\n"
        "Exit status: 0 on the fast path, even with warnings or advice; 1 a call that should stay "
        "in user space here does not, is very slow or tells a wrong time; 2 the host could not be "
        "probed; 3 entry could not be observed.",
    .options =
        (const struct option_spec[]){
            {"format", 0, OPTION_CHOICE, &format, "FORMAT",
             "how to print the diagnosis (default text)", .choices = format_names},
            {"worker", 0, OPTION_TEXT, &worker, "W",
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
    .uses = USE_FILES | USE_PROGRAMS | USE_PROBING,
    .run = run_doctor,
};
