#include "harness/machine.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#include "harness/machine_text.h"
#include "harness/worker/protocol.h"
#include "util/files.h"
#include "util/random.h"

/* In cycles: the width witness's 256 instructions at four a cycle, and an eighth to spare. */
enum { FREE_WIDTH_LIMIT = 72 };

#define CPU_FOLDER "/sys/devices/system/cpu"
#define CLOCKSOURCE_FOLDER "/sys/devices/system/clocksource/clocksource0"

/* Records the allocated `value`, and frees it. */
static void record(struct result *result, const char *key, char *value)
{
    meta_set(result, key, "%s", trim(value));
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
    char *id = xstrdup("");
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        char *value = field_of(cpuinfo, fields[i]);
        if (*value)
            append_text(&id, "%s%s", *id ? "-" : "", value);
        free(value);
    }
    return id;
}

/* The cores of a hybrid chip differ, so the description is that of the CPU that is measured. */
static const char *section_of(const char *cpuinfo, uint32_t cpu)
{
    char *heading = xasprintf("processor\t: %u\n", cpu);
    const char *section = strstr(cpuinfo, heading);
    free(heading);
    return section ? section : cpuinfo;
}

static char *boost_state(void)
{
    char *boost = read_setting(CPU_FOLDER "/cpufreq/boost");
    char *no_turbo = read_setting(CPU_FOLDER "/intel_pstate/no_turbo");
    const bool on = equal(boost, "1") || equal(no_turbo, "0");
    char *state = xstrdup(on ? "on" : *boost || *no_turbo ? "off" : "");
    free(boost);
    free(no_turbo);
    return state;
}

static void record_cpu(const struct topology *topology, uint32_t cpu, struct result *result)
{
    char *cpuinfo = read_setting("/proc/cpuinfo");
    const char *section = section_of(cpuinfo, cpu);
    char *flags = field_of(section, "flags");
    record(
        result, "cpu.model",
        either(field_of(section, "model name"), either(field_of(section, "cpu"), cpu_id(section))));
    record(result, "cpu.id", cpu_id(section));
    record(result, "cpu.microcode",
           either(field_of(section, "microcode"),
                  read_setting(CPU_FOLDER "/cpu%u/regs/identification/revidr_el1", cpu)));
    record(result, "cpu.topology", topology_describe(topology));
    record(result, "cpu.smt", read_setting(CPU_FOLDER "/smt/control"));
    record(result, "cpu.governor", read_setting(CPU_FOLDER "/cpu%u/cpufreq/scaling_governor", cpu));
    record(result, "cpu.boost", boost_state());
    record(result, "cpu.tsc_flags",
           matching_words(flags, (const char *[]){"*tsc*", "rdpid", NULL}));
    /* A core with AVX2 dispatches four no-ops a cycle or more, when it has no sibling to serve. */
    char *wide = matching_words(flags, (const char *[]){"avx2", "hypervisor", NULL});
    if (strchr(wide, ' '))
        meta_set(result, "cycles.free_width_limit", "%d", FREE_WIDTH_LIMIT);
    free(wide);
    free(flags);
    free(cpuinfo);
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
        return xstrdup("");
    __cpuid(0x40000000, eax, signature[0], signature[1], signature[2]);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (equal((const char *)signature, names[i][0]))
            return xstrdup(names[i][1]);
    return xstrdup("unknown");
#else
    char *vendor = read_setting("/sys/class/dmi/id/sys_vendor");
    char *board = read_setting("/proc/device-tree/compatible");
    const bool qemu = equal(vendor, "QEMU") || equal(board, "linux,dummy-virt");
    free(vendor);
    free(board);
    return xstrdup(qemu ? "QEMU" : "");
#endif
}

static char *container_kind(const char *kernel_release)
{
    if (ends_with(kernel_release, "-gvisor"))
        return xstrdup("gvisor");
    if (strstr(kernel_release, "Microsoft") || strstr(kernel_release, "WSL"))
        return xstrdup("wsl");
    if (access("/.dockerenv", F_OK) == 0)
        return xstrdup("docker");
    if (access("/run/.containerenv", F_OK) == 0)
        return xstrdup("podman");
    return read_setting("/run/systemd/container");
}

static void record_virtualisation(struct result *result)
{
    const char *guest = getenv("VDSOBENCH_GUEST");
    record(result, "hypervisor",
           either(hypervisor_by_cpuid(), read_setting("/sys/hypervisor/type")));
    record(result, "container", container_kind(meta_get(result, "kernel.release")));
    meta_set(result, "guest", "%s", guest ? guest : "");
    const bool emulated = equal(meta_get(result, "guest"), "tcg") ||
                          equal(meta_get(result, "hypervisor"), "QEMU TCG");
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
    char *version = read_setting("/proc/version"), *command_line = read_setting("/proc/cmdline");
    record(result, "kernel.compiler", kernel_compiler(version));
    record(result, "kernel.options", publishable_boot_options(command_line));
    free(version);
    free(command_line);
}

static void record_mitigations(struct result *result)
{
    struct strings names = {0};
    list_folder(CPU_FOLDER "/vulnerabilities", &names);
    for (size_t i = 0; i < names.count; i++) {
        char *key = xasprintf("mitigation.%s", names.items[i]);
        record(result, key, read_setting(CPU_FOLDER "/vulnerabilities/%s", names.items[i]));
        free(key);
    }
    strings_free(&names);
}

static char *preloaded_names(void)
{
    const char *variable = getenv("LD_PRELOAD");
    char *system_wide = read_setting("/etc/ld.so.preload"), *names = xstrdup("");
    struct strings paths = {0};
    strings_split(&paths, variable ? variable : "", ": ");
    strings_split(&paths, system_wide, ": \t\n");
    for (size_t i = 0; i < paths.count; i++)
        append_text(&names, "%s%s", i ? " " : "", base_name(paths.items[i]));
    strings_free(&paths);
    free(system_wide);
    return names;
}

static char *time_namespace_offsets(void)
{
    struct stat status;
    if (stat("/proc/self/ns/time", &status) != 0 || status.st_ino == INITIAL_TIME_NAMESPACE)
        return xstrdup("");
    char *table = read_setting("/proc/self/timens_offsets"), *text = NULL;
    struct strings cells = {0};
    strings_split(&cells, table, " \n");
    for (size_t i = 0; i + 2 < cells.count; i += 3) {
        double seconds = 0, nanoseconds = 0;
        if (parse_double(cells.items[i + 1], &seconds) &&
            parse_double(cells.items[i + 2], &nanoseconds))
            append_text(&text, "%s%s %+.15g s", text ? ", " : "", cells.items[i],
                        seconds + nanoseconds / 1e9);
    }
    strings_free(&cells);
    free(table);
    return text ? text : xstrdup("offsets unknown");
}

static void record_process(struct result *result)
{
    static const char *const seccomp_modes[] = {"none", "strict", "filter"};
    char *status = read_setting("/proc/self/status"), *seccomp = field_of(status, "Seccomp");
    uint64_t mode;
    if (parse_uint64(seccomp, &mode) && mode < COUNT_OF(seccomp_modes))
        meta_set(result, "process.seccomp", "%s", seccomp_modes[mode]);
    record(result, "process.seccomp_filters", field_of(status, "Seccomp_filters"));
    record(result, "process.store_bypass", field_of(status, "Speculation_Store_Bypass"));
    record(result, "process.indirect_branch", field_of(status, "SpeculationIndirectBranch"));
    record(result, "process.preload", preloaded_names());
    record(result, "process.timens", time_namespace_offsets());
    free(seccomp);
    free(status);
}

/* Half as many bits as the ids that go in, so they cannot be recovered. Frees `text`. */
static char *hash_of(char *text)
{
    uint64_t state = 0;
    for (const char *c = text; *c; c++) {
        state ^= (uint8_t)*c;
        state = random_next(&state);
    }
    char *hash = *text ? xasprintf("%016llx", (unsigned long long)state) : xstrdup("");
    free(text);
    return hash;
}

static void record_identity(struct result *result)
{
    char *machine = read_setting("/etc/machine-id");
    append_text(&machine, " %s", meta_get(result, "cpu.id"));
    record(result, "machine_hash", hash_of(machine));
    record(result, "boot_hash", hash_of(read_setting("/proc/sys/kernel/random/boot_id")));
}

void record_clocksource(struct result *result, const char *key)
{
    record(result, key, read_setting(CLOCKSOURCE_FOLDER "/current_clocksource"));
}

void record_machine(const struct topology *topology, uint32_t cpu, struct result *result)
{
    record_kernel(result);
    record_cpu(topology, cpu, result);
    record_virtualisation(result);
    record(result, "clocksource.available",
           read_setting(CLOCKSOURCE_FOLDER "/available_clocksource"));
    record_clocksource(result, "clocksource.before");
    record_mitigations(result);
    record_process(result);
    record_identity(result);
}
