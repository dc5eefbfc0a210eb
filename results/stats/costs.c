#include "results/stats/costs.h"

#include "results/stats/jackknife.h"
#include "results/stats/values.h"

/* Where each block of time but the first begins. */
struct time_blocks {
    size_t count;
    bool dealt; /* instead, the visits go to the blocks in turn, so that no drift shows */
    double start_us[JACKKNIFE_BLOCKS - 1];
};

/* What to read from a visit: the call's cost in an enum unit, or one of these. */
enum { EXCESS = TIME_UNITS, CYCLE_NS, WITH_WORK /* plus an enum unit */ };

static double read_visit(const struct visit *visit, int what)
{
    if (what == CYCLE_NS)
        return visit->level[UNIT_NS] / visit->level[UNIT_CYCLES];
    if (what >= WITH_WORK)
        return visit->level[what - WITH_WORK];
    return what == EXCESS ? visit->excess : visit->level[what] - visit->work[what];
}

/* Blocks that hold equal shares of the visits, however those cluster. `more` may be NULL. */
static struct time_blocks cut_blocks(const struct visits *visits, const struct visits *more,
                                     size_t count)
{
    g_auto(auto_values) starts = {0};
    for (size_t i = 0; i < visits->count; i++)
        values_add(&starts, visits->items[i]->start_us);
    for (size_t i = 0; more && i < more->count; i++)
        values_add(&starts, more->items[i]->start_us);
    values_sort(&starts);
    struct time_blocks blocks = {.count = count};
    for (size_t i = 0; i + 1 < count; i++)
        blocks.start_us[i] = starts.count ? starts.items[(i + 1) * starts.count / count] : NAN;
    return blocks;
}

static uint32_t block_of(const struct time_blocks *blocks, const struct visit *visit)
{
    uint32_t block = 0;
    while (block + 1 < blocks->count && visit->start_us >= blocks->start_us[block])
        block++;
    return block;
}

/* A visit is one observation, whatever its number of batches: they share one memory layout. */
static struct jackknife mean_of(const struct visits *visits, struct time_blocks blocks, int what,
                                double trimmed)
{
    g_autofree struct observation *observations = g_new(struct observation, visits->count);
    size_t count = 0;
    for (size_t i = 0; i < visits->count; i++) {
        const struct visit *visit = visits->items[i];
        const double value = read_visit(visit, what);
        if (isfinite(value))
            observations[count++] = (struct observation){
                value, blocks.dealt ? (uint32_t)(i % blocks.count) : block_of(&blocks, visit)};
    }
    return jackknife_mean(observations, count, trimmed);
}

struct estimate costs_typical(const struct visits *visits, enum unit unit, double draws)
{
    const struct jackknife typical =
        mean_of(visits, cut_blocks(visits, NULL, TIME_BLOCKS), unit, TRIMMED_SHARE);
    const struct estimate seen = jackknife_estimate(&typical, TIME_BLOCKS);
    if (draws >= TIME_BLOCKS)
        return seen;
    const struct jackknife dealt =
        mean_of(visits, (struct time_blocks){SHARE_BLOCKS, .dealt = true}, unit, TRIMMED_SHARE);
    const double scatter = jackknife_estimate(&dealt, SHARE_BLOCKS).error;
    const double drift = sqrt(fmax(seen.error * seen.error - scatter * scatter, 0));
    const double further = sqrt(fmax((seen.dof + 1) / draws - 1, 0));
    return estimate_of(seen.value, hypot(seen.error, drift * further), seen.dof);
}

double costs_with_work(const struct visits *visits, enum unit unit)
{
    return mean_of(visits, (struct time_blocks){.count = 1}, WITH_WORK + (int)unit, TRIMMED_SHARE)
        .whole;
}

struct estimate costs_minority(const struct visits *visits, enum unit unit, bool as_share)
{
    const struct time_blocks blocks = cut_blocks(visits, NULL, SHARE_BLOCKS);
    const struct jackknife mean = mean_of(visits, blocks, unit, 0);
    const struct jackknife typical = mean_of(visits, blocks, unit, TRIMMED_SHARE);
    const struct jackknife added = jackknife_paired(&mean, &typical, as_share);
    return estimate_scaled(jackknife_estimate(&added, SHARE_BLOCKS), as_share ? 0.01 : 1);
}

struct estimate costs_excess(const struct visits *visits)
{
    const struct jackknife excess =
        mean_of(visits, cut_blocks(visits, NULL, SHARE_BLOCKS), EXCESS, TRIMMED_SHARE);
    return jackknife_estimate(&excess, SHARE_BLOCKS);
}

struct estimate costs_paired(const struct visits *with, const struct visits *without,
                             enum unit unit, bool percent)
{
    const struct time_blocks blocks = cut_blocks(with, without, TIME_BLOCKS);
    const struct jackknife a = mean_of(with, blocks, unit, TRIMMED_SHARE);
    const struct jackknife b = mean_of(without, blocks, unit, TRIMMED_SHARE);
    const struct jackknife difference = jackknife_paired(&a, &b, percent);
    return jackknife_estimate(&difference, TIME_BLOCKS);
}

size_t costs_count_workers(const struct visits *visits)
{
    size_t count = 0;
    for (size_t i = 0; i < visits->count; i++)
        count += i == 0 || visits->items[i]->process != visits->items[i - 1]->process;
    return count;
}

double costs_clock_scatter(const struct visits *visits)
{
    const struct jackknife clock =
        mean_of(visits, cut_blocks(visits, NULL, TIME_BLOCKS), CYCLE_NS, TRIMMED_SHARE);
    return fmax(jackknife_estimate(&clock, 1).error / clock.whole, 0);
}
