#include "results/working_set.h"

#include <math.h>

#include "util/fail.h"
#include "util/text.h"

/* A round of more loads takes milliseconds, in whose scatter any call is lost. */
enum { KIB = 1024, MIB = KIB * KIB, LINE_SIZE = 64, MOST_LOADS = 16384 };

/* "64", "256K", "1.5MiB": units are binary, however they are spelt. */
static bool parse_bytes(const char *text, double *bytes)
{
    static const char units[] = "kmg";
    const size_t digits = strspn(text, G_CSET_DIGITS ".");
    g_autofree char *number = g_strndup(text, digits);
    g_autofree char *lower = g_ascii_strdown(text + digits, -1);
    const char *suffix = g_strchug(lower), *unit = *suffix ? strchr(units, *suffix) : NULL;
    if (!text_to_double(number, bytes))
        return false;
    if (unit)
        *bytes *= pow(KIB, (double)(unit - units + 1));
    suffix += unit != NULL;
    return !*suffix || g_str_equal(suffix, "b") || (unit && g_str_equal(suffix, "ib"));
}

bool working_set_parse(const char *text, struct working_set *set)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    double size, stride = USUAL_STRIDE;
    if (!*parts || !parse_bytes(parts[0], &size) || (parts[1] && !parse_bytes(parts[1], &stride)))
        return fail(WORKING_SET_KIND "=%s: give a size such as 256K or 1M, or a size and a stride "
                                     "such as 16K:64",
                    text);
    if (stride < LINE_SIZE || stride > USUAL_STRIDE || fmod(USUAL_STRIDE, stride) != 0 ||
        stride != floor(stride))
        return fail(WORKING_SET_KIND "=%s: the stride is a power of two from 64 to 4K", text);
    if (size < USUAL_STRIDE || size > MOST_LOADS * stride || fmod(size, USUAL_STRIDE) != 0)
        return fail(WORKING_SET_KIND "=%s: the size is a multiple of 4K, from 4K to %s%s", text,
                    working_set_bytes_text(MOST_LOADS * (uint32_t)stride),
                    stride < USUAL_STRIDE ? " at this stride" : "");
    *set = (struct working_set){(uint32_t)size, (uint32_t)stride};
    return true;
}

const char *working_set_bytes_text(uint32_t bytes)
{
    if (bytes % MIB == 0)
        return text_of("%uM", bytes / MIB);
    return bytes % KIB == 0 ? text_of("%uK", bytes / KIB) : text_of("%u", bytes);
}

const char *working_set_text(struct working_set set)
{
    const char *size = working_set_bytes_text(set.size);
    return set.stride == USUAL_STRIDE ? size
                                      : text_of("%s:%s", size, working_set_bytes_text(set.stride));
}

struct working_set working_set_of(const struct key *key)
{
    struct working_set set = {0};
    const char *text =
        key_is_usual_on(key, AXIS_CONDITION) ? NULL : key_condition_value(key, WORKING_SET_KIND);
    return text && working_set_parse(text, &set) ? set : (struct working_set){0};
}

bool working_set_is_alone(const struct key *key)
{
    return working_set_of(key).size && !strchr(key->on[AXIS_CONDITION], '+');
}
