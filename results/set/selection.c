#include "results/set/selection.h"

#include <fnmatch.h>

#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

enum { MOST_CHOICES = 100 };

static const char *const axis_names[] = {[AXIS_CASE] = "case", [AXIS_PATH] = "path"};

static const struct strings *globs_on(const struct selection *selection, enum axis axis)
{
    return axis == AXIS_CASE ? &selection->cases : &selection->paths;
}

/* `--path all` is as for `run`. */
static bool matches(const char *glob, const struct key *key, enum axis axis)
{
    return g_str_equal(glob, key->on[axis]) || fnmatch(glob, key->on[axis], 0) == 0 ||
           (axis == AXIS_PATH && g_str_equal(glob, "all"));
}

static bool takes_on(const struct selection *selection, const struct key *key, enum axis axis)
{
    const struct strings *globs = globs_on(selection, axis);
    for (size_t i = 0; i < globs->count; i++)
        if (matches(globs->items[i], key, axis))
            return true;
    return !globs->count;
}

bool selection_takes(const struct selection *selection, const struct key *key)
{
    return takes_on(selection, key, AXIS_CASE) && takes_on(selection, key, AXIS_PATH);
}

/* Among the rows that `among` takes. */
static bool check_glob(const char *glob, enum axis axis, const struct keys *rows,
                       const struct selection *among)
{
    g_auto(auto_strings) choices = {0};
    for (const struct key *key = rows->items; key != rows->items + rows->count; key++) {
        if (!selection_takes(among, key))
            continue;
        if (matches(glob, key, axis))
            return true;
        if (choices.count < MOST_CHOICES)
            strings_add_once(&choices, key->on[axis]);
    }
    g_autofree char *list = strings_join(&choices, ", ");
    return fail("no %s matches '%s'%s%s; choose from: %s%s", axis_names[axis], glob,
                selection_is_made(among) ? " with " : "", selection_options(among), list,
                choices.count == MOST_CHOICES ? " and others" : "");
}

static bool check_axis(const struct selection *selection, enum axis axis, const struct keys *rows,
                       const struct selection *among)
{
    const struct strings *globs = globs_on(selection, axis);
    for (size_t i = 0; i < globs->count; i++)
        if (!check_glob(globs->items[i], axis, rows, among))
            return false;
    return true;
}

bool selection_check(const struct selection *selection, const struct keys *rows)
{
    const struct selection all = {0}, cases = {.cases = selection->cases},
                           paths = {.paths = selection->paths};
    return check_axis(selection, AXIS_CASE, rows, &all) &&
           check_axis(selection, AXIS_PATH, rows, &cases) &&
           check_axis(selection, AXIS_CASE, rows, &paths);
}

static bool is_met(const char *glob, enum axis axis, const struct keys *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        if (matches(glob, &rows->items[i], axis))
            return true;
    return false;
}

const char *selection_unmet(const struct selection *selection, const struct keys *rows)
{
    for (enum axis axis = AXIS_CASE; axis <= AXIS_PATH; axis++)
        for (size_t i = 0; i < globs_on(selection, axis)->count; i++)
            if (!is_met(globs_on(selection, axis)->items[i], axis, rows))
                return globs_on(selection, axis)->items[i];
    return NULL;
}

const char *selection_options(const struct selection *selection)
{
    g_autofree char *text = g_strdup("");
    for (enum axis axis = AXIS_CASE; axis <= AXIS_PATH; axis++) {
        g_autofree char *list = strings_join(globs_on(selection, axis), ",");
        g_autofree char *word = text_shell_word(list);
        if (*list)
            text_add(&text, " ", "--%s %s", axis_names[axis], word);
    }
    return text_intern(text);
}

static struct result narrowed(const struct selection *selection, const struct result *whole)
{
    struct result part = *whole;
    part.rows = NULL, part.counters = NULL, part.offsets = NULL;
    part.row_count = part.counter_count = part.offset_count = 0;
    g_autofree uint32_t *places = g_new(uint32_t, whole->row_count);
    for (size_t i = 0; i < whole->row_count; i++) {
        const bool taken = selection_takes(selection, &whole->rows[i].key);
        places[i] = taken ? (uint32_t)part.row_count : UINT32_MAX;
        if (taken)
            *APPEND(part.rows, part.row_count) = whole->rows[i];
    }
    for (size_t i = 0; i < whole->counter_count; i++) {
        struct counter counter = whole->counters[i];
        if ((counter.row = places[counter.row]) != UINT32_MAX)
            *APPEND(part.counters, part.counter_count) = counter;
    }
    for (size_t i = 0; i < whole->offset_count; i++) {
        struct offset offset = whole->offsets[i];
        if ((offset.row = places[offset.row]) != UINT32_MAX)
            *APPEND(part.offsets, part.offset_count) = offset;
    }
    return part;
}

struct set selection_narrow(const struct selection *selection, struct set *set)
{
    struct set whole = *set;
    whole.results = g_new(struct result, set->count);
    for (size_t i = 0; i < set->count; i++) {
        whole.results[i] = set->results[i];
        set->results[i] = narrowed(selection, &whole.results[i]);
    }
    return whole;
}

void selection_free_whole(struct set *whole)
{
    for (size_t i = 0; i < whole->count; i++) {
        g_free(whole->results[i].rows);
        g_free(whole->results[i].counters);
        g_free(whole->results[i].offsets);
    }
    g_free(whole->results);
}
