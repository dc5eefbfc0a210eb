/* The text of --rate, and a file from perf stat: what is accepted is in range, and not all 0. */
#include <assert.h>
#include <glib.h>
#include <math.h>

#include "results/rates.h"
#include "tests/fuzz/fuzz.h"

static void check(const char *text)
{
    struct rates rates;
    if (!rates_parse(text, &rates))
        return;
    double highest = 0;
    for (int rate = 0; rate < RATES; rate++) {
        assert(!(rates.per_s[rate] < 0));
        highest = fmax(highest, rates.per_s[rate]);
    }
    assert((highest > 0 || rates.cpus > 0) && highest <= 1e9);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    /* With "=" and no slash, it names neither a file of this host nor standard input. */
    if (text && strchr(text, '=') && !strchr(text, '/'))
        check(text);
    check(put_scratch_file("perf.txt", data, size));
    return 0;
}
