/* Which CPUs workers get, on made-up machines. */
#include "tests/unit.h"

#include "harness/group.h"
#include "util/fail.h"
#include "util/text.h"

static struct topology topology;

static hwloc_bitmap_t cpu_set(const char *list)
{
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    assert_int_equal(hwloc_bitmap_list_sscanf(set, list), 0);
    return set;
}

/* CPUs 2n and 2n + 1 are the threads of core n. */
static void make_machine(const char *allowed)
{
    topology_free(&topology);
    assert_int_equal(hwloc_topology_init(&topology.hwloc), 0);
    assert_int_equal(hwloc_topology_set_synthetic(topology.hwloc, "core:4 pu:2"), 0);
    assert_int_equal(hwloc_topology_load(topology.hwloc), 0);
    topology.allowed = cpu_set(allowed);
    topology.named = hwloc_bitmap_alloc();
    topology.kinds = (struct kinds){g_new0(struct cpu_kind, 8), 1};
}

static void append_cpus(char **text, const char *lead, const uint32_t *cpus, size_t count)
{
    for (size_t i = 0; i < count; i++)
        text_append(text, "%s%u", i ? "," : lead, cpus[i]);
}

/* Each turn's CPUs, then after a + those kept busy; or the obstacle. */
static char *turns(const char *name, uint32_t threads, bool busy_siblings)
{
    struct session session = {0};
    struct session_group group = {&session, &(struct worker){0},
                                  .condition = &(struct condition){0}};
    const char *obstacle =
        placement_make(&topology, name, threads, busy_siblings, &group.placement);
    char *text = g_strdup(obstacle ? obstacle : "");
    for (size_t turn = 0; !obstacle && turn < group.placement.turns; turn++) {
        const struct launch launch = group_launch(&group, JOB_TIME, turn, NULL);
        append_cpus(&text, turn ? " " : "", launch.cpus, launch.head.thread_count);
        append_cpus(&text, "+", launch.busy_cpus, launch.head.busy_count);
    }
    placement_free(&group.placement);
    return text;
}

static char *expanded(const char *list)
{
    struct strings words = {0}, names = {0};
    strings_split(&words, list, ",");
    char *text = placement_expand_names(&topology, &words, &names) ? strings_join(&names, " ")
                                                                   : g_strdup(fail_message());
    strings_free(&words);
    strings_free(&names);
    return text;
}

static void threads_fill_cores_before_siblings_and_cpu_0_last(void **state)
{
    (void)state;
    make_machine("0-7");
    assert_text(turns("auto", 1, false), "2 4 6 0");
    assert_text(turns("auto", 6, false), "2,4,6,0,3,5");
    assert_text(turns("5", 3, false), "5,6,0");
    assert_text(turns("auto", 9, false), "there are more threads than allowed CPUs of one kind");
}

static void a_sparse_mask_without_cpu_0_is_respected(void **state)
{
    (void)state;
    make_machine("3,6-7");
    assert_text(turns("auto", 1, false), "3 6");
    assert_text(turns("auto", 3, false), "3,6,7");
    assert_text(expanded("6-7,3,6"), "6 7 3");
    assert_text(expanded("6-8"), "CPU '6-8' is not one that this process may use; choose from: "
                                 "0-7, kind0, kinds, auto");
}

static void an_isolated_core_serves_only_the_rows_that_name_it(void **state)
{
    (void)state;
    make_machine("0-3");
    assert_text(expanded("auto,5"), "auto 5");
    assert_text(turns("5", 1, true), "5+4");
    assert_text(turns("5", 3, false), "5,0,2");
    assert_text(expanded("7"), "7");
    assert_text(turns("5", 2, false), "5,6");
    assert_text(turns("7", 2, false), "7,4");
    assert_text(turns("2", 2, false), "2,0");
    assert_text(turns("2", 3, false), "2,4,6");
    assert_text(turns("auto", 1, false), "2 0");
}

static void a_hybrid_chip_is_measured_on_one_kind(void **state)
{
    (void)state;
    make_machine("0-7");
    topology.kinds.count = 2;
    for (size_t cpu = 4; cpu < 8; cpu++)
        topology.kinds.of_cpu[cpu].kind = 1;
    assert_text(turns("auto", 1, false), "4 6");
    assert_text(turns("kind0", 1, false), "2 0");
    assert_text(expanded("kinds"), "kind0 kind1");
    hwloc_bitmap_clr_range(topology.allowed, 4, 7);
    assert_text(turns("auto", 1, false), "2 0");
    assert_text(expanded("kinds"), "kind0");
}

static void only_an_allowed_sibling_is_kept_busy(void **state)
{
    (void)state;
    make_machine("2-5");
    assert_text(turns("auto", 1, true), "2+3 4+5");
    assert_text(turns("auto", 3, true), "the threads themselves already share cores");
    make_machine("2,4");
    assert_text(turns("auto", 1, true),
                "hwloc shows no sibling hyperthread that this process may use");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_fill_cores_before_siblings_and_cpu_0_last),
        cmocka_unit_test(a_sparse_mask_without_cpu_0_is_respected),
        cmocka_unit_test(an_isolated_core_serves_only_the_rows_that_name_it),
        cmocka_unit_test(a_hybrid_chip_is_measured_on_one_kind),
        cmocka_unit_test(only_an_allowed_sibling_is_kept_busy),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    topology_free(&topology);
    return failed;
}
