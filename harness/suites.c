#include "harness/suites.h"

#include "util/fail.h"
#include "util/text.h"

#define ALL "all"

static const struct {
    const char *name;
    double seconds;
    uint32_t controls; /* the traits of the cases that it takes from other suites */
} suites[] = {
    [SUITE_CALLS] = {"calls", .seconds = 5},
    [SUITE_CROSSINGS] = {"crossings", .seconds = 10, .controls = TRAIT_MINIMAL},
    [SUITE_CLOCKS] = {"clocks", .seconds = 10, .controls = TRAITS_OF_CLOCK},
};

#define EACH_SUITE(suite)                                                                          \
    for (unsigned(suite) = SUITE_CALLS; (suite) < G_N_ELEMENTS(suites); (suite)++)

unsigned suites_called(const char *word)
{
    unsigned named = 0;
    EACH_SUITE (suite)
        if (g_str_equal(word, suites[suite].name) || g_str_equal(word, ALL))
            named |= 1U << suite;
    return named;
}

unsigned suites_chosen(const struct strings *words)
{
    unsigned chosen = 0;
    for (size_t i = 0; i < words->count; i++)
        chosen |= suites_called(words->items[i]);
    return chosen ?: 1U << SUITE_CALLS;
}

bool suites_check(const struct strings *words)
{
    g_autofree char *valid = suites_words(", ");
    for (size_t i = 0; i < words->count; i++)
        if (!suites_called(words->items[i]))
            return fail("unknown suite '%s'; choose from: %s", words->items[i], valid);
    return true;
}

unsigned suites_of(const struct traits *traits)
{
    unsigned having = 1U << traits->suite;
    EACH_SUITE (suite)
        if (traits->flags & suites[suite].controls)
            having |= 1U << suite;
    return having;
}

double suites_seconds(unsigned chosen)
{
    double seconds = 0;
    EACH_SUITE (suite)
        if (chosen & 1U << suite)
            seconds += suites[suite].seconds;
    return seconds;
}

char *suites_words(const char *separator)
{
    char *words = NULL;
    EACH_SUITE (suite)
        text_add(&words, separator, "%s", suites[suite].name);
    text_add(&words, separator, ALL);
    return words;
}

const char *suites_name(enum suite suite)
{
    return suites[suite].name;
}
