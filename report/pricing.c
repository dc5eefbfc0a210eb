#include "report/pricing.h"

#include <stdlib.h>

#include "report/estimate.h"
#include "report/number.h"
#include "results/compare/machine.h"
#include "results/meta.h"

bool choose_entry_call(const struct view *view, struct key *call)
{
    size_t most = 0;
    const char *case_name, *path;
    for (size_t choice = 0; entry_call(choice, &case_name, &path); choice++) {
        size_t count = 0;
        for (size_t i = 0; i < view->count; i++)
            count += run_timed(&view->runs[i], case_name, path) != NULL;
        if (count > most) {
            most = count;
            *call = key_usual(case_name, path);
        }
    }
    return most > 0;
}

/* A noisy run would only spoil the quiet runs of its setup. */
static const struct row *entry_row(const struct setup *setup, size_t index, struct key call)
{
    const struct row *row = run_timed(setup->runs[index], call.on[AXIS_CASE], call.on[AXIS_PATH]);
    if (!row_is_real(row))
        return NULL;
    for (size_t i = 0; row->quality == QUALITY_NOISY && i < setup->count; i++) {
        const struct row *other = run_timed(setup->runs[i], call.on[AXIS_CASE], call.on[AXIS_PATH]);
        if (other && other->quality == QUALITY_QUIET)
            return NULL;
    }
    return row;
}

/* Under --relative the row has lost its cycles, and this is in proportion to them. */
static struct estimate cycles_of(const struct run *run, const struct row *row)
{
    return !isnan(row->figures.cycles.value) ? row->figures.cycles
                                             : estimate_scaled(row->figures.ns, run->ghz);
}

static bool shares_earlier_boot(const struct setup *setup, size_t index, struct key call)
{
    for (size_t i = 0; i < index; i++)
        if (entry_row(setup, i, call) &&
            same_boot(setup->runs[i]->result, setup->runs[index]->result))
            return true;
    return false;
}

/* Runs of one boot are averaged first, since they share its memory layout. */
static struct estimate mean_over_boots(const struct setup *setup, struct key call, bool in_cycles,
                                       size_t *boots)
{
    struct estimate *means = g_malloc0_n(2 * setup->count, sizeof *means),
                    *runs = means + setup->count;
    *boots = 0;
    for (size_t first = 0; first < setup->count; first++) {
        if (!entry_row(setup, first, call) || shares_earlier_boot(setup, first, call))
            continue;
        size_t count = 0;
        for (size_t i = first; i < setup->count; i++) {
            const struct row *row = entry_row(setup, i, call);
            if (row &&
                (i == first || same_boot(setup->runs[first]->result, setup->runs[i]->result)))
                runs[count++] = in_cycles ? cycles_of(setup->runs[i], row) : row->figures.ns;
        }
        means[(*boots)++] = estimate_mean(runs, count);
    }
    const struct estimate mean = *boots ? estimate_mean(means, *boots) : without_interval(NAN);
    free(means);
    return mean;
}

static struct price cost_of_setup(const struct setup *setup, struct key call)
{
    struct price price = {0};
    price.ns = mean_over_boots(setup, call, false, &price.boots);
    price.cycles = mean_over_boots(setup, call, true, &price.boots);
    price.added_ns = price.added_cycles = price.added_pct = without_interval(NAN);
    for (size_t i = 0; i < setup->count; i++) {
        const struct row *row = entry_row(setup, i, call);
        price.noisy |= row && row->quality == QUALITY_NOISY;
    }
    return price;
}

/* The options that `a` has and `b` lacks. */
static size_t options_beyond(const struct result *a, const struct result *b)
{
    struct strings own = {0}, other = {0};
    strings_split(&own, meta_get(a, "kernel.options"), " ");
    strings_split(&other, meta_get(b, "kernel.options"), " ");
    size_t count = 0;
    for (size_t i = 0; i < own.count; i++)
        count += !strings_contain(&other, own.items[i]);
    strings_free(&own);
    strings_free(&other);
    return count;
}

/* Boot options are how mitigations get switched, so they count only where they outnumber them. */
static void list_changes(struct price *price, const struct result *base,
                         const struct result *result)
{
    const struct differences list = machine_differences(base, result);
    unsigned aspects = 0;
    for (size_t i = 0; i < list.count; i++) {
        const struct difference *item = &list.items[i];
        const bool follows_mitigation =
            price->mitigations.count && (g_str_equal(item->key, "process.store_bypass") ||
                                         g_str_equal(item->key, "process.indirect_branch"));
        if (item->aspect == ASPECT_MITIGATION) {
            strings_add(&price->mitigations, item->name);
        } else if (item->aspect != ASPECT_OPTIONS && !follows_mitigation &&
                   !(aspects & 1U << item->aspect)) {
            aspects |= 1U << item->aspect;
            strings_add(&price->others, item->name);
        }
    }
    free(list.items);
    const char *machines[] = {meta_get(base, "machine_hash"), meta_get(result, "machine_hash")};
    if (*machines[0] && *machines[1] && !g_str_equal(machines[0], machines[1]))
        strings_add(&price->others, "machine");
    const size_t added = options_beyond(result, base), removed = options_beyond(base, result);
    const size_t options = added > removed ? added : removed;
    price->changes = price->others.count +
                     (options > price->mitigations.count ? options : price->mitigations.count);
    if (options > price->mitigations.count)
        strings_add(&price->others, "boot options");
}

static const char *find_obstacle(const struct setup *base, const struct setup *setup)
{
    const struct run *a = base->runs[0], *b = setup->runs[0];
    const struct key usual =
        key_from(key_from(a->usual, AXIS_CASE, &b->usual), AXIS_PATH, &b->usual);
    if (result_is_emulated(a->result) || result_is_emulated(b->result))
        return "emulated";
    if (!g_str_equal(meta_get(a->result, "method"), meta_get(b->result, "method")))
        return "other method";
    return !key_equal(&usual, &b->usual) ? "other rows" : NULL;
}

struct price price_of(const struct view *view, const struct cpu_model *cpu,
                      const struct setup *setup, struct key call)
{
    struct price price = cost_of_setup(setup, call);
    if (!cpu->baseline || cpu->baseline == setup) {
        price.obstacle = cpu->baseline ? "baseline" : "no baseline";
        return price;
    }
    const struct price base = cost_of_setup(cpu->baseline, call);
    list_changes(&price, cpu->baseline->runs[0]->result, setup->runs[0]->result);
    price.obstacle = find_obstacle(cpu->baseline, setup)
                         ?: price.boots && base.boots ? NULL
                                                      : "not measured";
    if (price.obstacle)
        return price;
    const bool doubtful = may_be_noise(price.ns.value, price.noisy, base.ns.value, base.noisy);
    price.noisy |= base.noisy;
    price.baseline_boots = base.boots;
    /* Clock speed differs from boot to boot, and would pass for the price of a mitigation. */
    price.by_cycles = !price.noisy && price.cycles.value > 0 && base.cycles.value > 0;
    const struct estimate from = price.by_cycles ? base.cycles : base.ns;
    const struct estimate added =
        estimate_difference(price.by_cycles ? price.cycles : price.ns, from);
    price.added_ns = estimate_scaled(added, base.ns.value / from.value);
    price.added_pct = estimate_scaled(added, 100 / from.value);
    if (price.by_cycles && !view->options->relative)
        price.added_cycles = added;
    price.stands_out = !doubtful && stands_out(added, from.value);
    return price;
}

void price_free(struct price *price)
{
    strings_free(&price->mitigations);
    strings_free(&price->others);
}
