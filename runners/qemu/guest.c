
#include "runners/qemu/guest.h"

#include <elf.h>
#include <errno.h>
#include <math.h>

#include <unistd.h>

#include "harness/progress.h"
#include "runners/qemu/program.h"
#include "util/companion.h"
#include "util/file.h"
#include "util/text.h"
#include "workloads/arch/counter.h"

enum { LARGEST_CHANNEL_MIB = 1024, KERNEL_HEAD_SIZE = 1024, CALIBRATION_NS = 50000000 };

const char *const accel_names[] = {"kvm", "tcg", NULL};

/*
 * Emulation uses the fullest CPU, so that whatever the host's libraries were built for runs. On
 * arm64 its standard pointer authentication would take most of the time. The x86 timer check
 * panics when a busy host delays an interrupt.
 */
static const struct architecture architectures[] = {
    {"x86-64", EM_X86_64, "qemu-system-x86_64", "qemu-system-x86", "pc", "max",
     "console=ttyS0 no_timer_check", 0x202, "HdrS"},
    {"arm64", EM_AARCH64, "qemu-system-aarch64", "qemu-system-arm", "virt,gic-version=max",
     "max,pauth-impdef=on", "console=ttyAMA0", 0x38, "ARM\x64"},
};

static bool read_machine(const char *path, uint16_t *machine)
{
    g_auto(auto_program) program = {0};
    const bool read = program_read(path, &program);
    *machine = program.machine;
    return read;
}

char *guest_find_companion(const struct guest *guest, const char *name)
{
    if (!guest->programs)
        return companion_find(name);
    const int length = (int)(file_base_name(guest->driver) - guest->driver);
    char *path = g_strdup_printf("%.*s%s", length, guest->driver, name);
    if (file_is_regular(path))
        return path;
    fail_set(false, "cannot find %s: --programs names a build folder", path);
    free(path);
    return NULL;
}

static bool find_driver(struct guest *guest)
{
    g_autofree char *wanted = guest->programs ? g_build_filename(guest->programs, "vdsobench", NULL)
                                              : companion_own_path();
    if (!wanted)
        return false;
    guest->driver = realpath(wanted, NULL);
    return guest->driver || fail_errno("cannot use %s", wanted);
}

static bool find_architecture(struct guest *guest)
{
    uint16_t machine, own_machine;
    if (!read_machine(guest->driver, &machine) || !read_machine("/proc/self/exe", &own_machine))
        return false;
    guest->foreign = machine != own_machine;
    for (size_t i = 0; i < G_N_ELEMENTS(architectures); i++)
        if (architectures[i].elf_machine == machine)
            guest->architecture = &architectures[i];
    if (!guest->foreign && guest->library_path.count)
        return fail("--library-path is for --programs of another architecture; these use the "
                    "host's libraries");
    return guest->architecture ||
           fail("guests are x86-64 or arm64, and %s is built for neither", guest->driver);
}

/* An image that is not recognised may be compressed or ELF, so it is passed on to QEMU. */
static bool check_kernel(const struct guest *guest)
{
    char head[KERNEL_HEAD_SIZE];
    FILE *file = fopen(guest->kernel, "re");
    if (!file)
        return fail_errno("cannot read the kernel %s", guest->kernel);
    const bool whole = fread(head, sizeof head, 1, file) == 1;
    fclose(file);
    if (!whole)
        return fail("%s is not a kernel image", guest->kernel);
    for (size_t i = 0; i < G_N_ELEMENTS(architectures); i++) {
        const struct architecture *other = &architectures[i];
        if (other != guest->architecture &&
            memcmp(head + other->magic_offset, other->magic, strlen(other->magic)) == 0)
            return fail("%s is an %s kernel, and the programs are for %s: name a build for %s "
                        "with --programs",
                        guest->kernel, other->name, guest->architecture->name, other->name);
    }
    return true;
}

bool guest_choose_accel(struct guest *guest, int kvm_error)
{
    if (guest->accel == ACCEL_AUTO)
        guest->accel = guest->foreign || kvm_error ? ACCEL_TCG : ACCEL_KVM;
    if (guest->accel == ACCEL_TCG)
        return true;
    if (guest->foreign)
        return fail("KVM cannot run an %s guest on this machine", guest->architecture->name);
    return !kvm_error || fail("cannot use /dev/kvm: %s", strerror(kvm_error));
}

static int kvm_access_error(void)
{
    return access("/dev/kvm", R_OK | W_OK) == 0 ? 0 : errno;
}

static uint64_t monotonic_ns(void)
{
    return (uint64_t)(harness_seconds() * 1e9);
}

/*
 * Emulation shows an x86 guest the host's TSC. On a busy host the kernel's own calibration can be
 * out by a factor of ten, and then every time limit in the guest is too.
 */
static double emulated_tsc_khz(const struct guest *guest)
{
    if (guest->accel != ACCEL_TCG || guest->foreign ||
        guest->architecture->elf_machine != EM_X86_64 ||
        (guest->qemu_arguments && strstr(guest->qemu_arguments, "-icount")))
        return 0;
    return isnan(harness_seconds()) ? 0 : counter_hz(monotonic_ns, CALIBRATION_NS) / 1000;
}

bool guest_prepare(struct guest *guest)
{
    if (!find_driver(guest) || !find_architecture(guest) || !check_kernel(guest) ||
        !guest_choose_accel(guest, guest->accel == ACCEL_TCG ? 0 : kvm_access_error()))
        return false;
    guest->tsc_khz = emulated_tsc_khz(guest);
    return true;
}

void guest_free(struct guest *guest)
{
    strings_free(&guest->library_path);
    strings_free(&guest->run_arguments);
    strings_free(&guest->workers);
    free(guest->driver);
}

/* The guest's files can fill half of its memory, and a PCI region's size is a power of two. */
size_t guest_channel_size(const struct guest *guest)
{
    size_t mib = 1;
    while (mib < guest->memory_mib / 2 && mib < LARGEST_CHANNEL_MIB)
        mib *= 2;
    return mib << 20;
}

static void add_option(struct strings *words, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

static void add_option(struct strings *words, const char *name, const char *format, ...)
{
    g_autofree char *value = TEXT_OF_ARGUMENTS(format);
    strings_add(words, name);
    strings_add(words, g_strstrip(value));
}

void guest_command_line(const struct guest *guest, const char *initramfs, const char *channel,
                        struct strings *words)
{
    const struct architecture *architecture = guest->architecture;
    const char *usual_cpu = guest->accel == ACCEL_KVM ? "host" : architecture->emulated_cpu;
    strings_add(words, guest->qemu ?: architecture->qemu);
    strings_split(words, "-nodefaults -no-user-config -display none -nic none -serial stdio", " ");
    add_option(words, "-machine", "%s", architecture->machine);
    /* With a thread per CPU, QEMU can run a stale copy of code that the kernel is patching. */
    add_option(words, "-accel", "%s%s", accel_names[guest->accel],
               guest->accel == ACCEL_TCG ? ",thread=single" : "");
    add_option(words, "-cpu", "%s", guest->cpu_model ?: usual_cpu);
    add_option(words, "-smp", "%s", guest->smp);
    add_option(words, "-m", "%lluM", (unsigned long long)guest->memory_mib);
    add_option(words, "-object", "memory-backend-file,id=answer,share=on,mem-path=%s,size=%zu",
               channel, guest_channel_size(guest));
    add_option(words, "-device", "ivshmem-plain,memdev=answer");
    add_option(words, "-kernel", "%s", guest->kernel);
    add_option(words, "-initrd", "%s", initramfs);
    char tsc[64] = "";
    if (guest->tsc_khz > 0)
        snprintf(tsc, sizeof tsc, " tsc_early_khz=%.0f", guest->tsc_khz);
    /* An oops panics, a panic reboots at once, and with -no-reboot that ends QEMU. */
    add_option(words, "-append", "%s%s oops=panic panic=-1 %s", architecture->boot_options, tsc,
               guest->append ?: "");
    strings_add(words, "-no-reboot");
    strings_split(words, guest->qemu_arguments ?: "", " \t\n");
}
