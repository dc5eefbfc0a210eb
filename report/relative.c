/* Only what is named here survives, so that a figure added later cannot leak. */
#include "report/relative.h"

#include "report/names.h"
#include "results/meta.h"
#include "results/setting.h"
#include "util/fail.h"
#include "util/text.h"

/* In units. With the usual floor, which rows it held back would hint at their time in ns. */
static const double relative_floor = 0.01;

/* Beside the keys that describe the machine. */
static const char *const harmless_keys[] = {
    "format",
    "label",
    "host",
    "date",
    "method",
    "method.revision",
    "command",
    "seed",
    "machine_hash",
    "boot_hash",
    "import.source",
    "credit",
    "cpu.steal_share",
    "cpu.pinning_note",
    "machine.virtual",
    NULL,
};

/* The loop alone takes about one cycle, so a ratio to it would give every row away in cycles. */
static bool reveals_cycles(const struct row *row)
{
    return row_has(row, TRAIT_NO_CALL);
}

static bool can_be_unit(const struct row *row)
{
    return row_is_timed(row) && row->figures.ns.value > 0 && !reveals_cycles(row);
}

static const struct row *unit_row(const struct run *run)
{
    const struct row *row = run->entry ?: run_headline(run, TRAIT_PRECISE_TIME, "syscall");
    for (size_t i = 0; !can_be_unit(row) && i < run->result->row_count; i++)
        row = &run->result->rows[i];
    return can_be_unit(row) ? row : NULL;
}

static void scale_row(struct row *row, struct estimate unit)
{
    const struct row old = *row;
    const struct figures *from = &old.figures;
    struct figures *to = &row->figures;
    row_forget_figures(row);
    row_forget_readings(row);
    if (reveals_cycles(row)) {
        row_set_status(row, STATUS_UNAVAILABLE, REASON_WITHHELD,
                       "withheld, since it would reveal the unit");
        return;
    }
    row->quality = old.quality;
    row->revision = old.revision;
    to->quiet_share = from->quiet_share;
    to->taken_share = from->taken_share;
    to->gap_share = from->gap_share;
    to->dof = from->dof;
    to->added.pct = from->added.pct;
    to->ns = estimate_in_units(from->ns, unit);
    to->ns_mean = estimate_in_units(from->ns_mean, unit);
    /* Without the unit's error, a difference keeps the interval of its percent. */
    to->added.ns = estimate_scaled(from->added.ns, 1 / unit.value);
#define SCALE(field) (to->field = from->field / unit.value)
    SCALE(ns_all), SCALE(ns_wall), SCALE(ns_min), SCALE(added.ns_all), SCALE(first_call_ns);
    SCALE(ns_p05), SCALE(ns_p25), SCALE(ns_p75), SCALE(ns_p95);
    SCALE(latency_p50), SCALE(latency_p90), SCALE(latency_p99), SCALE(latency_p999);
    SCALE(latency_max);
    to->calls_per_s = from->calls_per_s * unit.value / 1e9;
}

static void scale_result(struct result *result, struct run *run, const struct row *unit_row,
                         struct estimate unit)
{
    size_t kept = 0;
    for (size_t i = 0; i < result->meta_count; i++)
        if (setting_name(result->meta[i].key) ||
            text_index(harmless_keys, result->meta[i].key) >= 0)
            result->meta[kept++] = result->meta[i];
    result->meta_count = kept;
    meta_index(result);
    result->counter_count = result->offset_count = 0;
    EACH_ROW (row, result) {
        run->timed -= row_is_timed(row) && reveals_cycles(row);
        run->noisy -= row->quality == QUALITY_NOISY && reveals_cycles(row);
        scale_row(row, row == unit_row ? estimate_bare(unit.value) : unit);
    }
}

static void scale_charge(struct charge *charge, double unit)
{
    charge->cost = estimate_scaled(charge->cost, 1 / unit);
    charge->cycles = estimate_bare(NAN);
}

static void scale_line(struct bill_line *line, double unit)
{
    for (enum boundary at = 0; at < BOUNDARIES; at++)
        scale_charge(&line->at[at], unit);
    scale_charge(&line->there, unit);
    line->amid_work = (struct cost_span){line->amid_work.least / unit, line->amid_work.most / unit};
}

static bool check_results(const struct view *view)
{
    size_t published = 0;
    EACH_RUN (run, view)
        published += *meta_get(run->result, "credit") != '\0';
    if (published && published < view->count)
        return fail("--relative cannot hide figures beside published results: a ratio to a known "
                    "time gives them away");
    if (view->anchors[MEASURE_INSTRUCTIONS])
        return fail("--relative does not go with exact results: their counts are no times to hide");
    return view->baseline->measure == MEASURE_TIME || !view->anchors[MEASURE_TIME] ||
           fail("--relative cannot take an emulated time as its unit: choose another --baseline");
}

bool relative_compare(struct view *view, struct set *set)
{
    if (!check_results(view))
        return false;
    const struct row *row = unit_row(view->whole->baseline);
    if (!row)
        return fail("--relative needs a timed row in the baseline");
    const struct estimate unit = row->figures.ns;
    view_compare(view, set, relative_floor * unit.value);
    view->unit = "units";
    view->unit_bound = bound_of(row);
    view->floor = relative_floor;
    view->unit_meaning =
        view->count > 1 ? text_of("%s in %s", names_row(&row->key), view->baseline->result->name)
                        : names_row(&row->key);
    const struct row *shown = run_find(view->baseline, row->key);
    for (size_t i = 0; i < view->count; i++)
        scale_result(&set->results[i], &view->runs[i], shown, unit);
    for (size_t i = 0; i < view->whole_set.count; i++) {
        struct result *whole = &view->whole_set.results[i];
        /* It shares the meta data, which has just shrunk. */
        whole->meta_count = set->results[i].meta_count;
        whole->meta_order = set->results[i].meta_order;
        EACH_ROW (each, whole)
            scale_row(each, each == row ? estimate_bare(unit.value) : unit);
    }
    for (size_t i = 0; i < view->bills.count; i++)
        EACH_LINE (line, &view->bills.items[i])
            scale_line(line, unit.value);
    return true;
}
