#include "results/analysis/ranking.h"

#include "results/analysis/addition.h"
#include "results/analysis/contrast.h"
#include "util/memory.h"

/* Another row is worth a line of its own from this many times the yardstick's percent. */
static const double FAR_MORE = 2;

/* What the conditions together say of one row. */
struct support {
    bool prices_entry, is_call;
    size_t priced, undisturbed, changed;
};

/* A condition, with what decides its place. */
struct candidate {
    struct ranked ranked;
    size_t position;      /* in the result */
    bool priced;          /* on the yardstick */
    bool sure;            /* of a change there, with an interval that no noise puts in doubt */
    struct estimate by;   /* its clear change there; else 0 */
    double elsewhere_pct; /* the same elsewhere */
};

static bool is_priced(const struct run *run, const struct row *row)
{
    return row_has_cost(row) && !isnan(addition_of_condition(run, row).cost.value);
}

static bool supports_better(const struct support *a, const struct support *b)
{
    if (a->prices_entry != b->prices_entry)
        return a->prices_entry;
    if (a->is_call != b->is_call)
        return a->is_call;
    if (a->priced != b->priced)
        return a->priced > b->priced;
    return a->undisturbed != b->undisturbed ? a->undisturbed > b->undisturbed
                                            : a->changed > b->changed;
}

/* Kernel entry; else the call that most conditions have, have undisturbed, and change. */
static const struct row *choose_yardstick(const struct run *run, double floor)
{
    const struct row *rows = run->result->rows, *entry = run->entry, *best = NULL;
    g_autofree struct support *supports = g_new0(struct support, run->result->row_count);
    EACH_ROW (row, run->result) {
        const struct row *plain = is_priced(run, row) ? run_plain(run, row) : NULL;
        if (!plain)
            continue;
        struct support *support = &supports[plain - rows];
        support->prices_entry = plain == entry;
        support->is_call = !row_has(plain, TRAIT_NO_CALL);
        support->priced++;
        support->undisturbed += row->quality != QUALITY_NOISY && plain->quality != QUALITY_NOISY;
        support->changed += contrast_condition(run, row, floor);
        if (!best || supports_better(support, &supports[best - rows]))
            best = plain;
    }
    return best;
}

/* The size of the row's change in percent, at the end of its interval that is nearer to zero. */
static double least_percent(const struct run *run, const struct row *row)
{
    const struct estimate percent = addition_of_condition(run, row).pct;
    return fabs(percent.value) - fmax(estimate_half_width(percent), 0);
}

static void count_row(struct ranked *ranked, const struct run *run, const struct row *row,
                      double floor)
{
    const bool changed = contrast_condition(run, row, floor);
    ranked->timed += row_is_timed(row);
    ranked->changed += changed;
    /* The loop alone costs a cycle, so any change in it is a large share. */
    if (changed && !row_has(row, TRAIT_NO_CALL) &&
        (!ranked->elsewhere || least_percent(run, row) > least_percent(run, ranked->elsewhere)))
        ranked->elsewhere = row;
}

static void price(struct candidate *candidate, const struct run *run, const struct row *yardstick,
                  double floor)
{
    struct ranked *ranked = &candidate->ranked;
    const struct row *row =
        yardstick ? run_find(run, key_with(yardstick->key, AXIS_CONDITION, ranked->name)) : NULL;
    ranked->row = row ?: ranked->row;
    candidate->priced = row && is_priced(run, row);
    if (candidate->priced && contrast_condition(run, row, floor)) {
        const struct added_cost added = addition_of_condition(run, row);
        candidate->by = added.cost;
        candidate->sure = estimate_has_interval(added.cost) && row->quality != QUALITY_NOISY &&
                          yardstick->quality != QUALITY_NOISY;
        if (ranked->elsewhere &&
            least_percent(run, ranked->elsewhere) < FAR_MORE * fabs(added.pct.value))
            ranked->elsewhere = NULL;
    }
    if (ranked->elsewhere == ranked->row)
        ranked->elsewhere = NULL;
    if (ranked->elsewhere)
        candidate->elsewhere_pct = addition_of_condition(run, ranked->elsewhere).pct.value;
}

static int descending(double a, double b)
{
    return (a < b) - (a > b);
}

static int dearest_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return b->priced - a->priced
               ?: descending(a->by.value, b->by.value)
               ?: descending(a->elsewhere_pct, b->elsewhere_pct)
               ?: (a->position > b->position) - (a->position < b->position);
}

/* Whether every sure interval before `cut` lies wholly above every one from there on. */
static bool separates(const struct candidate *candidates, size_t count, size_t cut)
{
    double above = INFINITY, below = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (candidates[i].sure && i < cut)
            above = fmin(above, candidates[i].by.lo);
        else if (candidates[i].sure)
            below = fmax(below, candidates[i].by.hi);
    }
    return above > below;
}

static void give_ranks(struct candidate *candidates, size_t count)
{
    struct ranked *previous = NULL;
    for (size_t i = 0, place = 0; i < count; i++) {
        if (!candidates[i].sure)
            continue;
        struct ranked *ranked = &candidates[i].ranked;
        ranked->rank = ++place;
        if (previous && !separates(candidates, count, i)) {
            ranked->rank = previous->rank;
            ranked->shares_rank = previous->shares_rank = true;
        }
        previous = ranked;
    }
}

struct ranking ranking_of(const struct run *run, double floor)
{
    g_auto(auto_keys) conditions = {0};
    g_autofree struct candidate *candidates = NULL;
    size_t count = 0;
    EACH_ROW (row, run->result) {
        if (key_is_usual_on(&row->key, AXIS_CONDITION))
            continue;
        const char *name = row->key.on[AXIS_CONDITION];
        const size_t at = keys_add(&conditions, key_with(run->usual, AXIS_CONDITION, name));
        if (at >= count)
            *APPEND(candidates, count) = (struct candidate){{name, .row = row}, .position = at};
        count_row(&candidates[at].ranked, run, row, floor);
    }
    if (!count)
        return (struct ranking){0};
    const struct ranking ranking = {choose_yardstick(run, floor), g_new(struct ranked, count),
                                    count};
    for (size_t i = 0; i < count; i++)
        price(&candidates[i], run, ranking.yardstick, floor);
    qsort(candidates, count, sizeof *candidates, dearest_first);
    give_ranks(candidates, count);
    for (size_t i = 0; i < count; i++)
        ranking.items[i] = candidates[i].ranked;
    return ranking;
}

bool ranking_has(const struct ranking *ranking, const struct row *row)
{
    for (size_t i = 0; i < ranking->count; i++)
        if (row == ranking->items[i].row || row == ranking->items[i].elsewhere)
            return true;
    return false;
}

void ranking_free(struct ranking *ranking)
{
    g_clear_pointer(&ranking->items, g_free);
}
