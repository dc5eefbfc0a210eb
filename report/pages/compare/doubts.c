#include "report/pages/compare/doubts.h"

#include "report/names.h"
#include "report/pages/compare/pairing.h"
#include "results/analysis/comparison.h"
#include "util/text.h"

/* A cause is said of a side, which stands before it. Without a step, the remedy gives one. */
struct wording {
    const char *cause, *step;
};

static const struct wording of_gaps[] = {
    [GAP_FAILED] = {"failed to measure it",
                    "measure that side again, or leave the call out of both"},
    [GAP_UNTIMED] = {"has a run with no time for it", "measure that side again"},
    [GAP_ENTRY] = {"did not observe kernel entry, so a fallback could go unseen",
                   "'vdsobench doctor' there says why"},
    [GAP_FIGURES] = {"lacks intervals, means or workers that other runs have",
                     "'vdsobench summarize' rebuilds them"},
    [GAP_MOSTLY_NOISY] = {"was noisy in most of its boots", "measure it again on a quieter core"},
};

static const struct wording of_doubts[DOUBT_COUNT] = {
    [DOUBT_NOISY] = {"was noisy", "measure it again on a quieter core, or with a longer --time"},
    [DOUBT_FLOORS] = {"never had its core to itself", "measure it again on a quieter core"},
    [DOUBT_SHARED] = {"shared its CPU with another task", "measure it again on an idle one"},
    [DOUBT_FEW] = {"had too few undisturbed workers to vouch for the mean",
                   "measure it again on a quieter core, or with a longer --time"},
    [DOUBT_REVISION] = {"the method's revision differs, which may explain it",
                        "measure both with one vdsobench"},
    [DOUBT_STALL] =
        {"the mean may have risen, as when rare calls stall or some processes pay more"},
    [DOUBT_MEAN] = {"the mean is too unsure to rule out rare stalls"},
    [DOUBT_WIDE] = {"the interval reaches across the margin"},
    [DOUBT_BOOTS] = {"boots differ, so the interval reaches across the margin"},
    [DOUBT_PAIRS] = {"too few pairs of boots count to bound the change"},
    [DOUBT_ORDER] = {"the same side booted first in every pair, which may explain any change"},
};

static const struct wording
    of_uncounted = {"has a run that lacks its count or the interval of that",
                    "measure that side again"},
    of_varying = {"the count varies, and its interval reaches across the margin", NULL},
    of_unequal = {"the count is exact in each run, but not the same in all", NULL},
    of_unsteadied = {
        "the count is exact in BASE but varies in NEW, so it cannot be shown to have "
        "gained nothing",
        "more boots may prove a rise, and a --threshold above 0 or a line in --accept can pass it"};

const char *doubts_of_disturbance(enum doubt doubt)
{
    return doubt ? text_of("a run %s; %s", of_doubts[doubt].cause, of_doubts[doubt].step) : "";
}

/* The side that must be measured again; "" if neither is at fault. */
static const char *side_at_fault(const struct compared *row)
{
    const struct difference *difference = &row->difference;
    if (row->gap)
        return side_names[row->gap_in_base ? BASE : NEW];
    if (difference->doubt > DOUBT_FEW)
        return "";
    if (difference->doubt == DOUBT_FEW || !difference->base_disturbed)
        return side_names[NEW];
    return difference->new_disturbed ? "each side" : side_names[BASE];
}

static const struct wording *wording_of(const struct compared *row)
{
    const struct difference *difference = &row->difference;
    const bool counted = difference->unit == UNIT_INSTRUCTIONS;
    if (row->gap)
        return counted && row->gap == GAP_UNTIMED ? &of_uncounted : &of_gaps[row->gap];
    if (!counted || difference->doubt == DOUBT_PAIRS)
        return &of_doubts[difference->doubt];
    if (difference_is_out_of_reach(difference))
        return &of_unsteadied;
    return row->runs_differ ? &of_unequal : &of_varying;
}

static const char *failure_of(const struct compared *row)
{
    return row->gap == GAP_FAILED ? row->side[row->gap_in_base ? BASE : NEW].unmeasured->reason
                                  : "";
}

static const char *say(const struct compared *row, const char *detail, const char *usual_step)
{
    return text_of("%s%s%s; %s", names_around("", side_at_fault(row), " "), wording_of(row)->cause,
                   names_around(" (", detail, ")"), wording_of(row)->step ?: usual_step);
}

static const char *draws_of(const struct compared *row)
{
    if (look_is_repeated(row->difference.look))
        return "pairs";
    return row->difference.across_boots || row->difference.unit == UNIT_INSTRUCTIONS ? "boots"
                                                                                     : "runs";
}

static const char *step_of(const struct compared *row, struct remedy remedy)
{
    if (remedy.effort > 0 && look_is_repeated(row->difference.look))
        return pairing_advice(row, remedy.effort);
    if (remedy.effort > 0)
        return text_of("about %.0f times as many %s in each side's folder should settle it",
                       remedy.effort, draws_of(row));
    if (remedy.threshold > 0 && row->difference.unit == UNIT_INSTRUCTIONS)
        return text_of("more %s will hardly settle it; if so much is acceptable, --threshold %g "
                       "passes it, as does a line in --accept",
                       draws_of(row), remedy.threshold);
    if (remedy.threshold > 0)
        return text_of("it lies too near the margin for more %s to settle; if so much is "
                       "acceptable, --threshold %g passes it",
                       draws_of(row), remedy.threshold);
    return text_of(
        "the figures scatter too much for more %s to settle; measure on a quieter machine",
        draws_of(row));
}

const char *doubts_of_row(const struct compared *row, struct remedy remedy)
{
    return say(row, failure_of(row), step_of(row, remedy));
}

const char *doubts_of_newest(const struct compared *row, struct remedy remedy)
{
    return say(row, failure_of(row),
               remedy.threshold > 0
                   ? text_of("if so much is acceptable, --threshold %g passes it", remedy.threshold)
                   : "the next results will show whether it is a step");
}

const char *doubts_of_host(const struct compared *row)
{
    return say(row, "", text_of("measure more %s of each side", draws_of(row)));
}

bool doubts_are_alike(const struct compared *a, const struct compared *b)
{
    const struct remedy of_a = compared_remedy(a), of_b = compared_remedy(b);
    return wording_of(a) == wording_of(b) && g_str_equal(side_at_fault(a), side_at_fault(b)) &&
           (wording_of(a)->step || ((of_a.effort > 0) == (of_b.effort > 0) &&
                                    (of_a.threshold > 0) == (of_b.threshold > 0)));
}
