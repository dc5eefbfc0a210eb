#include "harness/verification.h"
#include "runners/cli/command.h"
#include "util/notify.h"

static struct verification request = {.worker = "native", .seconds = 5};

static enum exit_status run_verify(G_GNUC_UNUSED const struct strings *operands)
{
    size_t failures = 0;
    if (!harness_verify(&request, stdout, &failures))
        return EXIT_TROUBLE;
    if (failures)
        notify("%zu check%s failed: see \"not ok\" in the output", failures,
               failures == 1 ? "" : "s");
    return failures ? EXIT_FINDING : EXIT_FINE;
}

const struct command verify_command = {
    .name = "verify",
    .operands = "",
    .summary = "check that the vDSO and libc give right answers",
    .description =
        "Checks every clock, getcpu and getrandom by libc, the vDSO and the system call: values "
        "against the kernel's, bad arguments, time namespaces, seccomp and preloading. It prints "
        "KTAP, one line per case, path and check, and needs no root.\n"
        "A check that cannot run here is a SKIP with its reason; one that crashes or hangs has "
        "failed. Exit status: 0 no check failed, 1 one did, 2 the checks could not be run.",
    .options =
        (const struct option_spec[]){
            {"time", 0, OPTION_NUMBER, &request.seconds, "SEC",
             "how long to keep checking (default 5); every check runs at least once", .min = 0.01,
             .max = 86400},
            {"case", 0, OPTION_LIST, &request.cases, "GLOB,...", .help = "check only these cases"},
            {"worker", 0, OPTION_TEXT, &request.worker, "W",
             .help = "the libc and ABI to check: native (default), static, musl, i386, or the path "
                     "of a worker"},
            {0},
        },
    .examples =
        (const struct example[]){
            {"vdsobench verify | grep -v '^ok'", "Show only the failures and the totals."},
            {"vdsobench verify --case 'clock-gettime-monotonic*' --time 600",
             "Hunt for a rare backward step."},
            {"vdsobench verify --worker i386", "Check the 32-bit vDSO, with time32 and time64."},
            {0},
        },
    .uses = USE_FILES | USE_PROGRAMS | USE_CHECKING,
    .run = run_verify,
};
