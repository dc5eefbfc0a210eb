#include "report/pages/compare/words.h"

#include "report/names.h"
#include "report/pages/compare/bounds.h"
#include "util/text.h"

/* Past this many times the data, a run's errors predict too little to give a figure. */
static const double most_effort = 25;

enum mark words_mark(enum verdict verdict)
{
    if (pair_exit_status(verdict) == EXIT_FINDING)
        return MARK_BAD;
    if (verdict <= VERDICT_ACCEPTED)
        return MARK_NOTICE;
    return verdict <= VERDICT_NEW ? MARK_GOOD : verdict == VERDICT_SAME ? MARK_NONE : MARK_FAINT;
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
        row->side[rose ? NEW : BASE].pooled.quality != QUALITY_NOISY)
        return "";
    return text_of(" (%+.0f%% after allowing for noise)",
                   trunc(100 * (rose ? change->least : change->most) / change->base));
}

const char *words_figures(const struct compare_view *view, const struct compared *row)
{
    if (!row->timed)
        return "";
    const struct change *change = difference_decisive(&row->difference);
    const enum bound bound = bounds_of_change(row);
    const struct number percent =
        number_bounded_percent(words_rounded_percent(compared_decisive_percent(row)), bound);
    g_autofree char *text = g_strdup("");
    if (!view->relative)
        text_append(&text, "%s → %s %s", words_cost(change->base, bounds_of_side(row, BASE)).text,
                    words_cost(change->new, bounds_of_side(row, NEW)).text,
                    names_unit(row->difference.unit));
    if (*percent.text)
        text_add(&text, ", ", "%s%%%s", percent.text, sure_change(row));
    return text_of("%s%s", row->difference.by_mean ? "mean " : "", text);
}

const char *words_remedy(enum doubt doubt, struct remedy remedy)
{
    static const char *const causes[DOUBT_COUNT] = {
        [DOUBT_NONE] = "",
        [DOUBT_NOISY] = "a run was noisy; measure again on a quieter core, or with a longer --time",
        [DOUBT_FLOORS] = "one run never had its core to itself; measure again on a quieter core",
        [DOUBT_SHARED] = "another task on the CPU may explain it; measure on an idle one",
        [DOUBT_FEW] =
            "NEW had too few undisturbed workers to vouch for the mean; measure it for longer",
        [DOUBT_REVISION] =
            "the method's revision differs, which may explain it; measure both with one vdsobench",
        [DOUBT_STALL] =
            "the mean may have risen, as when rare calls stall or some processes pay more",
        [DOUBT_MEAN] = "the mean is too unsure to rule out rare stalls",
        [DOUBT_WIDE] = "the interval reaches across the margin",
        [DOUBT_BOOTS] = "boots differ, so the interval reaches across the margin",
    };
    if (doubt < DOUBT_STALL)
        return causes[doubt];
    const char *more = doubt == DOUBT_BOOTS ? "as many boots" : "the --time";
    const char *effort =
        remedy.effort <= most_effort
            ? text_of("about %.0f times %s should settle it", remedy.effort, more)
            : text_of("%s may settle it",
                      doubt == DOUBT_BOOTS ? "many more boots" : "a much longer --time");
    const bool has_threshold = doubt >= DOUBT_WIDE && isfinite(remedy.threshold);
    return text_of(
        "%s; %s%s", causes[doubt], effort,
        has_threshold ? text_of(", and --threshold %g would call it same", remedy.threshold) : "");
}

static const char no_interval[] = "no interval: judged by threshold and floor alone";

static const char *difference_note(const struct compared *row)
{
    const struct difference *difference = &row->difference;
    if (row->verdict == VERDICT_INCONCLUSIVE)
        return words_remedy(difference->doubt, difference_remedy(difference));
    if (row->verdict == VERDICT_ACCEPTED)
        return text_of("line %zu of the accepted costs%s", row->accepted->line,
                       names_around(": ", row->accepted->reason, ""));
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

const char *words_note(const struct compared *row)
{
    const struct side_row *base = &row->side[BASE], *new = &row->side[NEW];
    switch (row->verdict) {
    case VERDICT_FALLBACK:
        return new->user ? text_of("enters the kernel in %u of %u runs", new->kernel, new->ok)
                         : "now enters the kernel";
    case VERDICT_LOST:
        return text_of("%s%s%s", status_names[new->unmeasured->status],
                       new->ok ? text_of(" in %u of %u runs", new->runs - new->ok, new->runs) : "",
                       names_around(": ", new->unmeasured->reason, ""));
    case VERDICT_MISSING:
        return "NEW did not measure it";
    case VERDICT_NEW:
        return base->runs ? "BASE could not measure it" : "BASE did not measure it";
    case VERDICT_SKIPPED:
        if (!base->ok)
            return "measured on neither side";
        return base->pooled.quality == QUALITY_EMULATED || new->pooled.quality == QUALITY_EMULATED
                   ? "emulated, so only entry and availability are judged"
                   : "a side has no time";
    default:
        return compared_left_kernel(row) ? "no longer enters the kernel" : difference_note(row);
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
    const char *share =
        text_of("%s%% of the median system call",
                number_bounded_percent(estimate_bare(round(1000 * shift->share) / 10), bound).text);
    if (view->relative)
        return share;
    return text_of("%s %s (%s%s)",
                   number_bounded_difference(estimate_bare(shift->change), bound).text,
                   names_unit(shift->unit),
                   shift->unit == UNIT_CYCLES
                       ? text_of("about %s ns, ", number_plain(fabs(shift->change_ns)).text)
                       : "",
                   share);
}

const char *words_counts(const size_t counts[VERDICT_COUNT])
{
    g_autofree char *text = g_strdup("");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict])
            text_add(&text, ", ", "%zu %s", counts[verdict], verdict_name(verdict));
    return text_intern(text);
}

const char *words_setting(const struct setting_change *change)
{
    return text_of("%s: %s → %s", change->name, names_or(change->base, "(none)"),
                   names_or(change->new, "(none)"));
}

const char *words_cause(const struct objection *objection)
{
    static const char *const causes[] = {
        [OBJECTION_ABSENT + BASE] = "missing from BASE",
        [OBJECTION_ABSENT + NEW] = "missing from NEW",
        [OBJECTION_VERIFY + BASE] = "verify failed in BASE",
        [OBJECTION_VERIFY + NEW] = "verify failed in NEW",
        [OBJECTION_SAME_BOOT] = "not rebooted",
        [OBJECTION_NO_BOOT_HASH] = "no boot is recorded, so no reboot shows",
    };
    return causes[objection->kind];
}

const char *words_objection(const struct objection *objection)
{
    return text_of("%s%s", words_cause(objection), names_around(": ", objection->detail, ""));
}

const char *words_details(const struct pair *pair)
{
    g_autofree char *text = g_strdup("");
    for (size_t i = 0; i < pair->objection_count; i++)
        if (!strstr(text, pair->objections[i].detail))
            text_add(&text, "; ", "%s", pair->objections[i].detail);
    return text_intern(text);
}
