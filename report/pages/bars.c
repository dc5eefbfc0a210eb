#include "report/pages/bars.h"

#include "report/names.h"
#include "report/pages/draft_plot.h"
#include "report/pages/run/crossings.h"
#include "util/text.h"

/* A group is one case of one result. */
enum { MOST_GROUPS = 12 };

static bool is_shown(const struct draft *draft, const struct run *run)
{
    return draft->view->count == 1 ||
           (run->measure == draft->measure && view_shares_axis(draft->view, run));
}

static bool has_bar(const struct run *run, const struct row *row)
{
    return run_is_usual(run, &row->key) && crossings_cost_is_whole(row);
}

struct keys bars_all_cases(const struct draft *draft)
{
    struct keys cases = {0};
    EACH_RUN (run, draft->view)
        EACH_ROW (row, run->result)
            if (is_shown(draft, run) && has_bar(run, row))
                keys_add(&cases, key_usual(row->key.on[AXIS_CASE], ""));
    return cases;
}

/* Of too many, the headline ones among the calls, which have the paths that the chart is about. */
static struct keys chosen_cases(const struct draft *draft, size_t most)
{
    struct keys all = bars_all_cases(draft);
    if (all.count <= most)
        return all;
    g_auto(auto_keys) calls = {0};
    EACH_RUN (run, draft->view)
        EACH_ROW (row, run->result)
            if (is_shown(draft, run) && has_bar(run, row) && row->traits.suite != SUITE_CROSSINGS &&
                !(row->traits.flags & (TRAIT_COUNTER | TRAIT_NO_CALL)))
                keys_add(&calls, key_usual(row->key.on[AXIS_CASE], ""));
    struct keys chosen = view_select(draft->view, calls.count ? &calls : &all, most);
    keys_free(&all);
    return chosen;
}

static void add_group(const struct draft *draft, struct plot *plot, const struct run *run,
                      const char *name, const char *category)
{
    g_auto(auto_strings) paths = {0};
    for (size_t i = 0; i < USUAL_PATHS; i++)
        strings_add(&paths, usual_paths[i]);
    EACH_ROW (row, run->result)
        strings_add_once(&paths, row->key.on[AXIS_PATH]);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        const struct row *row = run_timed(run, name, path);
        if (row && has_bar(run, row))
            draft_plot_cost(draft, plot, plot_series(plot, path, path), category ?: path, row);
    }
}

/* "libc, the vDSO and the system call". */
static const char *paths_words(const struct draft *draft, const struct keys *cases)
{
    static const char *const usual_words[USUAL_PATHS] = {"libc", "vDSO", "system call"};
    g_auto(auto_strings) paths = {0}, words = {0};
    EACH_RUN (run, draft->view)
        EACH_ROW (row, run->result)
            if (is_shown(draft, run) && has_bar(run, row) &&
                keys_has(cases, key_usual(row->key.on[AXIS_CASE], "")))
                strings_add_once(&paths, row->key.on[AXIS_PATH]);
    for (size_t i = 0; i < USUAL_PATHS; i++)
        if (strings_contain(&paths, usual_paths[i]))
            strings_add(&words, usual_words[i]);
    return words.count == paths.count ? names_list(&words, USUAL_PATHS) : "path";
}

void bars_add(struct draft *draft)
{
    const struct view *view = draft->view;
    size_t results = 0;
    EACH_RUN (run, view)
        results += is_shown(draft, run);
    if (!results || results > MOST_GROUPS)
        return;
    g_auto(auto_keys) cases = chosen_cases(draft, MOST_GROUPS / results);
    const bool alone = view->count == 1, of_one_case = cases.count == 1;
    struct plot *plot =
        draft_plot(draft, alone ? view->runs : NULL, PLOT_BARS, "bars",
                   text_of("Cost %s by %s",
                           of_one_case ? text_of("of %s", cases.items->on[AXIS_CASE]) : "per call",
                           paths_words(draft, &cases)),
                   "");
    for (size_t i = 0; i < cases.count; i++) {
        const char *name = cases.items[i].on[AXIS_CASE];
        EACH_RUN (run, view) {
            const char *result = draft_plot_name(run);
            if (is_shown(draft, run))
                add_group(draft, plot, run, name,
                          of_one_case ? (alone ? NULL : result)
                          : alone     ? name
                                      : text_of("%s, %s", name, result));
        }
    }
}
