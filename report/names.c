#include "report/names.h"

#include "report/number.h"
#include "results/meta.h"
#include "util/text.h"

const char *names_on_axis(const struct key *key, enum axis axis)
{
    if (axis == AXIS_THREADS)
        return names_count(key_threads(key), "thread");
    return axis == AXIS_CPU && !key_is_usual_on(key, axis) ? text_of("CPU %s", key->on[axis])
                                                           : key->on[axis];
}

const char *names_variant(const struct key *key, enum axis omitted)
{
    g_autofree char *text = g_strdup("");
    for (enum axis axis = AXIS_CONDITION; axis < AXIS_COUNT; axis++)
        if (axis != omitted && !key_is_usual_on(key, axis))
            text_add(&text, ", ", "%s", names_on_axis(key, axis));
    return text_intern(text);
}

const char *names_row_without(const struct key *key, enum axis omitted)
{
    return text_of("%s by %s%s", key->on[AXIS_CASE], key->on[AXIS_PATH],
                   names_around(" (", names_variant(key, omitted), ")"));
}

const char *names_row(const struct key *key)
{
    return names_row_without(key, AXIS_NONE);
}

const char *names_list(const struct strings *items, size_t most)
{
    g_autofree char *text = g_strdup("");
    for (size_t i = 0; i < MIN(items->count, most); i++)
        text_add(&text, i + 1 == items->count ? " and " : ", ", "%s", items->items[i]);
    return items->count > most ? text_of("%s and %zu more", text, items->count - most)
                               : text_intern(text);
}

const char *names_short_list(const struct strings *items, size_t most)
{
    return names_list(items, most + (items->count == most + 1));
}

const char *names_count(size_t count, const char *noun)
{
    return text_of("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *names_instructions(struct estimate count, const char *sign)
{
    return text_of("%s instruction%s", number_counted(count, sign).text,
                   fabs(count.value) == 1 ? "" : "s");
}

const char *names_around(const char *before, const char *text, const char *after)
{
    return *text ? text_of("%s%s%s", before, text, after) : "";
}

const char *names_cpu(const struct result *result)
{
    const char *emulated = meta_get(result, "boot.cpu_model");
    if (*emulated)
        return text_of("QEMU's %.*s", (int)strcspn(emulated, ","), emulated);
    return names_or(meta_get(result, "cpu.model"), "an unrecorded CPU");
}
