#include "report/pages/compare/pairing.h"

#include "report/names.h"
#include "util/text.h"

static void note_variation(struct document *doc, const struct experiment *experiment)
{
    const struct variation *between = &experiment->between_boots,
                           *within = &experiment->within_pairs;
    if (isnan(between->median_pct + within->median_pct))
        document_item(doc, "It takes more pairs to show how boots vary.");
    else if (between->largest_pct == 0)
        document_item(doc, "No row varied between boots.");
    else
        document_item(doc,
                      "Between boots the median row varied by %.2f%%, and the most variable by "
                      "%.2f%%. Their changes within pairs varied by %.2f%% and %.2f%% (standard "
                      "deviations).",
                      between->median_pct, between->largest_pct, within->median_pct,
                      within->largest_pct);
}

void pairing_add_notes(struct document *doc, const struct pair *pair)
{
    const struct experiment *experiment = &pair->experiment;
    const bool by_time = pair->timed_count && pair->unit != UNIT_INSTRUCTIONS;
    document_item(doc, "The boots came in %s%s.%s", names_count(experiment->pairs, "pair"),
                  by_time ? ": a change is judged within pairs, so drift cancels" : "",
                  pair->timed_count ? " The bounds allow for stopping after any pair." : "");
    if (by_time || (pair->timed_count && experiment->pairs > 1))
        note_variation(doc, experiment);
    const size_t lone = experiment->boots[BASE] + experiment->boots[NEW] - 2 * experiment->pairs;
    if (lone)
        document_item(doc,
                      "The costs leave out %s whose partner is missing; all else in %s counts.",
                      names_count(lone, "boot"), lone == 1 ? "it" : "them");
    if (experiment->swapped)
        document_item(doc, "The sides are swapped: BASE is what 'boot' called new.")->mark =
            MARK_NOTICE;
}

static void put_variation(struct record *parent, const char *name, struct variation variation)
{
    struct record record = record_add_object(parent, name);
    record_figure(&record, "median_pct", variation.median_pct);
    record_figure(&record, "largest_pct", variation.largest_pct);
}

void pairing_put(struct record *parent, const struct pair *pair)
{
    const struct experiment *experiment = &pair->experiment;
    if (!experiment->paired)
        return record_text(parent, "paired", NULL);
    struct record record = record_add_object(parent, "paired");
    record_figure(&record, "pairs", experiment->pairs);
    put_variation(&record, "between_boots", experiment->between_boots);
    put_variation(&record, "within_pairs", experiment->within_pairs);
}

const char *pairing_advice(const struct compared *row, double pairs)
{
    const enum doubt doubt = row->difference.doubt;
    const char *more = names_count((size_t)pairs, "more pair");
    return text_of("%s: continue 'boot' with a higher --boots",
                   doubt == DOUBT_PAIRS || doubt == DOUBT_ORDER
                       ? text_of("it takes at least %s", more)
                       : text_of("about %s should settle it", more));
}
