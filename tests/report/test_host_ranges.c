/* Host names fold into ranges that name exactly those hosts. */

#include "tests/unit.h"

#include "report/pages/fleet/ranges.h"
#include "util/strings.h"

static void names_fold_into_ranges(void **state)
{
    (void)state;
    static const struct {
        const char *hosts;
        size_t limit;
        const char *ranges;
    } cases[] = {
        {"node12", 99, "node12"},
        {"node05 node03 node04 node09 node10 db", 99, "db, node[03-05,09-10]"},
        {"n8 n9 n10 n11", 99, "n[8-11]"},
        {"n9 n010 n011", 99, "n[9,010-011]"},
        {"n n1 n2", 99, "n, n[1-2]"},
        {"web1.dc2.example web2.dc2.example web3.dc2.example", 99, "web[1-3].dc2.example"},
        {"192.0.2.1 192.0.2.2 192.0.2.3", 99, "192.0.2.[1-3]"},
        {"h99999999999999999999998 h99999999999999999999999", 99,
         "h99999999999999999999998, h99999999999999999999999"},
        {"n1 n3 n5 n7 n9 x", 7, "n[1,3,5] and 3 more"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct strings hosts = {0};
        strings_split(&hosts, cases[i].hosts, " ");
        const char *ranges =
            ranges_of_hosts((const char *const *)hosts.items, hosts.count, cases[i].limit);
        assert_string_equal(ranges, cases[i].ranges);

        strings_free(&hosts);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_fold_into_ranges)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
