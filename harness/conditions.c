#include "harness/conditions.h"

#include "results/meta.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

static const char *already_filtered(const struct condition_host *host)
{
    if (!meta_is(host->machine, "process.seccomp", "filter"))
        return NULL;
    return text_of("the process already has a seccomp filter, so `%s` pays for one too",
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

static const char *rseq_is_unused(const struct condition_host *host)
{
    return host->worker->has_rseq ? NULL : "this worker's libc does not use rseq here anyway";
}

const struct condition_kind condition_kinds[] = {
    {"seccomp-allow", "a filter whose verdict the kernel caches", .make_filter = filter_make_allow,
     .obstacle = already_filtered},
    {"seccomp-args", "a filter that runs on every call", .make_filter = filter_make_args},
    {"seccomp-container", "a container runtime's allow-list", .make_filter = filter_make_container,
     .obstacle = already_filtered},
    {"ssbd", "speculative store bypass disabled", .switches = SWITCH_SSBD},
    {"stibp", "branch predictors kept from the sibling", .switches = SWITCH_STIBP,
     .obstacle = stibp_is_fixed},
    {"timens", "inside a time namespace", .switches = SWITCH_TIMENS},
    {"no-rseq", "glibc without restartable sequences", .switches = SWITCH_NO_RSEQ,
     .obstacle = rseq_is_unused},
    {"smt-busy", "the sibling hyperthread kept busy", .busy_siblings = true},
    {0},
};

static bool add_condition(uint32_t kinds, struct condition **conditions, size_t *count)
{
    for (size_t i = 0; i < *count; i++)
        if ((*conditions)[i].kinds == kinds)
            return true;
    struct condition *condition = APPEND(*conditions, *count);
    *condition = (struct condition){key_usual_on(AXIS_CONDITION), .kinds = kinds};
    g_autofree char *name = NULL;
    for (size_t i = 0; condition_kinds[i].name; i++) {
        const struct condition_kind *kind = &condition_kinds[i];
        if (!(kinds >> i & 1))
            continue;
        text_add(&name, "+", "%s", kind->name);
        condition->name = text_intern(name);
        condition->switches |= kind->switches;
        condition->busy_siblings |= kind->busy_siblings;
        if (kind->make_filter && condition->filter.len)
            return fail("the condition %s has two seccomp filters; choose one", condition->name);
        if (kind->make_filter && !kind->make_filter(&condition->filter))
            return false;
    }
    return true;
}

static bool add_kind(const char *name, uint32_t *kinds)
{
    g_autofree char *valid = g_strdup(key_usual_on(AXIS_CONDITION));
    bool found = g_str_equal(name, valid);
    for (size_t i = 0; condition_kinds[i].name; i++) {
        text_append(&valid, ", %s", condition_kinds[i].name);
        if (g_str_equal(name, condition_kinds[i].name)) {
            *kinds |= 1U << i;
            found = true;
        }
    }
    return found ||
           fail("unknown condition '%s'; choose from: %s (join with +), or all", name, valid);
}

static bool add_word(const char *word, struct condition **conditions, size_t *count)
{
    bool valid = true;
    if (g_str_equal(word, "all")) {
        for (size_t i = 0; valid && condition_kinds[i].name; i++)
            valid = add_condition(1U << i, conditions, count);
        return valid;
    }
    uint32_t kinds = 0;
    g_auto(GStrv) parts = g_strsplit(word, "+", 0);
    for (char **part = parts; valid && *part; part++)
        valid = add_kind(*part, &kinds);
    return valid && add_condition(kinds, conditions, count);
}

bool conditions_parse(const struct strings *words, struct condition **conditions, size_t *count)
{
    bool valid = add_condition(0, conditions, count);
    for (size_t i = 0; valid && i < words->count; i++)
        valid = add_word(words->items[i], conditions, count);
    return valid;
}

const char *condition_obstacle(const struct condition *condition, const struct condition_host *host)
{
    const char *obstacle = NULL;
    for (size_t i = 0; !obstacle && condition_kinds[i].name; i++)
        if ((condition->kinds >> i & 1) && condition_kinds[i].obstacle)
            obstacle = condition_kinds[i].obstacle(host);
    return obstacle;
}
