/* Kinds of core, from made-up sysfs trees with the figures of real chips. */
#include "tests/unit.h"

#include "harness/kinds.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/text.h"

/* One CPU; 0 or NULL leaves the file out. */
struct cpu {
    unsigned mhz, capacity, midr;
    const char *pmu;
};

static void put(const char *folder, const char *name, const char *text)
{
    assert_true(folder_make(folder));
    assert_true(file_write(text_of("%s/%s", folder, name), text, strlen(text)));
}

static void put_cpu(const char *root, size_t number, const struct cpu *cpu)
{
    const char *folder = text_of("%s/sys/devices/system/cpu/cpu%zu", root, number);
    if (cpu->mhz)
        put(text_of("%s/cpufreq", folder), "cpuinfo_max_freq", text_of("%u000\n", cpu->mhz));
    if (cpu->capacity)
        put(folder, "cpu_capacity", text_of("%u\n", cpu->capacity));
    if (cpu->midr)
        put(text_of("%s/regs/identification", folder), "midr_el1", text_of("0x%016x\n", cpu->midr));
    if (!cpu->pmu)
        return;
    folder = text_of("%s/sys/bus/event_source/devices/pmu%s", root, cpu->pmu);
    g_autofree char *served = file_read_setting("%s/cpus", folder);
    text_add(&served, ",", "%zu", number);
    put(folder, "cpus", served);
    put(folder, "type", cpu->pmu);
}

/* Each CPU's kind, with the type of its PMU after a slash if it has one. */
static char *kinds_of(const struct cpu *cpus, size_t count)
{
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    hwloc_bitmap_t all = hwloc_bitmap_alloc();
    for (size_t i = 0; i < count; i++) {
        put_cpu(root, i, &cpus[i]);
        hwloc_bitmap_set(all, (unsigned)i);
    }
    const struct kinds kinds = kinds_read(root, all);
    char *text = g_strdup_printf("%d:", kinds.count);
    for (const struct cpu_kind *cpu = kinds.of_cpu; cpu < kinds.of_cpu + count; cpu++)
        text_append(&text, " %d%s", cpu->kind, cpu->pmu_type ? text_of("/%u", cpu->pmu_type) : "");
    g_free(kinds.of_cpu);
    hwloc_bitmap_free(all);
    assert_true(folder_remove(root));
    return text;
}

#define KINDS(...)                                                                                 \
    kinds_of((const struct cpu[]){__VA_ARGS__}, G_N_ELEMENTS(((const struct cpu[]){__VA_ARGS__})))
#define MHZ(top)                                                                                   \
    {                                                                                              \
        .mhz = (top)                                                                               \
    }

enum { A55 = 0x411fd050, A55_LATER = 0x412fd050, A76 = 0x414fd0b0 };

static void favoured_cores_are_no_kind(void **state)
{
    (void)state;
    /* A Threadripper's ranks, and Turbo Boost Max 3.0 at its widest. */
    assert_text(KINDS(MHZ(6482), MHZ(5352), MHZ(5515), MHZ(5674), MHZ(5837), MHZ(5996), MHZ(6160),
                      MHZ(6318)),
                "1: 0 0 0 0 0 0 0 0");
    assert_text(KINDS(MHZ(3500), MHZ(4000), MHZ(3500)), "1: 0 0 0");
}

static void a_chip_of_which_little_is_known_is_uniform(void **state)
{
    (void)state;
    assert_text(KINDS(MHZ(0), MHZ(0)), "1: 0 0");
    assert_text(KINDS(MHZ(3000), MHZ(0)), "1: 0 0");
    assert_text(KINDS({.midr = A55, .pmu = "8"}, {.midr = A55_LATER, .pmu = "8"}), "1: 0 0");
}

static void designs_are_kinds_however_near_their_clocks(void **state)
{
    (void)state;
    assert_text(KINDS({5200, .pmu = "4"}, {5000, .pmu = "4"}, {4600, .pmu = "10"}),
                "2: 1/4 1/4 0/10");
    assert_text(KINDS({.pmu = "4"}, {.pmu = "10"}), "2: 1/4 0/10");
    assert_text(KINDS({2000, 400, A55, NULL}, {1900, 1024, A76, NULL}), "2: 0 1");
}

static void a_wide_gap_in_speed_parts_one_design(void **state)
{
    (void)state;
    /* Zen 5 beside Zen 5c, and Meteor Lake's low-power cores. */
    assert_text(KINDS(MHZ(5150), MHZ(5000), MHZ(3300), MHZ(3300)), "2: 1 1 0 0");
    assert_text(KINDS({4800, .pmu = "4"}, {3800, .pmu = "10"}, {2500, .pmu = "10"}),
                "3: 2/4 1/10 0/10");
    assert_text(KINDS({.capacity = 1024}, {.capacity = 997}, {.capacity = 446}), "2: 1 1 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(favoured_cores_are_no_kind),
        cmocka_unit_test(a_chip_of_which_little_is_known_is_uniform),
        cmocka_unit_test(designs_are_kinds_however_near_their_clocks),
        cmocka_unit_test(a_wide_gap_in_speed_parts_one_design),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
