#include "harness/selection.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

enum { MOST_THREADS = 4096 };

static bool is_clock_case(const struct bench_case *of)
{
    return g_str_has_prefix(of->name, "clock-");
}

/* The clock cases are many, so their names are given as a product. */
static bool reject_case(const char *pattern)
{
    static const char prefix[] = "clock-gettime-";
    char *clocks = NULL, *others = NULL;
    for (const struct bench_case *of = bench_cases; of < bench_cases + bench_case_count; of++) {
        if (g_str_has_prefix(of->name, prefix) && !(of->flags & CASE_OPTIONAL))
            text_append(&clocks, "%s%s", clocks ? "," : "", of->name + strlen(prefix));
        else if (!is_clock_case(of))
            text_append(&others, ", %s", of->name);
    }
    fail_set(false, "no case matches '%s'; choose from: clock-{gettime,getres}-{%s}%s", pattern,
             clocks, others);
    free(clocks);
    free(others);
    return false;
}

static bool select_matching(const char *pattern, bool *cases)
{
    bool matched = false;
    for (size_t i = 0; i < bench_case_count; i++) {
        if (fnmatch(pattern, bench_cases[i].name, 0) != 0)
            continue;
        matched = true;
        cases[i] |= case_exists_here(&bench_cases[i]) || strstr(pattern, "aux");
    }
    return matched || reject_case(pattern);
}

static bool select_cases(const struct run_request *request, bool *cases)
{
    for (size_t i = 0; i < request->cases.count; i++)
        if (!select_matching(request->cases.items[i], cases))
            return false;
    for (size_t i = 0; !request->cases.count && i < bench_case_count; i++)
        cases[i] = request->method == METHOD_FIXED ? bench_cases[i].flags & CASE_CLASSIC
                                                   : case_exists_here(&bench_cases[i]);
    return true;
}

static bool select_paths(const struct strings *words, bool *paths)
{
    for (int path = 0; path < PATH_COUNT; path++)
        paths[path] = words->count ? strings_contain(words, "all") : path <= PATH_SYSCALL;
    for (size_t i = 0; i < words->count; i++) {
        const int path = text_index(path_names, words->items[i]);
        if (path >= 0) {
            paths[path] = true;
        } else if (!g_str_equal(words->items[i], "all")) {
            char *valid = text_join(path_names, ", ");
            fail_set(false, "unknown path '%s'; choose from: %s, all", words->items[i], valid);
            free(valid);
            return false;
        }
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
    *selection = (struct selection){.cases = g_new0(bool, bench_case_count)};
    return select_cases(request, selection->cases) &&
           select_paths(&request->paths, selection->paths) &&
           select_threads(&request->threads, selection);
}

void selection_free(struct selection *selection)
{
    free(selection->cases);
    free(selection->threads);
}
