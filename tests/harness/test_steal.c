/* Steal time, from the text of /proc/stat. */
#include "tests/unit.h"

#include <unistd.h>

#include "harness/steal.h"

static double ticks_of(const char *text, const char *list)
{
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    assert_int_equal(hwloc_bitmap_list_sscanf(cpus, list), 0);
    const double seconds = steal_seconds(text, cpus);
    hwloc_bitmap_free(cpus);
    return seconds * (double)sysconf(_SC_CLK_TCK);
}

static void only_the_cpus_in_use_count(void **state)
{
    (void)state;
    static const char text[] = "cpu  9 9 9 9 9 9 9 999 0 0\n"
                               "cpu0 1 2 3 4 5 6 7 80 0 0\n"
                               "cpu1 1 2 3 4 5 6 7 300 0 0\n"
                               "cpu10 1 2 3 4 5 6 7 5 0 0\n"
                               "intr 1 2 3 4 5 6 7 8 9";
    assert_within(ticks_of(text, "1"), 300, 1e-12);
    assert_within(ticks_of(text, "0,10"), 85, 1e-12);
    assert_true(isnan(ticks_of(text, "2")));
    assert_true(isnan(ticks_of("cpu0 1 2 3 4\n", "0")));
    assert_true(isnan(ticks_of("", "0")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_the_cpus_in_use_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
