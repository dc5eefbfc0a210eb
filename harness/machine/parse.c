#include "harness/machine/parse.h"

#include <fnmatch.h>

#include "util/text.h"

char *parse_field(const char *text, const char *name)
{
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line != '\0') {
        if (!text_starts_with(line, name))
            continue;
        const char *value = line + strlen(name) + strspn(line + strlen(name), " \t");
        if (*value++ != ':')
            continue;
        value += strspn(value, " \t");
        return g_strndup(value, strcspn(value, "\n"));
    }
    return g_strdup("");
}

static bool matches_any(const char *word, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, word, FNM_PATHNAME) == 0)
            return true;
    return false;
}

char *parse_matching_words(const char *text, const char *const *patterns)
{
    g_auto(auto_strings) words = {0};
    strings_split(&words, text, " ");
    char *kept = g_strdup("");
    for (size_t i = 0; i < words.count; i++)
        if (matches_any(words.items[i], patterns))
            text_add(&kept, " ", "%s", words.items[i]);
    return kept;
}

/* clang-format off */
static const char *const publishable_options[] = {
    /* Mitigations. */
    "mitigations", "pti", "nopti", "kpti", "spectre_*", "nospectre_*", "spec_*", "nospec_*", "ssbd",
    "retbleed", "l1tf", "l1d_flush", "mds", "tsx", "tsx_async_abort", "mmio_stale_data", "srbds",
    "gather_data_sampling", "reg_file_data_sampling", "indirect_target_selection", "tsa", "vmscape",
    "noibrs", "noibpb", "no_entry_flush", "no_uaccess_flush", "no_stf_barrier", "nobp",
    /* The entry path. */
    "vdso", "vdso32", "vsyscall", "ia32_emulation", "fred", "cfi", "ibt", "nosmap", "nosmep",
    "nopcid", "noinvpcid", "nofsgsbase", "clearcpuid", "randomize_kstack_offset", "audit",
    "hardened_usercopy", "init_on_alloc", "init_on_free", "nokaslr", "norandmaps", "arm64.no*",
    "dis_ucode_ldr", "lsm", "security", "selinux", "apparmor", "random.trust_*",
    /* Time. */
    "clocksource", "clocksource.*", "tsc", "notsc", "hpet", "nohpet", "highres",
    "no_kvmclock*", "nohz", "nohz_full", "skew_tick", "nmi_watchdog", "nowatchdog",
    /* Scheduling and power. */
    "preempt", "isolcpus", "rcu_nocbs", "nosmt", "smt", "maxcpus", "nr_cpus", "threadirqs", "idle",
    "intel_pstate", "amd_pstate", "intel_idle.max_cstate", "processor.max_cstate", "cpuidle.off",
    "cpufreq.default_governor", NULL,
};
/* clang-format on */

/* The kernel takes - and _ in an option's name as the same. */
static bool is_option_of(const char *option, const char *const *patterns)
{
    g_autofree char *name = g_strndup(option, strcspn(option, "="));
    return matches_any(g_strdelimit(name, "-", '_'), patterns);
}

static size_t option_length(const char *text)
{
    size_t length = 0;
    for (bool quoted = false; text[length] && (quoted || text[length] != ' '); length++)
        quoted ^= text[length] == '"';
    return length;
}

char *parse_boot_options(const char *command_line)
{
    char *kept = g_strdup("");
    for (bool for_init = false; !for_init && *(command_line += strspn(command_line, " "));) {
        g_autofree char *option = g_strndup(command_line, option_length(command_line));
        command_line += strlen(option);
        for_init = g_str_equal(option, "--");
        if (is_option_of(option, publishable_options))
            text_add(&kept, " ", "%s", option);
    }
    return kept;
}

struct strings parse_option_values(const char *options, const char *name)
{
    g_auto(auto_strings) words = {0};
    strings_split(&words, options, " ");
    struct strings values = {0};
    for (size_t i = 0; i < words.count; i++) {
        char *equals = strchr(words.items[i], '=');
        if (equals && is_option_of(words.items[i], (const char *[]){name, NULL}))
            strings_add(&values, g_strstrip(g_strdelimit(equals + 1, "\"", ' ')));
    }
    return values;
}

/* "Linux version RELEASE (user@host) (compiler, linker) #1 ...", with nested brackets. */
char *parse_kernel_compiler(const char *version)
{
    const char *builder = strchr(version, '@');
    const char *start = builder ? strstr(builder, ") (") : NULL;
    if (!start)
        return g_strdup("");
    start += strlen(") (");
    size_t length = 0;
    for (int depth = 1; start[length]; length++) {
        depth += (start[length] == '(') - (start[length] == ')');
        if (depth == 0 || (depth == 1 && start[length] == ','))
            break;
    }
    return g_strndup(start, length);
}

/* "unconfined", or "PROFILE (MODE)". */
char *parse_apparmor_mode(const char *label)
{
    static const char *const modes[] = {"enforce", "complain", "kill",
                                        "user",    "mixed",    "unconfined"};
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
        if (g_str_has_suffix(label, text_of(" (%s)", modes[i])))
            return g_strdup(modes[i]);
    return g_strdup(g_str_equal(label, "unconfined") ? label : "");
}
