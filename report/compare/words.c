/* Phrases that several formats share. */
#include <stdlib.h>

#include "report/compare/parts.h"

const char *unit_name(enum cost_unit unit)
{
    return unit == IN_CYCLES ? "cycles" : "ns";
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

enum mark verdict_mark(enum verdict verdict)
{
    if (verdict_status(verdict) == EXIT_FINDING)
        return MARK_BAD;
    if (verdict <= VERDICT_ACCEPTED)
        return MARK_NOTICE;
    return verdict <= VERDICT_NEW ? MARK_GOOD : verdict == VERDICT_SAME ? MARK_NONE : MARK_FAINT;
}

struct estimate decisive_percent(const struct compared_row *row)
{
    return row_percent(row, row->timing.by_mean ? MEAN : TYPICAL);
}

struct estimate rounded_percent(struct estimate percent)
{
    if (has_interval(percent))
        return percent;
    return without_interval(percent.value < -90 ? round(10 * percent.value) / 10
                                                : round(percent.value));
}

struct estimate as_ratio(struct estimate percent)
{
    return (struct estimate){1 + percent.value / 100,
                             percent.lo > -100 ? 1 + percent.lo / 100 : NAN, 1 + percent.hi / 100};
}

char *variant_name(const struct row_key *key)
{
    const struct row_key usual = default_key("", "");
    char *name = xstrdup("");
    if (!equal(key->condition, usual.condition))
        append_text(&name, "%s", key->condition);
    if (!equal(key->worker, usual.worker))
        append_text(&name, "%s%s", *name ? ", " : "", key->worker);
    if (!equal(key->cpu, usual.cpu))
        append_text(&name, "%sCPU %s", *name ? ", " : "", key->cpu);
    if (key->threads != usual.threads)
        append_text(&name, "%s%u threads", *name ? ", " : "", (unsigned)key->threads);
    return name;
}

char *row_name(const struct row_key *key)
{
    char *variant = variant_name(key);
    char *name = xasprintf("%s by %s", key->case_name, key->path);
    if (*variant)
        append_text(&name, " (%s)", variant);
    free(variant);
    return name;
}

char *row_figures(const struct compare_view *view, const struct compared_row *row)
{
    char *text = xstrdup("");
    if (!row->timed)
        return text;
    const enum statistic statistic = row->timing.by_mean ? MEAN : TYPICAL;
    const struct change *change = &row->timing.of[statistic];
    const struct estimate percent = rounded_percent(row_percent(row, statistic));
    if (statistic == MEAN)
        append_text(&text, "mean ");
    if (!view->relative)
        append_text(&text, "%s → %s %s%s", number_plain(change->base).text,
                    number_plain(change->new).text, unit_name(row->timing.unit),
                    known(percent.value) ? ", " : "");
    if (known(percent.value))
        append_text(&text, "%s%%", number_difference(percent).text);
    return text;
}

static char *lost_note(const struct pooled_row *new)
{
    char *note = xstrdup(status_names[new->unmeasured->status]);
    if (new->ok)
        append_text(&note, " in %u of %u runs", new->runs - new->ok, new->runs);
    if (*new->unmeasured->reason)
        append_text(&note, ": %s", new->unmeasured->reason);
    return note;
}

static char *timing_note(const struct compared_row *row)
{
    if (row->verdict == VERDICT_INCONCLUSIVE)
        return remedy_text(row->timing.doubt, timing_remedy(&row->timing));
    if (row->verdict == VERDICT_ACCEPTED)
        return xasprintf("line %zu of the accepted costs%s%s", row->accepted->line,
                         *row->accepted->reason ? ": " : "", row->accepted->reason);
    if (row->peers)
        return xasprintf("judged by the common change of %u hosts", row->peers);
    if (row->neighbours)
        return xasprintf("it rose above the %u other system calls", row->neighbours);
    if (row->timing.by_mean)
        return xstrdup(row->verdict == VERDICT_SLOWER ? "by the mean: rare calls stall"
                                                      : "by the mean: fewer calls stall");
    return xstrdup(known(row->timing.of[TYPICAL].error)
                       ? ""
                       : "no interval: judged by threshold and floor alone");
}

char *row_note(const struct compared_row *row)
{
    const struct pooled_row *base = &row->side[BASE], *new = &row->side[NEW];
    switch (row->verdict) {
    case VERDICT_FALLBACK:
        return new->user ? xasprintf("enters the kernel in %u of %u runs", new->kernel, new->ok)
                         : xstrdup("now enters the kernel");
    case VERDICT_LOST:
        return lost_note(new);
    case VERDICT_MISSING:
        return xstrdup("NEW did not measure it");
    case VERDICT_NEW:
        return xstrdup(base->runs ? "BASE could not measure it" : "BASE did not measure it");
    case VERDICT_SKIPPED:
        if (!base->ok)
            return xstrdup("measured on neither side");
        return xstrdup(base->quality == QUALITY_EMULATED || new->quality == QUALITY_EMULATED
                           ? "emulated, so only entry and availability are judged"
                           : "a side has no time");
    default:
        if (pooled_entry(base) == ENTRY_KERNEL && pooled_entry(new) == ENTRY_USER)
            return xstrdup("no longer enters the kernel");
        return timing_note(row);
    }
}

char *shift_figures(const struct compare_view *view, const struct entry_shift *shift)
{
    const struct number percent = number_signed(without_interval(round(1000 * shift->share) / 10));
    if (view->relative)
        return xasprintf("%s%% of the median system call", percent.text);
    char *text = xasprintf("%s %s (", number_signed(without_interval(shift->change)).text,
                           unit_name(shift->unit));
    if (shift->unit == IN_CYCLES)
        append_text(&text, "about %s ns, ", number_plain(fabs(shift->change_ns)).text);
    append_text(&text, "%s%% of the median system call)", percent.text);
    return text;
}

char *count_verdicts(const size_t counts[VERDICT_COUNT])
{
    char *text = xstrdup("");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict])
            append_text(&text, "%s%zu %s", *text ? ", " : "", counts[verdict],
                        verdict_name(verdict));
    return text;
}

char *objection_details(const struct pair *pair)
{
    char *text = xstrdup("");
    for (size_t i = 0; i < pair->objection_count; i++) {
        const char *detail = pair->objections[i].detail;
        if (!strstr(text, detail))
            append_text(&text, "%s%s", *text ? "; " : "", detail);
    }
    return text;
}
