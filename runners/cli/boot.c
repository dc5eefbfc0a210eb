#include "harness/conditions.h"
#include "harness/plan.h"
#include "harness/profile/profile.h"
#include "runners/cli/judging.h"
#include "runners/cli/run.h"
#include "runners/qemu/bisect.h"
#include "runners/qemu/boots.h"
#include "runners/qemu/sweep.h"

enum { SPARE_SECONDS = 300, DEFAULT_PAIRS = 20 };
/* With three boots a side, a difference is known to 2.3 times their scatter; with five, to 1.5. */
enum { TIMED_ROUNDS = 5 };

static struct guest guest = {.accel = ACCEL_AUTO, .memory_mib = 1024};
static const char *output, *base_kernel, *base_append;
static uint64_t boots;
static bool bisect, sweep;

static const struct option_spec options[] = {
    {"kernel", 0, OPTION_TEXT, &guest.kernel, "FILE",
     .help = "the kernel image to boot; may be compressed, EFI zboot or a UKI"},
    {"output", 'o', OPTION_TEXT, &output, "DIR",
     .help = "a new or empty folder; the results go to DIR/1, DIR/2, ..., with a base to DIR/base "
             "and DIR/new, or with --sweep to DIR/defaults, DIR/no-pti, ..."},
    {"append", 0, OPTION_TEXT, &guest.append, "ARGS", .help = "boot options for the kernel"},
    {"base-kernel", 0, OPTION_TEXT, &base_kernel, "FILE",
     .help = "the kernel to compare with (default: the same)"},
    {"base-append", 0, OPTION_TEXT, &base_append, "ARGS",
     .help = "the boot options to compare with (default: the same; '' for none)"},
    {"boots", 0, OPTION_INTEGER, &boots, "N",
     "how many times to boot (default 1); with a base, the most pairs (default 20); with "
     "--sweep, the rounds (default 5, or 1 with --exact)",
     .min = 1, .max = 1000},
    JUDGING_OPTIONS,
    {"bisect", 0, OPTION_FLAG, &bisect,
     .help = "exit as `git bisect run` expects: 0 good, 1 bad, 125 skip, 128 stop"},
    {"sweep", 0, OPTION_FLAG, &sweep,
     .help = "price each of the guest's mitigations, by booting without it"},
    {"exact", 0, OPTION_FLAG, &guest.exact,
     .help = "count each call's instructions, which needs no KVM, PMU or quiet machine"},
    {"accel", 0, OPTION_CHOICE, &guest.accel, "ACCEL",
     "hardware or software virtualisation (default: KVM if you may use it)",
     .choices = accel_names},
    {"doctor", 0, OPTION_FLAG, &guest.doctor,
     .help = "also run doctor, and keep doctor.json in each result"},
    {"verify", 0, OPTION_FLAG, &guest.verify,
     .help = "also run verify, and keep verify.ktap in each result"},
    {"cpu-model", 0, OPTION_TEXT, &guest.cpu_model, "MODEL",
     .help = "QEMU's -cpu (default: host under KVM, else max)"},
    {"smp", 0, OPTION_TEXT, &guest.smp, "CPUS",
     .help = "QEMU's -smp, such as 4 or 4,threads=2 (default 2, or 1 with --exact)"},
    {"memory", 0, OPTION_INTEGER, &guest.memory_mib, "MIB",
     "the guest's memory in MiB (default 1024)", .min = 128, .max = 1 << 20},
    {"timeout", 0, OPTION_NUMBER, &guest.timeout_s, "SEC",
     "when a boot counts as hung (default: 300 more than run's --time)", .min = 1, .max = 1e6},
    {"qemu", 0, OPTION_TEXT, &guest.qemu, "FILE",
     .help = "the QEMU program (default: qemu-system-ARCH on PATH)"},
    {"qemu-args", 0, OPTION_TEXT, &guest.qemu_arguments, "ARGS",
     .help = "more arguments for QEMU, split at white space"},
    {"programs", 0, OPTION_TEXT, &guest.programs, "DIR",
     .help = "run the build of vdsobench in DIR, which may be for another architecture"},
    {"library-path", 0, OPTION_LIST, &guest.library_path, "DIR,...",
     .help = "where the shared libraries of another architecture are"},
    {0},
};

/* Checks RUN-OPTIONS here, so that a mistake is found before a guest is booted. */
static bool read_run_options(const struct strings *words)
{
    const char *run_output;
    struct strings *arguments = &guest.run_arguments;
    strings_split(arguments, guest.exact ? "--method exact" : "", " ");
    for (size_t i = 0; i < words->count; i++)
        strings_add(arguments, words->items[i]);
    const struct run_request *request = run_parse(arguments, &run_output);
    if (!request || !plan_check_cases(request, guest.programs))
        return false;
    if (request->wrappers.count)
        return fail("--under cannot work in a guest, which has no programs but vdsobench's");
    if (guest.exact != (request->method == METHOD_EXACT))
        return fail(
            "--exact chooses run's method, and nothing else chooses that one: give no --method");
    if (sweep && !sweep_choose_cases(&guest, request))
        return false;
    guest.workers = request->workers;
    for (size_t i = 0; i < request->plugins.count; i++)
        strings_add(&guest.files, request->plugins.items[i]);
    for (size_t i = 0; i < request->conditions.count; i++)
        condition_without_paths(request->conditions.items[i], &guest.files);
    guest.run_seconds = request_given_seconds(request);
    guest.has_own_timeout = guest.timeout_s > 0;
    guest.timeout_s = guest.timeout_s ?: SPARE_SECONDS + guest.run_seconds;
    return !run_output || fail("-o goes before the --: boot names each result's folder");
}

/* The host has found any BPF to be for its own architecture. */
static bool check_profiles(void)
{
    for (size_t i = 0; guest.foreign && i < guest.files.count; i++)
        if (profile_was_bpf(guest.files.items[i]))
            return fail("%s is BPF, which boot cannot check for an %s guest: give the profile as "
                        "JSON",
                        guest.files.items[i], guest.architecture->name);
    return true;
}

static bool check_options(void)
{
    const bool has_base = base_kernel || base_append;
    guest.in_experiment = has_base || sweep;
    if (!guest.kernel)
        return fail("boot needs --kernel FILE; see vdsobench boot --help");
    if (sweep && (has_base || bisect || judging_is_chosen()))
        return fail("--sweep chooses its own boots and gives no verdict, so it cannot go with %s",
                    bisect     ? "--bisect"
                    : has_base ? "--base-kernel or --base-append"
                               : "--threshold, --floor, --strict or --accept");
    if (!has_base && (bisect || judging_is_chosen()))
        return fail("%s --base-kernel or --base-append, to compare with",
                    bisect ? "--bisect needs" : "--threshold, --floor, --strict and --accept need");
    if (output && !*output)
        return fail("the output folder's name is empty");
    return output || bisect || fail("boot needs -o DIR; see vdsobench boot --help");
}

static enum exit_status run_pairs(const struct pairing_request *request)
{
    struct pairing_outcome outcome = {0};
    const enum exit_status status = pairing_run(request, &outcome)
                                        ? pair_exit_status(outcome.comparison.verdict)
                                        : EXIT_TROUBLE;
    comparison_free(&outcome.comparison);
    return status;
}

static enum exit_status run_experiment(void)
{
    static struct guest guests[SIDES];
    guests[NEW] = guest;
    const bool ready =
        guest_vary(&guest, base_kernel, base_append, &guests[BASE]) && judging_load();
    const struct pairing_request request = {guests, output, (unsigned)boots ?: DEFAULT_PAIRS,
                                            judging.options, .bisect = bisect};
    const enum exit_status status = !ready   ? EXIT_TROUBLE
                                    : bisect ? bisect_step(&request)
                                             : run_pairs(&request);
    accepted_free(&judging.options.accepted);
    return status;
}

static enum exit_status boot(const struct strings *operands)
{
    if (!check_options() || !read_run_options(operands) || !guest_settle(&guest) ||
        (sweep && !sweep_check_accel(&guest)) || !guest_prepare(&guest) || !check_profiles())
        return EXIT_TROUBLE;
    if (sweep)
        return sweep_run(&guest, (unsigned)boots ?: guest.exact ? 1 : TIMED_ROUNDS, output);
    return guest.in_experiment ? run_experiment() : boots_run(&guest, (unsigned)boots ?: 1, output);
}

static const struct example examples[] = {
    {"vdsobench boot --base-kernel vmlinuz-6.1 --kernel vmlinuz-6.12 -o upgrade",
     "Try a kernel before installing it. Without KVM, add --exact."},
    {"vdsobench boot --kernel bzImage --base-append '' --append pti=on -o pti",
     "Price a boot option."},
    {"vdsobench boot --sweep --kernel vmlinuz-6.12 -o sweep",
     "Price each mitigation. Without KVM, add --exact."},
    {"vdsobench boot --exact --bisect --base-kernel good --kernel bzImage",
     "Judge one step of `git bisect run`."},
    {"vdsobench boot --kernel bzImage -o quick -- --case 'getp*' --time 1",
     "Measure one kernel, and pass options to run."},
    {0},
};

const struct command boot_command = {
    .name = "boot",
    .operands = "[-- RUN-OPTIONS]",
    .max_operands = SIZE_MAX,
    .summary = "measure inside a kernel image, or compare two, under QEMU",
    .description =
        "Boots the kernel with no root, disk image or network, runs `vdsobench run RUN-OPTIONS` "
        "in it, and brings back one ordinary result per boot. Under software emulation a result "
        "is marked as emulated, and compare judges only entry and availability, or with --exact "
        "instructions too.\n"
        "Exits with 1 when a command in the guest did. A boot that panics, hangs or fails "
        "otherwise gives exit 2, and its console and the cause in DIR/N.console.log; the results "
        "of earlier boots stay.\n"
        "With --base-kernel or --base-append it boots BASE and NEW in pairs until their comparison "
        "is settled, prints the findings, and exits as compare does. The same command continues an "
        "experiment that was interrupted.\n"
        "With --sweep it boots with the defaults, with all mitigations off, and without each one, "
        "and prints the bill. That needs KVM or --exact, and runs --suite crossings unless "
        "RUN-OPTIONS choose cases. It exits with 1 if a boot did not switch off just what it "
        "should, and continues in the same way.",
    .options = options,
    .examples = examples,
    .run = boot,
};
