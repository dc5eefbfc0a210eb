/* Keys, and the groupings and names of a set. */
#include "tests/unit.h"

#include "results/meta.h"
#include "results/set/group.h"
#include "results/set/name.h"
#include "util/memory.h"
#include "util/text.h"

static void keys_differ_on_every_axis_and_keep_their_order(void **state)
{
    (void)state;
    g_auto(auto_keys) keys = {0};
    const struct key usual = key_usual("time", "libc");
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        const struct key other = key_with(usual, axis, "2");
        assert_int_equal(keys_add(&keys, other), axis);
        assert_int_equal(key_shares_workers(&usual, &other), axis < AXIS_CONDITION);
    }
    assert_false(keys_has(&keys, usual));
    assert_int_equal(keys_add(&keys, key_with_threads(usual, 2)), AXIS_THREADS);
    assert_int_equal(keys.count, AXIS_COUNT);
}

static struct set example_set(void)
{
    static const char *const keys[] = {"seed", "host", "boot_hash", "cpu.model", "kernel.release"};
    static const char *const values[][G_N_ELEMENTS(keys)] = {
        {"a", "node10", "y", "Old", "6.12"},
        {"b", "node9", "x", "Young", "6.12"},
        {"c", "node10", "y", "Old", "6.12"},
        {"d", "node10", "z", "Old", "6.13"},
    };
    struct set set = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        struct result *result = APPEND(set.results, set.count);
        for (size_t key = 0; key < G_N_ELEMENTS(keys); key++)
            meta_set(result, keys[key], "%s", values[i][key]);
    }
    return set;
}

/* The seeds, with a space between groups. */
static char *grouped(const struct set *set, enum grouping by)
{
    const struct subset all = set_all(set);
    g_auto(auto_partition) partition = set_group(all, by);
    char *text = NULL;
    for (size_t group = 0; group < partition.count; group++)
        for (size_t i = 0; i < partition.groups[group].count; i++)
            text_add(&text, i ? "" : " ", "%s",
                     meta_get(partition.groups[group].results[i], "seed"));
    g_free(all.results);
    return text;
}

static void a_set_groups_by_host_boot_cpu_and_configuration(void **state)
{
    (void)state;
    struct set set = example_set();
    assert_text(grouped(&set, BY_HOST), "b acd");
    assert_text(grouped(&set, BY_BOOT), "b ac d");
    assert_text(grouped(&set, BY_CPU_MODEL), "acd b");
    assert_text(grouped(&set, BY_CONFIGURATION), "ac b d");
    set_free(&set);
}

static void only_names_that_clash_grow(void **state)
{
    (void)state;
    struct set set = example_set();
    for (size_t i = 0; i < 3; i++)
        meta_set(&set.results[i], "label", "new");
    set_name(&set);
    assert_string_equal(set.results[0].name, "new on node10 (1)");
    assert_string_equal(set.results[1].name, "new on node9");
    assert_string_equal(set.results[2].name, "new on node10 (3)");
    assert_string_equal(set.results[3].name, "node10");
    set_free(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_differ_on_every_axis_and_keep_their_order),
        cmocka_unit_test(a_set_groups_by_host_boot_cpu_and_configuration),
        cmocka_unit_test(only_names_that_clash_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
