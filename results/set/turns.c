#include "results/set/turns.h"

#include "results/meta.h"
#include "results/setting.h"
#include "util/text.h"

/* The last night may not be complete yet. */
enum { NIGHTS_SEEN = 3 };

/* "6.12" of "6.12.9-amd64". */
static const char *branch_of(const char *release)
{
    const size_t major = strspn(release, G_CSET_DIGITS);
    const size_t minor = release[major] == '.' ? 1 + strspn(release + major + 1, G_CSET_DIGITS) : 0;
    return text_of("%.*s", (int)(major + minor), release);
}

/* What a job keeps from night to night. In the order of kernels, branches follow each other. */
static const char *configuration_of(const struct night *night, enum night_order order)
{
    const struct result *result = logbook_result(night);
    const char *options = setting_chosen_options(result), *side = meta_get(result, "boot.side");
    return text_of("%s%skernel%s%s with %s", side, *side ? " " : "", order == ORDER_DATE ? " " : "",
                   order == ORDER_DATE ? branch_of(meta_get(result, "kernel.release")) : "",
                   *options ? options : "no options");
}

/* Gathers the configurations of the last night before `until`, and gives when that began. */
static double gather(const struct timeline *timeline, enum night_order order, double until,
                     struct strings *configurations)
{
    double last = NAN;
    for (size_t i = 0; i < timeline->count; i++)
        if (timeline->nights[i]->time <= until)
            last = fmax(last, timeline->nights[i]->time);
    for (size_t i = 0; i < timeline->count; i++)
        if (timeline->nights[i]->time <= last && timeline->nights[i]->time > last - NIGHT_SECONDS)
            strings_add_once(configurations, configuration_of(timeline->nights[i], order));
    return last - NIGHT_SECONDS;
}

static const char *two_shared(const struct strings *a, const struct strings *b)
{
    const char *first = NULL;
    for (size_t i = 0; i < a->count; i++) {
        if (!strings_contain(b, a->items[i]))
            continue;
        if (first)
            return text_of("%s, and %s", first, a->items[i]);
        first = a->items[i];
    }
    return NULL;
}

const char *turns_find(const struct timeline *timeline, enum night_order order)
{
    struct strings nights[NIGHTS_SEEN] = {0};
    const char *found = NULL;
    double until = INFINITY;
    for (size_t i = 0; i < NIGHTS_SEEN; i++) {
        until = gather(timeline, order, until, &nights[i]);
        for (size_t later = 0; later < i; later++)
            found = found ?: two_shared(&nights[later], &nights[i]);
    }
    for (size_t i = 0; i < NIGHTS_SEEN; i++)
        strings_free(&nights[i]);
    return found;
}
