/* An accepted-costs file: a line that loads has a real cost, and a refusal names the file. */
#include <assert.h>

#include "results/analysis/accepted.h"

#include "tests/fuzz/fuzz.h"
#include "util/fail.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = put_scratch_file("accepted.csv", data, size);
    struct accepted_costs costs = {0};
    if (accepted_load(path, &costs)) {
        for (size_t i = 0; i < costs.count; i++)
            assert(costs.items[i].ns >= 0 && costs.items[i].percent >= 0);
        const struct key key = key_usual("getppid", "libc");
        struct setting_change change = {.key = "mitigation.meltdown", .name = "meltdown"};
        const struct cost_claim claim = {
            .cpu_model = "Some CPU", .changes = {&change, 1}, .key = &key, .base = 100};
        const struct accepted_cost *cost = accepted_find(&costs, &claim);
        /* A cost accepted for system calls never covers a call that makes none. */
        assert(!cost || !g_str_equal(cost->calls, "system calls"));
    } else {
        assert(strstr(fail_message(), path));
    }
    accepted_free(&costs);
    return 0;
}
