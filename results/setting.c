#include "results/setting.h"

#include <fnmatch.h>

#include "results/counts.h"
#include "results/meta.h"
#include "util/memory.h"
#include "util/text.h"

#define PLUGIN_PREFIX "plugin."
#define DIGEST_SUFFIX ".sha256"

enum {
    /* Boots of one configuration may differ in it. */
    VARIES = 1,
    /* Recorded only by the runs that it applies to, so that its absence says nothing. */
    OPTIONAL = 2,
    /* Older results lack it, or it can be unreadable: so it is never empty where it is known. */
    MAY_LACK = 4,
    WORD_LIST = 8,
    /* Empty says something only if the run could read sysfs, which a sandbox may hide. */
    FROM_SYSFS = 16,
    /* A digest against which a secret could be guessed: a number stands in for it. */
    PRIVATE = 32,
};

static const struct setting {
    const char *pattern;
    const char *name; /* NULL: the key names itself */
    enum aspect aspect;
    unsigned flags;
} settings[] = {
    {"process.traced", "traced", ASPECT_RUN, MAY_LACK},
    {"machine.sandbox", "sandbox", ASPECT_RUN, 0},
    {"cpu.pinned", "pinned", ASPECT_RUN, 0},
    {"kernel.ftrace", "ftrace", ASPECT_HOOKS, MAY_LACK},
    {"kernel.audit", "audit", ASPECT_HOOKS, MAY_LACK},
    {"process.audit", "audit context", ASPECT_HOOKS, MAY_LACK},
    {"kernel.audit_rules", "audit rules", ASPECT_HOOKS, MAY_LACK},
    {"kernel.stack_randomisation", "stack randomisation", ASPECT_HOOKS, MAY_LACK},
    {"kernel.lsm", "security modules", ASPECT_HOOKS, MAY_LACK},
    {"process.lsm", "confinement", ASPECT_HOOKS, MAY_LACK},
    {"arch", "architecture", ASPECT_CPU, 0},
    {"cpu.model", "CPU", ASPECT_CPU, 0},
    {"cpu.id", "CPU id", ASPECT_CPU, 0},
    {"cpu.microcode", "microcode", ASPECT_CPU, MAY_LACK},
    {"cpu.topology", "topology", ASPECT_CPU, MAY_LACK},
    {"cpu.used", "CPUs used", ASPECT_CPU, VARIES},
    {"cpu.smt", "SMT", ASPECT_CPU, FROM_SYSFS},
    {"cpu.governor", "governor", ASPECT_CPU, VARIES | FROM_SYSFS},
    {"cpu.boost", "boost", ASPECT_CPU, VARIES | FROM_SYSFS},
    {"cpu.tsc_flags", "TSC flags", ASPECT_CPU, VARIES},
    {"hypervisor", "hypervisor", ASPECT_CPU, 0},
    {"guest", "guest", ASPECT_CPU, 0},
    {"emulated", "emulated", ASPECT_CPU, 0},
    {"boot.cpu_model", "emulated CPU", ASPECT_CPU, MAY_LACK},
    {"boot.qemu", "QEMU", ASPECT_CPU, MAY_LACK},
    {"kernel.release", "kernel", ASPECT_KERNEL, 0},
    {"kernel.build", "kernel build", ASPECT_KERNEL, 0},
    {"kernel.compiler", "kernel compiler", ASPECT_KERNEL, MAY_LACK},
    {"kernel.config", "kernel configuration", ASPECT_KERNEL, MAY_LACK | WORD_LIST},
    {"kernel.options", "boot options", ASPECT_OPTIONS, 0},
    {"clocksource.before", "clocksource", ASPECT_CLOCKSOURCE, VARIES | FROM_SYSFS},
    {"clocksource.after", "clocksource at the end", ASPECT_CLOCKSOURCE, VARIES | FROM_SYSFS},
    {"clocksource.available", "clocksources on offer", ASPECT_CLOCKSOURCE, VARIES | FROM_SYSFS},
    {MITIGATION_PREFIX "*", NULL, ASPECT_MITIGATION, FROM_SYSFS},
    {"container", "container", ASPECT_PROCESS, 0},
    {"process.seccomp", "seccomp", ASPECT_PROCESS, 0},
    {"process.seccomp_filters", "seccomp filters", ASPECT_PROCESS, MAY_LACK},
    {"process.store_bypass", "store bypass", ASPECT_PROCESS, MAY_LACK},
    {"process.indirect_branch", "indirect branch", ASPECT_PROCESS, MAY_LACK},
    {"process.preload", "LD_PRELOAD", ASPECT_PROCESS, 0},
    {"process.namespaces", "namespaces", ASPECT_PROCESS, MAY_LACK},
    {"process.timens", "time namespace", ASPECT_PROCESS, 0},
    {"condition.*.wrapper.sha256", NULL, ASPECT_PROCESS, MAY_LACK | PRIVATE},
    {"condition.*", NULL, ASPECT_PROCESS, MAY_LACK},
    {"libc", "libc", ASPECT_LIBC, 0},
    {"worker.note", "stand-in worker", ASPECT_LIBC, 0},
    {"worker.*.rseq", NULL, ASPECT_LIBC, OPTIONAL | MAY_LACK},
    {"worker.*" DIGEST_SUFFIX, NULL, ASPECT_TOOL, OPTIONAL | MAY_LACK},
    {"worker.*", NULL, ASPECT_LIBC, OPTIONAL},
    {PLUGIN_PREFIX "*", NULL, ASPECT_TOOL, MAY_LACK},
    {"tool.version", "vdsobench", ASPECT_TOOL, VARIES},
    {"tool.compiler", "compiler", ASPECT_TOOL, VARIES},
    {"tool.flags", "compiler flags", ASPECT_TOOL, VARIES},
    {"timer", "timer", ASPECT_TOOL, VARIES},
};

/* What brings the change of a key with it: that of another key, or of a boot option. */
static const struct {
    const char *key, *other_key, *options;
} consequences[] = {
    {"kernel.audit", "", "audit=*"},
    {"process.audit", "kernel.audit", "audit=*"},
    {"kernel.stack_randomisation", "kernel.config", "randomize?kstack?offset=*"},
    {"clocksource.*", "", "@(clocksource=*|tsc=unstable|notsc|nohpet)"},
    {"kernel.lsm", "", "@(lsm|security|selinux|apparmor)=*"},
    {"process.lsm", "kernel.lsm", "@(lsm|security|selinux|apparmor)=*"},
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

const char *setting_brief(const char *key, const char *value)
{
    return g_str_has_suffix(key, DIGEST_SUFFIX) ? text_of("%.12s", value) : value;
}

const char *setting_between(const struct result *base, const struct result *new, const char *key)
{
    const char *from = setting_brief(key, meta_get(base, key)),
               *to = setting_brief(key, meta_get(new, key));
    return text_of("%s %s → %s", setting_name(key), *from ? from : "(not recorded)",
                   *to ? to : "(not recorded)");
}

/* Without CPUID, a guest need not show. Results without machine.virtual took it for bare metal. */
static bool knows_hypervisor(const struct result *result)
{
    if (*meta_get(result, "machine.virtual"))
        return !meta_is(result, "machine.virtual", "unknown");
    return *meta_get(result, "hypervisor") ||
           fnmatch("?(x86_64|i?86)", meta_get(result, "arch"), FNM_EXTMATCH) == 0;
}

static bool saw_sysfs(const struct result *result)
{
    bool seen = *meta_get(result, "clocksource.before");
    for (size_t i = 0; !seen && i < result->meta_count; i++)
        seen = g_str_has_prefix(result->meta[i].key, MITIGATION_PREFIX);
    return seen;
}

/* Numbers the digests in the order in which they are met. */
static const char *alias_of(const char *digest)
{
    static GHashTable *aliases;
    aliases = aliases ?: g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(aliases, digest))
        g_hash_table_insert(aliases, g_strdup(digest),
                            g_strdup_printf("command %u", g_hash_table_size(aliases) + 1));
    return g_hash_table_lookup(aliases, digest);
}

static bool is_private(const char *key)
{
    const struct setting *setting = g_str_has_suffix(key, DIGEST_SUFFIX) ? find_setting(key) : NULL;
    return setting && setting->flags & PRIVATE;
}

const char *setting_value(const struct result *result, const char *key)
{
    const char *value = meta_get(result, key);
    if (*value && is_private(key))
        return alias_of(value);
    const struct setting *setting = *value ? NULL : find_setting(key);
    if (setting && (setting->flags & MAY_LACK || meta_is_imported(result)))
        return NULL;
    if (setting && setting->flags & FROM_SYSFS && !saw_sysfs(result))
        return NULL;
    if (g_str_equal(key, "hypervisor") && !knows_hypervisor(result))
        return NULL;
    return !*value && g_str_equal(key, "cpu.pinned") ? "yes" : value;
}

bool setting_says_more(const struct result *a, const struct result *b)
{
    for (const struct meta_entry *entry = a->meta; entry < a->meta + a->meta_count; entry++)
        if (!meta_is(b, entry->key, entry->value) && !setting_value(b, entry->key) &&
            setting_value(a, entry->key))
            return true;
    return false;
}

struct strings setting_words_beyond(const char *text, const char *other)
{
    g_auto(auto_strings) own = {0}, others = {0};
    strings_split(&own, text, " ");
    strings_split(&others, other, " ");
    struct strings beyond = {0};
    for (size_t i = 0; i < own.count; i++)
        if (!strings_contain(&others, own.items[i]))
            strings_add(&beyond, own.items[i]);
    return beyond;
}

struct strings setting_words_apart(const char *text, const char *other)
{
    struct strings apart = setting_words_beyond(text, other);
    g_auto(auto_strings) more = setting_words_beyond(other, text);
    for (size_t i = 0; i < more.count; i++)
        strings_add(&apart, more.items[i]);
    return apart;
}

const char *setting_chosen_options(const struct result *result)
{
    const char *options = meta_get(result, "kernel.options");
    const size_t first = strcspn(options, " ");
    const bool by_boot = meta_is(result, "guest", "tcg") &&
                         g_str_equal(text_of("%.*s", (int)first, options), SETTING_EMULATED_TSC);
    return by_boot ? options + first + strspn(options + first, " ") : options;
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

/* Without the kinds of core, of which release 1.0 also counted those that differ in top clock. */
static bool same_layout(const char *a, const char *b)
{
    const char *end = strstr(a, " thread");
    return end && strncmp(a, b, (size_t)(end - a) + strlen(" thread")) == 0;
}

bool setting_same(const char *key, const char *a, const char *b)
{
    if (g_str_equal(a, b))
        return true;
    if (g_str_equal(key, "cpu.topology"))
        return same_layout(a, b);
    /* A hypervisor that has no name in one result may be the one that the other names. */
    if (g_str_equal(key, "hypervisor"))
        return *a && *b && (g_str_equal(a, "unknown") || g_str_equal(b, "unknown"));
    if (!g_str_has_prefix(key, MITIGATION_PREFIX))
        return false;
    g_autofree char *left = normal_wording(a), *right = normal_wording(b);
    return g_str_equal(left, right);
}

static bool is_plugin_digest(const struct meta_entry *entry)
{
    return g_str_has_prefix(entry->key, PLUGIN_PREFIX) &&
           g_str_has_suffix(entry->key + strlen(PLUGIN_PREFIX), DIGEST_SUFFIX);
}

const char *setting_plugin_beyond(const struct meta_entry *entry, const struct result *other)
{
    if (!is_plugin_digest(entry))
        return NULL;
    for (size_t i = 0; i < other->meta_count; i++)
        if (is_plugin_digest(&other->meta[i]) && g_str_equal(other->meta[i].value, entry->value))
            return NULL;
    const char *name = entry->key + strlen(PLUGIN_PREFIX);
    return text_of("%.*s", (int)(strlen(name) - strlen(DIGEST_SUFFIX)), name);
}

/* The key of a plug-in that only `a` has, or NULL. */
static const char *own_plugin(const struct result *a, const struct result *b)
{
    for (size_t i = 0; i < a->meta_count; i++)
        if (setting_plugin_beyond(&a->meta[i], b))
            return a->meta[i].key;
    return NULL;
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
                          : g_str_equal(key, "container")       ? "machine.sandbox"
                          : g_str_has_suffix(key, ".libc")      ? "libc"
                                                                : NULL;
    return general && meta_is(base, general, meta_get(base, key)) &&
           meta_is(new, general, meta_get(new, key));
}

static bool has_changed(const struct result *base, const struct result *new, const char *key)
{
    if (meta_agrees(base, new, key))
        return false;
    const char *before = setting_value(base, key), *after = setting_value(new, key);
    return before && after && !setting_same(key, before, after);
}

static bool adds_option(const struct result *a, const struct result *b, const char *pattern)
{
    g_auto(auto_strings) added =
        setting_words_beyond(meta_get(a, "kernel.options"), meta_get(b, "kernel.options"));
    for (size_t i = 0; i < added.count; i++)
        if (fnmatch(pattern, added.items[i], FNM_EXTMATCH) == 0)
            return true;
    return false;
}

static bool is_consequence(const struct result *base, const struct result *new, const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(consequences); i++)
        if (fnmatch(consequences[i].key, key, 0) == 0)
            return has_changed(base, new, consequences[i].other_key) ||
                   adds_option(base, new, consequences[i].options) ||
                   adds_option(new, base, consequences[i].options);
    return false;
}

static void add_if_different(struct setting_changes *list, const struct result *base,
                             const struct result *new, const char *key)
{
    if (!has_changed(base, new, key) || is_repetition(base, new, key))
        return;
    const struct setting *setting = find_setting(key);
    if (!setting || ((setting->flags & OPTIONAL) && !both_have_worker(base, new, key)))
        return;
    *APPEND(list->items, list->count) =
        (struct setting_change){setting->aspect,
                                key,
                                setting_name(key),
                                setting_value(base, key),
                                setting_value(new, key),
                                .follows = is_consequence(base, new, key),
                                .is_list = setting->flags & WORD_LIST,
                                .may_lack = setting->flags & MAY_LACK};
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

static const char *obstacle_of(const struct result *a, const struct result *b, const char *ignored)
{
    static const char *const identity[] = {"method", "label", "host", "machine_hash", "boot.side"};
    if (meta_is_imported(a) || meta_is_imported(b))
        return "method";
    for (size_t i = 0; i < G_N_ELEMENTS(identity); i++)
        if (!meta_agrees(a, b, identity[i]) && !g_str_equal(identity[i], ignored))
            return identity[i];
    if (meta_revision(a) != meta_revision(b))
        return "method.revision";
    const char *unlike = meta_is_exact(a) ? counts_unlike_anywhere(a, b) : NULL;
    if (unlike)
        return unlike;
    const struct setting_changes list = setting_changes(a, b);
    const char *obstacle = NULL;
    for (size_t i = 0; i < list.count && !obstacle; i++)
        if (!(find_setting(list.items[i].key)->flags & VARIES))
            obstacle = list.items[i].key;
    free(list.items);
    /* Two files of different names may hold two versions of the same cases. */
    return obstacle ?: own_plugin(a, b) ? own_plugin(b, a) : NULL;
}

const char *setting_pooling_obstacle(const struct result *a, const struct result *b)
{
    return obstacle_of(a, b, "");
}

bool setting_same_but_for_label(const struct result *a, const struct result *b)
{
    return !obstacle_of(a, b, "label");
}
