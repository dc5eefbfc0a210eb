#include "report/pages/fleet/clearance.h"

#include "report/names.h"
#include "report/pages/compare/objections.h"
#include "report/pages/fleet/ranges.h"
#include "util/text.h"

enum clearance {
    CLEARANCE_FAILS,
    CLEARANCE_OPEN,
    CLEARANCE_CAVEATS,
    CLEARANCE_IN_PART,
    CLEARANCE_PASSES,
    CLEARANCES
};

static const struct {
    const char *word, *advice, *of_one, *of_several;
    enum mark mark;
} answers[CLEARANCES] = {
    [CLEARANCE_FAILS] = {"no", "Do not upgrade", "fails", "fail", MARK_BAD},
    [CLEARANCE_OPEN] = {"undecided", "Do not upgrade yet", "is undecided", "are undecided",
                        MARK_NOTICE},
    [CLEARANCE_CAVEATS] = {"caveats", "Check first", "passes only with caveats, so not by --strict",
                           "pass only with caveats, so not by --strict", MARK_NOTICE},
    [CLEARANCE_IN_PART] = {"unjudged", "Judge the other rows first", "passes on the selected rows",
                           "pass on the selected rows", MARK_NOTICE},
    [CLEARANCE_PASSES] = {"yes", "May be upgraded", "passes", "pass", MARK_GOOD},
};

const char *clearance_caveats(const struct pair *pair)
{
    g_autofree char *text = g_strdup("");
    for (size_t i = 0; verdict_passes(pair->verdict) && i < pair->objection_count; i++)
        if (objection_is_caveat(&pair->objections[i]))
            text_add(&text, "; ", "%s", objections_cause(&pair->objections[i]));
    return text_intern(text);
}

/* Only a host that would pass on all its rows, and under --strict, is cleared. */
static enum clearance clearance_of(const struct comparison *comparison, const struct pair *pair)
{
    if (!verdict_passes(pair->verdict))
        return pair_exit_status(pair->verdict) == EXIT_FINDING ? CLEARANCE_FAILS : CLEARANCE_OPEN;
    if (*clearance_caveats(pair))
        return CLEARANCE_CAVEATS;
    return selection_is_made(&comparison->options.selection) ? CLEARANCE_IN_PART : CLEARANCE_PASSES;
}

void clearance_add_cell(struct table *table, const struct comparison *comparison,
                        const struct pair *pair)
{
    const enum clearance clearance = clearance_of(comparison, pair);
    struct cell *cell = table_cell(table, "%s", answers[clearance].word);
    cell->mark = answers[clearance].mark;
    cell->rank = clearance + 1;
}

/* Among hosts, "176 new" would read as 176 new hosts. */
static const char *name_verdicts(const size_t counts[VERDICT_COUNT])
{
    static const char *const meanings[VERDICT_COUNT] = {
        [VERDICT_ACCEPTED] = "with accepted costs",
        [VERDICT_NEW] = "with new calls",
        [VERDICT_SAME] = "unchanged",
        [VERDICT_SKIPPED] = "with timing not judged",
    };
    g_autofree char *text = g_strdup("");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict])
            text_add(&text, ", ", "%zu %s", counts[verdict],
                     meanings[verdict] ?: verdict_name(verdict));
    return text_intern(text);
}

static void add_answer(struct document *doc, const struct comparison *comparison,
                       enum clearance clearance, size_t longest_host_list)
{
    g_autofree const char **hosts = g_new(const char *, comparison->pair_count);
    size_t count = 0, verdicts[VERDICT_COUNT] = {0};
    for (const struct pair *pair = comparison->pairs;
         pair < comparison->pairs + comparison->pair_count; pair++) {
        if (clearance_of(comparison, pair) != clearance)
            continue;
        hosts[count++] = pair->host;
        verdicts[pair->verdict]++;
    }
    if (count)
        document_item(doc, "%s: %s (%s %s: %s)", answers[clearance].advice,
                      ranges_of_hosts(hosts, count, longest_host_list), names_count(count, "host"),
                      count == 1 ? answers[clearance].of_one : answers[clearance].of_several,
                      name_verdicts(verdicts))
            ->mark = answers[clearance].mark;
    else if (clearance == CLEARANCE_PASSES)
        document_item(doc, "No host is cleared for the upgrade.");
}

void clearance_add(struct document *doc, const struct compare_view *view, size_t longest_host_list)
{
    if (!view->comparison->fleet)
        return;
    document_heading(doc, "Which hosts may be upgraded");
    for (enum clearance clearance = 0; clearance < CLEARANCES; clearance++)
        add_answer(doc, view->comparison, clearance, longest_host_list);
}
