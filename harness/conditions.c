#include "harness/conditions.h"

#include "harness/filters.h"
#include "harness/sandbox.h"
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

static bool parse_kinds(const char *word, uint32_t *kinds)
{
    g_auto(auto_strings) names = {0};
    for (size_t i = 0; condition_kinds[i].name; i++)
        strings_add(&names, condition_kinds[i].name);
    g_autofree char *valid = strings_join(&names, ", ");
    g_auto(GStrv) parts = g_strsplit(word, "+", 0);
    for (char **part = parts; *part; part++) {
        const int kind = text_index(strings_vector(&names), *part);
        if (kind < 0 && !g_str_equal(*part, key_usual_on(AXIS_CONDITION)))
            return fail("unknown condition '%s'; choose from: %s, %s (join with +), or all", *part,
                        key_usual_on(AXIS_CONDITION), valid);
        *kinds |= kind < 0 ? 0 : 1U << kind;
    }
    return true;
}

bool conditions_parse(const struct strings *words, struct condition **conditions, size_t *count)
{
    bool valid = add_condition(0, conditions, count);
    for (size_t i = 0; valid && i < words->count; i++) {
        uint32_t kinds = 0;
        if (!g_str_equal(words->items[i], "all"))
            valid = parse_kinds(words->items[i], &kinds) && add_condition(kinds, conditions, count);
        else
            for (size_t kind = 0; valid && condition_kinds[kind].name; kind++)
                valid = add_condition(1U << kind, conditions, count);
    }
    return valid;
}

/* The set of enum sandbox_use that applying the condition takes. */
static unsigned uses_of(const struct condition *condition)
{
    return (condition->filter.len ? USE_FILTERS : 0) |
           (condition->switches & SWITCH_NO_RSEQ ? USE_RSEQ : 0) |
           (condition->switches & SWITCH_TIMENS ? USE_TIMENS : 0) |
           (condition->switches & (SWITCH_SSBD | SWITCH_STIBP) ? USE_MITIGATING : 0);
}

const char *condition_obstacle(const struct condition *condition, const struct condition_host *host)
{
    const char *obstacle = sandbox_denial(uses_of(condition), BY_ANY_WAY);
    for (size_t i = 0; !obstacle && condition_kinds[i].name; i++)
        if ((condition->kinds >> i & 1) && condition_kinds[i].obstacle)
            obstacle = condition_kinds[i].obstacle(host);
    return obstacle;
}
