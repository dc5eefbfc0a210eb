#include "report/render/origin.h"

#include "results/meta.h"

static const struct {
    const char *key, *names[ORIGIN_NAMINGS];
} fields[] = {
    {"date", {"date", "base_date", "new_date"}},
    {"kernel.release", {"kernel", "base_kernel", "new_kernel"}},
    {"cpu.model", {"cpu_model", "base_cpu_model", "new_cpu_model"}},
};

void origin_put(struct record *record, enum origin_of naming, const struct result *result)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        record_text(record, fields[i].names[naming], result ? meta_get(result, fields[i].key) : "");
}
