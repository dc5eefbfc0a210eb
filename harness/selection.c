#include "harness/selection.h"

#include <fnmatch.h>

#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

enum { MOST_THREADS = 4096 };

/* A glob matches the calls suite only; a case of another suite is chosen by its name. */
static bool matches(const char *glob, const struct wire_case *listed)
{
    return g_str_equal(glob, listed->name) ||
           (listed->traits->suite == SUITE_CALLS && fnmatch(glob, listed->name, 0) == 0);
}

static bool check_glob(const char *glob, const struct listing *listing)
{
    g_auto(auto_strings) choices = {0};
    for (size_t i = 0; i < listing->count; i++) {
        if (matches(glob, &listing->cases[i]))
            return true;
        strings_add_once(&choices, listing->cases[i].listed_as);
    }
    g_autofree char *valid = strings_join(&choices, ", ");
    return fail("no case matches '%s'; choose from: %s", glob, valid);
}

bool selection_check_globs(const struct strings *globs, const struct listing *listing)
{
    for (size_t i = 0; i < globs->count; i++)
        if (!check_glob(globs->items[i], listing))
            return false;
    return true;
}

static bool is_chosen(const struct run_request *request, const struct wire_case *listed)
{
    for (size_t i = 0; i < request->cases.count; i++)
        if (matches(request->cases.items[i], listed) &&
            strstr(request->cases.items[i], listed->opt_in_word))
            return true;
    if (request->cases.count || *listed->opt_in_word)
        return false;
    if (request->wants)
        return request->wants(listed->traits);
    return listed->traits->suite == SUITE_CALLS &&
           (request->method != METHOD_FIXED || listed->traits->flags & TRAIT_CLASSIC);
}

unsigned selection_paths_of(const struct selection *selection, const struct wire_case *listed)
{
    const unsigned usual = listed->paths & PATHS_DEFAULT ? PATHS_DEFAULT : PATHS_ALL;
    return is_chosen(selection->request, listed) ? listed->paths & (selection->paths ?: usual) : 0;
}

static bool select_paths(const struct strings *words, unsigned *paths)
{
    g_autofree char *valid = text_join(path_names, ", ");
    for (size_t i = 0; i < words->count; i++) {
        const int path = text_index(path_names, words->items[i]);
        if (path < 0 && !g_str_equal(words->items[i], "all"))
            return fail("unknown path '%s'; choose from: %s, all", words->items[i], valid);
        *paths |= path < 0 ? PATHS_ALL : 1U << path;
    }
    return true;
}

static void add_thread_count(struct selection *selection, uint32_t threads)
{
    for (size_t i = 0; i < selection->thread_count; i++)
        if (selection->threads[i] == threads)
            return;
    *APPEND(selection->threads, selection->thread_count) = threads;
}

static bool select_threads(const struct strings *words, struct selection *selection)
{
    for (size_t i = 0; i < words->count; i++) {
        uint64_t threads;
        if (!text_to_uint64(words->items[i], &threads) || threads < 1 || threads > MOST_THREADS)
            return fail("--threads takes whole numbers from 1 to %d, not '%s'", MOST_THREADS,
                        words->items[i]);
        add_thread_count(selection, (uint32_t)threads);
    }
    if (!words->count)
        add_thread_count(selection, 1);
    return true;
}

bool selection_parse(const struct run_request *request, struct selection *selection)
{
    *selection = (struct selection){.request = request};
    return select_paths(&request->paths, &selection->paths) &&
           select_threads(&request->threads, selection);
}

void selection_free(struct selection *selection)
{
    g_free(selection->threads);
}
