#include "harness/machine/record.h"

#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "harness/machine/parse.h"
#include "harness/worker/protocol.h"
#include "results/meta.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/random.h"
#include "util/text.h"

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

/*
 * The most cycles that 256 no-ops take on a free core with that flag, an eighth added; a busy
 * sibling thread makes it more. Cores with AVX2 dispatch at least four a cycle, and those with
 * FSRM (Ice Lake, Zen 3, Gracemont and later) five. The first match holds.
 */
static const struct {
    const char *flag;
    int cycles;
} free_width_limits[] = {{"fsrm", 58}, {"avx2", 72}};

static void record_free_width_limit(struct result *result, const char *flags)
{
    for (size_t i = 0; i < G_N_ELEMENTS(free_width_limits); i++) {
        g_autofree char *both = parse_matching_words(
            flags, (const char *[]){free_width_limits[i].flag, "hypervisor", NULL});
        if (strchr(both, ' ')) {
            meta_set(result, "cycles.free_width_limit", "%d", free_width_limits[i].cycles);
            return;
        }
    }
}

#define CPU_FOLDER "/sys/devices/system/cpu"
#define CLOCKSOURCE_FOLDER "/sys/devices/system/clocksource/clocksource0"

/* Records the allocated `value`, and frees it. */
static void record(struct result *result, const char *key, char *value)
{
    meta_set(result, key, "%s", g_strstrip(value));
    free(value);
}

/* The first of the allocated strings that is not empty. */
static char *either(char *preferred, char *fallback)
{
    const bool usable = *preferred != '\0';
    free(usable ? fallback : preferred);
    return usable ? preferred : fallback;
}

static char *cpu_id(const char *cpuinfo)
{
    static const char *const fields[] = {
        "vendor_id",   "cpu family",   "model",     "stepping", "CPU implementer", "CPU part",
        "CPU variant", "CPU revision", "mvendorid", "marchid",  "revision"};
    char *id = g_strdup("");
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *value = parse_field(cpuinfo, fields[i]);
        if (*value)
            text_add(&id, "-", "%s", value);
    }
    return id;
}

static char *boost_state(void)
{
    g_autofree char *boost = file_read_setting(CPU_FOLDER "/cpufreq/boost");
    g_autofree char *no_turbo = file_read_setting(CPU_FOLDER "/intel_pstate/no_turbo");
    const bool on = g_str_equal(boost, "1") || g_str_equal(no_turbo, "0");
    return g_strdup(on ? "on" : *boost || *no_turbo ? "off" : "");
}

static void record_cpu(const struct topology *topology, uint32_t cpu, struct result *result)
{
    g_autofree char *cpuinfo = file_read_setting("/proc/cpuinfo");
    /* The cores of a hybrid chip differ, so the description is that of the CPU that is measured. */
    const char *section = strstr(cpuinfo, text_of("processor\t: %u\n", cpu)) ?: cpuinfo;
    g_autofree char *flags = parse_field(section, "flags");
    record(result, "cpu.model",
           either(parse_field(section, "model name"),
                  either(parse_field(section, "cpu"), cpu_id(section))));
    record(result, "cpu.id", cpu_id(section));
    record(result, "cpu.microcode",
           either(parse_field(section, "microcode"),
                  file_read_setting(CPU_FOLDER "/cpu%u/regs/identification/revidr_el1", cpu)));
    record(result, "cpu.topology", topology_describe(topology));
    record(result, "cpu.smt", file_read_setting(CPU_FOLDER "/smt/control"));
    record(result, "cpu.governor",
           file_read_setting(CPU_FOLDER "/cpu%u/cpufreq/scaling_governor", cpu));
    record(result, "cpu.boost", boost_state());
    record(result, "cpu.tsc_flags",
           parse_matching_words(flags, (const char *[]){"*tsc*", "rdpid", NULL}));
    record_free_width_limit(result, flags);
}

static char *hypervisor_by_cpuid(void)
{
#if defined(__x86_64__) || defined(__i386__)
    static const char *const names[][2] = {
        {"KVMKVMKVM", "KVM"},     {"TCGTCGTCGTCG", "QEMU TCG"}, {"Microsoft Hv", "Hyper-V"},
        {"XenVMMXenVMM", "Xen"},  {"VMwareVMware", "VMware"},   {"VBoxVBoxVBox", "VirtualBox"},
        {"bhyve bhyve ", "bhyve"}};
    uint32_t eax, ebx, ecx, edx, signature[4] = {0};
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx >> 31))
        return g_strdup("");
    __cpuid(0x40000000, eax, signature[0], signature[1], signature[2]);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal((const char *)signature, names[i][0]))
            return g_strdup(names[i][1]);
    return g_strdup("unknown");
#else
    g_autofree char *vendor = file_read_setting("/sys/class/dmi/id/sys_vendor");
    g_autofree char *board = file_read_setting("/proc/device-tree/compatible");
    return g_strdup(g_str_equal(vendor, "QEMU") || g_str_equal(board, "linux,dummy-virt") ? "QEMU"
                                                                                          : "");
#endif
}

static char *container_kind(const char *kernel_release)
{
    if (g_str_has_suffix(kernel_release, "-gvisor"))
        return g_strdup("gvisor");
    if (strstr(kernel_release, "Microsoft") || strstr(kernel_release, "WSL"))
        return g_strdup("wsl");
    if (access("/.dockerenv", F_OK) == 0)
        return g_strdup("docker");
    if (access("/run/.containerenv", F_OK) == 0)
        return g_strdup("podman");
    return file_read_setting("/run/systemd/container");
}

static void record_virtualisation(struct result *result)
{
    record(result, "hypervisor",
           either(hypervisor_by_cpuid(), file_read_setting("/sys/hypervisor/type")));
    record(result, "container", container_kind(meta_get(result, "kernel.release")));
    meta_set(result, "guest", "%s", getenv("VDSOBENCH_GUEST") ?: "");
    const bool emulated =
        meta_is(result, "guest", "tcg") || meta_is(result, "hypervisor", "QEMU TCG");
    meta_set(result, "emulated", "%s", emulated ? "yes" : "no");
}

static void record_kernel(struct result *result)
{
    struct utsname system;
    if (uname(&system) == 0) {
        meta_set(result, "arch", "%s", system.machine);
        meta_set(result, "kernel.release", "%s", system.release);
        meta_set(result, "kernel.build", "%s", system.version);
    }
    g_autofree char *version = file_read_setting("/proc/version");
    g_autofree char *command_line = file_read_setting("/proc/cmdline");
    record(result, "kernel.compiler", parse_kernel_compiler(version));
    record(result, "kernel.options", parse_boot_options(command_line));
}

static void record_mitigations(struct result *result)
{
    g_auto(auto_strings) names = {0};
    folder_list(CPU_FOLDER "/vulnerabilities", &names);
    for (size_t i = 0; i < names.count; i++)
        record(result, text_of("mitigation.%s", names.items[i]),
               file_read_setting(CPU_FOLDER "/vulnerabilities/%s", names.items[i]));
}

static char *preloaded_names(void)
{
    g_autofree char *system_wide = file_read_setting("/etc/ld.so.preload");
    char *names = g_strdup("");
    g_auto(auto_strings) paths = {0};
    strings_split(&paths, getenv("LD_PRELOAD") ?: "", ": ");
    strings_split(&paths, system_wide, ": \t\n");
    for (size_t i = 0; i < paths.count; i++)
        text_add(&names, " ", "%s", file_base_name(paths.items[i]));
    return names;
}

static char *time_namespace_offsets(void)
{
    struct stat status;
    if (stat("/proc/self/ns/time", &status) != 0 || status.st_ino == INITIAL_TIME_NAMESPACE)
        return g_strdup("");
    g_autofree char *table = file_read_setting("/proc/self/timens_offsets");
    char *text = NULL;
    g_auto(auto_strings) cells = {0};
    strings_split(&cells, table, " \n");
    for (size_t i = 0; i + 2 < cells.count; i += 3) {
        double seconds = 0, nanoseconds = 0;
        if (text_to_double(cells.items[i + 1], &seconds) &&
            text_to_double(cells.items[i + 2], &nanoseconds))
            text_add(&text, ", ", "%s %+.15g s", cells.items[i], seconds + nanoseconds / 1e9);
    }
    return text ? text : g_strdup("offsets unknown");
}

static void record_process(struct result *result)
{
    static const char *const seccomp_modes[] = {"none", "strict", "filter"};
    g_autofree char *status = file_read_setting("/proc/self/status");
    g_autofree char *seccomp = parse_field(status, "Seccomp");
    uint64_t mode;
    if (text_to_uint64(seccomp, &mode) && mode < G_N_ELEMENTS(seccomp_modes))
        meta_set(result, "process.seccomp", "%s", seccomp_modes[mode]);
    record(result, "process.seccomp_filters", parse_field(status, "Seccomp_filters"));
    record(result, "process.store_bypass", parse_field(status, "Speculation_Store_Bypass"));
    record(result, "process.indirect_branch", parse_field(status, "SpeculationIndirectBranch"));
    record(result, "process.preload", preloaded_names());
    record(result, "process.timens", time_namespace_offsets());
}

/*
 * 64 bits of a 128-bit id, which therefore cannot be recovered. Results store the value and compare
 * it across releases, so the function must not change. Frees `text`.
 */
static char *hash_of(char *text)
{
    uint64_t state = 0;
    for (const char *c = text; *c; c++) {
        state ^= (uint8_t)*c;
        state = random_next(&state);
    }
    char *hash = *text ? g_strdup_printf("%016llx", (unsigned long long)state) : g_strdup("");
    free(text);
    return hash;
}

static void record_identity(struct result *result)
{
    char *machine = file_read_setting("/etc/machine-id");
    text_append(&machine, " %s", meta_get(result, "cpu.id"));
    record(result, "machine_hash", hash_of(machine));
    record(result, "boot_hash", hash_of(file_read_setting("/proc/sys/kernel/random/boot_id")));
}

static void record_clocksource(struct result *result, const char *key)
{
    record(result, key, file_read_setting(CLOCKSOURCE_FOLDER "/current_clocksource"));
}

void record_afterwards(struct result *result)
{
    record_clocksource(result, "clocksource.after");
    record(result, "kernel.tainted", file_read_setting("/proc/sys/kernel/tainted"));
}

void record_machine(const struct topology *topology, uint32_t cpu, struct result *result)
{
    record_kernel(result);
    record_cpu(topology, cpu, result);
    record_virtualisation(result);
    record(result, "clocksource.available",
           file_read_setting(CLOCKSOURCE_FOLDER "/available_clocksource"));
    record_clocksource(result, "clocksource.before");
    record_mitigations(result);
    record_process(result);
    record_identity(result);
}
