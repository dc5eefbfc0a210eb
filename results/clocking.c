#include "results/clocking.h"

#include "results/meta.h"
#include "util/text.h"

bool clocking_reads_device(const struct result *result)
{
    static const char *const devices[] = {"hpet", "acpi_pm", NULL};
    return text_index(devices, meta_get(result, "clocksource.before")) >= 0 ||
           text_index(devices, meta_get(result, "clocksource.after")) >= 0;
}

bool clocking_is_off_core(const struct row *row, bool clocksource_is_device)
{
    return row_has(row, TRAIT_DEVICE) ||
           (clocksource_is_device && row_has(row, TRAIT_READS_CLOCKSOURCE));
}

bool clocking_has_sibling(const struct result *result, const struct key *key)
{
    return key_threads(key) >= meta_number(result, "cpu.shared_from_threads") ||
           key_condition_value(key, "smt-busy");
}

bool clocking_pairs_in_cycles(const struct result *result, const struct row *row,
                              const struct row *reference)
{
    return !isnan(row->figures.cycles.value + reference->figures.cycles.value) &&
           !clocking_is_off_core(row, clocking_reads_device(result)) &&
           clocking_has_sibling(result, &row->key) == clocking_has_sibling(result, &reference->key);
}
