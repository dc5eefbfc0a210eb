#include "harness/wishes.h"

#include "results/stats/constants.h"
#include "results/stats/dataset.h"
#include "results/stats/needs.h"
#include "results/summary.h"

enum {
    PASSES_PER_LONG_VISIT = 12,
    MOST_PASSES_PER_VISIT = 7,
    /* While a verdict lacks something, rows that only lack precision get one pass in so many. */
    PASSES_PER_PRECISION = 3,
};

/* In a pass, on average, for a row that lacks them: a dear call must not starve the others. */
static const double long_visits_ns = 5e6;

void wishes_find_needs(struct wishes *wishes, const struct session *session,
                       struct heeded_needs heeded)
{
    struct result *result = session->result;
    summary_estimate(result);
    wishes->lacking = wishes->all_needs = 0;
    for (size_t row = 0; row < result->row_count && !session->emulated; row++) {
        const bool is_device = row_has(&result->rows[row], TRAIT_DEVICE);
        wishes->needs[row] =
            (is_device ? heeded.of_devices : heeded.usual) &
            needs_of(&result->dataset->series[row], session->request->precision_pct / 100);
        wishes->lacking += wishes->needs[row] != 0;
        wishes->all_needs |= wishes->needs[row];
    }
}

/* A lone call's warm-up takes as long as ten other visits. The cheaper it is, the fewer it needs.
 */
static size_t passes_per_visit(const struct session *session, uint32_t row)
{
    if (visits_company(session, row) != COMPANY_NONE)
        return 1;
    return (size_t)fmin(round(LONE_CALL_NS / session->rows[row].call_ns), MOST_PASSES_PER_VISIT);
}

static struct visit_wish even_wish(const struct session *session, uint32_t row, size_t pass)
{
    if (pass < FEWEST_WORKERS)
        return (struct visit_wish){.visit = true};
    return (struct visit_wish){.visit = (pass + row) % passes_per_visit(session, row) == 0,
                               .long_visit = (pass + row) % PASSES_PER_LONG_VISIT == 0};
}

static bool has_turn(const struct wishes *wishes, const struct session *session, uint32_t row,
                     size_t pass)
{
    const unsigned needs = wishes->needs[row];
    if (wishes->is_proving)
        return needs & NEED_PROOF;
    const bool yields = needs == NEED_PRECISION && wishes->all_needs != NEED_PRECISION;
    const size_t period = passes_per_visit(session, row) * (yields ? PASSES_PER_PRECISION : 1);
    return needs && (pass + row) % period == 0;
}

/* A free core is scarce on a busy host, so while workers are lacking it mostly gets short visits.
 */
static struct visit_wish needed_wish(const struct wishes *wishes, const struct session *session,
                                     uint32_t row, size_t pass)
{
    const unsigned needs = wishes->needs[row];
    const size_t period = 1 + (size_t)(visits_long_ns(session, row) / long_visits_ns);
    const bool workers_first = (needs & NEED_WORKERS) && !(needs & NEED_PROOF);
    const size_t free_period = workers_first ? PASSES_PER_LONG_VISIT : period;
    const bool lacks_long = needs & NEED_LONG_VISITS;
    return (struct visit_wish){.visit = has_turn(wishes, session, row, pass),
                               .long_visit = lacks_long && (pass + row) % free_period == 0,
                               .long_if_busy = lacks_long && (pass + row) % period == 0};
}

void wishes_make(struct wishes *wishes, const struct session *session, size_t pass, bool evenly)
{
    const bool wants_proof = !evenly && (wishes->all_needs & NEED_PROOF);
    wishes->proving_lead_s *= wants_proof;
    wishes->is_proving = wants_proof && wishes->proving_lead_s <= 0;
    for (uint32_t row = 0; row < session->result->row_count; row++)
        wishes->of[row] = evenly || !wishes->lacking ? even_wish(session, row, pass)
                                                     : needed_wish(wishes, session, row, pass);
}

void wishes_note_pass(struct wishes *wishes, double seconds)
{
    wishes->proving_lead_s += wishes->is_proving ? seconds : -seconds;
}
