#include "harness/conditions.h"

#include "harness/filters.h"
#include "harness/profile/profile.h"
#include "harness/sandbox.h"
#include "results/meta.h"
#include "results/working_set.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/text.h"

static const char *already_filtered(const struct condition_host *host)
{
    if (!meta_is(host->machine, "process.seccomp", "filter"))
        return NULL;
    return text_of("the process already has a seccomp filter, so '%s' pays for one too",
                   key_usual_on(AXIS_CONDITION));
}

/* The prctl also succeeds where it selects only IBPB, which costs at context switches. */
static const char *stibp_is_fixed(const struct condition_host *host)
{
    const char *state = meta_get(host->machine, "mitigation.spectre_v2");
    if (strstr(state, "STIBP: conditional"))
        return NULL;
    if (strstr(state, "STIBP: always-on") || strstr(state, "STIBP: forced"))
        return "STIBP is always on here";
    if (strstr(state, "STIBP: disabled"))
        return "the kernel has STIBP disabled, as it does without SMT";
    return "the kernel does not switch STIBP per process on this CPU";
}

/* The same prctl as for STIBP. The kernel issues the barrier if either process has made it. */
static const char *ibpb_is_fixed(const struct condition_host *host)
{
    const char *state = meta_get(host->machine, "mitigation.spectre_v2");
    if (strstr(state, "IBPB: conditional"))
        return NULL;
    if (strstr(state, "IBPB: always-on"))
        return "IBPB is always on here";
    if (strstr(state, "IBPB: disabled"))
        return "the kernel has IBPB disabled";
    return "the kernel does not say that it switches IBPB per process";
}

static const char *rseq_is_unused(const struct condition_host *host)
{
    return host->worker->has_rseq ? NULL : "this worker's libc does not use rseq here anyway";
}

/* A file in a row's condition: its base name, as it is read back from a result. */
static const char *name_of_file(const char *path)
{
    g_autofree char *name = text_printable(file_base_name(path));
    return text_intern(g_strstrip(name));
}

static const char *take_profile(struct condition *condition, const char *path)
{
    condition->profile = profile_of(path);
    if (!condition->profile)
        return NULL;
    condition->filter = condition->profile->program;
    condition->profile_part = text_of("seccomp=%s", name_of_file(path));
    return name_of_file(path);
}

static const char *take_working_set(struct condition *condition, const char *value)
{
    struct working_set set;
    if (!working_set_parse(value, &set))
        return NULL;
    condition->working_set = (struct wire_working_set){set.size, set.stride};
    return working_set_text(set);
}

static const char *has_no_loader(const struct condition_host *host)
{
    return host->worker->is_static ? "a static worker has no loader to preload a library" : NULL;
}

static const char *take_library(struct condition *condition, const char *file)
{
    return preload_read(file, name_of_file(file), &condition->preload) ? condition->preload.name
                                                                       : NULL;
}

const struct condition_kind condition_kinds[] = {
    {"seccomp-allow", "a filter whose verdict the kernel caches", .make_filter = filter_make_allow,
     .obstacle = already_filtered},
    {"seccomp-args", "a filter that runs on every call", .make_filter = filter_make_args},
    {"seccomp-container", "a container runtime's allow-list", .make_filter = filter_make_container,
     .obstacle = already_filtered},
    {"seccomp", "your own profile, as Docker's or OCI's JSON or as BPF", .switches = SWITCH_PROFILE,
     .obstacle = already_filtered, .placeholder = "FILE", .take_value = take_profile},
    {"ssbd", "speculative store bypass disabled", .switches = SWITCH_SSBD},
    {"stibp", "branch predictors kept from the sibling", .switches = SWITCH_STIBP,
     .obstacle = stibp_is_fixed},
    {"ibpb", "branch predictors flushed at a switch of process", .switches = SWITCH_IBPB,
     .obstacle = ibpb_is_fixed},
    {"timens", "inside a time namespace", .switches = SWITCH_TIMENS},
    {"no-rseq", "glibc without restartable sequences", .switches = SWITCH_NO_RSEQ,
     .obstacle = rseq_is_unused},
    {"preload", "with a library in LD_PRELOAD", .obstacle = has_no_loader, .placeholder = "FILE",
     .take_value = take_library},
    {"smt-busy", "the sibling hyperthread kept busy", .busy_siblings = true},
    {WORKING_SET_KIND, "each call amid work on that much memory", .placeholder = "SIZE",
     .take_value = take_working_set},
    {0},
};

_Static_assert(G_N_ELEMENTS(condition_kinds) <= MOST_CONDITION_KINDS, "a value for each kind");

const char *condition_kind_usage(const struct condition_kind *kind)
{
    return kind->placeholder ? text_of("%s=%s", kind->name, kind->placeholder) : kind->name;
}

/* Adds what the kind asks for to the condition, and its word to the condition's name. */
static bool apply_kind(struct condition *condition, const struct condition_kind *kind,
                       const char *value, char **name)
{
    const struct sock_filter *earlier = condition->filter.filter;
    const char *shown = kind->take_value ? kind->take_value(condition, value) : "";
    if (!shown || (kind->make_filter && !kind->make_filter(&condition->filter)))
        return false;
    text_add(name, "+", "%s%s%s", kind->name, kind->take_value ? "=" : "", shown);
    condition->name = text_intern(*name);
    condition->switches |= kind->switches;
    condition->busy_siblings |= kind->busy_siblings;
    return !earlier || earlier == condition->filter.filter ||
           fail("the condition %s has two seccomp filters; choose one", condition->name);
}

/* A row's name has only the last part of a file's path, and must still tell two files apart. */
static bool names_tell_files_apart(const struct condition *a, const struct condition *b)
{
    for (size_t i = 0; condition_kinds[i].name; i++)
        if (a->given[i] && b->given[i] && a->given[i] != b->given[i] &&
            g_str_equal(condition_kinds[i].placeholder, "FILE") &&
            name_of_file(a->given[i]) == name_of_file(b->given[i]))
            return fail("%s and %s would both be named %s=%s: rename one", a->given[i], b->given[i],
                        condition_kinds[i].name, name_of_file(a->given[i]));
    return true;
}

/* `condition` has only what was given. */
static bool add_condition(struct condition condition, struct condition **conditions, size_t *count)
{
    g_autofree char *name = condition.wrapper ? g_strdup(condition.wrapper->name) : NULL;
    condition.name = text_intern(name) ?: key_usual_on(AXIS_CONDITION);
    for (size_t i = 0; condition_kinds[i].name; i++)
        if (condition.given[i] &&
            !apply_kind(&condition, &condition_kinds[i], condition.given[i], &name))
            return false;
    for (size_t i = 0; i < *count; i++) {
        if (!names_tell_files_apart(&(*conditions)[i], &condition))
            return false;
        if (g_str_equal((*conditions)[i].name, condition.name))
            return true;
    }
    *APPEND(*conditions, *count) = condition;
    return true;
}

/* The row of the table that `text` starts with, or -1. */
static int kind_at(const char *text)
{
    const size_t length = strcspn(text, "=+");
    for (int i = 0; condition_kinds[i].name; i++)
        if (strlen(condition_kinds[i].name) == length &&
            text_starts_with(text, condition_kinds[i].name))
            return i;
    return -1;
}

static bool starts_with_part(const char *text, const struct wrappers *wrappers)
{
    return kind_at(text) >= 0 || wrappers_find(wrappers, text, strcspn(text, "+"));
}

/* A value may hold a plus, as libstdc++.so does, so it ends only where another part follows. */
static size_t part_length(const char *text, const struct wrappers *wrappers)
{
    size_t length = strcspn(text, "=+");
    if (text[length] == '=')
        while (text[length] &&
               (text[length] != '+' || !starts_with_part(text + length + 1, wrappers)))
            length++;
    return length;
}

static bool refuse_unknown(const char *part)
{
    if (g_ascii_isdigit(*part))
        return fail("unknown condition '%s'; write each size in full, as " WORKING_SET_KIND "=%s",
                    part, part);
    g_autofree char *valid = NULL;
    for (const struct condition_kind *kind = condition_kinds; kind->name; kind++)
        text_add(&valid, ", ", "%s", condition_kind_usage(kind));
    return fail("unknown condition '%s'; choose from: %s, %s (join with +), or all", part,
                key_usual_on(AXIS_CONDITION), valid);
}

static bool parse_part(const char *part, struct condition *condition)
{
    const int at = kind_at(part);
    if (at < 0)
        return g_str_equal(part, key_usual_on(AXIS_CONDITION)) || refuse_unknown(part);
    const struct condition_kind *kind = &condition_kinds[at];
    const char *equals = strchr(part, '='), *value = text_intern(equals ? equals + 1 : "");
    if (kind->placeholder ? !*value : equals != NULL)
        return fail("write the condition '%s' as %s", part, condition_kind_usage(kind));
    if (condition->given[at] && condition->given[at] != value)
        return fail("a condition has one %s; separate conditions with commas", kind->name);
    condition->given[at] = value;
    return true;
}

static bool join_wrapper(struct wrapper *wrapper, struct condition *condition)
{
    if (condition->wrapper && condition->wrapper != wrapper)
        return fail("a condition has one wrapper; to nest %s and %s, give both in one --under",
                    condition->wrapper->name, wrapper->name);
    condition->wrapper = wrapper;
    return true;
}

/* Only a hot loop shows rare stalls, so what is joined with a working set is also measured alone.
 */
static bool add_with_hot_loop(struct condition condition, struct condition **conditions,
                              size_t *count)
{
    struct condition hot = condition;
    hot.given[kind_at(WORKING_SET_KIND)] = NULL;
    return add_condition(hot, conditions, count) && add_condition(condition, conditions, count);
}

static bool add_word(const char *word, const struct wrappers *wrappers,
                     struct condition **conditions, size_t *count)
{
    struct condition condition = {0};
    for (const char *rest = word;; rest++) {
        g_autofree char *part = g_strndup(rest, part_length(rest, wrappers));
        struct wrapper *wrapper = wrappers_find(wrappers, part, strlen(part));
        if (wrapper ? !join_wrapper(wrapper, &condition) : !parse_part(part, &condition))
            return false;
        rest += strlen(part);
        if (!*rest)
            return add_with_hot_loop(condition, conditions, count);
    }
}

const char *condition_without_paths(const char *word, struct strings *files)
{
    g_autofree char *shown = NULL;
    for (const char *rest = word; *rest; rest += *rest == '+') {
        g_autofree char *part = g_strndup(rest, part_length(rest, &(struct wrappers){0}));
        rest += strlen(part);
        const int at = kind_at(part);
        const char *equals = strchr(part, '=');
        if (at < 0 || !equals || g_strcmp0(condition_kinds[at].placeholder, "FILE") != 0) {
            text_add(&shown, "+", "%s", part);
            continue;
        }
        text_add(&shown, "+", "%s=%s", condition_kinds[at].name, file_base_name(equals + 1));
        if (files)
            strings_add_once(files, equals + 1);
    }
    return text_intern(shown ?: "");
}

/* Those that take no value. */
static bool add_all(struct condition **conditions, size_t *count)
{
    for (const struct condition_kind *kind = condition_kinds; kind->name; kind++)
        if (!kind->placeholder && !add_word(kind->name, &(struct wrappers){0}, conditions, count))
            return false;
    return true;
}

static bool add_wrapped(struct wrapper *wrapper, struct condition **conditions, size_t *count)
{
    const char *name = wrapper->name;
    if (kind_at(name) >= 0 || g_str_equal(name, key_usual_on(AXIS_CONDITION)) ||
        g_str_equal(name, "all"))
        return fail("--under cannot name a condition '%s', which is built in", name);
    return add_condition((struct condition){.wrapper = wrapper}, conditions, count);
}

bool conditions_parse(const struct strings *words, const struct wrappers *wrappers,
                      struct condition **conditions, size_t *count)
{
    bool valid = add_condition((struct condition){0}, conditions, count);
    for (size_t i = 0; valid && i < wrappers->count; i++)
        valid = add_wrapped(&wrappers->items[i], conditions, count);
    for (size_t i = 0; valid && i < words->count; i++)
        valid = g_str_equal(words->items[i], "all")
                    ? add_all(conditions, count)
                    : add_word(words->items[i], wrappers, conditions, count);
    return valid;
}

/* The set of enum sandbox_use that applying the condition takes. */
static unsigned uses_of(const struct condition *condition)
{
    return (condition->filter.len ? USE_FILTERS : 0) |
           (condition->wrapper || condition->preload.path ? USE_WRAPPING : 0) |
           (condition->switches & SWITCH_NO_RSEQ ? USE_RSEQ : 0) |
           (condition->switches & SWITCH_TIMENS ? USE_TIMENS : 0) |
           (condition->switches & (SWITCH_SSBD | SWITCH_STIBP | SWITCH_IBPB) ? USE_MITIGATING : 0);
}

const char *condition_obstacle(const struct condition *condition, const struct condition_host *host)
{
    const char *obstacle = sandbox_denial(uses_of(condition), BY_ANY_WAY);
    for (size_t i = 0; !obstacle && condition_kinds[i].name; i++)
        if (condition->given[i] && condition_kinds[i].obstacle)
            obstacle = condition_kinds[i].obstacle(host);
    return obstacle;
}
