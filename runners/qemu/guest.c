#include "runners/qemu/guest.h"

#include <elf.h>
#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "harness/progress.h"
#include "results/setting.h"
#include "runners/qemu/program.h"
#include "runners/qemu/vcpus.h"
#include "util/companion.h"
#include "util/file.h"
#include "util/notify.h"
#include "util/process.h"
#include "util/text.h"
#include "workloads/arch/counter.h"

enum { LARGEST_CHANNEL_MIB = 1024, CALIBRATION_NS = 50000000, GIGAHERTZ_IN_KHZ = 1000000 };
enum { VERSION_SECONDS = 60, LONGEST_VERSION = 1 << 16 };

const char *const accel_names[] = {"kvm", "tcg", NULL};

/*
 * Emulation uses the fullest CPU, so that whatever the host's libraries were built for runs. On
 * arm64 its standard pointer authentication would take most of the time. The x86 timer check
 * panics when a busy host delays an interrupt.
 *
 * Emulated x86 CPUs all read one counter, but do not claim a constant TSC. So Linux 6.1 takes two
 * of AMD's for unsynchronised, 6.12 two packages, and the watchdog of either gives the TSC up when
 * the host is busy. tsc=reliable skips those checks, and yields to tsc=unstable and clocksource=.
 */
static const struct architecture architectures[] = {
    {"x86-64", EM_X86_64, "qemu-system-x86_64", "qemu-system-x86", "pc", "max",
     "console=ttyS0 no_timer_check", SETTING_EMULATED_TSC, NULL},
    {"arm64", EM_AARCH64, "qemu-system-aarch64", "qemu-system-arm", "virt,gic-version=max",
     "max,pauth-impdef=on", "console=ttyAMA0", NULL, "cntfrq=1000000000"},
};

static bool find_driver(struct guest *guest)
{
    if (!guest->programs)
        return (guest->driver = companion_own_path()) != NULL;
    g_autofree char *wanted = g_build_filename(guest->programs, "vdsobench", NULL);
    g_autofree char *real = realpath(wanted, NULL);
    guest->driver = text_intern(real);
    return real || fail_errno("cannot use %s", wanted);
}

static bool find_architecture(struct guest *guest)
{
    g_auto(auto_program) driver = {0}, own = {0};
    if (!program_read(guest->driver, &driver) || !program_read("/proc/self/exe", &own))
        return false;
    guest->foreign = driver.machine != own.machine;
    for (size_t i = 0; i < G_N_ELEMENTS(architectures); i++)
        if (architectures[i].elf_machine == driver.machine)
            guest->architecture = &architectures[i];
    if (!guest->foreign && guest->library_path.count)
        return fail("--library-path is for --programs of another architecture; these use the "
                    "host's libraries");
    return guest->architecture ||
           fail("guests are x86-64 or arm64, and %s is built for neither", guest->driver);
}

static bool check_architecture(const struct guest *guest)
{
    const char *own = guest->architecture->name, *other = guest->image.architecture;
    if (!other || g_str_equal(other, own))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(architectures); i++)
        if (g_str_equal(other, architectures[i].name))
            return fail("%s is an %s kernel, and the programs are for %s: name a build for %s "
                        "with --programs",
                        guest->kernel, other, own, other);
    return fail("guests are x86-64 or arm64, and %s is a kernel for %s", guest->kernel, other);
}

static bool open_kernel(struct guest *guest)
{
    if (!kernel_open(guest->kernel, guest->in_experiment, &guest->image) ||
        !check_architecture(guest))
        return false;
    if (guest->image.has_boot_options)
        notify("the boot options inside %s are not used: give those that matter with --append",
               guest->kernel);
    return true;
}

bool guest_choose_accel(struct guest *guest, int kvm_error)
{
    if (guest->accel == ACCEL_AUTO)
        guest->accel = guest->foreign || guest->exact || kvm_error ? ACCEL_TCG : ACCEL_KVM;
    if (guest->accel == ACCEL_TCG)
        return true;
    static struct vcpus vcpus;
    guest->vcpus = &vcpus;
    if (guest->exact)
        return fail("--exact counts under software emulation, so it cannot go with --accel kvm");
    if (guest->foreign)
        return fail("KVM cannot run an %s guest on this machine", guest->architecture->name);
    return !kvm_error || fail("cannot use /dev/kvm: %s", strerror(kvm_error));
}

static uint64_t monotonic_ns(void)
{
    return (uint64_t)(harness_seconds() * 1e9);
}

static bool has_own_icount(const struct guest *guest)
{
    return guest->qemu_arguments && strstr(guest->qemu_arguments, "-icount");
}

/*
 * Emulation shows an x86 guest the host's TSC. On a busy host the kernel's own calibration can be
 * out by a factor of ten, and then every time limit in the guest is too.
 */
static double emulated_tsc_khz(const struct guest *guest)
{
    if (guest->accel != ACCEL_TCG || guest->architecture->elf_machine != EM_X86_64)
        return 0;
    if (guest->exact)
        return GIGAHERTZ_IN_KHZ;
    if (guest->foreign || has_own_icount(guest))
        return 0;
    return isnan(harness_seconds()) ? 0 : counter_hz(monotonic_ns, CALIBRATION_NS) / 1000;
}

static const char *qemu_program(const struct guest *guest)
{
    return guest->qemu ?: guest->architecture->qemu;
}

bool guest_lacks_qemu(const struct guest *guest)
{
    if (guest->qemu || fail_cause() != ENOENT)
        return false;
    return fail("%s; Debian's package is %s", fail_message(), guest->architecture->package);
}

/* It starts with "QEMU emulator version 7.2.19 (Debian ...)". */
static bool ask_qemu_version(struct guest *guest)
{
    const char *const words[] = {qemu_program(guest), "--version", NULL};
    g_autoptr(FILE) output = file_shared();
    int status;
    if (!output ||
        !process_run(words, NULL, fileno(output), fileno(output), VERSION_SECONDS, &status))
        return guest_lacks_qemu(guest);
    g_autofree char *text = file_read(file_path_of(output), LONGEST_VERSION, NULL);
    char version[32];
    if (status != 0 || !text || sscanf(text, "QEMU emulator version %31s", version) != 1)
        return fail("%s --version does not give QEMU's version, on which results depend", words[0]);
    guest->qemu_version = text_intern(version);
    return true;
}

/* All virtual CPUs advance one count, so a second one would add its instructions to a call's. */
static bool prepare_counting(struct guest *guest)
{
    if (!g_str_equal(guest->smp, "1"))
        return fail("--exact needs a guest with one CPU, and --smp is %s", guest->smp);
    if (has_own_icount(guest))
        return fail("--exact sets QEMU's -icount: take it out of --qemu-args");
    return true;
}

bool guest_settle(struct guest *guest)
{
    guest->smp = guest->smp ?: guest->exact ? "1" : "2";
    guest->kvm_error =
        guest->accel == ACCEL_TCG || access("/dev/kvm", R_OK | W_OK) == 0 ? 0 : errno;
    return find_driver(guest) && find_architecture(guest) &&
           guest_choose_accel(guest, guest->kvm_error) &&
           (!guest->exact || prepare_counting(guest));
}

bool guest_prepare(struct guest *guest)
{
    if (!open_kernel(guest))
        return false;
    guest->tsc_khz = emulated_tsc_khz(guest);
    return !(guest->exact || guest->in_experiment) || ask_qemu_version(guest);
}

bool guest_vary(const struct guest *guest, const char *kernel, const char *append,
                struct guest *twin)
{
    *twin = *guest;
    twin->kernel = kernel ?: guest->kernel;
    twin->append = append ?: guest->append;
    return !kernel || open_kernel(twin);
}

/* The guest's files can fill half of its memory, and a PCI region's size is a power of two. */
size_t guest_channel_size(const struct guest *guest)
{
    const uint64_t least_mib = MIN(guest->memory_mib / 2, LARGEST_CHANNEL_MIB);
    return (size_t)1 << (20 + g_bit_storage(least_mib - 1));
}

/* The user's come last, since of two values the kernel mostly keeps the later. */
static const char *boot_options(const struct guest *guest)
{
    const struct architecture *architecture = guest->architecture;
    g_autofree char *options = g_strdup(architecture->boot_options);
    if (guest->accel == ACCEL_TCG && architecture->emulated_boot_options)
        text_append(&options, " %s", architecture->emulated_boot_options);
    if (guest->tsc_khz > 0)
        text_append(&options, " tsc_early_khz=%.0f", guest->tsc_khz);
    /*
     * Finding an object's slab takes an instruction more from a page behind its first, and a call
     * reuses one object for a whole boot. Slabs of one page leave that nothing to vary.
     */
    if (guest->exact)
        text_append(&options, " slub_max_order=0");
    /* An oops panics, a panic reboots at once, and with -no-reboot that ends QEMU. */
    return text_of("%s oops=panic panic=-1 %s", options, guest->append ?: "");
}

const char *guest_cpu_model(const struct guest *guest)
{
    return guest->cpu_model
               ?: guest->accel == ACCEL_KVM ? "host"
                                            : guest->architecture->emulated_cpu;
}

void guest_command_line(const struct guest *guest, const char *initramfs, const char *channel,
                        struct strings *words)
{
    const struct architecture *architecture = guest->architecture;
    const char *counting = guest->exact ? architecture->counting_cpu : NULL;
    const char *const options[][2] = {
        {"-machine", architecture->machine},
        /* With a thread per CPU, QEMU can run a stale copy of code that the kernel is patching. */
        {"-accel", guest->accel == ACCEL_KVM ? "kvm" : "tcg,thread=single"},
        {"-cpu", text_of("%s%s%s", guest_cpu_model(guest), counting ? "," : "", counting ?: "")},
        {"-smp", guest->smp},
        {"-m", text_of("%lluM", (unsigned long long)guest->memory_mib)},
        {"-object", text_of("memory-backend-file,id=answer,share=on,mem-path=%s,size=%zu", channel,
                            guest_channel_size(guest))},
        {"-device", "ivshmem-plain,memdev=answer"},
        {"-kernel", guest->image.unpacked ? file_path_of(guest->image.unpacked) : guest->kernel},
        {"-initrd", initramfs},
        {"-append", boot_options(guest)},
    };
    strings_add(words, qemu_program(guest));
    strings_split(words, "-nodefaults -no-user-config -display none -nic none -serial stdio", " ");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        strings_add(words, options[i][0]);
        strings_add(words, options[i][1]);
        g_strstrip(words->items[words->count - 1]);
    }
    /* An instruction takes 1 ns of the guest's time, and a sleep none of the host's. */
    strings_split(words, guest->exact ? "-icount shift=0,sleep=off" : "", " ");
    strings_add(words, "-no-reboot");
    strings_split(words, guest->qemu_arguments ?: "", " \t\n");
}
