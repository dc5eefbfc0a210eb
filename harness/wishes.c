#include "harness/wishes.h"

#include "results/stats/constants.h"
#include "results/stats/dataset.h"
#include "results/stats/needs.h"
#include "results/summary.h"

enum {
    PASSES_PER_LONG_VISIT = 12,
    /* While a verdict lacks something, rows that only lack precision get one pass in so many. */
    PASSES_PER_PRECISION = 3,
};

/* In a pass, on average, for a row that lacks them: a dear call must not starve the others. */
static const double long_visits_ns = 5e6;

void wishes_find_needs(struct wishes *wishes, const struct session *session, unsigned heeded)
{
    struct result *result = session->result;
    summary_estimate(result);
    wishes->lacking = wishes->all_needs = 0;
    for (size_t row = 0; row < result->row_count && !session->emulated; row++) {
        wishes->needs[row] =
            heeded & needs_of(&result->dataset->series[row], session->request->precision_pct / 100);
        wishes->lacking += wishes->needs[row] != 0;
        wishes->all_needs |= wishes->needs[row];
    }
}

static void wish_evenly(struct visit_wish *wish, size_t row, size_t pass)
{
    wish->visit = true;
    wish->long_visit |= (pass + row) % PASSES_PER_LONG_VISIT == 0 && pass >= FEWEST_WORKERS;
}

static bool has_turn(const struct wishes *wishes, uint32_t row, size_t pass)
{
    const unsigned needs = wishes->needs[row];
    if (wishes->is_proving)
        return needs & NEED_PROOF;
    if (needs == NEED_PRECISION && wishes->all_needs != NEED_PRECISION)
        return (pass + row) % PASSES_PER_PRECISION == 0;
    return needs != 0;
}

static void wish_by_needs(struct wishes *wishes, const struct session *session, uint32_t row,
                          size_t pass)
{
    struct visit_wish *wish = &wishes->of[row];
    const size_t period = 1 + (size_t)(visits_long_ns(session, row) / long_visits_ns);
    wish->visit = has_turn(wishes, row, pass);
    wish->long_visit |= wish->visit && (pass + row) % period == 0;
    wish->long_visit &= (wishes->needs[row] & NEED_LONG_VISITS) != 0;
}

void wishes_make(struct wishes *wishes, const struct session *session, size_t pass, bool evenly,
                 bool is_late)
{
    const bool wants_proof = !evenly && (wishes->all_needs & NEED_PROOF);
    wishes->proving_lead_s *= wants_proof;
    wishes->is_proving = wants_proof && wishes->proving_lead_s <= 0;
    for (uint32_t row = 0; row < session->result->row_count; row++) {
        if (evenly || !wishes->lacking)
            wish_evenly(&wishes->of[row], row, pass);
        else
            wish_by_needs(wishes, session, row, pass);
        wishes->of[row].at_once = is_late && (wishes->needs[row] & NEED_ANY_LONG_VISITS);
    }
}

void wishes_note_pass(struct wishes *wishes, double seconds)
{
    wishes->proving_lead_s += wishes->is_proving ? seconds : -seconds;
}
