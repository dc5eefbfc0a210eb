#include "results/set/timeline.h"

#include "results/meta.h"
#include "results/stats/constants.h"
#include "util/memory.h"
#include "util/text.h"

/* Two names that each came once may be two machines; from three on, they are a habit. */
enum { FEWEST_PASSING_NAMES = 3 };

/* Of the nights of one kind of machine. */
struct habit {
    size_t nights, passing; /* the latter under a name that came once */
};

struct name_use {
    size_t nights; /* without copies */
    double last;
    bool has_folder;
};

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

/* The table's entry, which begins zeroed. */
static void *entry_of(GHashTable *table, const char *key, size_t size)
{
    if (!g_hash_table_contains(table, key))
        g_hash_table_insert(table, (void *)key, g_malloc0(size));
    return g_hash_table_lookup(table, key);
}

static struct name_use *use_of(GHashTable *uses, const struct night *night, const char *key)
{
    return entry_of(uses, meta_get(logbook_result(night), key), sizeof(struct name_use));
}

/* Where most names pass, one may recur by chance: it stays with them until it has its own level. */
static bool names_machine(const struct name_use *use, const struct habit *habit)
{
    return use->has_folder || habit->passing < FEWEST_PASSING_NAMES ||
           use->nights >= (2 * habit->passing > habit->nights ? LASTING_NIGHTS : 2);
}

/* Extends each night's machine by its name under `key`, unless that is one of many passing ones. */
static void tell_apart(const struct logbook *book, const char *key, const char **machines)
{
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                          habits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (size_t i = 0; i < book->night_count; i++) {
        const struct night *night = &book->nights[i];
        struct name_use *use = use_of(uses, night, key);
        use->nights += !use->nights || use->last != night->time;
        use->last = night->time;
        use->has_folder |= night->in_host_folder && key == identities[0];
    }
    for (size_t i = 0; i < book->night_count; i++) {
        const struct name_use *use = use_of(uses, &book->nights[i], key);
        struct habit *habit = entry_of(habits, machines[i], sizeof *habit);
        habit->nights++;
        habit->passing += use->nights == 1 && !use->has_folder;
    }
    for (size_t i = 0; i < book->night_count; i++) {
        const struct night *night = &book->nights[i];
        const bool tells =
            names_machine(use_of(uses, night, key), g_hash_table_lookup(habits, machines[i]));
        machines[i] = text_of("%s%s%s\n", machines[i], tells ? "=" : "",
                              tells ? meta_get(logbook_result(night), key) : "");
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
