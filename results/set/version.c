#include "results/set/version.h"

#include <stdlib.h>

#include "util/text.h"

enum { NUMBERS = 4, SHORTEST_HASH = 7, LONGEST_SUFFIX = 128 };

struct version {
    uint64_t numbers[NUMBERS + 1]; /* the last is that of the candidate; a release has the most */
    char suffix[LONGEST_SUFFIX];
};

/* Distributions write "-rc7", "~rc7", "-0.rc7" and "-061300rc7". */
static const char *find_candidate(const char *suffix)
{
    for (const char *at = suffix; (at = strstr(at, "rc")); at++)
        if (g_ascii_isdigit(at[2]) && (at == suffix || !g_ascii_isalpha(at[-1])))
            return at + 2;
    return NULL;
}

/* Up to the "-gHASH" of scripts/setlocalversion. */
static size_t ordered_length(const char *suffix)
{
    for (const char *at = suffix; (at = strstr(at, "-g")); at++)
        if (strspn(at + 2, "0123456789abcdef") >= SHORTEST_HASH)
            return (size_t)(at - suffix);
    return strlen(suffix);
}

static struct version version_of(const char *text)
{
    struct version version = {.numbers[NUMBERS] = UINT64_MAX};
    char *end;
    for (size_t i = 0; i < NUMBERS && g_ascii_isdigit(*text); i++) {
        version.numbers[i] = strtoull(text, &end, 10);
        text = end + (*end == '.');
    }
    const char *candidate = find_candidate(text);
    if (candidate) {
        version.numbers[NUMBERS] = strtoull(candidate, &end, 10);
        text = end;
    }
    g_strlcpy(version.suffix, text, MIN(ordered_length(text) + 1, sizeof version.suffix));
    return version;
}

int version_compare(const char *a, const char *b)
{
    const struct version left = version_of(a), right = version_of(b);
    for (size_t i = 0; i <= NUMBERS; i++)
        if (left.numbers[i] != right.numbers[i])
            return left.numbers[i] < right.numbers[i] ? -1 : 1;
    return strverscmp(left.suffix, right.suffix);
}
