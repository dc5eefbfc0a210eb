/* Phrases that several formats share. */
#include <stdlib.h>

#include "report/compare/parts.h"
#include "report/number.h"
#include "util/text.h"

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

char *variant_name(const struct key *key)
{
    const struct key usual = key_usual("", "");
    char *name = g_strdup("");
    if (!g_str_equal(key->on[AXIS_CONDITION], usual.on[AXIS_CONDITION]))
        text_append(&name, "%s", key->on[AXIS_CONDITION]);
    if (!g_str_equal(key->on[AXIS_WORKER], usual.on[AXIS_WORKER]))
        text_append(&name, "%s%s", *name ? ", " : "", key->on[AXIS_WORKER]);
    if (!g_str_equal(key->on[AXIS_CPU], usual.on[AXIS_CPU]))
        text_append(&name, "%sCPU %s", *name ? ", " : "", key->on[AXIS_CPU]);
    if (key_threads(key) != 1)
        text_append(&name, "%s%u threads", *name ? ", " : "", (unsigned)key_threads(key));
    return name;
}

char *row_name(const struct key *key)
{
    char *variant = variant_name(key);
    char *name = g_strdup_printf("%s by %s", key->on[AXIS_CASE], key->on[AXIS_PATH]);
    if (*variant)
        text_append(&name, " (%s)", variant);
    free(variant);
    return name;
}

char *row_figures(const struct compare_view *view, const struct compared_row *row)
{
    char *text = g_strdup("");
    if (!row->timed)
        return text;
    const enum statistic statistic = row->timing.by_mean ? MEAN : TYPICAL;
    const struct change *change = &row->timing.of[statistic];
    const struct estimate percent = rounded_percent(row_percent(row, statistic));
    if (statistic == MEAN)
        text_append(&text, "mean ");
    if (!view->relative)
        text_append(&text, "%s → %s %s%s", number_plain(change->base).text,
                    number_plain(change->new).text, unit_name(row->timing.unit),
                    !isnan(percent.value) ? ", " : "");
    if (!isnan(percent.value))
        text_append(&text, "%s%%", number_difference(percent).text);
    return text;
}

static char *lost_note(const struct pooled_row *new)
{
    char *note = g_strdup(status_names[new->unmeasured->status]);
    if (new->ok)
        text_append(&note, " in %u of %u runs", new->runs - new->ok, new->runs);
    if (*new->unmeasured->reason)
        text_append(&note, ": %s", new->unmeasured->reason);
    return note;
}

static char *timing_note(const struct compared_row *row)
{
    if (row->verdict == VERDICT_INCONCLUSIVE)
        return remedy_text(row->timing.doubt, timing_remedy(&row->timing));
    if (row->verdict == VERDICT_ACCEPTED)
        return g_strdup_printf("line %zu of the accepted costs%s%s", row->accepted->line,
                               *row->accepted->reason ? ": " : "", row->accepted->reason);
    if (row->peers)
        return g_strdup_printf("judged by the common change of %u hosts", row->peers);
    if (row->neighbours)
        return g_strdup_printf("it rose above the %u other system calls", row->neighbours);
    if (row->timing.by_mean)
        return g_strdup(row->verdict == VERDICT_SLOWER ? "by the mean: rare calls stall"
                                                       : "by the mean: fewer calls stall");
    return g_strdup(!isnan(row->timing.of[TYPICAL].error)
                        ? ""
                        : "no interval: judged by threshold and floor alone");
}

char *row_note(const struct compared_row *row)
{
    const struct pooled_row *base = &row->side[BASE], *new = &row->side[NEW];
    switch (row->verdict) {
    case VERDICT_FALLBACK:
        return new->user
                   ? g_strdup_printf("enters the kernel in %u of %u runs", new->kernel, new->ok)
                   : g_strdup("now enters the kernel");
    case VERDICT_LOST:
        return lost_note(new);
    case VERDICT_MISSING:
        return g_strdup("NEW did not measure it");
    case VERDICT_NEW:
        return g_strdup(base->runs ? "BASE could not measure it" : "BASE did not measure it");
    case VERDICT_SKIPPED:
        if (!base->ok)
            return g_strdup("measured on neither side");
        return g_strdup(base->quality == QUALITY_EMULATED || new->quality == QUALITY_EMULATED
                            ? "emulated, so only entry and availability are judged"
                            : "a side has no time");
    default:
        if (pooled_entry(base) == ENTRY_KERNEL && pooled_entry(new) == ENTRY_USER)
            return g_strdup("no longer enters the kernel");
        return timing_note(row);
    }
}

char *shift_figures(const struct compare_view *view, const struct entry_shift *shift)
{
    const struct number percent = number_signed(without_interval(round(1000 * shift->share) / 10));
    if (view->relative)
        return g_strdup_printf("%s%% of the median system call", percent.text);
    char *text = g_strdup_printf("%s %s (", number_signed(without_interval(shift->change)).text,
                                 unit_name(shift->unit));
    if (shift->unit == IN_CYCLES)
        text_append(&text, "about %s ns, ", number_plain(fabs(shift->change_ns)).text);
    text_append(&text, "%s%% of the median system call)", percent.text);
    return text;
}

char *count_verdicts(const size_t counts[VERDICT_COUNT])
{
    char *text = g_strdup("");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict])
            text_append(&text, "%s%zu %s", *text ? ", " : "", counts[verdict],
                        verdict_name(verdict));
    return text;
}

char *objection_details(const struct pair *pair)
{
    char *text = g_strdup("");
    for (size_t i = 0; i < pair->objection_count; i++) {
        const char *detail = pair->objections[i].detail;
        if (!strstr(text, detail))
            text_append(&text, "%s%s", *text ? "; " : "", detail);
    }
    return text;
}
