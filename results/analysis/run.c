#include "results/analysis/run.h"

#include "results/meta.h"
#include "results/stats/values.h"
#include "results/working_set.h"

/* Highest for a timed row that is usual on every axis; the earlier axes weigh more. */
static int usualness(const struct row *row)
{
    static const enum axis axes[] = {AXIS_CONDITION, AXIS_THREADS, AXIS_WORKER, AXIS_CPU};
    int score = row_is_timed(row);
    for (size_t i = 0; i < G_N_ELEMENTS(axes); i++)
        score = 2 * score + key_is_usual_on(&row->key, axes[i]);
    return score;
}

static enum measure measure_of(const struct result *result)
{
    return meta_is_exact(result)      ? MEASURE_INSTRUCTIONS
           : meta_is_emulated(result) ? MEASURE_NONE
                                      : MEASURE_TIME;
}

struct run run_of(const struct result *result)
{
    struct run run = {.result = result, .usual = key_usual("", ""), .measure = measure_of(result)};
    g_auto(auto_values) speeds = {0};
    int best = -1;
    EACH_ROW (row, result) {
        keys_add(&run.keys, row->key);
        if (usualness(row) > best) {
            best = usualness(row);
            run.usual = row->key;
        }
        run.timed += row_is_timed(row);
        run.noisy += row_is_timed(row) && row->quality == QUALITY_NOISY;
        if (row_is_real(row) && row->figures.cycles.value > 0 && row->figures.ns.value > 0 &&
            !working_set_of(&row->key).size)
            values_add(&speeds, row->figures.cycles.value / row->figures.ns.value);
    }
    run.ghz = values_median(&speeds);
    EACH_ROW (row, result)
        if (run_prices_entry(&run, row) && (!run.entry || run_prices_entry_better(row, run.entry)))
            run.entry = row;
    return run;
}

void run_free(struct run *run)
{
    keys_free(&run->keys);
}

const struct row *run_find(const struct run *run, struct key key)
{
    const size_t at = keys_find(&run->keys, key);
    return at < run->keys.count ? &run->result->rows[at] : NULL;
}

const struct row *run_plain(const struct run *run, const struct row *row)
{
    return run_find(run, key_with(row->key, AXIS_CONDITION, key_usual_on(AXIS_CONDITION)));
}

struct key run_key(const struct run *run, const char *case_name, const char *path)
{
    return key_with(key_with(run->usual, AXIS_CASE, case_name), AXIS_PATH, path);
}

const struct row *run_timed(const struct run *run, const char *case_name, const char *path)
{
    const struct row *row = run_find(run, run_key(run, case_name, path));
    return row_is_timed(row) ? row : NULL;
}

const struct row *run_headline(const struct run *run, uint32_t traits, const char *path)
{
    EACH_ROW (row, run->result)
        if (row_has(row, TRAIT_HEADLINE | traits))
            return run_timed(run, row->key.on[AXIS_CASE], path);
    return NULL;
}

bool run_is_usual(const struct run *run, const struct key *key)
{
    return key_shares_workers(key, &run->usual);
}

bool run_prices_entry(const struct run *run, const struct row *row)
{
    return row_has(row, TRAIT_MINIMAL) && row_is_timed(row) && run_is_usual(run, &row->key) &&
           !working_set_of(&row->key).size && (row_is_by(row, "syscall") || row_is_by(row, "libc"));
}

/* The headline case first, then by name, and the bare system call before libc's wrapper. */
bool run_prices_entry_better(const struct row *row, const struct row *other)
{
    const int order = row_has(other, TRAIT_HEADLINE) - row_has(row, TRAIT_HEADLINE)
                          ?: strcmp(row->key.on[AXIS_CASE], other->key.on[AXIS_CASE]);
    return order ? order < 0 : row_is_by(row, "syscall");
}
