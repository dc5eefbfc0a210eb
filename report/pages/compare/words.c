#include "report/pages/compare/words.h"

#include "report/names.h"
#include "report/pages/compare/bounds.h"
#include "report/pages/compare/doubts.h"
#include "report/pages/compare/instructions.h"
#include "util/text.h"

enum mark words_mark(enum verdict verdict)
{
    if (pair_exit_status(verdict) == EXIT_FINDING)
        return MARK_BAD;
    if (verdict <= VERDICT_ACCEPTED)
        return MARK_NOTICE;
    return verdict <= VERDICT_NEW ? MARK_GOOD : verdict == VERDICT_SAME ? MARK_NONE : MARK_FAINT;
}

struct document words_titled(const struct compare_view *view)
{
    struct document doc = {0};
    const char *sides = text_of("%s (BASE) → %s (NEW)", view->names[BASE], view->names[NEW]);
    document_title(&doc, "%s", view->title ?: sides);
    if (view->title)
        document_note(&doc, "%s", sides);
    return doc;
}

struct estimate words_rounded_percent(struct estimate percent)
{
    if (estimate_has_interval(percent))
        return percent;
    return estimate_bare(percent.value < -90 ? round(10 * percent.value) / 10
                                             : round(percent.value));
}

struct number words_cost(double cost, enum bound bound)
{
    return bound ? number_bounded(estimate_bare(cost), bound) : number_plain(cost);
}

/* An upper bound on a rise, or a lower one on a fall, does not show why the row has its verdict. */
static const char *sure_change(const struct compared *row)
{
    const struct change *change = difference_decisive(&row->difference);
    const bool rose = row->difference.verdict == VERDICT_SLOWER;
    if ((!rose && row->difference.verdict != VERDICT_FASTER) ||
        row->side[rose ? NEW : BASE].quality != QUALITY_NOISY)
        return "";
    return text_of(" (%+.0f%% after allowing for noise)",
                   trunc(100 * (rose ? change->least : change->most) / change->base));
}

/* Only the typical cost is known in the other unit, and not for every row. */
static enum unit unit_of_figures(const struct compare_view *view, const struct compared *row)
{
    const enum unit unit = words_unit(view, row);
    return row->difference.by_mean || isnan(compared_percent_in(row, unit)) ? row->difference.unit
                                                                            : unit;
}

const char *words_figures(const struct compare_view *view, const struct compared *row)
{
    if (!row->timed)
        return "";
    if (row->difference.unit == UNIT_INSTRUCTIONS)
        return instructions_figures(row, view->relative);
    const struct change *change = difference_decisive(&row->difference);
    enum bound bound;
    const struct estimate shown =
        bounds_percent(row, row->difference.by_mean ? MEAN : TYPICAL, &bound);
    const struct number percent = number_bounded_percent(words_rounded_percent(shown), bound);
    g_autofree char *text = g_strdup("");
    const enum unit judged = row->difference.unit, unit = unit_of_figures(view, row);
    const double base = unit == judged ? change->base : row->cost[BASE].time[unit],
                 new = unit == judged ? change->new : row->cost[NEW].time[unit];
    if (!view->relative)
        text_append(&text, "%s → %s %s", words_cost(base, bounds_of_side(row, BASE)).text,
                    words_cost(new, bounds_of_side(row, NEW)).text, names_unit(unit));
    if (*percent.text)
        text_add(&text, ", ", "%s%%%s%s", percent.text,
                 unit == judged ? "" : text_of(" in %s", names_unit(judged)), sure_change(row));
    return text_of("%s%s", row->difference.by_mean ? "mean " : "", text);
}

static const char no_interval[] = "no interval: judged by threshold and floor alone";

static const char *difference_note(const struct compared *row)
{
    const struct difference *difference = &row->difference;
    if (row->by_left_out)
        return "in a noisy run of NEW, by more than noise explains";
    if (row->verdict == VERDICT_ACCEPTED)
        return text_of("line %zu of the accepted costs%s", row->accepted->line,
                       names_around(": ", row->accepted->reason, ""));
    if (difference->by_cheapest && row->verdict == VERDICT_SLOWER)
        return text_of("NEW's %s differ%s, and even the cheapest is slower",
                       difference->across_boots ? "boots" : "runs",
                       difference->unit == UNIT_INSTRUCTIONS ? "" : " widely");
    if (compared_count_varies(row))
        return text_of("the count %s", instructions_variation(row));
    if (compared_change_under_margin(row) != 0)
        return text_of("under the margin; %s",
                       instructions_hint(compared_change_under_margin(row), 1));
    if (difference->peers)
        return text_of("judged by the common change of %u hosts", difference->peers);
    if (difference->neighbours)
        return text_of("%s rose above the %u other system calls",
                       difference->by_mean ? "its mean" : "it", difference->neighbours);
    const struct change *mean = &difference->of[MEAN];
    const double beyond_typical = fabs(mean->by.value - difference->of[TYPICAL].by.value);
    if (difference->by_mean && beyond_typical < mean->margin / 4)
        return "by the mean, which moved with the typical cost and is the surer";
    if (difference->by_mean)
        return row->verdict == VERDICT_SLOWER
                   ? "by the mean: rare calls stall, or some processes pay more"
                   : "by the mean: fewer calls stall";
    if (change_needed_excuse(mean))
        return "NEW's mean, stored by release 1.0, is too unsure to rule out rare stalls";
    return isnan(difference->of[TYPICAL].by.error) ? no_interval : "";
}

static const char *trap_note(const struct compared *row)
{
    const struct sighted *traps = &row->clock->side[NEW].of[SYMPTOM_TRAP];
    const char *target = row->side[NEW].crossings & 1U << CROSSING_VMEXIT ? "hypervisor" : "kernel";
    return traps->shown < traps->looked
               ? text_of("traps to the %s in %u of %u runs", target, traps->shown, traps->looked)
               : text_of("now traps to the %s", target);
}

const char *words_note(const struct compared *row)
{
    const struct side_row *base = &row->side[BASE], *new = &row->side[NEW];
    if (compared_by_readings(row))
        return "";
    switch (row->verdict) {
    case VERDICT_FALLBACK:
        if (compared_now_traps(row))
            return trap_note(row);
        return new->user ? text_of("enters the kernel in %u of %u runs", new->kernel, new->ok)
                         : "now enters the kernel";
    case VERDICT_LOST:
        return text_of("%s%s%s", status_names[new->unmeasured->status],
                       new->ok ? text_of(" in %u of %u runs", new->runs - new->ok, new->runs) : "",
                       names_around(": ", new->unmeasured->reason, ""));
    case VERDICT_MISSING:
        return new->absent &&new->runs ? "NEW did not measure it in every boot"
                                       : "NEW did not measure it";
    case VERDICT_INCONCLUSIVE:
        return doubts_of_row(row, compared_remedy(row));
    case VERDICT_NEW:
        return base->runs ? "BASE could not measure it" : "BASE did not measure it";
    case VERDICT_SKIPPED:
        if (!base->ok)
            return "measured on neither side";
        if (row->unlike)
            return "the counts are unlike, and are not compared";
        if (base->quality != QUALITY_EMULATED && new->quality != QUALITY_EMULATED)
            return "a side has no time";
        return compared_by_step(row)
                   ? "emulated, so only entry, availability and readings are judged"
                   : "emulated, so only entry and availability are judged";
    default:
        return compared_left_kernel(row) && row->verdict >= VERDICT_FASTER
                   ? "no longer enters the kernel"
                   : difference_note(row);
    }
}

const char *words_own_note(const struct compared *row)
{
    const char *note = words_note(row);
    return note == no_interval ? "" : note;
}

const char *words_shift(const struct compare_view *view, const struct shift *shift,
                        enum bound bound)
{
    const bool counted = shift->unit == UNIT_INSTRUCTIONS;
    const struct estimate rounded = estimate_bare(round(1000 * shift->share) / 10);
    const char *share = text_of("%s%% of the median system call",
                                counted ? instructions_percent(100 * shift->share)
                                        : number_bounded_percent(rounded, bound).text);
    if (view->relative)
        return share;
    if (counted)
        return text_of("%s (%s)", names_instructions(estimate_bare(shift->change), "+"), share);
    return text_of(
        "%s %s (%s%s)", number_bounded_difference(estimate_bare(shift->change), bound).text,
        names_unit(shift->unit),
        shift->unit == UNIT_CYCLES ? text_of("about %s ns, ", number_plain(shift->change_ns).text)
                                   : "",
        share);
}

const char *words_margin(const struct comparison *comparison, double threshold_pct)
{
    if (comparison_is_counted(comparison))
        return text_of("%g%%", threshold_pct);
    return text_of("%g%% or %g ns, whichever is more", threshold_pct, comparison->options.floor_ns);
}

const char *words_counts(const size_t counts[VERDICT_COUNT])
{
    g_autofree char *text = g_strdup("");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict])
            text_add(&text, ", ", "%zu %s", counts[verdict], verdict_name(verdict));
    return text_intern(text);
}

static bool has_passed_caveat(const struct pair *pair)
{
    for (size_t i = 0; i < pair->objection_count; i++)
        if (objection_is_caveat(&pair->objections[i]) && !objection_blocks(&pair->objections[i]))
            return true;
    return false;
}

const char *words_boots(const struct side *side)
{
    const char *boots = names_count(side->boots.count, "boot");
    return side->runs.count > side->boots.count ? text_of("%s (%zu runs)", boots, side->runs.count)
                                                : boots;
}

const char *words_selection(const struct comparison *comparison)
{
    return names_around(" for ", selection_options(&comparison->options.selection), " only");
}

static const char *extent_of(const struct comparison *comparison)
{
    size_t hosts[VERDICT_COUNT] = {0}, compared = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct pair *pair = &comparison->pairs[i];
        hosts[pair->verdict]++;
        compared += pair->judged.by_cost || pair->judged.by_entry;
    }
    const struct judged *judged = &comparison->judged;
    const char *on_hosts =
        text_of(", on %zu of %s", compared, names_count(comparison->pair_count, "host"));
    return text_of("%s: %s. Judged: %zu of %s by cost and %zu by entry%s.",
                   comparison->fleet ? "Hosts" : "Rows",
                   words_counts(comparison->fleet ? hosts : comparison->pairs->counts),
                   judged->by_cost, names_count(judged->rows, "row"), judged->by_entry,
                   comparison->fleet ? on_hosts : "");
}

const char *words_verdict(const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    bool caveats = false;
    for (size_t i = 0; i < comparison->pair_count; i++)
        caveats |= has_passed_caveat(&comparison->pairs[i]);
    return text_of("Verdict: %s (exit status %d)%s. %s%s%s", verdict_name(comparison->verdict),
                   view->own_status ?: pair_exit_status(comparison->verdict),
                   words_selection(comparison), extent_of(comparison),
                   names_around(" Rows that were not selected, and do not count: ",
                                words_counts(comparison->unselected), "."),
                   caveats && verdict_passes(comparison->verdict)
                       ? " It has caveats: --strict would exit 3."
                       : "");
}

static void add_words_beyond(char **text, const char *lead, const char *list, const char *other)
{
    g_auto(auto_strings) words = setting_words_beyond(list, other);
    g_autofree char *joined = strings_join(&words, ", ");
    if (words.count)
        text_add(text, "; ", "%s %s", lead, joined);
}

const char *words_setting(const struct setting_change *change)
{
    g_autofree char *difference = NULL;
    if (change->is_list) {
        add_words_beyond(&difference, "now with", change->new, change->base);
        add_words_beyond(&difference, "no longer with", change->base, change->new);
    }
    if (difference)
        return text_of("%s: %s", change->name, difference);
    return text_of("%s: %s → %s", change->name, names_or(change->base, "(none)"),
                   names_or(change->new, "(none)"));
}
