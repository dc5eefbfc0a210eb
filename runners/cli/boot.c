#include "harness/plan.h"
#include "runners/cli/options.h"
#include "runners/cli/run.h"
#include "runners/qemu/boots.h"

enum { SPARE_SECONDS = 300 };

struct settings {
    struct guest guest;
    const char *output;
    uint64_t boots;
};

#define AT(field) .offset = offsetof(struct settings, field)

static const struct option_spec options[] = {
    {"kernel", 0, OPTION_TEXT, AT(guest.kernel), "FILE", .help = "the kernel image to boot"},
    {"output", 'o', OPTION_TEXT, AT(output), "DIR",
     .help = "a new or empty folder; the results go to DIR/1, DIR/2, ..."},
    {"append", 0, OPTION_TEXT, AT(guest.append), "ARGS", .help = "boot options for the kernel"},
    {"boots", 0, OPTION_INTEGER, AT(boots), "N", "how many times to boot (default 1)", .min = 1,
     .max = 1000},
    {"accel", 0, OPTION_CHOICE, AT(guest.accel), "ACCEL",
     "hardware or software virtualisation (default: KVM if you may use it)",
     .choices = accel_names},
    {"doctor", 0, OPTION_FLAG, AT(guest.doctor),
     .help = "also run doctor, and keep doctor.json in each result"},
    {"verify", 0, OPTION_FLAG, AT(guest.verify),
     .help = "also run verify, and keep verify.ktap in each result"},
    {"cpu-model", 0, OPTION_TEXT, AT(guest.cpu_model), "MODEL",
     .help = "QEMU's -cpu (default: host under KVM, else max)"},
    {"smp", 0, OPTION_TEXT, AT(guest.smp), "CPUS",
     .help = "QEMU's -smp, such as 4 or 4,threads=2 (default 2)"},
    {"memory", 0, OPTION_INTEGER, AT(guest.memory_mib), "MIB",
     "the guest's memory in MiB (default 1024)", .min = 128, .max = 1 << 20},
    {"timeout", 0, OPTION_NUMBER, AT(guest.timeout_s), "SEC",
     "when a boot counts as hung (default: 300 more than run's --time)", .min = 1, .max = 1e6},
    {"qemu", 0, OPTION_TEXT, AT(guest.qemu), "FILE",
     .help = "the QEMU program (default: qemu-system-ARCH on PATH)"},
    {"qemu-args", 0, OPTION_TEXT, AT(guest.qemu_arguments), "ARGS",
     .help = "more arguments for QEMU, split at white space"},
    {"programs", 0, OPTION_TEXT, AT(guest.programs), "DIR",
     .help = "run the build of vdsobench in DIR, which may be for another architecture"},
    {"library-path", 0, OPTION_LIST, AT(guest.library_path), "DIR,...",
     .help = "where the shared libraries of another architecture are"},
    {0},
};

/* Checks RUN-OPTIONS here, so that a mistake is found before a guest is booted. */
static bool read_run_options(struct guest *guest)
{
    const struct strings *words = &guest->run_arguments;
    g_autofree char **argv = g_new0(char *, words->count + 2);
    argv[0] = (char *)run_command.name;
    for (size_t i = 0; i < words->count; i++)
        argv[i + 1] = words->items[i];
    g_auto(auto_request) request = {0};
    const char *output;
    const bool valid = run_parse((int)words->count + 1, argv, &request, &output) &&
                       plan_check_cases(&request, guest->programs) &&
                       (!output || fail("-o goes before the --: boot names each result's folder"));
    if (guest->timeout_s == 0)
        guest->timeout_s = SPARE_SECONDS + request.seconds;
    for (size_t i = 0; i < request.workers.count; i++)
        strings_add(&guest->workers, request.workers.items[i]);
    return valid;
}

static enum exit_status boot(int argc, char **argv)
{
    struct settings settings = {
        .guest = {.accel = ACCEL_AUTO, .smp = "2", .memory_mib = 1024},
        .boots = 1,
    };
    struct guest *guest = &settings.guest;
    const bool ready =
        options_parse(&boot_command, argc, argv, &settings, &guest->run_arguments) &&
        (guest->kernel || fail("boot needs --kernel FILE; see vdsobench boot --help")) &&
        (settings.output || fail("boot needs -o DIR; see vdsobench boot --help")) &&
        read_run_options(guest) && guest_prepare(guest);
    const enum exit_status status =
        ready ? boots_run(guest, settings.boots, settings.output) : EXIT_TROUBLE;
    guest_free(guest);
    return status;
}

static const struct example examples[] = {
    {"vdsobench boot --kernel vmlinuz-6.12 --boots 5 --verify -o new",
     "Try a kernel before installing it. Do the same with the old one, and compare."},
    {"vdsobench boot --kernel vmlinuz-6.12 --append mitigations=off -o off",
     "Measure with other boot options."},
    {"vdsobench boot --kernel bzImage -o quick -- --case 'getp*' --time 1", "Pass options to run."},
    {0},
};

const struct command boot_command = {
    .name = "boot",
    .operands = "[-- RUN-OPTIONS]",
    .max_operands = SIZE_MAX,
    .summary = "measure inside a kernel image, under QEMU",
    .description =
        "Boots the kernel with no root, disk image or network, runs `vdsobench run RUN-OPTIONS` "
        "in it, and brings back one ordinary result per boot. Under software emulation a result "
        "is marked as emulated, and compare judges only entry and availability.\n"
        "Exits with 1 when a command in the guest did. A guest that panics or hangs gives exit 2, "
        "and its console in DIR/N.console.log; the results of earlier boots stay.",
    .options = options,
    .examples = examples,
    .run = boot,
};
