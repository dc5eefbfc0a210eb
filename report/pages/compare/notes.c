#include "report/pages/compare/notes.h"

#include "report/document.h"
#include "report/names.h"
#include "report/pages/compare/bounds.h"
#include "report/pages/compare/pairing.h"
#include "results/meta.h"
#include "results/stats/constants.h"
#include "util/text.h"

/* A smaller change of clock speed is not worth a line. */
static const double least_clock_change = 0.01;

struct tally {
    size_t in_unit[UNIT_COUNT];
    size_t varying; /* of those in instructions */
    size_t without_interval, noisy, emulated, near_zero;
    size_t bounded, lost_cpu, rough;
    size_t left_out, single_boots; /* rows without their noisy runs, and with one boot a side so */
    uint32_t fewest_boots[SIDES];  /* behind such a row */
    size_t with_peers, lone_boots; /* hosts */
    const struct pair *across_revisions; /* any such */
    bool *line_used;                     /* for each accepted cost */
};

static void tally_left_out(struct tally *tally, const struct compared *row)
{
    if (!row->side[BASE].left_out && !row->side[NEW].left_out)
        return;
    for (int side = 0; side < SIDES; side++)
        if (!tally->left_out || row->side[side].boots < tally->fewest_boots[side])
            tally->fewest_boots[side] = row->side[side].boots;
    tally->left_out++;
    tally->single_boots += !row->difference.across_boots;
}

static void tally_pair(struct tally *tally, const struct pair *pair,
                       const struct accepted_costs *accepted)
{
    const bool lone = pair->side[BASE].boots.count == 1 && pair->side[NEW].boots.count == 1;
    tally->with_peers += pair->has_peers;
    tally->lone_boots += lone && !pair->has_peers && !pair->counted;
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared *row = &pair->rows[i];
        tally->emulated += !pair->counted && (row->side[BASE].quality == QUALITY_EMULATED ||
                                              row->side[NEW].quality == QUALITY_EMULATED);
        if (row->accepted_step)
            tally->line_used[row->accepted_step - accepted->items] = true;
        if (!row->timed)
            continue;
        tally->in_unit[row->difference.unit]++;
        tally->varying += compared_count_varies(row);
        tally->noisy += row->difference.disturbance == DOUBT_NOISY;
        tally->near_zero += row->near_zero;
        const bool rough = bounds_of_change(row) && row->difference.unbounded;
        const bool bounded = bounds_of_change(row) && !rough;
        tally->rough += rough;
        tally->bounded += bounded;
        tally->lost_cpu += bounded && row->difference.disturbance != DOUBT_NOISY;
        tally_left_out(tally, row);
        tally->without_interval += isnan(row->difference.of[TYPICAL].by.error);
        if (row->difference.of[TYPICAL].explained > 0)
            tally->across_revisions = pair;
        if (row->accepted)
            tally->line_used[row->accepted - accepted->items] = true;
    }
}

static const char *why_ns(const struct comparison *comparison, const struct tally *tally)
{
    const struct pair *pair = comparison->pairs;
    if (!comparison->fleet) {
        if (!tally->noisy && (isnan(pair->ghz[BASE]) || isnan(pair->ghz[NEW])))
            return "a side has no cycles";
        if (!pair->same_cpu)
            return "the CPUs differ";
    }
    if (tally->near_zero == tally->in_unit[UNIT_NS])
        return "a cost amid work is near zero in BASE";
    if (tally->noisy == tally->in_unit[UNIT_NS])
        return "a run was noisy";
    return "their cycles are unsound or unlike, or a device outside the core sets the cost";
}

static void note_unit(struct document *doc, const struct comparison *comparison,
                      const struct tally *tally)
{
    const size_t in_ns = tally->in_unit[UNIT_NS], in_cycles = tally->in_unit[UNIT_CYCLES];
    if (in_cycles && in_ns)
        document_item(doc, "Judged in cycles, but %s in ns, because %s.", names_count(in_ns, "row"),
                      why_ns(comparison, tally));
    else if (in_cycles)
        document_item(doc, "Judged in cycles.");
    else if (in_ns)
        document_item(doc, "Judged in ns, because %s.", why_ns(comparison, tally));
}

static void note_counts(struct document *doc, const struct compare_view *view,
                        const struct tally *tally)
{
    const size_t counted = tally->in_unit[UNIT_INSTRUCTIONS], exact = counted - tally->varying;
    if (!counted)
        return;
    document_item(doc, "Judged in instructions per call, in user space and the kernel: %s.",
                  tally->varying ? text_of("the count is exact in %s, and varies in %zu",
                                           names_count(exact, "row"), tally->varying)
                                 : "every count is exact");
    if (tally->varying)
        document_item(
            doc, "A count that varies is a mean. The intervals (±) of such changes hold together "
                 "at 95%%, except that one which lies within its margin has its own 95%%.");
    if (view->floor_given)
        document_item(doc, "--floor is in ns, and does not apply to counts of instructions.")
            ->mark = MARK_NOTICE;
}

/* Whether the change of some time is shown with its interval. */
static bool has_intervals(const struct tally *tally)
{
    return tally->without_interval + tally->rough + tally->bounded - tally->lost_cpu <
           tally->in_unit[UNIT_NS] + tally->in_unit[UNIT_CYCLES];
}

static void note_intervals(struct document *doc, const struct comparison *comparison,
                           const struct tally *tally)
{
    const size_t bare = tally->without_interval,
                 all = comparison->rows_judged - tally->in_unit[UNIT_INSTRUCTIONS];
    const struct pair *pair = comparison->pairs;
    if (has_intervals(tally))
        document_item(
            doc,
            "Intervals (±) hold at 95%% for %s %s together; a row that is same has its own 95%%.",
            all == 1 ? "the" : "all", names_count(all, "timed row"));
    if (bare)
        document_item(
            doc,
            "%s rows have no interval: %zu %s judged by the threshold (%g%%) and the floor (%g ns) "
            "alone, so noise can pass for a change.",
            pair->imported ? "Imported" : "Fixed-method", bare, bare == 1 ? "is" : "are",
            pair->threshold_pct, comparison->options.floor_ns)
            ->mark = MARK_NOTICE;
    if (tally->emulated)
        document_item(doc, "Times under emulation mean nothing: only entry%s are judged.",
                      comparison->judged.by_step ? ", availability and the clocks' readings"
                                                 : " and availability")
            ->mark = MARK_NOTICE;
}

static void note_bounds(struct document *doc, const struct tally *tally)
{
    if (tally->bounded)
        document_item(
            doc,
            "In %s, a cost rests on disturbed calls and is an upper bound (≤). The change "
            "is then an upper bound if that is NEW's, a lower bound (≥) if it is BASE's, "
            "and rough (≈) if both are.",
            names_count(tally->bounded, "row"));
    if (tally->rough)
        document_item(doc,
                      "In %s, a cost amid work rests on disturbed calls and is rough (≈): it is a "
                      "difference, which noise can move either way.",
                      names_count(tally->rough, "row"));
    if (tally->lost_cpu)
        document_item(doc,
                      "The fixed method lost the CPU in every loop of %s. Measure again on an "
                      "idle CPU.",
                      names_count(tally->lost_cpu, "row"))
            ->mark = MARK_NOTICE;
}

static void note_revisions(struct document *doc, const struct pair *pair)
{
    document_item(
        doc,
        "The method's revision differs: %u in BASE, %u in NEW. That alone can move a "
        "figure by %g%% or %g ns, so a row is slower only if it passes its margin by more.",
        (unsigned)meta_revision(pair_result(pair, BASE)),
        (unsigned)meta_revision(pair_result(pair, NEW)), 100 * REVISION_BIAS, REVISION_BIAS_NS)
        ->mark = MARK_NOTICE;
}

static void note_clock(struct document *doc, const struct compare_view *view,
                       const struct pair *pair)
{
    const double base = pair->ghz[BASE], new = pair->ghz[NEW];
    if (!(fabs(new / base - 1) >= least_clock_change))
        return;
    const char *speeds = view->relative ? "" : text_of(", from %.2f to %.2f GHz", base, new);
    document_item(doc, "The clock speed changed by %+.1f%%%s; %s.", 100 * (new / base - 1), speeds,
                  pair->unit == UNIT_CYCLES ? "verdicts in cycles leave that out"
                                            : "times in ns include that");
}

/* Whether nothing shows how boots vary. */
static bool lacks_variation(const struct pair *pair, const struct tally *tally)
{
    return (pair->side[BASE].boots.count == 1 && pair->side[NEW].boots.count == 1) ||
           (tally->left_out && tally->single_boots == pair->timed_count);
}

static void note_boots(struct document *doc, const struct pair *pair, const struct tally *tally)
{
    if (pair->experiment.paired)
        return pairing_add_notes(doc, pair);
    const bool lone_base = pair->side[BASE].boots.count == 1,
               lone_new = pair->side[NEW].boots.count == 1;
    const char *base = words_boots(&pair->side[BASE]), *new = words_boots(&pair->side[NEW]);
    const char *meaning = lacks_variation(pair, tally) ? "boot-to-boot variation is unmeasured"
                          : lone_base || lone_new
                              ? "the lone boot is taken to vary as the others do"
                              : "the boot is the unit of the intervals";
    const bool one_boot =
        lone_base && lone_new && setting_same_boot(pair_result(pair, BASE), pair_result(pair, NEW));
    const char *lead = pair->counted ? ": for counts that vary, " : ": ";
    document_item(doc, "BASE has %s and NEW has %s%s%s%s.", base, new,
                  one_boot ? ", the same one" : "",
                  tally->left_out ? ", not all of them quiet" : "",
                  names_around(lead, pair->counted && !tally->varying ? "" : meaning, ""));
}

static void note_left_out(struct document *doc, const struct tally *tally)
{
    if (tally->left_out)
        document_item(
            doc,
            "The figures of %s leave out noisy runs, and rest on as few as %s of BASE and "
            "%u of NEW.",
            names_count(tally->left_out, "row"), names_count(tally->fewest_boots[BASE], "boot"),
            tally->fewest_boots[NEW])
            ->mark = MARK_NOTICE;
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
        const double change = pair_clock_change(pair);
        threshold = fmax(threshold, pair->threshold_pct);
        if (fabs(change) >= least_clock_change) {
            changed++;
            lowest = fmin(lowest, change);
            highest = fmax(highest, change);
        }
    }
    document_item(doc, "The margin is %s.", words_margin(comparison, threshold));
    const char *least = text_of("%+.1f%%", 100 * lowest), *most = text_of("%+.1f%%", 100 * highest);
    if (changed)
        document_item(doc,
                      "The clock speed changed on %s, by %s; verdicts in cycles leave that out.",
                      names_count(changed, "host"),
                      g_str_equal(least, most) ? least : text_of("between %s and %s", least, most));
    if (tally->with_peers)
        document_item(doc,
                      "For %zu hosts, others of their CPU model serve as repeats across boots.",
                      tally->with_peers);
    if (tally->lone_boots)
        document_item(doc,
                      "For %s with one boot a side and too few peers, boot-to-boot variation "
                      "is unmeasured.",
                      names_count(tally->lone_boots, "host"));
}

static void note_unused_lines(struct document *doc, const struct accepted_costs *accepted,
                              const struct tally *tally)
{
    bool any_in_ns = false;
    g_auto(auto_strings) lines = {0};
    for (size_t i = 0; i < accepted->count; i++) {
        if (!tally->line_used[i]) {
            strings_add_printf(&lines, "%zu", accepted->items[i].line);
            any_in_ns |= accepted->items[i].ns > 0;
        }
    }
    g_autofree char *list = strings_join(&lines, ", ");
    if (lines.count)
        document_item(doc, "These lines of the accepted costs apply to no row: %s.%s", list,
                      any_in_ns && tally->in_unit[UNIT_INSTRUCTIONS]
                          ? " A cost in ns accepts no instructions."
                          : "")
            ->mark = MARK_NOTICE;
}

static struct tally tally_of(const struct comparison *comparison)
{
    const struct accepted_costs *accepted = &comparison->options.accepted;
    struct tally tally = {.line_used = g_new0(bool, accepted->count)};
    for (size_t i = 0; i < comparison->pair_count; i++)
        tally_pair(&tally, &comparison->pairs[i], accepted);
    return tally;
}

static bool shows_interval(const struct document *doc)
{
    for (const struct block *block = doc->blocks; block != doc->blocks + doc->block_count;
         block++) {
        if (block->text && strstr(block->text, "±"))
            return true;
        for (size_t i = 0; block->table && i < block->table->cell_count; i++)
            if (block->table->cells[i].detail)
                return true;
    }
    return false;
}

/* The essence of note_intervals() and note_boots(). */
static void note_reach(struct document *doc, const struct pair *pair, const struct tally *tally)
{
    if (!shows_interval(doc))
        return;
    document_item(doc, "± is the 95%% interval%s.",
                  pair->experiment.paired
                      ? text_of(", from %s of boots", names_count(pair->experiment.pairs, "pair"))
                  : lacks_variation(pair, tally) ? "; boot-to-boot variation is unmeasured"
                                                 : ", over the boots");
}

void notes_add_warnings(struct document *doc, const struct compare_view *view)
{
    const struct pair *pair = view->comparison->pairs;
    struct tally tally = tally_of(view->comparison);
    struct document all = {0};
    notes_add(&all, view);
    for (size_t i = 0; i < all.block_count; i++)
        if (all.blocks[i].mark == MARK_NOTICE)
            document_item(doc, "%s", all.blocks[i].text)->mark = MARK_NOTICE;
    document_free(&all);
    if (tally.bounded || tally.rough)
        document_item(doc, "≤, ≥ and ≈ mark figures that rest on disturbed calls.");
    note_reach(doc, pair, &tally);
    note_credits(doc, pair);
    free(tally.line_used);
}

void notes_add(struct document *doc, const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    const struct accepted_costs *accepted = &comparison->options.accepted;
    struct tally tally = tally_of(comparison);
    document_heading(doc, "How it was judged");
    note_unit(doc, comparison, &tally);
    note_counts(doc, view, &tally);
    note_intervals(doc, comparison, &tally);
    note_bounds(doc, &tally);
    if (comparison->judged.by_step)
        document_item(
            doc,
            "In %s, the clock's step and the order of a sample of its readings are judged too.",
            names_count(comparison->judged.by_step, "row"));
    if (tally.across_revisions)
        note_revisions(doc, tally.across_revisions);
    if (comparison->fleet) {
        note_fleet(doc, comparison, &tally);
    } else {
        note_clock(doc, view, comparison->pairs);
        note_boots(doc, comparison->pairs, &tally);
        note_credits(doc, comparison->pairs);
    }
    note_left_out(doc, &tally);
    if (!selection_is_made(&comparison->options.selection))
        note_unused_lines(doc, accepted, &tally);
    free(tally.line_used);
}
