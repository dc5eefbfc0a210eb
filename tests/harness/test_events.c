/* Event names to perf_event_attr, which needs no PMU. */
#include "tests/unit.h"

#include <unistd.h>

#include "harness/events.h"

static struct events encoded(const char *list)
{
    struct strings names = {0};
    struct events events = {0};
    strings_split(&names, list, ",");
    assert_true(events_encode(&names, &events));
    strings_free(&names);
    return events;
}

static void cycles_are_split_into_user_and_kernel(void **state)
{
    (void)state;
    if (access("/proc/sys/kernel/perf_event_paranoid", F_OK) != 0)
        skip();
    struct events events = encoded("");
    assert_int_equal(events.count, 8);
    assert_int_equal(events.items[1].attr.config, PERF_COUNT_HW_CPU_CYCLES);
    assert_int_equal(event_scope(&events.items[0], false), SCOPE_USER);
    assert_int_equal(event_scope(&events.items[1], false), SCOPE_KERNEL);
    assert_int_equal(event_scope(&events.items[4], false), SCOPE_BOTH);
    assert_int_equal(event_scope(&events.items[4], true), SCOPE_USER);
    assert_true(event_happens_in_kernel(&events.items[5]));
    assert_false(event_happens_in_kernel(&events.items[7]));
    g_free(events.items);
}

/* Event C5h with unit mask 01h in Intel's tables for Skylake. */
static void a_cpus_own_name_becomes_its_raw_code(void **state)
{
    (void)state;
#ifndef __x86_64__
    skip();
#endif
    assert_int_equal(setenv("LIBPFM_ENCODE_INACTIVE", "1", 1), 0);
    struct events events = encoded("skl::BR_MISP_RETIRED:CONDITIONAL:k");
    assert_int_equal(events.items->attr.type, PERF_TYPE_RAW);
    assert_int_equal(events.items->attr.config & 0xffff, 0x01c5);
    assert_int_equal(event_scope(events.items, false), SCOPE_KERNEL);
    g_free(events.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cycles_are_split_into_user_and_kernel),
        cmocka_unit_test(a_cpus_own_name_becomes_its_raw_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
