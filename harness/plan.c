#include "harness/plan.h"

#include <fnmatch.h>

#include "harness/group.h"
#include "harness/sandbox.h"
#include "harness/suites.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/notify.h"
#include "util/text.h"

enum { MOST_THREADS = 4096 };

/* A glob matches within the chosen suites; a case of another suite is chosen by its name. */
static bool matches(const char *glob, unsigned suites, const struct wire_case *listed)
{
    /* What stands for a plug-in's fault could have had any name. */
    if (listed->traits->suite == SUITE_PLUGIN)
        return *listed->fault || fnmatch(glob, listed->name, 0) == 0;
    return g_str_equal(glob, listed->name) ||
           (suites & suites_of(listed->traits) && fnmatch(glob, listed->name, 0) == 0);
}

/* For a glob that matches nothing in the chosen suites. */
static const char *hint_at_suite(const char *glob, const struct listing *listing)
{
    if (suites_called(glob))
        return text_of(" (for the suite, write --suite %s)", glob);
    for (size_t i = 0; i < listing->count; i++)
        if (matches(glob, ~0U, &listing->cases[i]))
            return text_of(" (a glob matches only the chosen suites: add --suite %s)",
                           suites_name(listing->cases[i].traits->suite));
    return "";
}

static bool check_globs(const struct run_request *request, const struct listing *listing)
{
    const struct strings *globs = &request->cases;
    const unsigned suites = suites_chosen(&request->suites);
    g_auto(auto_strings) choices = {0};
    for (size_t i = 0; i < listing->count; i++)
        strings_add_once(&choices, listing->cases[i].listed_as);
    g_autofree char *valid = strings_join(&choices, ", ");
    for (size_t glob = 0; glob < globs->count; glob++) {
        bool found = false;
        for (size_t i = 0; i < listing->count; i++)
            found |= matches(globs->items[glob], suites, &listing->cases[i]);
        if (!found)
            return fail("no case matches '%s'; choose from: %s%s", globs->items[glob], valid,
                        hint_at_suite(globs->items[glob], listing));
    }
    return true;
}

/* Whether the listing has all cases of a request that is to run elsewhere. */
static bool list_here(const struct run_request *request, const char *programs,
                      struct listing *listing)
{
    const struct strings *workers = &request->workers;
    bool asked = true;
    for (size_t i = 0; asked && i < MAX(workers->count, 1); i++)
        asked = worker_list_by_name(workers->count ? workers->items[i] : key_usual_on(AXIS_WORKER),
                                    programs, listing);
    return asked && !request->plugins.count;
}

bool plan_check_cases(const struct run_request *request, const char *programs)
{
    struct listing listing = {.asked = &request->cases};
    const bool asked = request->cases.count && list_here(request, programs, &listing);
    const bool ok =
        listing.refusal ? fail("%s", listing.refusal) : !asked || check_globs(request, &listing);
    g_free(listing.cases);
    return ok;
}

static bool is_chosen(const struct run_request *request, const struct wire_case *listed)
{
    unsigned suites = suites_chosen(&request->suites);
    for (size_t i = 0; i < request->cases.count; i++)
        if (matches(request->cases.items[i], suites, listed) &&
            strstr(request->cases.items[i], listed->opt_in_word))
            return true;
    if (request->cases.count || *listed->opt_in_word)
        return false;
    if (listed->traits->suite == SUITE_PLUGIN)
        return true;
    if (request->wants)
        return request->wants(listed->traits);
    if (request->plugins.count && !request->suites.count)
        return listed->traits->flags & (TRAIT_MINIMAL | TRAIT_NO_CALL);
    if (request->method == METHOD_FIXED && !(listed->traits->flags & TRAIT_CLASSIC))
        suites &= ~(1U << SUITE_CALLS);
    return suites & suites_of(listed->traits);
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

bool plan_may_choose(const struct run_request *request, const char *programs,
                     bool (*is_wanted)(const struct traits *traits))
{
    struct listing listing = {.asked = &request->cases};
    unsigned paths = 0;
    bool may = !select_paths(&request->paths, &paths) || !list_here(request, programs, &listing);
    for (size_t i = 0; i < listing.count; i++) {
        const struct wire_case *listed = &listing.cases[i];
        may |= is_chosen(request, listed) && listed->paths & (paths ?: PATHS_ALL) &&
               is_wanted(listed->traits);
    }
    g_free(listing.cases);
    return may;
}

static bool select_threads(const struct strings *words, struct strings *counts)
{
    for (size_t i = 0; i < words->count; i++) {
        uint64_t threads;
        if (!text_to_uint64(words->items[i], &threads) || threads < 1 || threads > MOST_THREADS)
            return fail("--threads takes whole numbers from 1 to %d, not '%s'", MOST_THREADS,
                        words->items[i]);
        strings_add_once(counts, text_of("%u", (unsigned)threads));
    }
    if (!words->count)
        strings_add(counts, key_usual_on(AXIS_THREADS));
    return true;
}

/*
 * The fastest of a few differences is the luckiest, and may be below 0. A count of instructions
 * does not see the caches, and has one CPU.
 */
static bool suit_method(const struct run_request *request, const struct strings *threads,
                        const struct condition *conditions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (conditions[i].working_set.size && request->method != METHOD_ADAPTIVE)
            return fail("%s needs --method adaptive%s", conditions[i].name,
                        request->method == METHOD_EXACT ? ": a cache miss is no instruction" : "");
    return request->method != METHOD_EXACT ||
           (threads->count == 1 && g_str_equal(*threads->items, key_usual_on(AXIS_THREADS))) ||
           fail("--threads does not apply to an exact count of instructions, which has one CPU");
}

bool plan_check_names(const struct run_request *request)
{
    g_auto(auto_strings) threads = {0};
    g_autofree struct condition *conditions = NULL;
    g_auto(auto_wrappers) wrappers = {0};
    size_t count = 0;
    return suites_check(&request->suites) && select_paths(&request->paths, &(unsigned){0}) &&
           select_threads(&request->threads, &threads) &&
           wrappers_parse(&request->wrappers, &wrappers) &&
           conditions_parse(&request->conditions, &wrappers, &conditions, &count) &&
           suit_method(request, &threads, conditions, count);
}

/* `paths` is a set, and is empty if the request names none. */
static void add_rows(struct session *session, const struct wire_case *listed, unsigned paths,
                     struct key key)
{
    const unsigned usual = listed->paths & PATHS_DEFAULT ? PATHS_DEFAULT : PATHS_ALL;
    for (enum path path = 0; path < PATH_COUNT; path++) {
        if (!(listed->paths & (paths ?: usual) & 1U << path))
            continue;
        size_t planned = session->result->row_count;
        *APPEND(session->rows, planned) =
            (struct row_plan){path, .operations_per_pass = listed->operations_per_pass};
        key.on[AXIS_CASE] = listed->name;
        key.on[AXIS_PATH] = path_names[path];
        result_add_row(session->result, &key)->traits = listed->traits[path];
    }
}

/* NULL, or why a worker cannot have several threads, each on its CPU. */
static const char *threads_obstacle(const struct session *session)
{
    if (session->unpinned)
        return text_of("its threads must be pinned, but %s", session->unpinned);
    return sandbox_denial(USE_THREADS, BY_ANY_WAY);
}

static const char *place_group(struct session_group *group, const struct key *key)
{
    const bool busy_siblings = group->condition->busy_siblings;
    const char *unplaced = placement_make(&group->session->topology, key->on[AXIS_CPU],
                                          key_threads(key), busy_siblings, &group->placement);
    if (group->session->unpinned)
        group->placement.turns = 1;
    return (key_threads(key) > 1 || busy_siblings ? threads_obstacle(group->session) : NULL)
               ?: unplaced;
}

/* A partner has to share its row's CPU. */
static void place_partners(const struct session_group *group)
{
    EACH_OK_ROW (at, group) {
        struct row *row = &group->session->result->rows[at];
        const char *obstacle =
            row->traits.flags & TRAIT_NEEDS_PARTNER ? threads_obstacle(group->session) : NULL;
        if (obstacle)
            row_set_status(row, STATUS_UNAVAILABLE, REASON_PLACEMENT, obstacle);
    }
}

static void add_group(struct session *session, const struct worker *worker,
                      const struct condition *condition, const char *cpu, const char *threads,
                      unsigned paths)
{
    struct result *result = session->result;
    const struct key key = {{[AXIS_CONDITION] = condition->name,
                             [AXIS_WORKER] = worker->name,
                             [AXIS_CPU] = cpu,
                             [AXIS_THREADS] = threads}};
    struct session_group *group = APPEND(session->groups, session->group_count);
    *group = (struct session_group){session, worker, condition,
                                    .first_row = (uint32_t)result->row_count};
    for (size_t i = worker->first_case; i < worker->end_case; i++)
        if (is_chosen(session->request, &session->listing.cases[i]))
            add_rows(session, &session->listing.cases[i], paths, key);
    group->end_row = (uint32_t)result->row_count;
    const char *unplaced = place_group(group, &key);
    place_partners(group);
    const char *obstacle =
        unplaced ?: condition_obstacle(condition, &(struct condition_host){result, &worker->info});
    if (obstacle)
        group_set_status(group, STATUS_UNAVAILABLE, unplaced ? REASON_PLACEMENT : REASON_CONDITION,
                         obstacle);
    else if (group->placement.shares_cores)
        meta_set(result, "cpu.shared_from_threads", "%.0f",
                 fmin(key_threads(&key), meta_number(result, "cpu.shared_from_threads")));
}

/* A calls suite cut to one path is what was asked for; a case that was named, or a crossing, is
 * not. */
static void name_pathless_cases(const struct session *session, unsigned paths)
{
    g_auto(auto_strings) names = {0};
    for (size_t i = 0; paths && i < session->listing.count; i++) {
        const struct wire_case *listed = &session->listing.cases[i];
        if (listed->paths && !(listed->paths & paths) && is_chosen(session->request, listed) &&
            (listed->traits->suite != SUITE_CALLS ||
             strings_contain(&session->request->cases, listed->name)))
            strings_add_once(&names, listed->name);
    }
    g_autofree char *list = strings_join(&names, ", ");
    if (names.count)
        notify("left out, for lack of any path of --path: %s", list);
}

bool plan_rows(struct session *session)
{
    const struct run_request *request = session->request;
    unsigned paths = 0;
    g_auto(auto_strings) threads = {0};
    if (!check_globs(request, &session->listing) || !select_paths(&request->paths, &paths) ||
        !select_threads(&request->threads, &threads))
        return false;
    for (size_t w = 0; w < session->worker_count; w++)
        for (size_t cpu = 0; cpu < session->cpus.count; cpu++)
            for (size_t t = 0; t < threads.count; t++)
                for (size_t c = 0; c < session->condition_count; c++)
                    add_group(session, &session->workers[w], &session->conditions[c],
                              session->cpus.items[cpu], threads.items[t], paths);
    if (!session->result->row_count)
        return fail("no chosen case has a chosen path and worker; `vdsobench list` shows which do");
    name_pathless_cases(session, paths);
    if (request->latency && !strings_contain(&threads, key_usual_on(AXIS_THREADS)))
        notify("--latency times only rows with one thread, and --threads has no 1");
    return true;
}
