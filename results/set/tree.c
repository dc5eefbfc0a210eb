#include "results/set/tree.h"

#include "results/meta.h"
#include "results/store/traces.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/text.h"

/* What is known of a found folder. */
struct place {
    struct traces traces;
    size_t result;    /* its index in the set, if the folder is one */
    bool has_results; /* here or below */
    bool is_host;     /* it has the name of their host */
    bool holds_hosts; /* a folder in it is one */
    bool in_host;     /* it, or a folder above it, is a host or a result */
};

struct tree {
    struct set *set;
    const struct found_folder *folders;
    struct place *places;
    size_t count;
};

static const char *name_of(const struct tree *tree, size_t at)
{
    return file_base_name(tree->folders[at].path);
}

static bool load_result(struct tree *tree, size_t at)
{
    struct set *set = tree->set;
    tree->places[at].result = set->count;
    struct result *result = APPEND(set->results, set->count);
    if (!store_load(tree->folders[at].path, LOAD_META, result))
        return false;
    for (; at; at = tree->folders[at].parent) {
        tree->places[at].has_results = true;
        if (meta_is(result, "host", name_of(tree, at)))
            tree->places[at].is_host = tree->places[tree->folders[at].parent].holds_hosts =
                set->in_host_folders = true;
    }
    tree->places->has_results = true;
    return true;
}

static bool read_places(struct tree *tree)
{
    for (size_t at = 0; at < tree->count; at++)
        if ((tree->folders[at].is_result && !load_result(tree, at)) ||
            !traces_read(&tree->folders[at], &tree->places[at].traces))
            return false;
    for (size_t at = 0; at < tree->count; at++)
        tree->places[at].in_host = tree->places[at].is_host || tree->folders[at].is_result ||
                                   tree->places[tree->folders[at].parent].in_host;
    return true;
}

static void add_stand_in(struct tree *tree, size_t at)
{
    struct result *result = APPEND(tree->set->results, tree->set->count);
    result->traces = tree->places[at].traces;
    result->absence = result->traces.failure ?: "its folder holds no result";
    meta_set(result, "host", "%s", name_of(tree, at));
}

/* A folder without results was meant for a host, for one of several runs, or for something else. */
static void account_for(struct tree *tree, size_t at)
{
    struct traces *traces = &tree->places[at].traces;
    struct place *parent = &tree->places[tree->folders[at].parent];
    const char *name = name_of(tree, at);
    const bool unfinished = traces_are_all(&tree->folders[at]);
    const bool is_numbered = !name[strspn(name, G_CSET_DIGITS)];
    const bool is_host = parent->holds_hosts || (!parent->in_host && !is_numbered &&
                                                 (tree->set->in_host_folders || traces->failure));
    if (is_host) {
        if (unfinished || traces->failure || traces->verify_failure || traces->faults)
            add_stand_in(tree, at);
        return;
    }
    if (unfinished && g_ascii_isdigit(name[strlen(name) - 1]) && !traces->failure)
        traces->failure = text_of("the folder %s holds no result", name);
    traces_merge(&parent->traces, traces);
}

/* Traces rise from folders without results, and then descend to every result. */
static void share_traces(struct tree *tree)
{
    for (size_t at = tree->count - 1; at > 0; at--)
        if (!tree->places[at].has_results)
            account_for(tree, at);
    for (size_t at = 0; at < tree->count; at++) {
        struct place *place = &tree->places[at];
        if (at)
            traces_merge(&place->traces, &tree->places[tree->folders[at].parent].traces);
        if (tree->folders[at].is_result)
            tree->set->results[place->result].traces = place->traces;
    }
}

bool tree_load(struct set *set, const char *path)
{
    g_auto(auto_found) found = {0};
    if (!find_folders(path, &found))
        return false;
    g_autofree struct place *places = g_new0(struct place, found.count);
    struct tree tree = {set, found.items, places, found.count};
    if (!read_places(&tree))
        return false;
    share_traces(&tree);
    if (set->count)
        return true;
    return places->traces.failure ? fail("no result in %s: %s", path, places->traces.failure)
                                  : find_no_result(path);
}
