#include "results/analysis/compared.h"

/* Whether something happened in a greater share of NEW's runs than of BASE's. */
static bool more_often(uint64_t base, uint64_t base_runs, uint64_t after, uint64_t after_runs)
{
    return after * base_runs > base * after_runs;
}

enum verdict compared_verdict(const struct compared *row)
{
    const struct side_row *base = &row->side[BASE], *new = &row->side[NEW];
    if (!base->ok)
        return new->ok ? VERDICT_NEW : VERDICT_SKIPPED;
    if (!new->runs)
        return VERDICT_MISSING;
    if (more_often(base->runs - base->ok, base->runs, new->runs - new->ok, new->runs))
        return VERDICT_LOST;
    if (more_often(base->kernel, base->kernel + base->user, new->kernel, new->kernel + new->user))
        return VERDICT_FALLBACK;
    if (base->pooled.quality != QUALITY_NONE && new->pooled.quality == QUALITY_NONE)
        return VERDICT_MISSING;
    const enum verdict by_time = row->timed ? row->difference.verdict : VERDICT_SKIPPED;
    return compared_left_kernel(row) && by_time != VERDICT_SLOWER ? VERDICT_FASTER : by_time;
}

bool compared_enters_kernel(const struct compared *row)
{
    const struct side_row *base = &row->side[BASE], *new = &row->side[NEW];
    return row->row->traits.crossing <= CROSSING_SYSCALL &&
           (row_is_by(row->row, "syscall") ||
            (base->kernel && !base->user && new->kernel && !new->user));
}

bool compared_left_kernel(const struct compared *row)
{
    return side_entry(&row->side[BASE]) == ENTRY_KERNEL &&
           side_entry(&row->side[NEW]) == ENTRY_USER;
}

struct estimate compared_change(const struct compared *row, enum statistic statistic)
{
    return row->timed ? change_bounded(&row->difference.of[statistic]) : estimate_bare(NAN);
}

struct estimate compared_percent(const struct compared *row, enum statistic statistic)
{
    return change_in_percent(&row->difference.of[statistic], compared_change(row, statistic));
}

struct estimate compared_decisive_percent(const struct compared *row)
{
    return compared_percent(row, row->difference.by_mean ? MEAN : TYPICAL);
}
