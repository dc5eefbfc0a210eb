/* --relative. Only what is named here survives, so that a figure added later cannot leak. */
#include "report/estimate.h"
#include "report/number.h"
#include "report/view.h"
#include "results/compare/machine.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/text.h"

/* Beside the keys that describe the machine. */
static const char *const harmless_keys[] = {
    "format", "label",        "host",      "date",          "method", "command",
    "seed",   "machine_hash", "boot_hash", "import.source", "credit", NULL,
};

/* A pass takes about one cycle, so a ratio to it would give every row away in cycles. */
static bool reveals_cycles(const struct row *row)
{
    return g_str_equal(row->key.on[AXIS_CASE], "empty-loop");
}

static bool can_be_unit(const struct row *row)
{
    return row && row_is_timed(row) && row->figures.ns.value > 0 && !reveals_cycles(row);
}

static const struct row *unit_row(const struct run *run)
{
    const struct row *row = run_entry_row(run) ?: run_timed(run, PRECISE_CLOCK, "syscall");
    for (size_t i = 0; !can_be_unit(row) && i < run->result->row_count; i++)
        row = &run->result->rows[i];
    return can_be_unit(row) ? row : NULL;
}

/* The unit's own uncertainty widens the interval. */
static struct estimate in_units(struct estimate time, struct estimate unit)
{
    const double value = time.value / unit.value;
    const double of_unit = has_interval(unit) ? value * estimate_margin(unit) : 0;
    const double margin = hypot(estimate_margin(time), of_unit) / unit.value;
    return (struct estimate){value, value - margin, value + margin};
}

static void scale_row(struct row *row, struct estimate unit)
{
    const struct row old = *row;
    const struct figures *from = &old.figures;
    struct figures *to = &row->figures;
    row_forget_figures(row);
    row->resolution_ns = NAN;
    if (reveals_cycles(row)) {
        row_set_status(row, STATUS_UNAVAILABLE, REASON_WITHHELD,
                       "withheld, since it would reveal the unit");
        return;
    }
    row->quality = old.quality;
    to->quiet_share = from->quiet_share;
    to->added.pct = from->added.pct;
    to->ns = in_units(from->ns, unit);
    to->ns_mean = in_units(from->ns_mean, unit);
    to->added.ns = in_units(from->added.ns, unit);
#define SCALE(field) (to->field = from->field / unit.value)
    SCALE(ns_all), SCALE(ns_min), SCALE(added.ns_all), SCALE(first_call_ns);
    SCALE(ns_p05), SCALE(ns_p25), SCALE(ns_p75), SCALE(ns_p95);
    SCALE(latency_p50), SCALE(latency_p90), SCALE(latency_p99), SCALE(latency_p999);
    SCALE(latency_max);
    to->calls_per_s = from->calls_per_s * unit.value / 1e9;
}

static void drop_absolute_parts(struct result *result)
{
    size_t kept = 0;
    for (size_t i = 0; i < result->meta_count; i++) {
        const struct meta_entry entry = result->meta[i];
        if (setting_name(entry.key) || text_index(harmless_keys, entry.key) >= 0) {
            result->meta[kept++] = entry;
        }
    }
    result->meta_count = kept;
    result->counter_count = 0;
}

bool view_make_relative(struct view *view, struct result *results)
{
    size_t published = 0;
    for (size_t i = 0; i < view->count; i++)
        published += *meta_get(&results[i], "credit") != '\0';
    if (published && published < view->count)
        return fail("--relative cannot hide figures beside published results: a ratio to a known "
                    "time gives them away");
    const struct row *row = unit_row(view->baseline);
    if (!row)
        return fail("--relative needs a timed row in the baseline");
    const struct estimate unit = row->figures.ns;
    view->unit = "units";
    /* Not the usual floor in units: which rows it held back would hint at their time. */
    view->floor = 0.01;
    view->unit_meaning =
        words_of("%s%s%s", row_words(&row->key, AXIS_NONE).text, view->count > 1 ? " in " : "",
                 view->count > 1 ? view->baseline->name : "");
    for (size_t i = 0; i < view->count; i++) {
        drop_absolute_parts(&results[i]);
        for (struct row *each = results[i].rows; each < results[i].rows + results[i].row_count;
             each++) {
            view->runs[i].timed -= row_is_timed(each) && reveals_cycles(each);
            view->runs[i].noisy -= each->quality == QUALITY_NOISY && reveals_cycles(each);
            scale_row(each, each == row ? without_interval(unit.value) : unit);
        }
    }
    return true;
}
