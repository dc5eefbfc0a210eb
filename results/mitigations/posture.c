#include "results/mitigations/posture.h"

#include <fnmatch.h>

#include "results/meta.h"
#include "results/setting.h"
#include "util/memory.h"
#include "util/text.h"

/* What no boundary's cost depends on, and what a posture holds already. */
static const char immaterial[] =
    "@(cpu.used|cpu.tsc_flags|clocksource.available|kernel.audit|kernel.stack_randomisation)";

static const char *file_of(const struct meta_entry *entry)
{
    return g_str_has_prefix(entry->key, MITIGATION_PREFIX) ? entry->key + strlen(MITIGATION_PREFIX)
                                                           : NULL;
}

/* "Vulnerable: Safe RET, no microcode" runs what "Mitigation: Safe RET" does. */
static const char *past_verdict(const char *text)
{
    static const char *const verdicts[] = {"KVM: ", "Mitigation: ", "Vulnerable: "};
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts); i++)
        text += g_str_has_prefix(text, verdicts[i]) ? strlen(verdicts[i]) : 0;
    return text;
}

/* Each as "FILE: CLAUSE". */
static struct strings clauses_of(const struct result *result)
{
    struct strings clauses = {0};
    for (const struct meta_entry *entry = result->meta; entry < result->meta + result->meta_count;
         entry++) {
        g_auto(auto_strings) own = {0};
        if (file_of(entry))
            strings_split(&own, past_verdict(entry->value), ",;");
        for (size_t i = 0; i < own.count; i++)
            strings_add_printf(&clauses, "%s: %s", file_of(entry), own.items[i]);
    }
    return clauses;
}

/* Sets `known` for each clause that it matches. */
static bool part_is_on(const struct mitigation_part *part, const struct strings *clauses,
                       bool *known)
{
    bool on = false;
    for (size_t i = 0; part->clause && i < clauses->count; i++)
        if (fnmatch(part->clause, clauses->items[i], FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            on = known[i] = true;
    return on;
}

static void add_if_on(struct posture *posture, const struct mitigation *rule,
                      const struct strings *clauses, bool *known)
{
    g_auto(auto_strings) labels = {0};
    for (size_t i = 0; i < MOST_PARTS; i++)
        if (part_is_on(&rule->parts[i], clauses, known))
            strings_add(&labels, rule->parts[i].label);
    const enum in_use unlisted =
        !labels.count && rule->unlisted ? rule->unlisted(posture->result) : IN_USE_NO;
    if (unlisted)
        strings_add(&labels, rule->parts[0].label);
    g_autofree char *title = strings_join(&labels, " + ");
    if (labels.count)
        *APPEND(posture->items, posture->count) = (struct active){
            rule,         rule->name, text_intern(title),
            labels.count, unlisted,   unlisted == IN_USE_ASSUMED,
        };
}

/* The unknown clauses of one file, which are adjacent, make one mitigation. */
static void add_unknown(struct posture *posture, const char *clause)
{
    const int length = (int)strcspn(clause, ":");
    const char *name = text_of("sysfs:%.*s", length, clause);
    struct active *last = posture->count ? &posture->items[posture->count - 1] : NULL;
    if (last && !last->rule && last->name == name)
        last->title = text_of("%s,%s", last->title, clause + length + 1);
    else
        *APPEND(posture->items, posture->count) =
            (struct active){NULL, name, text_intern(clause), .parts = 1};
}

bool posture_is_recorded(const struct result *result)
{
    for (size_t i = 0; i < result->meta_count; i++)
        if (file_of(&result->meta[i]) && *result->meta[i].value)
            return true;
    return false;
}

struct posture posture_of(const struct result *result)
{
    struct posture posture = {.result = result};
    g_auto(auto_strings) clauses = clauses_of(result);
    g_autofree bool *known = g_new0(bool, clauses.count);
    for (const struct mitigation *rule = catalogue; clauses.count && rule->name; rule++)
        if (catalogue_applies(rule, result))
            add_if_on(&posture, rule, &clauses, known);
    for (size_t i = 0; i < clauses.count; i++)
        if (!known[i] && !catalogue_is_idle(clauses.items[i]))
            add_unknown(&posture, clauses.items[i]);
    return posture;
}

void posture_free(struct posture *posture)
{
    g_clear_pointer(&posture->items, g_free);
}

const struct active *posture_find(const struct posture *posture, const char *name)
{
    for (size_t i = 0; i < posture->count; i++)
        if (g_str_equal(posture->items[i].name, name))
            return &posture->items[i];
    return NULL;
}

const char *posture_already_off(const struct posture *posture)
{
    g_auto(auto_strings) options = {0};
    strings_split(&options, meta_get(posture->result, "kernel.options"), " ");
    strings_sort(&options);
    g_autofree char *off = NULL;
    for (size_t i = 0; i < options.count; i++)
        if (catalogue_switches_off(options.items[i]))
            text_add(&off, " ", "%s", options.items[i]);
    return text_intern(off ?: "");
}

bool posture_is_of_guest(const struct posture *posture)
{
    return *meta_get(posture->result, "hypervisor") ||
           meta_is(posture->result, "machine.virtual", "yes");
}

bool posture_host_decides(const struct posture *posture, const struct mitigation *rule)
{
    return rule->is_microcode && posture_is_of_guest(posture);
}

bool posture_can_switch(const struct posture *posture, const struct active *active)
{
    return active->rule && active->rule->lever == LEVER_BOOT &&
           !posture_host_decides(posture, active->rule);
}

static bool is_steered(const struct strings *options, const struct mitigation *rule)
{
    for (size_t i = 0; i < options->count; i++)
        if (catalogue_steers(rule, options->items[i]))
            return true;
    return false;
}

/* One that was only assumed to be on has changed only if a boot option of its own has. */
static void add_missing(GPtrArray *missing, const struct posture *from, const struct posture *to,
                        const struct strings *options)
{
    EACH_ACTIVE (own, from) {
        const struct active *other = posture_find(to, own->name);
        if (other ? other->title != own->title : !own->assumed || is_steered(options, own->rule))
            g_ptr_array_add(missing, (void *)own);
    }
}

/*
 * An option explains the change of a mitigation that it steers. The catalogue's others do nothing
 * that the record would not show, unless part of that cannot be read.
 */
static bool is_explained(const char *option, const GPtrArray *changed, const struct posture *from)
{
    bool readable = true, shown = false, explained = false;
    EACH_ACTIVE (active, from) {
        readable &= active->rule != NULL;
        shown |= active->rule && catalogue_steers(active->rule, option);
        if (catalogue_weakens(option, active->title))
            return false;
    }
    for (size_t i = 0; i < changed->len; i++) {
        const struct active *active = changed->pdata[i];
        explained |= active->rule && catalogue_steers(active->rule, option);
    }
    return explained || g_str_has_prefix(option, "mitigations=") || g_str_equal(option, "nosmt") ||
           ((readable || shown) && catalogue_lists(option));
}

/* A run that starts early may still meet tsc-early. */
static bool is_material(const struct setting_change *item, const GPtrArray *changed)
{
    if (item->aspect == ASPECT_OPTIONS || item->aspect == ASPECT_MITIGATION ||
        fnmatch(immaterial, item->key, FNM_EXTMATCH) == 0)
        return false;
    if (item->aspect == ASPECT_CLOCKSOURCE)
        return !g_str_has_prefix(item->base, "tsc") || !g_str_has_prefix(item->new, "tsc");
    for (size_t i = 0; i < changed->len; i++) {
        const struct mitigation *rule = ((const struct active *)changed->pdata[i])->rule;
        if (rule && rule->brings && fnmatch(rule->brings, item->key, FNM_EXTMATCH) == 0)
            return false;
    }
    return true;
}

static void add_settings(struct strings *others, const struct result *a, const struct result *b,
                         const GPtrArray *changed)
{
    const struct setting_changes changes = setting_changes(a, b);
    for (size_t i = 0; i < changes.count; i++)
        if (is_material(&changes.items[i], changed))
            strings_add_once(others, changes.items[i].name);
    g_free(changes.items);
}

struct posture_change posture_change(const struct posture *from, const struct posture *to)
{
    struct posture_change change = {0};
    g_auto(auto_strings) options = setting_words_apart(meta_get(from->result, "kernel.options"),
                                                       meta_get(to->result, "kernel.options"));
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    add_missing(changed, from, to, &options);
    const size_t removed = changed->len;
    add_missing(changed, to, from, &options);
    for (size_t i = 0; i < changed->len; i++)
        strings_add(i < removed ? &change.removed : &change.added,
                    ((const struct active *)changed->pdata[i])->title);
    for (size_t i = 0; i < options.count; i++)
        if (!is_explained(options.items[i], changed, from))
            strings_add(&change.others, options.items[i]);
    add_settings(&change.others, from->result, to->result, changed);
    const struct active *first = removed ? changed->pdata[0] : NULL;
    change.only = first && first->rule && changed->len == 1 && !change.others.count ? first : NULL;
    change.is_of_mitigations = changed->len || is_steered(&options, NULL);
    return change;
}

void posture_change_free(struct posture_change *change)
{
    strings_free(&change->removed);
    strings_free(&change->added);
    strings_free(&change->others);
}
