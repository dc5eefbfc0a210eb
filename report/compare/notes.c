/* What the verdicts rest on: the unit, the boots behind them, and what could not be judged. */
#include <stdlib.h>

#include "report/compare/parts.h"
#include "report/number.h"
#include "results/meta.h"
#include "util/text.h"

/* A smaller change of clock speed is not worth a line. */
#define CLOCK_CHANGE_SHOWN 0.01

struct tally {
    size_t in_unit[COST_UNITS];
    size_t without_interval, noisy, emulated;
    size_t with_peers, lone_boots; /* hosts */
    bool *line_used;               /* for each accepted cost */
};

static void tally_pair(struct tally *tally, const struct pair *pair,
                       const struct accepted_costs *accepted)
{
    const bool lone = pair->side[BASE].boot_count == 1 && pair->side[NEW].boot_count == 1;
    tally->with_peers += pair->has_peers;
    tally->lone_boots += lone && !pair->has_peers;
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared_row *row = &pair->rows[i];
        tally->emulated += row->side[BASE].quality == QUALITY_EMULATED ||
                           row->side[NEW].quality == QUALITY_EMULATED;
        if (!row->timed)
            continue;
        tally->in_unit[row->timing.unit]++;
        tally->noisy += row->timing.distrust == DOUBT_NOISY;
        tally->without_interval += isnan(row->timing.of[TYPICAL].error);
        if (row->accepted)
            tally->line_used[row->accepted - accepted->items] = true;
    }
}

static const char *why_ns(const struct comparison *comparison, const struct tally *tally)
{
    const struct pair *pair = comparison->pairs;
    if (!comparison->fleet) {
        if (!tally->noisy &&
            (isnan(pair_clock_ghz(pair, BASE)) || isnan(pair_clock_ghz(pair, NEW))))
            return "a side has no cycles";
        if (!same_cpu_model(pair_result(pair, BASE), pair_result(pair, NEW)))
            return "the CPUs differ";
    }
    if (tally->noisy == tally->in_unit[IN_NS])
        return "a run was noisy";
    return "their cycles are unsound or unlike, or a device outside the core sets the cost";
}

static void note_unit(struct document *doc, const struct comparison *comparison,
                      const struct tally *tally)
{
    const size_t in_ns = tally->in_unit[IN_NS], in_cycles = tally->in_unit[IN_CYCLES];
    if (in_cycles && in_ns)
        document_item(doc, "Judged in cycles, but %zu row%s in ns, because %s.", in_ns,
                      plural(in_ns), why_ns(comparison, tally));
    else if (in_cycles)
        document_item(doc, "Judged in cycles.");
    else if (in_ns)
        document_item(doc, "Judged in ns, because %s.", why_ns(comparison, tally));
}

static void note_intervals(struct document *doc, const struct comparison *comparison,
                           const struct tally *tally)
{
    const size_t bare = tally->without_interval, all = comparison->rows_judged;
    const struct pair *pair = comparison->pairs;
    if (bare < all)
        document_item(
            doc,
            "Intervals (±) hold at 95%% for %s %zu timed row%s together, or for each alone "
            "where it is same.",
            all == 1 ? "the" : "all", all, plural(all));
    if (bare)
        document_item(
            doc,
            "%s rows have no interval: %zu %s judged by the threshold (%g%%) and the floor (%g ns) "
            "alone, so noise can pass for a change.",
            pair->imported ? "Imported" : "Fixed-method", bare, bare == 1 ? "is" : "are",
            pair->threshold_pct, comparison->options.floor_ns)
            ->mark = MARK_NOTICE;
    if (tally->emulated)
        document_item(doc,
                      "Times under emulation mean nothing: only entry and availability are judged.")
            ->mark = MARK_NOTICE;
}

static void note_clock(struct document *doc, const struct compare_view *view,
                       const struct pair *pair)
{
    const double base = pair_clock_ghz(pair, BASE), new = pair_clock_ghz(pair, NEW);
    if (!(fabs(new / base - 1) >= CLOCK_CHANGE_SHOWN))
        return;
    char *speeds =
        view->relative ? g_strdup("") : g_strdup_printf(", from %.2f to %.2f GHz", base, new);
    document_item(doc, "The clock speed changed by %+.1f%%%s; %s.", 100 * (new / base - 1), speeds,
                  pair->unit == IN_CYCLES ? "verdicts in cycles leave that out"
                                          : "times in ns include that");
    free(speeds);
}

static char *describe_boots(const struct side *side)
{
    char *text = g_strdup_printf("%zu boot%s", side->boot_count, plural(side->boot_count));
    if (side->run_count > side->boot_count)
        text_append(&text, " (%zu runs)", side->run_count);
    return text;
}

static void note_boots(struct document *doc, const struct pair *pair)
{
    const bool lone_base = pair->side[BASE].boot_count == 1,
               lone_new = pair->side[NEW].boot_count == 1;
    char *base = describe_boots(&pair->side[BASE]), *new = describe_boots(&pair->side[NEW]);
    const char *meaning = lone_base && lone_new ? "boot-to-boot variation is unmeasured"
                          : lone_base || lone_new
                              ? "the lone boot is taken to vary as the others do"
                              : "the boot is the unit of the intervals";
    const bool one_boot =
        lone_base && lone_new && same_boot(pair_result(pair, BASE), pair_result(pair, NEW));
    document_item(doc, "BASE has %s and NEW has %s%s: %s.", base, new,
                  one_boot ? ", the same one" : "", meaning);
    free(base);
    free(new);
}

static void note_credits(struct document *doc, const struct pair *pair)
{
    const char *base = meta_get(pair_result(pair, BASE), "credit");
    const char *new = meta_get(pair_result(pair, NEW), "credit");
    if (*base)
        document_item(doc, "Source of %s: %s", g_str_equal(base, new) ? "both" : "BASE", base);
    if (*new && !g_str_equal(base, new))
        document_item(doc, "Source of NEW: %s", new);
}

static void note_fleet(struct document *doc, const struct comparison *comparison,
                       const struct tally *tally)
{
    size_t changed = 0;
    double lowest = INFINITY, highest = -INFINITY, threshold = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct pair *pair = &comparison->pairs[i];
        const double change = pair_clock_ghz(pair, NEW) / pair_clock_ghz(pair, BASE) - 1;
        threshold = fmax(threshold, pair->threshold_pct);
        if (fabs(change) >= CLOCK_CHANGE_SHOWN) {
            changed++;
            lowest = fmin(lowest, change);
            highest = fmax(highest, change);
        }
    }
    document_item(doc, "The margin is %g%% or %g ns, whichever is more.", threshold,
                  comparison->options.floor_ns);
    if (changed)
        document_item(
            doc,
            "The clock speed changed on %zu host%s, by between %+.1f%% and %+.1f%%; verdicts "
            "in cycles "
            "leave that out.",
            changed, plural(changed), 100 * lowest, 100 * highest);
    if (tally->with_peers)
        document_item(doc,
                      "For %zu hosts, others of their CPU model serve as repeats across boots.",
                      tally->with_peers);
    if (tally->lone_boots)
        document_item(
            doc,
            "For %zu host%s with one boot a side and too few peers, boot-to-boot variation "
            "is unmeasured.",
            tally->lone_boots, plural(tally->lone_boots));
}

void add_notes(struct document *doc, const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    const struct accepted_costs *accepted = &comparison->options.accepted;
    struct tally tally = {.line_used = g_new0(bool, accepted->count + 1)};
    for (size_t i = 0; i < comparison->pair_count; i++)
        tally_pair(&tally, &comparison->pairs[i], accepted);
    note_unit(doc, comparison, &tally);
    note_intervals(doc, comparison, &tally);
    if (comparison->fleet) {
        note_fleet(doc, comparison, &tally);
    } else {
        note_clock(doc, view, comparison->pairs);
        note_boots(doc, comparison->pairs);
        note_credits(doc, comparison->pairs);
    }
    char *unused = NULL;
    for (size_t i = 0; i < accepted->count; i++)
        if (!tally.line_used[i])
            text_append(&unused, "%s%zu", unused ? ", " : "", accepted->items[i].line);
    if (unused)
        document_item(doc, "These lines of the accepted costs apply to no row: %s.", unused)->mark =
            MARK_NOTICE;
    free(unused);
    free(tally.line_used);
}
