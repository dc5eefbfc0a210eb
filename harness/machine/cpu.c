#include "harness/machine/cpu.h"

#include "harness/machine/fact.h"
#include "harness/machine/parse.h"
#include "results/meta.h"
#include "util/file.h"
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

/* The fields of /proc/cpuinfo that gVisor leaves unknown or gets wrong, as Linux derives them. */
static char *fields_by_cpuid(void)
{
#if defined(__x86_64__) || defined(__i386__)
    enum { BRAND_LEAVES = 3 };
    uint32_t version = 0, unused, brand[4 * BRAND_LEAVES + 1] = {0};
    __get_cpuid(1, &version, &unused, &unused, &unused);
    for (uint32_t i = 0, *to = brand; i < BRAND_LEAVES; i++, to += 4)
        __get_cpuid(0x80000002 + i, to, to + 1, to + 2, to + 3);
    const uint32_t base = version >> 8 & 0xf;
    const uint32_t family = base == 0xf ? base + (version >> 20 & 0xff) : base;
    const uint32_t model = (version >> 4 & 0xf) | (family >= 6 ? version >> 12 & 0xf0 : 0);
    return g_strdup_printf("model name: %s\ncpu family: %u\nmodel: %u\nstepping: %u\n",
                           (const char *)brand, family, model, version & 0xf);
#else
    return g_strdup("");
#endif
}

/* The cores of a hybrid chip differ, so this starts with the CPU that is measured. */
static char *cpuinfo_of(uint32_t cpu)
{
    g_autofree char *all = file_read_setting("/proc/cpuinfo");
    const char *section = strstr(all, text_of("processor\t: %u\n", cpu)) ?: all;
    g_autofree char *name = parse_field(section, "model name");
    g_autofree char *first = g_str_equal(name, "unknown") ? fields_by_cpuid() : g_strdup("");
    return g_strconcat(first, section, NULL);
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

void cpu_record(const struct topology *topology, uint32_t cpu, struct result *result)
{
    g_autofree char *section = cpuinfo_of(cpu);
    g_autofree char *flags = parse_field(section, "flags");
    fact_record(result, "cpu.model",
                fact_either(parse_field(section, "model name"),
                            fact_either(parse_field(section, "cpu"), cpu_id(section))));
    fact_record(result, "cpu.id", cpu_id(section));
    fact_record(
        result, "cpu.microcode",
        fact_either(parse_field(section, "microcode"),
                    file_read_setting(CPU_FOLDER "/cpu%u/regs/identification/revidr_el1", cpu)));
    fact_record(result, "cpu.topology", topology_describe(topology));
    fact_record(result, "cpu.smt", file_read_setting(CPU_FOLDER "/smt/control"));
    fact_record(result, "cpu.governor",
                file_read_setting(CPU_FOLDER "/cpu%u/cpufreq/scaling_governor", cpu));
    fact_record(result, "cpu.boost", boost_state());
    fact_record(result, "cpu.tsc_flags",
                parse_matching_words(flags, (const char *[]){"*tsc*", "rdpid", NULL}));
    record_free_width_limit(result, flags);
}
