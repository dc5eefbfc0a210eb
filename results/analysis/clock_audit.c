#include "results/analysis/clock_audit.h"

/* Whether the objection applies to the clock, and to that side. */
typedef bool (*clock_test)(const struct timekeeping *clock, int side);

/* Whether NEW goes backwards in a way for which BASE's count of runs passes the test. */
static bool goes_back(const struct timekeeping *clock, bool (*in_base)(const struct sighted *))
{
    for (enum symptom symptom = SYMPTOM_BACKWARDS; symptom <= SYMPTOM_SKEW; symptom++)
        if (clock->side[NEW].of[symptom].shown && !timekeeping_grew(clock, symptom) &&
            in_base(&clock->side[BASE].of[symptom]))
            return true;
    return false;
}

static bool is_unknown(const struct sighted *sighted)
{
    return !sighted->looked;
}

static bool is_shown(const struct sighted *sighted)
{
    return sighted->shown;
}

static bool may_have_gone_back(const struct timekeeping *clock, int side)
{
    return side == NEW && goes_back(clock, is_unknown);
}

static bool may_have_stopped(const struct timekeeping *clock, int side)
{
    return side == NEW && clock->side[NEW].stuck &&
           is_unknown(&clock->side[BASE].of[SYMPTOM_COARSE]);
}

static bool still_goes_back(const struct timekeeping *clock, int side)
{
    return side == SIDES && goes_back(clock, is_shown);
}

static bool is_still_stuck(const struct timekeeping *clock, int side)
{
    return side == SIDES && clock->side[BASE].stuck && clock->side[NEW].stuck &&
           !timekeeping_grew(clock, SYMPTOM_COARSE);
}

static bool was_set_back(const struct timekeeping *clock, int side)
{
    const struct sighted *back = &clock->side[NEW].of[SYMPTOM_BACKWARDS];
    return side == NEW && back->readings > 0 && !back->shown;
}

static bool is_lacking(const struct timekeeping *clock, int side)
{
    return side < SIDES && clock->side[side].lacking;
}

static bool is_too_old(const struct timekeeping *clock, int side)
{
    return side < SIDES && clock->side[side].too_old;
}

static const struct {
    enum objection_kind kind;
    clock_test applies;
} tests[] = {
    {OBJECTION_MAY_GO_BACK, may_have_gone_back},
    {OBJECTION_MAY_HAVE_STOPPED, may_have_stopped},
    {CAVEAT_STILL_BACKWARDS, still_goes_back},
    {CAVEAT_UNWATCHED, is_lacking},
    {REMARK_STILL_STUCK, is_still_stuck},
    {REMARK_SET_BACK, was_set_back},
    {REMARK_NO_STEPS, is_too_old},
};

void clock_audit_pair(struct pair *pair)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
        for (int side = 0; side <= SIDES; side++) {
            struct objection objection = {tests[i].kind, side, .detail = ""};
            for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++)
                if (row->clock && tests[i].applies(row->clock, side) && !objection.count++)
                    objection.row = row;
            if (objection.count)
                pair_add_objection(pair, objection);
        }
    }
}
