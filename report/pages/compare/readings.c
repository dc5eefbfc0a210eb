#include "report/pages/compare/readings.h"

#include "report/names.h"
#include "util/text.h"

bool readings_have(const struct compared *row, enum reading_finding finding)
{
    if (finding == READINGS_BACKWARDS)
        return timekeeping_went_back(row->clock);
    return timekeeping_grew(row->clock, SYMPTOM_COARSE) &&
           compared_step_is_accepted(row) == (finding == READINGS_ACCEPTED);
}

enum verdict readings_verdict(enum reading_finding finding)
{
    static const enum verdict verdicts[READING_FINDINGS] = {VERDICT_BACKWARDS, VERDICT_COARSER,
                                                            VERDICT_ACCEPTED};
    return verdicts[finding];
}

const char *readings_verdict_name(const struct compared *row)
{
    for (enum reading_finding finding = 0; finding < READING_FINDINGS; finding++)
        if (readings_have(row, finding))
            return verdict_name(readings_verdict(finding));
    return "";
}

/* "" where all of NEW's runs show it and none of BASE's. */
static const char *in_runs(const struct timekeeping *clock, enum symptom symptom)
{
    const struct sighted *base = &clock->side[BASE].of[symptom],
                         *new = &clock->side[NEW].of[symptom];
    if (base->shown && base->looked + new->looked > 2)
        return text_of(" in %u of %s (BASE: %u of %u)", new->shown, names_count(new->looked, "run"),
                       base->shown, base->looked);
    return new->shown &&new->shown < new->looked
               ? text_of(" in %u of %u runs", new->shown, new->looked)
               : "";
}

const char *readings_backwards(const struct compared *row)
{
    g_autofree char *text = g_strdup("");
    for (enum symptom symptom = SYMPTOM_BACKWARDS; row->clock && symptom <= SYMPTOM_SKEW;
         symptom++) {
        const struct sighted *base = &row->clock->side[BASE].of[symptom],
                             *new = &row->clock->side[NEW].of[symptom];
        if (new->readings > 0)
            text_add(&text, ", ", "backward readings%s %s → %.0f%s",
                     symptom == SYMPTOM_SKEW ? " between CPUs" : "",
                     base->looked ? text_of("%.0f", base->readings) : "unknown", new->readings,
                     in_runs(row->clock, symptom));
    }
    return text_intern(text);
}

/* A bound on a step is about a call's cost, and a ratio to it would give that away. */
static const char *steps_in_ratio(const struct timekeeping *clock)
{
    const struct clock_side *base = &clock->side[BASE];
    if (clock->side[NEW].step_kind == STEP_AT_LEAST)
        return "it now stands still";
    return base->step_kind == STEP_AT_MOST
               ? "a step now shows"
               : text_of("step %s× as long", number_plain(clock->proved_ns / base->step_ns).text);
}

static const char *steps_in_time(const struct timekeeping *clock)
{
    const struct clock_side *base = &clock->side[BASE], *new = &clock->side[NEW];
    const char *before = text_of("step %s%s", base->step_kind == STEP_AT_MOST ? "≤" : "",
                                 number_duration(base->step_ns).text);
    if (new->step_kind == STEP_AT_LEAST)
        return text_of("%s → stood still for %s", before, number_duration(new->step_ns).text);
    const bool unsure = timekeeping_exceeds(new->step_ns, clock->proved_ns);
    return text_of("%s → %s%s", before, unsure ? "≥" : "",
                   number_duration(unsure ? clock->proved_ns : new->step_ns).text);
}

static const char *accepting_line(const struct compared *row, enum reading_finding finding)
{
    const struct accepted_cost *line = row->accepted_step;
    if (!line)
        return "";
    return finding == READINGS_ACCEPTED
               ? text_of("; line %zu of the accepted costs%s", line->line,
                         names_around(": ", line->reason, ""))
               : text_of(", beyond line %zu of the accepted costs", line->line);
}

const char *readings_evidence(const struct compare_view *view, const struct compared *row,
                              enum reading_finding finding)
{
    if (!readings_have(row, finding))
        return "";
    if (finding == READINGS_BACKWARDS)
        return readings_backwards(row);
    return text_of("%s%s%s", (view->relative ? steps_in_ratio : steps_in_time)(row->clock),
                   in_runs(row->clock, SYMPTOM_COARSE), accepting_line(row, finding));
}

const char *readings_note(const struct compare_view *view, const struct compared *row)
{
    if (!row->clock)
        return words_note(row);
    const char *const parts[] = {words_note(row), readings_backwards(row),
                                 readings_evidence(view, row, READINGS_COARSER),
                                 readings_evidence(view, row, READINGS_ACCEPTED)};
    g_autofree char *text = g_strdup("");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (*parts[i])
            text_add(&text, "; ", "%s", parts[i]);
    return text_intern(text);
}

static double extent_of(const struct timekeeping *clock, enum reading_finding finding)
{
    const struct sighted *of = clock->side[NEW].of;
    return finding == READINGS_BACKWARDS
               ? of[SYMPTOM_BACKWARDS].readings + of[SYMPTOM_SKEW].readings
               : clock->proved_ns / clock->side[BASE].step_ns;
}

const struct compared *readings_worst(const struct pair *const *pairs, size_t count,
                                      enum reading_finding finding)
{
    const struct compared *worst = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct compared *rows = pairs[i]->rows;
        for (const struct compared *row = rows; row < rows + pairs[i]->row_count; row++)
            if (readings_have(row, finding) &&
                (!worst || extent_of(row->clock, finding) > extent_of(worst->clock, finding)))
                worst = row;
    }
    return worst;
}
