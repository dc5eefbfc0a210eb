#include "report/pages/run/which_clock.h"

#include "report/clock_words.h"
#include "report/names.h"
#include "report/number.h"
#include "util/text.h"

static const char title[] = "Which clock";

static const struct {
    const char *word, *verdict;
    const char *aside; /* leads its grounds under a worse verdict */
    enum mark mark;
} safeties[] = {
    [SAFETY_SAFE] = {"safe", "safe here", "In its favour", MARK_GOOD},
    [SAFETY_NOT_SHOWN] = {"not shown", "not shown to be safe", "Also", MARK_NOTICE},
    [SAFETY_UNSAFE] = {"unsafe", "unsafe here", "", MARK_BAD},
};

/* Intervals in a row that get the same words share a line. */
static void add_choices(struct draft *draft, const struct clock_choice *choices)
{
    bool may_be_beaten = false;
    for (size_t i = 0; i < CLOCK_CHOICES;) {
        const struct clock_choice *choice = &choices[i];
        const char *words = clock_words_of_choice(choice);
        g_auto(auto_strings) intervals = {0};
        for (; i < CLOCK_CHOICES && g_str_equal(clock_words_of_choice(&choices[i]), words); i++) {
            strings_add(&intervals, number_duration(choices[i].interval_ns).text);
            may_be_beaten |= choices[i].may_be_beaten;
        }
        document_item(&draft->doc, "For %s: %s", names_list(&intervals, SIZE_MAX), words)->mark =
            choice->fit == FIT_RESOLVES ? MARK_NONE : MARK_NOTICE;
    }
    if (may_be_beaten)
        document_item(&draft->doc, "Some costs are upper bounds, so another clock may be cheaper.");
}

/* NULL if there is none. */
static char *list_grounds(const struct run *run, const struct raw_counter *counter,
                          enum safety allowed, bool provisos)
{
    char *list = NULL;
    for (enum ground ground = 0; ground < GROUNDS; ground++) {
        const struct ground_kind *kind = &raw_counter_grounds[ground];
        if (counter->grounds & 1U << ground && kind->allows == allowed &&
            kind->is_proviso == provisos)
            text_add(&list, "; ", "%s", clock_words_of_ground(run->result, counter, ground));
    }
    return list;
}

static void add_safety(struct draft *draft, const struct run *run,
                       const struct raw_counter *counter)
{
    g_autofree char *text = NULL;
    for (int safety = (int)counter->safety; safety >= SAFETY_SAFE; safety--) {
        g_autofree char *list = list_grounds(run, counter, (enum safety)safety, false);
        if (list)
            text_add(&text, " ", "%s: %s.",
                     text ? safeties[safety].aside : safeties[safety].verdict, list);
    }
    g_autofree char *provisos = list_grounds(run, counter, SAFETY_SAFE, true);
    if (provisos && counter->safety == SAFETY_SAFE)
        text_add(&text, " ", "But %s.", provisos);
    document_item(&draft->doc, "The raw counter %s%s", text ? "is " : "was not measured.",
                  text ?: "")
        ->mark = text ? safeties[counter->safety].mark : MARK_NONE;
}

void which_clock_add(struct draft *draft, const struct run *run)
{
    const struct clock_view *clocks = view_clocks(draft->view, run);
    if (!clocks->has_suite)
        return;
    const char *with = names_around(" with ", names_variant(&run->usual, AXIS_NONE), "");
    draft_section(draft, run, title);
    if (draft->view->options->relative) {
        document_paragraph(&draft->doc, "Which clock resolves an interval is withheld, since it "
                                        "would give the times away.");
    } else {
        document_paragraph(&draft->doc,
                           "The cheapest clock of elapsed time%s whose step and cost are both "
                           "within the interval:",
                           with);
        add_choices(draft, clocks->choices);
        const char *saving = clock_words_of_saving(&clocks->counter, view_finest_clock(clocks));
        if (*saving)
            document_item(&draft->doc, "%s", saving);
    }
    add_safety(draft, run, &clocks->counter);
}

static const char *brief_choice(const struct clock_choice *choice)
{
    if (choice->fit != FIT_RESOLVES)
        return choice->fit >= FIT_BACKWARDS && choice->row ? "none" : "not shown";
    return row_is_by(choice->row, "libc") ? choice->row->key.on[AXIS_CASE]
                                          : names_row(&choice->row->key);
}

void which_clock_add_table(struct draft *draft)
{
    const struct view *view = draft->view;
    struct table *table = NULL;
    EACH_RUN (run, view) {
        const struct clock_view *clocks = view_clocks(view, run);
        if (!clocks->has_suite)
            continue;
        if (!table) {
            document_heading(&draft->doc, "%s", title);
            table = document_table(&draft->doc);
            table_column(table, ALIGN_LEFT, "result");
            for (size_t i = 0; i < CLOCK_CHOICES; i++)
                table_column(table, ALIGN_LEFT, "for %s",
                             number_duration(clock_choice_intervals_ns[i]).text)
                    ->breaks = true;
            table_column(table, ALIGN_LEFT, "raw counter");
        }
        table_cell(table, "%s%s", run->result->name,
                   names_around(" (", names_variant(&run->usual, AXIS_NONE), ")"));
        for (size_t i = 0; i < CLOCK_CHOICES; i++)
            table_cell(table, "%s",
                       view->options->relative ? "" : brief_choice(&clocks->choices[i]));
        table_cell(table, "%s", safeties[clocks->counter.safety].word)->mark =
            safeties[clocks->counter.safety].mark;
    }
    if (table)
        draft_end_table(draft, table);
    if (table && !draft->full)
        document_note(&draft->doc, "--full gives each result's clocks, and the reasons.");
}
