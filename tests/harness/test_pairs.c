/* Which CPUs are paired on made-up machines, and what their exchanges prove. */
#include "tests/unit.h"

#include "harness/pairs.h"
#include "util/text.h"
#include "workloads/agreement.h"

enum { MOST_CPUS = 1024 };

static struct cpu_pairs pairs_on(const char *machine, hwloc_bitmap_t cpus, const char *list)
{
    hwloc_topology_t hwloc;
    assert_int_equal(hwloc_topology_init(&hwloc), 0);
    assert_int_equal(hwloc_topology_set_synthetic(hwloc, machine), 0);
    assert_int_equal(hwloc_topology_load(hwloc), 0);
    assert_int_equal(hwloc_bitmap_list_sscanf(cpus, list), 0);
    const struct cpu_pairs pairs = pairs_choose(hwloc, cpus);
    hwloc_topology_destroy(hwloc);
    return pairs;
}

static char *listed(const char *machine, const char *list)
{
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    const struct cpu_pairs pairs = pairs_on(machine, cpus, list);
    char *text = g_strdup("");
    for (size_t i = 0; i < pairs.count; i++)
        text_add(&text, " ", "%u:%u", pairs.items[i].cpu, pairs.items[i].other_cpu);
    g_free(pairs.items);
    hwloc_bitmap_free(cpus);
    return text;
}

static void a_few_cpus_get_every_pair(void **state)
{
    (void)state;
    assert_text(listed("core:4 pu:2", "5"), "");
    assert_text(listed("core:64 pu:2", "1,5,100"), "1:5 1:100 5:100");
    g_autofree char *eight = listed("core:4 pu:2", "0-7");
    assert_int_equal(strlen(eight) + 1, 28 * strlen("0:1 "));
}

static void more_follow_the_topology(void **state)
{
    (void)state;
    assert_text(listed("pack:2 core:3 pu:2", "0-11"),
                "0:1 2:3 0:2 4:5 0:4 6:7 8:9 6:8 10:11 6:10 0:6");
    assert_text(listed("pack:1 numa:2 l3:2 core:3 pu:1", "1-11"),
                "1:2 3:4 3:5 1:3 6:7 6:8 9:10 9:11 6:9 1:6");
    assert_text(listed("core:5 pu:2(indexes=0,5,1,6,2,7,3,8,4,9)", "0-9"),
                "0:5 1:6 0:1 2:7 0:2 3:8 0:3 4:9 0:4");
}

static uint32_t root_of(const uint32_t *parents, uint32_t cpu)
{
    while (parents[cpu] != cpu)
        cpu = parents[cpu];
    return cpu;
}

/* One pair fewer than CPUs, and no circle: so they join all the CPUs. */
static void assert_tree(const char *machine, const char *list)
{
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    const struct cpu_pairs pairs = pairs_on(machine, cpus, list);
    uint32_t parents[MOST_CPUS];
    for (uint32_t cpu = 0; cpu < MOST_CPUS; cpu++)
        parents[cpu] = cpu;
    assert_int_equal(pairs.count, hwloc_bitmap_weight(cpus) - 1);
    for (const struct cpu_pair *pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
        assert_true(hwloc_bitmap_isset(cpus, pair->cpu) &&
                    hwloc_bitmap_isset(cpus, pair->other_cpu));
        assert_int_not_equal(root_of(parents, pair->cpu), root_of(parents, pair->other_cpu));
        parents[root_of(parents, pair->other_cpu)] = root_of(parents, pair->cpu);
    }
    g_free(pairs.items);
    hwloc_bitmap_free(cpus);
}

static void every_cpu_is_joined(void **state)
{
    (void)state;
    static const char *const machines[] = {"pu:1024", "pack:16 core:64 pu:1",
                                           "pack:4 numa:2 l3:8 core:8 pu:2",
                                           "group:2 pack:4 l2:16 core:2 pu:4"};
    static const char *const lists[] = {"0-1023", "0-8", "3-700", "1,64,65,130-140,511,512,1023"};
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(lists); j++)
            assert_tree(machines[i], lists[j]);
}

static const struct exchange sound = {0, 1, 900, 0, 60, 80, 20};
static const struct exchange ahead = {0, 2, 900, 450, 1070, -930, 30};

static void bounds_are_widened_by_the_step(void **state)
{
    (void)state;
    const struct offset_bounds bounds = agreement_bounds(&ahead, 10);
    assert_true(bounds.lo_ns == 920 && bounds.hi_ns == 1080);
    struct agreement all = agreement_of(&sound, 1, 4e6);
    assert_true(all.least_ns == 0 && all.most_ns == 4e6 + 80 && !all.worst);
    const struct exchange both[] = {sound, ahead};
    all = agreement_of(both, 2, NAN);
    assert_true(all.least_ns == 910 && all.most_ns == 1090 && all.backwards == 450);
    assert_ptr_equal(all.worst, &both[1]);
    assert_null(agreement_gap(&all));
}

static void what_is_not_known_gives_no_bound(void **state)
{
    (void)state;
    const struct exchange some[] = {ahead, {1, 2, 1, 0, 50, NAN, 20}, sound};
    struct agreement all = agreement_of(some, 3, 10);
    assert_true(all.least_ns == 920 && isnan(all.most_ns));
    assert_non_null(strstr(agreement_gap(&all), "CPUs 1 and 2 exchanged no readings"));
    all = agreement_of(&(struct exchange){0, 1, 900, 0, 0, 0, NAN}, 1, NAN);
    assert_true(all.least_ns == 0);
    assert_string_equal(agreement_gap(&all), "the clock did not move");
    all = agreement_of(&(struct exchange){0, 1, 900, 2, -500, -300, 20}, 1, NAN);
    assert_true(all.least_ns == 480);
    assert_string_equal(agreement_gap(&all), "the offset is not steady");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_cpus_get_every_pair),
        cmocka_unit_test(more_follow_the_topology),
        cmocka_unit_test(every_cpu_is_joined),
        cmocka_unit_test(bounds_are_widened_by_the_step),
        cmocka_unit_test(what_is_not_known_gives_no_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
