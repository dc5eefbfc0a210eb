#include "results/analysis/asked.h"

#include "results/meta.h"
#include "util/text.h"

#define EACH_COMPARED(row, pair)                                                                   \
    for (const struct compared *(row) = (pair)->rows; (row) < (pair)->rows + (pair)->row_count;    \
         (row)++)

static bool is_of_plugin(const struct compared *row)
{
    return row->row->traits.suite == SUITE_PLUGIN;
}

/* A wrapper, or any KIND=VALUE. The other conditions are offered to every machine alike. */
static bool has_own_condition(const struct pair *pair, const struct key *key)
{
    if (strchr(key->on[AXIS_CONDITION], '='))
        return true;
    g_auto(GStrv) parts = g_strsplit(key->on[AXIS_CONDITION], "+", 0);
    for (char **part = parts; *part; part++)
        for (int side = 0; side < SIDES; side++)
            if (*meta_get(pair_result(pair, side), text_of("condition.%s.wrapper", *part)))
                return true;
    return false;
}

/* Whether each run measured some row in the workers of `key`, as under a profile that works. */
static bool condition_works(const struct pair *pair, int side, const struct key *key)
{
    EACH_COMPARED (row, pair)
        if (row->side[side].ok && row->side[side].ok == row->side[side].runs &&
            key_shares_workers(&row->row->key, key))
            return true;
    return false;
}

/* The case or condition that the side's lack of this row leaves unjudged; NULL for a plain skip. */
static const char *unmeasured_subject(const struct pair *pair, int side, const struct compared *row)
{
    const struct key *key = &row->row->key;
    const enum reason code = row->side[side].unmeasured->reason_code;
    if (side_lacks_call(&row->side[side]) || code == REASON_PLACEMENT)
        return NULL;
    if (code == REASON_UNPROVED || (is_of_plugin(row) && code != REASON_CONDITION))
        return key->on[AXIS_CASE];
    if (!has_own_condition(pair, key) || condition_works(pair, side, key))
        return NULL;
    return key_is_usual_on(key, AXIS_WORKER)
               ? key->on[AXIS_CONDITION]
               : text_of("%s in the %s worker", key->on[AXIS_CONDITION], key->on[AXIS_WORKER]);
}

/* Each subject once, with the first of its reasons. Rows that do not pass speak for themselves. */
static const char *list_unmeasured(const struct pair *pair, int side)
{
    g_auto(auto_strings) named = {0};
    g_autofree char *list = g_strdup("");
    EACH_COMPARED (row, pair) {
        const struct row *unmeasured = row->side[side].unmeasured;
        if (!unmeasured || pair_row_status(pair, row) != EXIT_FINE)
            continue;
        const char *subject = unmeasured_subject(pair, side, row);
        if (subject && !strings_contain(&named, subject)) {
            strings_add(&named, subject);
            text_add(&list, ", ", "%s (%s)", subject,
                     *unmeasured->reason ? unmeasured->reason : "no reason is recorded");
        }
    }
    return text_intern(list);
}

static void audit_unmeasured(struct pair *pair)
{
    const char *const lists[SIDES] = {list_unmeasured(pair, BASE), list_unmeasured(pair, NEW)};
    const bool alike = g_str_equal(lists[BASE], lists[NEW]);
    for (int side = 0; side < SIDES; side++)
        if (*lists[side])
            pair_object(pair, CAVEAT_NOT_MEASURED, alike ? SIDES : side, lists[side]);
}

/* Whether both sides measured a row under this part of a condition; for NULL, one of a plug-in. */
static bool both_measured(const struct pair *pair, const char *part)
{
    EACH_COMPARED (row, pair)
        if (row->side[BASE].ok && row->side[NEW].ok &&
            (part ? strstr(text_of("+%s+", row->row->key.on[AXIS_CONDITION]),
                           text_of("+%s+", part)) != NULL
                  : is_of_plugin(row)))
            return true;
    return false;
}

/* The part of a condition whose command or file the key identifies, or NULL. */
static const char *part_identified_by(const char *key)
{
    static const char prefix[] = "condition.";
    static const char *const suffixes[] = {".wrapper.sha256", ".wrapper", ".sha256"};
    if (!g_str_has_prefix(key, prefix))
        return NULL;
    const char *rest = key + strlen(prefix);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(rest, suffixes[i]))
            return text_of("%.*s", (int)(strlen(rest) - strlen(suffixes[i])), rest);
    return NULL;
}

/* What only this side identifies is not known to be the same. */
static void add_changed(struct strings *changed, const struct pair *pair, int side)
{
    const struct result *own = pair_result(pair, side), *other = pair_result(pair, !side);
    for (const struct meta_entry *entry = own->meta; entry < own->meta + own->meta_count; entry++) {
        const char *part = part_identified_by(entry->key);
        if (part && !meta_agrees(own, other, entry->key) &&
            ((*entry->value && *meta_get(other, entry->key)) || both_measured(pair, part)))
            strings_add_once(changed, part);
        const char *plugin = setting_plugin_beyond(entry, other);
        if (plugin && both_measured(pair, NULL))
            strings_add_once(changed, plugin);
    }
}

void asked_audit(struct pair *pair)
{
    audit_unmeasured(pair);
    g_auto(auto_strings) changed = {0};
    for (int side = 0; side < SIDES; side++)
        add_changed(&changed, pair, side);
    g_autofree char *list = strings_join(&changed, ", ");
    if (changed.count)
        pair_object(pair, CAVEAT_OTHER_CODE, SIDES, text_intern(list));
}
