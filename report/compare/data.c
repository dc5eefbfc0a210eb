/* CSV and JSON, which hold the same values because one function lists a row's fields for both. */
#include <jansson.h>
#include <stdlib.h>

#include "report/compare/parts.h"
#include "results/csv/write.h"
#include "results/meta.h"
#include "util/memory.h"
#include "util/text.h"

enum { JSON_FORMAT = 1, FIGURE_DIGITS = 15 };

/* Receives fields: as CSV cells or their names, or as members of `object`. */
struct sink {
    struct csv_writer csv;
    bool names_only;
    json_t *object;
};

static void set(json_t *object, const char *name, json_t *value)
{
    if (json_object_set_new(object, name, memory_require(value)) != 0)
        memory_require(NULL);
}

static void push(json_t *array, json_t *value)
{
    if (json_array_append_new(array, memory_require(value)) != 0)
        memory_require(NULL);
}

/* A folder's name or a host's message need not be UTF-8, which JSON must be. */
static json_t *json_text(const char *text)
{
    json_t *string = *text ? json_string(text) : json_null();
    if (string)
        return string;
    char *shown = text_printable(text);
    string = json_string(shown);
    free(shown);
    return string;
}

static void put_text(struct sink *sink, const char *name, const char *text)
{
    if (sink->object)
        set(sink->object, name, json_text(text));
    else
        csv_put_text(&sink->csv, sink->names_only ? name : text);
}

static void put_figure(struct sink *sink, const char *name, double figure)
{
    char buffer[CELL_SIZE];
    if (sink->names_only) {
        put_text(sink, name, "");
    } else if (!sink->object) {
        csv_put_figure(&sink->csv, figure);
    } else {
        const char *cell = csv_figure_cell(figure, buffer);
        const double value = *cell ? strtod(cell, NULL) : 0;
        const bool whole = value == floor(value) && fabs(value) < 1e15;
        set(sink->object, name,
            !*cell  ? json_null()
            : whole ? json_integer((json_int_t)value)
                    : json_real(value));
    }
}

static void put_estimate(struct sink *sink, const char *name, struct estimate estimate)
{
    char bound[CELL_SIZE];
    put_figure(sink, name, estimate.value);
    snprintf(bound, sizeof bound, "%s_lo", name);
    put_figure(sink, bound, estimate.lo);
    snprintf(bound, sizeof bound, "%s_hi", name);
    put_figure(sink, bound, estimate.hi);
}

static double ns_of(const struct pooled_row *row)
{
    return row->ok && row->quality != QUALITY_EMULATED ? row->cost[IN_NS][TYPICAL].value : NAN;
}

/* Without a key, `row` is an objection to the host, and its other fields are empty. */
static void put_row(struct sink *sink, const struct compare_view *view, const struct pair *pair,
                    const struct compared_row *row, const char *note)
{
    static const struct estimate unknown = {NAN, NAN, NAN};
    const struct key *key = row->key;
    const bool absolute = key && !view->relative;
    const struct pooled_row *base = &row->side[BASE], *new = &row->side[NEW];
    put_text(sink, "case", key ? key->on[AXIS_CASE] : "");
    put_text(sink, "path", key ? key->on[AXIS_PATH] : "");
    put_text(sink, "condition", key ? key->on[AXIS_CONDITION] : "");
    put_text(sink, "worker", key ? key->on[AXIS_WORKER] : "");
    put_text(sink, "cpu", key ? key->on[AXIS_CPU] : "");
    put_figure(sink, "threads", key ? (double)key_threads(key) : NAN);
    put_text(sink, "unit", base->ok || new->ok ? unit_name(row_unit(pair, row)) : "");
    put_figure(sink, "base", absolute ? row_cost(pair, row, BASE, TYPICAL) : NAN);
    put_figure(sink, "new", absolute ? row_cost(pair, row, NEW, TYPICAL) : NAN);
    put_estimate(sink, "change", absolute ? row_change(row, TYPICAL) : unknown);
    put_estimate(sink, "change_pct", row_percent(row, TYPICAL));
    put_text(sink, "verdict", verdict_name(row->verdict));
    put_figure(sink, "margin", absolute && row->timed ? row->timing.of[TYPICAL].margin : NAN);
    put_figure(sink, "base_mean", absolute ? row_cost(pair, row, BASE, MEAN) : NAN);
    put_figure(sink, "new_mean", absolute ? row_cost(pair, row, NEW, MEAN) : NAN);
    put_estimate(sink, "mean_change_pct", row_percent(row, MEAN));
    put_figure(sink, "base_ns", absolute ? ns_of(base) : NAN);
    put_figure(sink, "new_ns", absolute ? ns_of(new) : NAN);
    put_text(sink, "base_entry", base->ok ? entry_names[pooled_entry(base)] : "");
    put_text(sink, "new_entry", new->ok ? entry_names[pooled_entry(new)] : "");
    put_text(sink, "note", note);
    put_text(sink, "host", pair->host);
}

static void put_noted_row(struct sink *sink, const struct compare_view *view,
                          const struct pair *pair, const struct compared_row *row)
{
    char *note = row_note(row);
    put_row(sink, view, pair, row, note);
    free(note);
}

static void put_objection(struct sink *sink, const struct compare_view *view,
                          const struct pair *pair, const struct objection *objection)
{
    char *note = g_strdup_printf("%s%s%s", objection->cause, *objection->detail ? ": " : "",
                                 objection->detail);
    put_row(sink, view, pair, &(struct compared_row){.verdict = objection->verdict}, note);
    free(note);
}

void compare_print_csv(FILE *out, const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    struct sink sink = {.csv = {.file = out}, .names_only = true};
    put_row(&sink, view, comparison->pairs, &(struct compared_row){0}, "");
    csv_end_line(&sink.csv);
    sink.names_only = false;
    for (size_t p = 0; p < comparison->pair_count; p++) {
        const struct pair *pair = &comparison->pairs[p];
        for (size_t i = 0; i < pair->objection_count; i++) {
            put_objection(&sink, view, pair, &pair->objections[i]);
            csv_end_line(&sink.csv);
        }
        for (size_t i = 0; i < pair->row_count; i++) {
            put_noted_row(&sink, view, pair, &pair->rows[pair->order[i]]);
            csv_end_line(&sink.csv);
        }
    }
}

static void put_host(struct sink *sink, const struct pair *pair, const char *cause)
{
    char *details = objection_details(pair);
    put_text(sink, "host", pair->host);
    put_text(sink, "verdict", verdict_name(pair->verdict));
    put_text(sink, "cause", cause);
    put_text(sink, "detail", details);
    put_text(sink, "cpu_model", pair_cpu_model(pair));
    put_figure(sink, "kernel_change_pct", median_percent(pair, true));
    put_figure(sink, "user_change_pct", median_percent(pair, false));
    free(details);
}

void print_hosts_csv(FILE *out, const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    struct sink sink = {.csv = {.file = out}, .names_only = true};
    put_host(&sink, comparison->pairs, "");
    csv_end_line(&sink.csv);
    sink.names_only = false;
    for (size_t g = 0; g < comparison->group_count; g++) {
        for (size_t i = 0; i < comparison->groups[g].count; i++) {
            put_host(&sink, comparison->groups[g].pairs[i], comparison->groups[g].cause);
            csv_end_line(&sink.csv);
        }
    }
}

static struct sink new_object(void)
{
    return (struct sink){.object = memory_require(json_object())};
}

static json_t *side_object(const struct compare_view *view, const struct pair *pair, int side)
{
    const struct result *result = pair_result(pair, side);
    if (!result)
        return json_null();
    struct sink sink = new_object();
    put_text(&sink, "label", meta_get(result, "label"));
    put_text(&sink, "method", meta_get(result, "method"));
    put_figure(&sink, "runs", (double)pair->side[side].run_count);
    put_figure(&sink, "boots", (double)pair->side[side].boot_count);
    put_figure(&sink, "clock_ghz", view->relative ? NAN : pair_clock_ghz(pair, side));
    return sink.object;
}

static json_t *differences_array(const struct pair *pair)
{
    json_t *array = memory_require(json_array());
    for (size_t i = 0; i < pair->differences.count; i++) {
        struct sink sink = new_object();
        put_text(&sink, "key", pair->differences.items[i].key);
        put_text(&sink, "base", pair->differences.items[i].base);
        put_text(&sink, "new", pair->differences.items[i].new);
        push(array, sink.object);
    }
    return array;
}

static json_t *shift_object(const struct compare_view *view, const struct entry_shift *shift)
{
    if (!shift->rows)
        return json_null();
    struct sink sink = new_object();
    put_figure(&sink, "rows", (double)shift->rows);
    put_text(&sink, "unit", unit_name(shift->unit));
    put_figure(&sink, "change", view->relative ? NAN : shift->change);
    put_figure(&sink, "change_ns", view->relative ? NAN : shift->change_ns);
    put_figure(&sink, "change_pct", 100 * shift->share);
    return sink.object;
}

static json_t *findings_array(const struct compare_view *view, const struct pair *pair)
{
    struct document doc = {0};
    add_findings(&doc, view, pair);
    json_t *array = memory_require(json_array());
    for (size_t i = 0; i < doc.block_count; i++)
        push(array, json_text(doc.blocks[i].text));
    document_free(&doc);
    return array;
}

static void put_pair(struct sink *sink, const struct compare_view *view, const struct pair *pair)
{
    put_figure(sink, "threshold_pct", pair->threshold_pct);
    set(sink->object, "base", side_object(view, pair, BASE));
    set(sink->object, "new", side_object(view, pair, NEW));
    put_figure(sink, "clock_change_pct",
               100 * (pair_clock_ghz(pair, NEW) / pair_clock_ghz(pair, BASE) - 1));
    set(sink->object, "differences", differences_array(pair));
    set(sink->object, "entry_shift", shift_object(view, &pair->shift));
    set(sink->object, "findings", findings_array(view, pair));
    struct sink counts = new_object();
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (pair->counts[verdict])
            put_figure(&counts, verdict_name(verdict), (double)pair->counts[verdict]);
    set(sink->object, "counts", counts.object);
    json_t *rows = memory_require(json_array());
    for (size_t i = 0; i < pair->objection_count; i++) {
        struct sink row = new_object();
        put_objection(&row, view, pair, &pair->objections[i]);
        push(rows, row.object);
    }
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared_row *compared = &pair->rows[pair->order[i]];
        if (view->comparison->fleet && compared->verdict >= VERDICT_SAME)
            continue;
        struct sink row = new_object();
        put_noted_row(&row, view, pair, compared);
        push(rows, row.object);
    }
    set(sink->object, "rows", rows);
}

static json_t *groups_array(const struct comparison *comparison)
{
    json_t *array = memory_require(json_array());
    for (size_t g = 0; g < comparison->group_count; g++) {
        const struct host_group *group = &comparison->groups[g];
        struct sink sink = new_object();
        char *ranges = group_hosts_text(group, SIZE_MAX);
        put_text(&sink, "verdict", verdict_name(group->verdict));
        put_text(&sink, "cause", group->cause);
        put_text(&sink, "cpu_model", group->cpu_model);
        put_text(&sink, "ranges", ranges);
        free(ranges);
        json_t *hosts = memory_require(json_array());
        for (size_t i = 0; i < group->count; i++)
            push(hosts, json_text(group->pairs[i]->host));
        set(sink.object, "hosts", hosts);
        push(array, sink.object);
    }
    return array;
}

/* In ASCII, so that no control character of a label reaches a terminal. */
static void dump(FILE *out, json_t *value, size_t flags)
{
    char *text = memory_require(
        json_dumps(value, flags | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(FIGURE_DIGITS)));
    fputs(text, out);
    free(text);
    json_decref(value);
}

/* A host at a time: ten thousand would not fit in memory as JSON values. */
static void dump_hosts(FILE *out, const struct compare_view *view)
{
    const char *separator = "\n";
    for (size_t g = 0; g < view->comparison->group_count; g++) {
        const struct host_group *group = &view->comparison->groups[g];
        for (size_t i = 0; i < group->count; i++) {
            struct sink sink = new_object();
            put_host(&sink, group->pairs[i], group->cause);
            put_pair(&sink, view, group->pairs[i]);
            fputs(separator, out);
            dump(out, sink.object, JSON_COMPACT);
            separator = ",\n";
        }
    }
}

void compare_print_json(FILE *out, const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    struct sink sink = new_object();
    put_figure(&sink, "format", JSON_FORMAT);
    put_text(&sink, "verdict", verdict_name(comparison->verdict));
    put_figure(&sink, "exit_status", verdict_status(comparison->verdict));
    set(sink.object, "fleet", json_boolean(comparison->fleet));
    put_figure(&sink, "floor_ns", comparison->options.floor_ns);
    put_figure(&sink, "rows_judged", (double)comparison->rows_judged);
    if (!comparison->fleet) {
        put_pair(&sink, view, comparison->pairs);
        dump(out, sink.object, JSON_INDENT(2));
        fputc('\n', out);
        return;
    }
    set(sink.object, "groups", groups_array(comparison));
    fputc('{', out);
    dump(out, sink.object, JSON_EMBED | JSON_COMPACT);
    fputs(",\"hosts\":[", out);
    dump_hosts(out, view);
    fputs("\n]}\n", out);
}
