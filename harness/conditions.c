#include "harness/conditions.h"

#include "results/meta.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

static const char *already_filtered(const struct result *machine,
                                    const struct wire_description *worker)
{
    (void)worker;
    if (!g_str_equal(meta_get(machine, "process.seccomp"), "filter"))
        return NULL;
    g_autofree char *text =
        g_strdup_printf("the process already has a seccomp filter, so `%s` pays for one too",
                        key_usual_on(AXIS_CONDITION));
    return text_intern(text);
}

/* The prctl also succeeds where it selects only IBPB, which costs at context switches. */
static const char *stibp_is_fixed(const struct result *machine,
                                  const struct wire_description *worker)
{
    (void)worker;
    const char *state = meta_get(machine, "mitigation.spectre_v2");
    if (strstr(state, "STIBP: conditional"))
        return NULL;
    if (strstr(state, "STIBP: always-on") || strstr(state, "STIBP: forced"))
        return "STIBP is always on here";
    if (strstr(state, "STIBP: disabled"))
        return "the kernel has STIBP disabled, as it does without SMT";
    return "the kernel does not switch STIBP per process on this CPU";
}

static const char *rseq_is_unused(const struct result *machine,
                                  const struct wire_description *worker)
{
    (void)machine;
    return worker->has_rseq ? NULL : "this worker's libc does not use rseq here anyway";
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

static bool add_condition(struct conditions *conditions, uint32_t kinds)
{
    for (size_t i = 0; i < conditions->count; i++)
        if (conditions->items[i].kinds == kinds)
            return true;
    struct condition *condition = APPEND(conditions->items, conditions->count);
    condition->kinds = kinds;
    condition->name = kinds ? NULL : g_strdup(key_usual_on(AXIS_CONDITION));
    for (size_t i = 0; condition_kinds[i].name; i++) {
        const struct condition_kind *kind = &condition_kinds[i];
        if (!(kinds >> i & 1))
            continue;
        text_add(&condition->name, "+", "%s", kind->name);
        condition->switches |= kind->switches;
        condition->busy_siblings |= kind->busy_siblings;
        if (kind->make_filter && condition->filter.code)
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

static bool add_word(struct conditions *conditions, const char *word)
{
    bool valid = true;
    if (g_str_equal(word, "all")) {
        for (size_t i = 0; valid && condition_kinds[i].name; i++)
            valid = add_condition(conditions, 1U << i);
        return valid;
    }
    uint32_t kinds = 0;
    g_auto(GStrv) parts = g_strsplit(word, "+", 0);
    for (char **part = parts; valid && *part; part++)
        valid = add_kind(*part, &kinds);
    return valid && add_condition(conditions, kinds);
}

bool conditions_parse(const struct strings *words, struct conditions *conditions)
{
    bool valid = add_condition(conditions, 0);
    for (size_t i = 0; valid && i < words->count; i++)
        valid = add_word(conditions, words->items[i]);
    return valid;
}

void conditions_free(struct conditions *conditions)
{
    for (size_t i = 0; i < conditions->count; i++) {
        g_free(conditions->items[i].name);
        g_free(conditions->items[i].filter.code);
    }
    g_free(conditions->items);
    *conditions = (struct conditions){0};
}

const char *condition_obstacle(const struct condition *condition, const struct result *machine,
                               const struct wire_description *worker)
{
    const char *obstacle = NULL;
    for (size_t i = 0; !obstacle && condition_kinds[i].name; i++)
        if ((condition->kinds >> i & 1) && condition_kinds[i].obstacle)
            obstacle = condition_kinds[i].obstacle(machine, worker);
    return obstacle;
}
