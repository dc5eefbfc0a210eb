#include "report/pages/history/sections.h"

#include "report/names.h"
#include "report/pages/compare/findings.h"
#include "report/pages/history/phrases.h"
#include "results/meta.h"
#include "util/text.h"

static const struct night *last_night(const struct machine_history *machine)
{
    return machine->timeline->nights[machine->timeline->count - 1];
}

static void add_extent(struct document *doc, const struct history *history,
                       const struct machine_history *machine)
{
    const struct timeline *timeline = machine->timeline;
    const struct result *first = logbook_result(timeline->nights[0]),
                        *last = logbook_result(last_night(machine));
    g_autofree char *text = g_strdup_printf("%s, from %s", names_count(timeline->count, "result"),
                                            phrases_when(history, timeline, 0));
    if (timeline->count > 1)
        text_append(&text, " to %s", phrases_when(history, timeline, timeline->count - 1));
    text_append(&text, "%s", names_around("; kernel ", meta_get(first, "kernel.release"), ""));
    if (!meta_agrees(first, last, "kernel.release"))
        text_append(&text, "%s", names_around(" to ", meta_get(last, "kernel.release"), ""));
    text_append(&text, machine->row_count ? "; %s." : ".", names_count(machine->row_count, "row"));
    if (machine->disturbed_nights || machine->disturbed_rows)
        text_append(&text,
                    " Disturbed figures are left out, so a step among them goes unseen: most of "
                    "those of %s%s%s.",
                    machine->disturbed_nights ? names_count(machine->disturbed_nights, "result")
                                              : "",
                    machine->disturbed_nights && machine->disturbed_rows ? " and " : "",
                    machine->disturbed_rows ? names_count(machine->disturbed_rows, "row") : "");
    if (meta_is_emulated(last))
        text_append(&text, meta_is_exact(last) ? " Instructions are not time."
                                               : " Emulated times mean nothing, so only entry and "
                                                 "availability are followed.");
    document_paragraph(doc, "%s", text);
}

static size_t count_findings(const struct row_steps *steps)
{
    size_t count = 0;
    for (const struct row_step *step = steps->items; step != steps->items + steps->count; count++)
        step = row_steps_finding_end(steps, step);
    return count;
}

static void add_findings(struct document *doc, const struct history *history,
                         const struct machine_history *machine, size_t skipped)
{
    const struct row_steps *steps = &machine->steps;
    const struct row_step *step = steps->items, *const last = step + steps->count;
    for (size_t i = 0; i < skipped; i++)
        step = row_steps_finding_end(steps, step);
    for (size_t i = 0; i <= machine->break_count; i++) {
        const struct history_break *next = i < machine->break_count ? &machine->breaks[i] : NULL;
        while (step != last && (!next || step->finding_night < next->night)) {
            const struct row_step *end = row_steps_finding_end(steps, step);
            document_item(doc, "%s", phrases_finding(history, machine->timeline, step, end))->mark =
                verdict_passes(step->verdict) ? MARK_GOOD : MARK_NOTICE;
            step = end;
        }
        if (next)
            document_item(doc, "%s", phrases_break(history, machine->timeline, next));
    }
}

void sections_add_steps(struct document *doc, const struct history *history,
                        const struct machine_history *machine, size_t most)
{
    const size_t count = count_findings(&machine->steps), skipped = count - MIN(count, most);
    document_heading(doc, "%s", phrases_machine(machine->timeline));
    add_extent(doc, history, machine);
    if (machine != history->machines)
        document_paragraph(doc, "This is another machine or method, so its costs are not compared "
                                "with those above.");
    if (skipped)
        document_item(doc, "Only in --format csv and json: %s.",
                      names_count(skipped, "earlier finding"));
    add_findings(doc, history, machine, skipped);
    if (!count && machine->timeline->count > 1 && machine->row_count)
        document_item(doc, "No step was found.");
}

void sections_add_findings_of_newest(struct document *doc, const struct history *history,
                                     const struct machine_history *machine)
{
    const struct pair *pair = &machine->newest.pair;
    if (machine->newest.lack)
        document_item(doc, "Inconclusive: %s.", phrases_lack(machine))->mark = MARK_NOTICE;
    if (!pair_has_both_sides(pair))
        return;
    const struct comparison comparison = {
        .options = history->options, .pairs = (struct pair *)pair, .pair_count = 1};
    findings_add_of_pair(
        doc, &(struct compare_view){.comparison = &comparison, .against_level = true}, pair);
}

void sections_add_newest(struct document *doc, const struct history *history,
                         const struct machine_history *machine)
{
    if (machine->presence != PRESENT) {
        document_paragraph(doc,
                           "%sOther machines have gone on since %s, so the verdict on that result, "
                           "%s, no longer counts.",
                           machine->presence == ABSENT ? "Caveat: this machine has stopped. " : "",
                           last_night(machine)->name, verdict_name(machine->newest.verdict))
            ->mark = machine->presence == ABSENT ? MARK_NOTICE : MARK_NONE;
        return;
    }
    document_subheading(doc, "%s (NEW) against the level before it (BASE)",
                        last_night(machine)->name);
    sections_add_findings_of_newest(doc, history, machine);
    const struct night *latest = last_night(machine);
    for (size_t i = 0; i < machine->timeline->count; i++)
        latest = machine->timeline->nights[i]->time > latest->time ? machine->timeline->nights[i]
                                                                   : latest;
    if (latest != last_night(machine))
        document_note(doc, "This is the highest kernel. The latest by date, %s, is not judged.",
                      latest->name);
}

static void add_step(struct table *table, const struct timeline *timeline,
                     const struct row_step *step)
{
    table_cell(table, "%s", timeline->nights[step->night]->name);
    table_cell(table, "%s", names_row(&step->row->key));
    table_verdict(table, step->verdict)->mark = words_mark(step->verdict);
    table_cell(table, "%s%s", names_or(phrases_change(step), "-"),
               step->gradual ? ", gradually" : "");
}

void sections_add_table(struct document *doc, const struct machine_history *machine)
{
    struct table *table = document_table(doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "first result", "row", "step", "change");
    table->key_columns = 2;
    table->folded = text_of("%s, gravest first", names_count(machine->steps.count, "step"));
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        for (size_t i = 0; i < machine->steps.count; i++)
            if (machine->steps.items[i].verdict == verdict)
                add_step(table, machine->timeline, &machine->steps.items[i]);
}

void sections_add_lapses(struct document *doc, const struct history *history, size_t most)
{
    const struct logbook *book = &history->book;
    size_t others = 0;
    if (book->lapse_count)
        document_heading(doc, "Left out");
    for (size_t i = 0; i < book->lapse_count; i++) {
        const struct lapse *lapse = &book->lapses[i];
        const enum verdict verdict = history_lapse_verdict(lapse);
        if (!verdict_passes(verdict))
            document_item(doc, "%s: %s. No result is known to be newer, so nothing passes.",
                          lapse->name, lapse->why)
                ->mark = words_mark(verdict);
        else if (others++ < most)
            document_item(doc, "%s: %s.", lapse->name, lapse->why);
    }
    if (others > most)
        document_item(doc, "Only in --format json: %s.", names_count(others - most, "more folder"));
}

static const char *coverage_of(const struct history *history, size_t judged)
{
    size_t machines[VERDICT_COUNT] = {0};
    struct judged rows = {0};
    EACH_MACHINE (machine, history) {
        if (machine->presence != PRESENT)
            continue;
        machines[machine->newest.verdict]++;
        rows.rows += machine->newest.pair.judged.rows;
        rows.by_cost += machine->newest.pair.judged.by_cost;
        rows.by_entry += machine->newest.pair.judged.by_entry;
    }
    return text_of("%sJudged: %zu of %s by cost and %zu by entry.",
                   judged > 1 ? text_of("Machines: %s. ", words_counts(machines)) : "",
                   rows.by_cost, names_count(rows.rows, "row"), rows.by_entry);
}

/* Where the newest folder has no result, the rows that were judged are those of an older one. */
static const char *blocking_lapse(const struct logbook *book)
{
    for (size_t i = book->lapse_count; i-- > 0;)
        if (!verdict_passes(history_lapse_verdict(&book->lapses[i])))
            return text_of("Not judged: %s; %s.", book->lapses[i].name, book->lapses[i].why);
    return NULL;
}

void sections_add_verdict(struct document *doc, const struct history *history)
{
    size_t machines[RETIRED + 1] = {0};
    EACH_MACHINE (machine, history)
        machines[machine->presence]++;
    document_paragraph(doc, "Verdict on the newest result%s: %s (exit status %d). %s%s",
                       machines[PRESENT] > 1 ? "s" : "", verdict_name(history->verdict),
                       pair_exit_status(history->verdict),
                       blocking_lapse(&history->book) ?: coverage_of(history, machines[PRESENT]),
                       machines[ABSENT] ? text_of(" Caveat: %s stopped lately.",
                                                  names_count(machines[ABSENT], "machine"))
                                        : "")
        ->mark = words_mark(history->verdict);
}
