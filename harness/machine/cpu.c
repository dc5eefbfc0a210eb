#include "harness/machine/cpu.h"

#include "harness/machine/fact.h"
#include "harness/machine/parse.h"
#include "results/meta.h"
#include "util/file.h"
#include "util/text.h"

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
    g_autofree char *cpuinfo = file_read_setting("/proc/cpuinfo");
    /* The cores of a hybrid chip differ, so the description is that of the CPU that is measured. */
    const char *section = strstr(cpuinfo, text_of("processor\t: %u\n", cpu)) ?: cpuinfo;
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
