#include "results/set/timeline.h"

#include "results/meta.h"
#include "util/memory.h"
#include "util/text.h"

/* Two names that each came once may be two machines; from three on, they are a habit. */
enum { FEWEST_PASSING_NAMES = 3 };

static const char *const identities[] = {"host", "machine_hash"};

/* Interned, like all the keys of the tables here. */
static const char *kind_of(const struct night *night)
{
    static const char *const keys[] = {"arch",     "cpu.model",      "cpu.id", "guest",
                                       "emulated", "boot.cpu_model", "method"};
    g_autofree char *kind = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        text_append(&kind, "%s\n", meta_get(logbook_result(night), keys[i]));
    return text_intern(kind);
}

/* The names that lasted: those of host folders, and those of two nights that are no copies. */
static GHashTable *lasting_names(const struct logbook *book, const char *key)
{
    GHashTable *lasting = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) first = g_hash_table_new(g_str_hash, g_str_equal);
    for (const struct night *night = book->nights; night < book->nights + book->night_count;
         night++) {
        void *name = (void *)meta_get(logbook_result(night), key);
        const struct night *earlier = g_hash_table_lookup(first, name);
        if (!earlier)
            g_hash_table_insert(first, name, (void *)night);
        if ((earlier && earlier->time != night->time) ||
            (night->in_host_folder && key == identities[0]))
            g_hash_table_add(lasting, name);
    }
    return lasting;
}

/* Extends each night's machine by its name under `key`, unless that is one of many passing ones. */
static void tell_apart(const struct logbook *book, const char *key, const char **machines)
{
    g_autoptr(GHashTable) lasting = lasting_names(book, key),
                          passing = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < book->night_count; i++) {
        const size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(passing, machines[i]));
        if (!g_hash_table_contains(lasting, meta_get(logbook_result(&book->nights[i]), key)))
            g_hash_table_insert(passing, (void *)machines[i], GSIZE_TO_POINTER(count + 1));
    }
    for (size_t i = 0; i < book->night_count; i++) {
        const char *name = meta_get(logbook_result(&book->nights[i]), key);
        const bool tells =
            g_hash_table_contains(lasting, name) ||
            GPOINTER_TO_SIZE(g_hash_table_lookup(passing, machines[i])) < FEWEST_PASSING_NAMES;
        machines[i] = text_of("%s%s%s\n", machines[i], tells ? "=" : "", tells ? name : "");
    }
}

static void add_night(struct timeline *timeline, const struct night *night)
{
    const struct result *result = logbook_result(night);
    const struct result *first = timeline->count ? logbook_result(timeline->nights[0]) : result;
    *APPEND(timeline->nights, timeline->count) = night;
    if (first == result)
        timeline->host = meta_get(result, "host");
    else if (!meta_agrees(first, result, "host"))
        timeline->host = "";
    timeline->runners |= !meta_agrees(first, result, "machine_hash");
}

struct timelines timelines_of(const struct logbook *book)
{
    g_autofree const char **machines = g_new(const char *, book->night_count);
    for (size_t i = 0; i < book->night_count; i++)
        machines[i] = kind_of(&book->nights[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(identities); i++)
        tell_apart(book, identities[i], machines);
    struct timelines timelines = {0};
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < book->night_count; i++) {
        const size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, machines[i]));
        add_night(number ? &timelines.items[number - 1] : APPEND(timelines.items, timelines.count),
                  &book->nights[i]);
        if (!number)
            g_hash_table_insert(numbers, (void *)machines[i], GSIZE_TO_POINTER(timelines.count));
    }
    return timelines;
}

void timelines_free(struct timelines *timelines)
{
    for (size_t i = 0; i < timelines->count; i++)
        g_free(timelines->items[i].nights);
    g_free(timelines->items);
    *timelines = (struct timelines){0};
}
