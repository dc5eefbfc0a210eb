#include "harness/machine/kconfig.h"

#include <zlib.h>

#include "harness/machine/fact.h"
#include "harness/machine/parse.h"
#include "results/meta.h"
#include "util/file.h"
#include "util/text.h"

enum { CONFIG_LIMIT = 4 << 20 };

/*
 * Each is a name, and then any other that it has had. Results store the first, and an option that
 * a result does not list counts as unset: so a further option needs a further key.
 */
/* clang-format off */
static const char *const listed_options[][2] = {
    /* Mitigations. */
    {"MITIGATION_PAGE_TABLE_ISOLATION", "PAGE_TABLE_ISOLATION"}, {"UNMAP_KERNEL_AT_EL0"},
    {"MITIGATION_RETPOLINE", "RETPOLINE"}, {"MITIGATION_RETHUNK", "RETHUNK"},
    {"MITIGATION_SLS", "SLS"}, {"MITIGATION_CALL_DEPTH_TRACKING", "CALL_DEPTH_TRACKING"},
    /* Hardening. */
    {"X86_KERNEL_IBT"}, {"CFI", "CFI_CLANG"}, {"SHADOW_CALL_STACK"}, {"ARM64_PTR_AUTH_KERNEL"},
    {"ARM64_BTI_KERNEL"}, {"ARM64_SW_TTBR0_PAN"}, {"STACKPROTECTOR_STRONG"},
    {"INIT_STACK_ALL_ZERO"}, {"INIT_STACK_ALL_PATTERN"}, {"ZERO_CALL_USED_REGS"},
    {"KSTACK_ERASE", "GCC_PLUGIN_STACKLEAK"}, {"HARDENED_USERCOPY"},
    /* The entry path, and the accounting on it. */
    {"X86_FRED"}, {"PARAVIRT_XXL"}, {"ARM64_PSEUDO_NMI"}, {"RSEQ"}, {"AUDITSYSCALL"},
    {"VIRT_CPU_ACCOUNTING_GEN"}, {"VIRT_CPU_ACCOUNTING_NATIVE"}, {"NO_HZ_FULL"},
    {"CONTEXT_TRACKING_USER_FORCE", "CONTEXT_TRACKING_FORCE"}, {"IRQ_TIME_ACCOUNTING"},
    {"PARAVIRT_TIME_ACCOUNTING"},
    /* Scheduling. */
    {"HZ"}, {"PREEMPT_NONE"}, {"PREEMPT_VOLUNTARY"}, {"PREEMPT"}, {"PREEMPT_LAZY"},
    {"PREEMPT_RT"}, {"PREEMPT_DYNAMIC"},
    /* Code generation. */
    {"CC_OPTIMIZE_FOR_SIZE"}, {"LTO_CLANG"}, {"FRAME_POINTER"}, {"JUMP_LABEL"},
    {"FUNCTION_TRACER"},
    /* Debugging. */
    {"DEBUG_ENTRY"}, {"DEBUG_RSEQ"}, {"DEBUG_PREEMPT"}, {"TRACE_IRQFLAGS"}, {"LOCKDEP"},
    {"KASAN"}, {"KCSAN"}, {"KMSAN"}, {"UBSAN"}, {"KCOV"}, {"GCOV_KERNEL"},
};
/* clang-format on */

/* Points at the option's value, which ends with its line; NULL if it is not set. */
static const char *value_of(const char *config, const char *name)
{
    g_autofree char *start = g_strconcat("\nCONFIG_", name, "=", NULL);
    const char *line = name ? strstr(config, start) : NULL;
    return line ? line + strlen(start) : NULL;
}

char *kconfig_select(const char *config)
{
    char *kept = g_strdup("");
    for (size_t i = 0; i < G_N_ELEMENTS(listed_options); i++) {
        const char *const *names = listed_options[i];
        const char *value = value_of(config, names[0]) ?: value_of(config, names[1]);
        if (value && *value == 'y')
            text_add(&kept, " ", "%s", names[0]);
        else if (value && g_ascii_isdigit(*value))
            text_add(&kept, " ", "%s=%lu", names[0], strtoul(value, NULL, 10));
    }
    return kept;
}

/* As kstrtobool() reads it, but for t and f, which only newer kernels take. NULL if it refuses. */
static const char *switch_state(const char *value)
{
    g_autofree char *word = g_ascii_strdown(value, -1);
    if (*word == 'y' || *word == '1' || g_str_has_prefix(word, "on"))
        return "on";
    if (*word == 'n' || *word == '0' || g_str_has_prefix(word, "of"))
        return "off";
    return *word == 't' || *word == 'f' ? "" : NULL;
}

/* Until 5.17 it was built wherever the architecture had it, and only its default was an option. */
static bool can_randomise_stack(const char *config)
{
    return value_of(config, "RANDOMIZE_KSTACK_OFFSET") ||
           strstr(config, "CONFIG_RANDOMIZE_KSTACK_OFFSET_DEFAULT");
}

const char *kconfig_stack_randomisation(const char *config, const char *boot_options)
{
    g_auto(auto_strings) values = parse_option_values(boot_options, "randomize_kstack_offset");
    const char *asked = NULL;
    for (size_t i = 0; i < values.count; i++)
        asked = switch_state(values.items[i]) ?: asked;
    if (!*config)
        return asked && g_str_equal(asked, "off") ? "off" : "";
    if (!can_randomise_stack(config))
        return "off";
    return asked ?: value_of(config, "RANDOMIZE_KSTACK_OFFSET_DEFAULT") ? "on" : "off";
}

/* zlib reads a plain file as it is. "" unless all of it was read, and it is a configuration. */
static char *read_config(const char *path)
{
    gzFile file = gzopen(path, "re");
    if (!file)
        return g_strdup("");
    char *text = g_malloc(CONFIG_LIMIT + 1);
    const int size = gzread(file, text, CONFIG_LIMIT);
    text[gzclose(file) == Z_OK && size > 0 && size < CONFIG_LIMIT ? size : 0] = '\0';
    if (!value_of(text, "HZ"))
        *text = '\0';
    return text;
}

static char *running_config(const char *release)
{
    const char *const places[] = {"/proc/config.gz", text_of("/boot/config-%s", release),
                                  text_of("/lib/modules/%s/config", release)};
    char *config = g_strdup("");
    for (size_t i = 0; i < G_N_ELEMENTS(places) && !*config; i++)
        config = fact_either(config, read_config(places[i]));
    return config;
}

void kconfig_record(struct result *result)
{
    g_autofree char *config = running_config(meta_get(result, "kernel.release"));
    g_autofree char *command_line = file_read_setting("/proc/cmdline");
    fact_record(result, "kernel.config", kconfig_select(config));
    if (*command_line)
        meta_set(result, "kernel.stack_randomisation", "%s",
                 kconfig_stack_randomisation(config, meta_get(result, "kernel.options")));
}
