#include "results/setting.h"

#include <fnmatch.h>

#include "results/meta.h"
#include "util/memory.h"
#include "util/strings.h"
#include "util/text.h"

#define MITIGATION_PREFIX "mitigation."

enum {
    /* Boots of one configuration may differ in it. */
    VARIES = 1,
    /* Recorded only by the runs that it applies to, so that its absence says nothing. */
    OPTIONAL = 2,
};

static const struct setting {
    const char *pattern;
    const char *name; /* NULL: the key names itself */
    enum aspect aspect;
    unsigned flags;
} settings[] = {
    {"arch", "architecture", ASPECT_CPU, 0},
    {"cpu.model", "CPU", ASPECT_CPU, 0},
    {"cpu.id", "CPU id", ASPECT_CPU, 0},
    {"cpu.microcode", "microcode", ASPECT_CPU, 0},
    {"cpu.topology", "topology", ASPECT_CPU, 0},
    {"cpu.used", "CPUs used", ASPECT_CPU, VARIES},
    {"cpu.smt", "SMT", ASPECT_CPU, 0},
    {"cpu.governor", "governor", ASPECT_CPU, VARIES},
    {"cpu.boost", "boost", ASPECT_CPU, VARIES},
    {"cpu.tsc_flags", "TSC flags", ASPECT_CPU, VARIES},
    {"hypervisor", "hypervisor", ASPECT_CPU, 0},
    {"guest", "guest", ASPECT_CPU, 0},
    {"emulated", "emulated", ASPECT_CPU, 0},
    {"kernel.release", "kernel", ASPECT_KERNEL, 0},
    {"kernel.build", "kernel build", ASPECT_KERNEL, 0},
    {"kernel.compiler", "kernel compiler", ASPECT_KERNEL, 0},
    {"kernel.options", "boot options", ASPECT_OPTIONS, 0},
    {"clocksource.before", "clocksource", ASPECT_CLOCKSOURCE, VARIES},
    {"clocksource.after", "clocksource at the end", ASPECT_CLOCKSOURCE, VARIES},
    {"clocksource.available", "clocksources on offer", ASPECT_CLOCKSOURCE, VARIES},
    {MITIGATION_PREFIX "*", NULL, ASPECT_MITIGATION, 0},
    {"container", "container", ASPECT_PROCESS, 0},
    {"process.seccomp", "seccomp", ASPECT_PROCESS, 0},
    {"process.seccomp_filters", "seccomp filters", ASPECT_PROCESS, 0},
    {"process.store_bypass", "store bypass", ASPECT_PROCESS, 0},
    {"process.indirect_branch", "indirect branch", ASPECT_PROCESS, 0},
    {"process.preload", "LD_PRELOAD", ASPECT_PROCESS, 0},
    {"process.timens", "time namespace", ASPECT_PROCESS, 0},
    {"libc", "libc", ASPECT_LIBC, 0},
    {"worker.note", "stand-in worker", ASPECT_LIBC, 0},
    {"worker.*", NULL, ASPECT_LIBC, OPTIONAL},
    {"tool.version", "vdsobench", ASPECT_TOOL, VARIES},
    {"tool.compiler", "compiler", ASPECT_TOOL, VARIES},
    {"tool.flags", "compiler flags", ASPECT_TOOL, VARIES},
    {"timer", "timer", ASPECT_TOOL, VARIES},
};

/* Phrases that arch/x86/kernel/cpu/bugs.c renamed without changing what the kernel does. */
static const struct {
    const char *old, *current;
} rewordings[] = {
    {"enhanced ibrs", "enhanced / automatic ibrs"},
    {"full generic retpoline", "retpolines"},
    {"full amd retpoline", "lfence"},
};

static const struct setting *find_setting(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (fnmatch(settings[i].pattern, key, 0) == 0)
            return &settings[i];
    return NULL;
}

const char *setting_name(const char *key)
{
    const struct setting *setting = find_setting(key);
    if (!setting)
        return NULL;
    return setting->name
               ?: key + (setting->aspect == ASPECT_MITIGATION ? strlen(MITIGATION_PREFIX) : 0);
}

/* The clauses of a mitigation in lower case and today's wording, with semicolons between them. */
static char *normal_wording(const char *text)
{
    g_auto(auto_strings) clauses = {0};
    strings_split(&clauses, text, ",;");
    char *normal = text_lower(strings_join(&clauses, ";"));
    for (size_t i = 0; i < G_N_ELEMENTS(rewordings); i++) {
        g_auto(GStrv) pieces = g_strsplit(normal, rewordings[i].old, 0);
        g_free(normal);
        normal = g_strjoinv(rewordings[i].current, pieces);
    }
    return normal;
}

bool setting_same(const char *key, const char *a, const char *b)
{
    if (g_str_equal(a, b))
        return true;
    if (!g_str_has_prefix(key, MITIGATION_PREFIX))
        return false;
    g_autofree char *left = normal_wording(a), *right = normal_wording(b);
    return g_str_equal(left, right);
}

bool setting_same_cpu(const struct result *a, const struct result *b)
{
    return meta_agrees(a, b, "arch") && meta_agrees(a, b, "cpu.model") &&
           meta_agrees(a, b, "cpu.id");
}

bool setting_same_boot(const struct result *a, const struct result *b)
{
    return *meta_get(a, "boot_hash") && meta_agrees(a, b, "boot_hash");
}

/* For a key worker.NAME.FACT: whether both runs had the worker NAME. */
static bool both_have_worker(const struct result *base, const struct result *new, const char *key)
{
    g_autofree char *libc = g_strdup_printf("%.*s.libc", (int)(strrchr(key, '.') - key), key);
    return *meta_get(base, libc) && *meta_get(new, libc);
}

/* Whether the change of `key` only says again what that of a more general key says. */
static bool is_repetition(const struct result *base, const struct result *new, const char *key)
{
    const char *general = g_str_equal(key, "clocksource.after") ? "clocksource.before"
                          : g_str_has_suffix(key, ".libc")      ? "libc"
                                                                : NULL;
    return general && meta_is(base, general, meta_get(base, key)) &&
           meta_is(new, general, meta_get(new, key));
}

static void add_if_different(struct setting_changes *list, const struct result *base,
                             const struct result *new, const char *key)
{
    const char *before = meta_get(base, key);
    const char *after = meta_get(new, key);
    if (setting_same(key, before, after) || is_repetition(base, new, key))
        return;
    const struct setting *setting = find_setting(key);
    if (!setting || ((!*before || !*after) && (meta_is_imported(base) || meta_is_imported(new))))
        return;
    if ((setting->flags & OPTIONAL) && !both_have_worker(base, new, key))
        return;
    *APPEND(list->items, list->count) =
        (struct setting_change){setting->aspect, key, setting_name(key), before, after};
}

static int in_table_order(const void *left, const void *right)
{
    const struct setting_change *a = left, *b = right;
    const struct setting *first = find_setting(a->key), *second = find_setting(b->key);
    return first == second ? strcmp(a->key, b->key) : first < second ? -1 : 1;
}

struct setting_changes setting_changes(const struct result *base, const struct result *new)
{
    struct setting_changes list = {0};
    for (size_t i = 0; i < base->meta_count; i++)
        if (*base->meta[i].value)
            add_if_different(&list, base, new, base->meta[i].key);
    for (size_t i = 0; i < new->meta_count; i++)
        if (!*meta_get(base, new->meta[i].key))
            add_if_different(&list, base, new, new->meta[i].key);
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, in_table_order);
    return list;
}

const char *setting_pooling_obstacle(const struct result *a, const struct result *b)
{
    static const char *const identity[] = {"method", "label", "host", "machine_hash"};
    if (meta_is_imported(a) || meta_is_imported(b))
        return "method";
    for (size_t i = 0; i < G_N_ELEMENTS(identity); i++)
        if (!meta_agrees(a, b, identity[i]))
            return identity[i];
    if (meta_revision(a) != meta_revision(b))
        return "method.revision";
    const struct setting_changes list = setting_changes(a, b);
    const char *obstacle = NULL;
    for (size_t i = 0; i < list.count && !obstacle; i++)
        if (!(find_setting(list.items[i].key)->flags & VARIES))
            obstacle = list.items[i].key;
    free(list.items);
    return obstacle;
}
