#include "results/analysis/upgrade.h"

#include "results/meta.h"
#include "util/text.h"

static const char *value_in(const struct pair *pair, int side, const char *key)
{
    return meta_get(pair_result(pair, side), key);
}

static void audit_boots(struct pair *pair)
{
    g_autoptr(GHashTable) boots = g_hash_table_new(g_str_hash, g_str_equal);
    for (int side = 0; side < SIDES; side++) {
        const struct partition *own = &pair->side[side].boots;
        for (size_t i = 0; i < own->count; i++) {
            const char *hash = meta_get(own->groups[i].results[0], "boot_hash");
            if (!*hash)
                pair_object(pair, OBJECTION_NO_BOOT_HASH, SIDES, "");
            else if (!g_hash_table_add(boots, (void *)hash))
                pair_object(pair, OBJECTION_SAME_BOOT, SIDES, "");
        }
    }
}

static void audit_reboot(struct pair *pair)
{
    const struct result *base = pair_result(pair, BASE), *new = pair_result(pair, NEW);
    audit_boots(pair);
    /* Dates are in ISO 8601 and UTC, so they sort as text. */
    if (*meta_get(new, "date") && strcmp(meta_get(new, "date"), meta_get(base, "date")) < 0)
        pair_object(pair, CAVEAT_SWAPPED, SIDES, "");
    /* A host may be renamed, and installing it afresh changes its hash, but hardly both. */
    if (!meta_agrees(base, new, "host") && !meta_agrees(base, new, "machine_hash"))
        pair_object(pair, CAVEAT_OTHER_MACHINE, SIDES, "");
}

/* Interned. */
static void *kernel_of(const struct pair *pair, int side)
{
    return (void *)text_of("%s\n%s", value_in(pair, side, "kernel.release"),
                           value_in(pair, side, "kernel.build"));
}

enum move { MOVE_NONE, MOVE_BACK, MOVE_ON };

static enum move move_of(const struct pair *pair)
{
    if (!pair_has_both_sides(pair) || kernel_of(pair, BASE) == kernel_of(pair, NEW))
        return MOVE_NONE;
    const int order =
        strverscmp(value_in(pair, NEW, "kernel.release"), value_in(pair, BASE, "kernel.release"));
    return order < 0 ? MOVE_BACK : MOVE_ON;
}

/* A host that did not move with the fleet must be on a kernel that others reached and none left. */
static void audit_stragglers(struct pair *pairs, const enum move *moves, size_t count,
                             enum move of_fleet)
{
    g_autoptr(GHashTable) goals = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++)
        if (moves[i] == of_fleet)
            g_hash_table_add(goals, kernel_of(&pairs[i], NEW));
    for (size_t i = 0; i < count; i++)
        if (moves[i] == of_fleet)
            g_hash_table_remove(goals, kernel_of(&pairs[i], BASE));
    for (size_t i = 0; i < count; i++)
        if (pair_has_both_sides(&pairs[i]) && moves[i] != of_fleet &&
            !g_hash_table_contains(goals, kernel_of(&pairs[i], NEW)))
            pair_object(&pairs[i], CAVEAT_OLD_KERNEL, SIDES,
                        value_in(&pairs[i], NEW, "kernel.release"));
}

/* Whether the pair has a new boot, and nothing that a host is rebooted for has changed. */
static bool rebooted_in_vain(const struct pair *pair)
{
    for (size_t i = 0; i < pair->changes.count; i++) {
        const struct setting_change *change = &pair->changes.items[i];
        if (change->aspect == ASPECT_OPTIONS || change->aspect == ASPECT_MITIGATION ||
            g_str_equal(change->key, "cpu.microcode"))
            return false;
    }
    return pair_has_both_sides(pair) && pair->verdict != VERDICT_NOT_REBOOTED;
}

void upgrade_audit(struct pair *pairs, size_t count, bool expect_reboot)
{
    enum move of_fleet = MOVE_NONE;
    g_autofree enum move *moves = g_new(enum move, count);
    for (size_t i = 0; i < count; i++) {
        moves[i] = move_of(&pairs[i]);
        of_fleet = MAX(of_fleet, moves[i]);
        if (expect_reboot && pair_has_both_sides(&pairs[i]))
            audit_reboot(&pairs[i]);
    }
    if (of_fleet != MOVE_NONE)
        audit_stragglers(pairs, moves, count, of_fleet);
    for (struct pair *pair = pairs; pair < pairs + count; pair++)
        if (expect_reboot && of_fleet == MOVE_NONE && rebooted_in_vain(pair))
            pair_object(pair, CAVEAT_SAME_KERNEL, SIDES, value_in(pair, NEW, "kernel.release"));
}
