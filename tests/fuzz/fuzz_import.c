/* Posted text: every result has a label, distinct rows and real figures; a refusal names the file.
 */
#include <assert.h>

#include "results/import/import.h"
#include "results/meta.h"
#include "tests/fuzz/fuzz.h"
#include "util/fail.h"
#include "util/memory.h"

static void check_result(const struct result *result)
{
    g_auto(auto_keys) keys = {0};
    assert(result->row_count > 0 && *meta_get(result, "label"));
    for (size_t i = 0; i < result->row_count; i++) {
        const struct row *row = &result->rows[i];
        const double figure = fmax(row->figures.ns.value, row->figures.calls_per_s);
        assert(keys_add(&keys, row->key) == i && *row->key.on[AXIS_CASE]);
        assert(row->status == STATUS_OK ? figure > 0 && isfinite(figure) : isnan(figure));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = memory_require(fmemopen((void *)data, size, "r"));
    struct import import = {0};
    if (!import_text(file, "posted.txt", &import))
        assert(strstr(fail_message(), "posted.txt"));
    for (size_t i = 0; i < import.count; i++)
        check_result(&import.results[i]);
    import_free(&import);
    fclose(file);
    return 0;
}
