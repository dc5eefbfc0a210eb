#include "report/machine.h"

#include "report/names.h"
#include "results/meta.h"
#include "results/setting.h"
#include "util/text.h"

enum { FACT_CPU };

static const struct {
    const char *key, *before, *after;
} kinds[] = {
    [FACT_CPU] = {"cpu.model", "", ""},
    {"boot.qemu", "QEMU ", ""},
    {"hypervisor", "", " guest"},
    {"machine.sandbox", "in ", ""},
    {"kernel.release", "Linux ", ""},
    {"libc", "", ""},
    {"clocksource.before", "clocksource ", ""},
    {"process.preload", "LD_PRELOAD ", ""},
};

_Static_assert((1U << G_N_ELEMENTS(kinds)) - 1 == MACHINE_ALL_FACTS, "a bit for each fact");

static const char *fact_words(const struct result *result, size_t fact)
{
    const char *key = kinds[fact].key, *value = meta_get(result, key);
    const char *words =
        *value && !setting_value(result, key) ? text_of("%s unknown", setting_name(key))
        : g_str_equal(value, "none")          ? ""
                                     : names_around(kinds[fact].before, value, kinds[fact].after);
    const char *emulated = fact == FACT_CPU ? meta_get(result, "boot.cpu_model") : "";
    return *emulated ? text_of("%s(-cpu %s)", names_around("", words, " "), emulated) : words;
}

const char *machine_words(const struct result *result, unsigned facts, double ghz)
{
    g_autofree char *text = g_strdup("");
    for (size_t fact = 0; fact < G_N_ELEMENTS(kinds); fact++) {
        const char *words = facts & 1U << fact ? fact_words(result, fact) : "";
        if (*words)
            text_add(&text, ", ", "%s", words);
        if (*words && fact == FACT_CPU && !isnan(ghz))
            text_append(&text, " running at %.2f GHz", ghz);
    }
    return text_intern(text);
}

bool machine_has_fact(const char *key)
{
    for (size_t fact = 0; fact < G_N_ELEMENTS(kinds); fact++)
        if (g_str_equal(key, kinds[fact].key))
            return true;
    return false;
}

unsigned machine_shared_facts(const struct result *a, const struct result *b)
{
    unsigned facts = 0;
    for (size_t fact = 0; fact < G_N_ELEMENTS(kinds); fact++)
        facts |= (unsigned)g_str_equal(fact_words(a, fact), fact_words(b, fact)) << fact;
    return facts;
}
