#include "report/pages/compare/data.h"

#include "report/document.h"
#include "report/names.h"
#include "report/pages/compare/findings.h"
#include "report/pages/compare/objections.h"
#include "report/pages/compare/pairing.h"
#include "report/pages/compare/readings.h"
#include "report/pages/fleet/groups.h"
#include "report/render/origin.h"
#include "results/columns.h"
#include "results/meta.h"

enum { JSON_FORMAT = 1 };

static double backwards_of(const struct clock_side *side, enum symptom symptom)
{
    return side->of[symptom].looked ? side->of[symptom].readings : NAN;
}

static void put_readings(struct record *record, const struct compare_view *view,
                         const struct compared *row)
{
    static const struct clock_side unwatched = {.step_ns = NAN};
    static const struct {
        const char *step, *kind, *backwards, *skew;
    } names[SIDES] = {{"base_step_ns", "base_step_kind", "base_backwards", "base_skew_backwards"},
                      {"new_step_ns", "new_step_kind", "new_backwards", "new_skew_backwards"}};
    record_text(record, "readings_verdict", readings_verdict_name(row));
    for (int side = 0; side < SIDES; side++) {
        const struct clock_side *own = row->clock ? &row->clock->side[side] : &unwatched;
        record_figure(record, names[side].step, view->relative ? NAN : own->step_ns);
        record_text(record, names[side].kind, step_names[own->step_kind]);
        record_figure(record, names[side].backwards, backwards_of(own, SYMPTOM_BACKWARDS));
        record_figure(record, names[side].skew, backwards_of(own, SYMPTOM_SKEW));
    }
}

/* JSON has these once, in the side's object. */
static void put_origins(struct record *record, const struct pair *pair)
{
    origin_put(record, ORIGIN_OF_BASE, pair_result(pair, BASE));
    origin_put(record, ORIGIN_OF_NEW, pair_result(pair, NEW));
}

/* Without its `row`, `compared` stands for an objection to the host, and has only a verdict. */
static void put_row(struct record record, const struct compare_view *view, const struct pair *pair,
                    const struct compared *compared, const char *note)
{
    const bool absolute = compared->row && !view->relative;
    const struct side_row *base = &compared->side[BASE], *new = &compared->side[NEW];
    for (const struct column *column = key_columns.items; column < key_columns.items + AXIS_COUNT;
         column++) {
        if (compared->row)
            record_cell(&record, column->name, column, compared->row);
        else
            record_text(&record, column->name, "");
    }
    record_text(&record, "unit", base->ok || new->ok ? names_unit(compared->difference.unit) : "");
    record_figure(&record, "base", absolute ? compared->cost[BASE].of[TYPICAL] : NAN);
    record_figure(&record, "new", absolute ? compared->cost[NEW].of[TYPICAL] : NAN);
    record_estimate(&record, "change",
                    absolute ? compared_change(compared, TYPICAL) : estimate_bare(NAN));
    record_estimate(&record, "change_pct", compared_percent(compared, TYPICAL));
    record_text(&record, "verdict", verdict_name(compared->verdict));
    record_figure(&record, "margin",
                  absolute && compared->timed ? compared->difference.of[TYPICAL].margin : NAN);
    record_figure(&record, "base_mean", absolute ? compared->cost[BASE].of[MEAN] : NAN);
    record_figure(&record, "new_mean", absolute ? compared->cost[NEW].of[MEAN] : NAN);
    record_estimate(&record, "mean_change_pct", compared_percent(compared, MEAN));
    record_figure(&record, "base_ns", absolute ? compared->cost[BASE].time[UNIT_NS] : NAN);
    record_figure(&record, "new_ns", absolute ? compared->cost[NEW].time[UNIT_NS] : NAN);
    record_text(&record, "base_entry", base->ok ? entry_names[side_entry(base)] : "");
    record_text(&record, "new_entry", new->ok ? entry_names[side_entry(new)] : "");
    record_text(&record, "note", note);
    record_text(&record, "host", pair->host);
    record_figure(&record, "base_boots", base->ok ? (double)base->boots : NAN);
    record_figure(&record, "new_boots", new->ok ? (double)new->boots : NAN);
    put_readings(&record, view, compared);
    record_figure(&record, "base_cycles", absolute ? compared->cost[BASE].time[UNIT_CYCLES] : NAN);
    record_figure(&record, "new_cycles", absolute ? compared->cost[NEW].time[UNIT_CYCLES] : NAN);
    if (!record.object)
        put_origins(&record, pair);
    record_end(&record);
}

/* The objections, then the rows: as lines of `out`, or as the items of `array`. */
static void put_rows(FILE *out, json_t *array, const struct compare_view *view,
                     const struct pair *pair)
{
    const struct record line = {.csv.file = out};
    for (size_t i = 0; i < pair->objection_count; i++) {
        const struct objection *objection = &pair->objections[i];
        if (objection_blocks(objection))
            put_row(array ? record_append_object(array) : line, view, pair,
                    &(struct compared){.verdict = objection->verdict}, objections_text(objection));
    }
    const bool changed_only = view->changed_only || (array && view->comparison->fleet);
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared *row = &pair->rows[pair->order[i]];
        if (!changed_only || compared_has_changed(row))
            put_row(array ? record_append_object(array) : line, view, pair, row,
                    readings_note(view, row));
    }
}

void compare_print_csv(FILE *out, const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    put_row((struct record){.csv.file = out, .is_header = true}, view, comparison->pairs,
            &(struct compared){0}, "");
    for (size_t i = 0; i < comparison->pair_count; i++)
        put_rows(out, NULL, view, &comparison->pairs[i]);
}

static void put_host(struct record *record, const struct pair *pair, const char *cause)
{
    record_text(record, "host", pair->host);
    record_text(record, "verdict", verdict_name(pair->verdict));
    record_text(record, "cause", cause);
    record_text(record, "detail", objections_details(pair));
    record_text(record, "cpu_model", pair_cpu_model(pair));
    record_figure(record, "kernel_change_pct", pair_median_percent(pair, true));
    record_figure(record, "user_change_pct", pair_median_percent(pair, false));
    if (!record->object)
        put_origins(record, pair);
    record_end(record);
}

void compare_print_hosts_csv(FILE *out, const struct compare_view *view)
{
    g_auto(auto_host_groups) groups = groups_of(view->comparison);
    struct record record = {.csv.file = out, .is_header = true};
    put_host(&record, view->comparison->pairs, "");
    for (const struct host_group *group = groups.items; group < groups.items + groups.count;
         group++)
        for (size_t i = 0; i < group->count; i++)
            put_host(&record, group->pairs[i], group->cause);
}

static void put_side(struct record *parent, const char *name, const struct compare_view *view,
                     const struct pair *pair, int side)
{
    const struct result *result = pair_result(pair, side);
    if (!result)
        return record_text(parent, name, NULL);
    struct record record = record_add_object(parent, name);
    record_text(&record, "label", meta_get(result, "label"));
    record_text(&record, "method", meta_get(result, "method"));
    record_figure(&record, "runs", (double)pair->side[side].runs.count);
    record_figure(&record, "boots", (double)pair->side[side].boots.count);
    record_figure(&record, "clock_ghz", view->relative ? NAN : pair->ghz[side]);
    origin_put(&record, ORIGIN_OF_RESULT, result);
}

static void put_changes(json_t *array, const struct setting_changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        struct record record = record_append_object(array);
        record_text(&record, "key", changes->items[i].key);
        record_text(&record, "base", changes->items[i].base);
        record_text(&record, "new", changes->items[i].new);
    }
}

static void put_shift(struct record *parent, const struct compare_view *view,
                      const struct shift *shift)
{
    if (!shift->rows)
        return record_text(parent, "entry_shift", NULL);
    struct record record = record_add_object(parent, "entry_shift");
    record_figure(&record, "rows", (double)shift->rows);
    record_text(&record, "unit", names_unit(shift->unit));
    record_figure(&record, "change", view->relative ? NAN : shift->change);
    record_figure(&record, "change_ns", view->relative ? NAN : shift->change_ns);
    record_figure(&record, "change_pct", 100 * shift->share);
}

static void put_findings(json_t *array, const struct compare_view *view, const struct pair *pair)
{
    struct document doc = {0};
    findings_add_of_pair(&doc, view, pair);
    for (size_t i = 0; i < doc.block_count; i++)
        record_append_text(array, doc.blocks[i].text);
    document_free(&doc);
}

static void put_objections(json_t *array, const struct pair *pair)
{
    for (size_t i = 0; i < pair->objection_count; i++) {
        const struct objection *objection = &pair->objections[i];
        struct record record = record_append_object(array);
        record_text(&record, "code", objection_code(objection->kind));
        record_text(&record, "side", objection->side < SIDES ? side_names[objection->side] : NULL);
        record_flag(&record, "blocks", objection_blocks(objection));
        record_text(&record, "note", objections_text(objection));
    }
}

static void put_judged(struct record *parent, const struct judged *judged)
{
    struct record record = record_add_object(parent, "judged");
    record_figure(&record, "rows", (double)judged->rows);
    record_figure(&record, "by_cost", (double)judged->by_cost);
    record_figure(&record, "by_entry", (double)judged->by_entry);
    record_figure(&record, "by_step", (double)judged->by_step);
}

static void put_counts(struct record *parent, const char *name, const size_t counts[VERDICT_COUNT])
{
    struct record record = record_add_object(parent, name);
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict])
            record_figure(&record, verdict_name(verdict), (double)counts[verdict]);
}

static void put_globs(json_t *array, const struct strings *globs)
{
    for (size_t i = 0; i < globs->count; i++)
        record_append_text(array, globs->items[i]);
}

static void put_selection(struct record *parent, const struct comparison *comparison)
{
    const struct selection *selection = &comparison->options.selection;
    if (!selection_is_made(selection))
        return record_text(parent, "selection", NULL);
    struct record record = record_add_object(parent, "selection");
    put_globs(record_add_array(&record, "cases"), &selection->cases);
    put_globs(record_add_array(&record, "paths"), &selection->paths);
    put_counts(&record, "other_rows", comparison->unselected);
}

static void put_pair(struct record *record, const struct compare_view *view,
                     const struct pair *pair)
{
    record_figure(record, "threshold_pct", pair->threshold_pct);
    put_side(record, "base", view, pair, BASE);
    put_side(record, "new", view, pair, NEW);
    record_figure(record, "clock_change_pct", 100 * pair_clock_change(pair));
    put_changes(record_add_array(record, "differences"), &pair->changes);
    put_shift(record, view, &pair->shift);
    pairing_put(record, pair);
    put_findings(record_add_array(record, "findings"), view, pair);
    put_objections(record_add_array(record, "objections"), pair);
    put_counts(record, "counts", pair->counts);
    put_rows(NULL, record_add_array(record, "rows"), view, pair);
}

static void put_group(struct record record, const struct host_group *group)
{
    record_text(&record, "verdict", verdict_name(group->verdict));
    record_text(&record, "cause", group->cause);
    record_text(&record, "cpu_model", group->cpu_model);
    record_text(&record, "ranges", groups_name_hosts(group, SIZE_MAX));
    json_t *hosts = record_add_array(&record, "hosts");
    for (size_t i = 0; i < group->count; i++)
        record_append_text(hosts, group->pairs[i]->host);
}

/* Prints a host at a time: ten thousand would not fit in memory as JSON values. */
static void print_fleet(FILE *out, struct record *root, const struct compare_view *view)
{
    g_auto(auto_host_groups) groups = groups_of(view->comparison);
    json_t *array = record_add_array(root, "groups");
    for (size_t i = 0; i < groups.count; i++)
        put_group(record_append_object(array), &groups.items[i]);
    fputc('{', out);
    record_print(out, root, JSON_EMBED | JSON_COMPACT);
    const char *separator = ",\"hosts\":[\n";
    for (const struct host_group *group = groups.items; group < groups.items + groups.count;
         group++) {
        for (size_t i = 0; i < group->count; i++, separator = ",\n") {
            struct record host = record_object();
            put_host(&host, group->pairs[i], group->cause);
            put_judged(&host, &group->pairs[i]->judged);
            put_pair(&host, view, group->pairs[i]);
            fputs(separator, out);
            record_print(out, &host, JSON_COMPACT);
        }
    }
    fputs("\n]}\n", out);
}

void compare_print_json(FILE *out, const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    struct record root = record_object();
    record_figure(&root, "format", JSON_FORMAT);
    record_text(&root, "verdict", verdict_name(comparison->verdict));
    record_figure(&root, "exit_status", pair_exit_status(comparison->verdict));
    record_flag(&root, "fleet", comparison->fleet);
    record_figure(&root, "floor_ns",
                  comparison_is_counted(comparison) ? NAN : comparison->options.floor_ns);
    record_figure(&root, "rows_judged", (double)comparison->rows_judged);
    record_flag(&root, "strict", comparison->options.strict);
    put_judged(&root, &comparison->judged);
    put_selection(&root, comparison);
    if (comparison->fleet)
        return print_fleet(out, &root, view);
    put_pair(&root, view, comparison->pairs);
    record_print(out, &root, JSON_INDENT(2));
    fputc('\n', out);
}
