#include "harness/machine/fact.h"

#include "results/meta.h"

void fact_record(struct result *result, const char *key, char *value)
{
    meta_set(result, key, "%s", g_strstrip(value));
    free(value);
}

char *fact_either(char *preferred, char *fallback)
{
    const bool usable = *preferred != '\0';
    free(usable ? fallback : preferred);
    return usable ? preferred : fallback;
}
