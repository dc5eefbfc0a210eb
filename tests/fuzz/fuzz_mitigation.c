/* Two wordings of a mitigation, divided by a line end: sameness is symmetric, and hides no clause.
 */
#include <assert.h>
#include <stdlib.h>

#include "results/setting.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char key[] = "mitigation.spectre_v2";
    char *text = g_strndup((const char *)data, size), *rest = text;
    const char *first = strsep(&rest, "\n"), *second = rest ? rest : "";
    assert(setting_same(key, first, second) == setting_same(key, second, first));
    char *longer = g_strdup_printf("%s; BHI: Vulnerable", first);
    assert(!setting_same(key, first, longer));
    free(longer);
    free(text);
    return 0;
}
