#include "report/render/data.h"

#include "report/render/bill_data.h"
#include "report/render/clock_data.h"
#include "report/render/derived.h"
#include "report/render/origin.h"
#include "results/columns.h"
#include "util/text.h"

/* Under --relative, a column of figures is left out unless one of these starts its name. */
static const struct {
    const char *start, *renamed;
} relative_names[] = {
    {"ns", "ratio"},
    {"added_ns", "added_ratio"},
    {"added_pct", "added_pct"},
    {"quiet_share", "quiet_share"},
    {"latency_p", "latency_ratio_p"},
    {"latency_max", "latency_ratio_max"},
    {"first_call_ns", "first_call_ratio"},
    {"calls_per_s", "calls_per_unit"},
};

/* NULL for a column that is left out. */
static const char *exported_name(const struct view *view, const struct column *column)
{
    if (!view->options->relative || column->kind <= COLUMN_COUNT)
        return column->name;
    for (size_t i = 0; i < G_N_ELEMENTS(relative_names); i++)
        if (g_str_has_prefix(column->name, relative_names[i].start))
            return text_of("%s%s", relative_names[i].renamed,
                           column->name + strlen(relative_names[i].start));
    return NULL;
}

static void put_cells(struct record *record, const struct view *view, struct columns columns,
                      const void *item)
{
    for (size_t i = 0; i < columns.count; i++) {
        const char *name = exported_name(view, &columns.items[i]);
        if (name)
            record_cell(record, name, &columns.items[i], item);
    }
}

static void put_origin(struct record *record, const struct view *view, const struct run *run)
{
    origin_put(record, ORIGIN_OF_RESULT, run->result);
    record_figure(record, "clock_ghz", view->options->relative ? NAN : run->ghz);
}

/* Scripts may count columns, so one that the summary gains goes after all of these. */
static void put_line(struct record *record, const struct view *view, const struct run *run,
                     const struct ranking *ranking, const struct row *row)
{
    record_string(record, "result", run->result->name);
    put_cells(record, view, summary_columns, row);
    derived_put(record, view, run, ranking, row);
    put_origin(record, view, run);
    record_end(record);
}

bool data_print_csv(FILE *out, const struct view *view)
{
    struct record record = {.csv.file = out, .is_header = true};
    put_line(&record, view, view->runs, &(struct ranking){0}, NULL);
    EACH_RUN (run, view) {
        g_auto(auto_ranking) ranking = ranking_of(run, view->floor);
        EACH_ROW (row, run->result)
            put_line(&record, view, run, &ranking, row);
    }
    return true;
}

static void put_counter(struct record *record, const struct view *view, const struct run *run,
                        const struct row *row, const struct counter *counter)
{
    record_string(record, "result", run->result->name);
    put_cells(record, view, key_columns, row);
    put_cells(record, view, counter_columns, counter);
    put_origin(record, view, run);
    record_end(record);
}

bool data_print_counters(FILE *out, const struct view *view)
{
    struct record record = {.csv.file = out, .is_header = true};
    put_counter(&record, view, view->runs, NULL, NULL);
    EACH_RUN (run, view) {
        const struct result *result = run->result;
        for (size_t i = 0; i < result->counter_count; i++)
            put_counter(&record, view, run, &result->rows[result->counters[i].row],
                        &result->counters[i]);
    }
    return true;
}

static void put_offsets(json_t *offsets, const struct view *view, const struct result *result)
{
    for (size_t i = 0; i < result->offset_count; i++) {
        struct record item = record_append_object(offsets);
        put_cells(&item, view, key_columns, &result->rows[result->offsets[i].row]);
        put_cells(&item, view, offset_columns, &result->offsets[i]);
    }
}

static void put_result(struct record record, const struct view *view, const struct run *run)
{
    const struct result *result = run->result;
    record_string(&record, "result", result->name);
    put_origin(&record, view, run);
    struct record meta = record_add_object(&record, "meta");
    for (size_t i = 0; i < result->meta_count; i++)
        record_string(&meta, result->meta[i].key, result->meta[i].value);
    json_t *rows = record_add_array(&record, "rows"),
           *counters = record_add_array(&record, "counters");
    g_auto(auto_ranking) ranking = ranking_of(run, view->floor);
    EACH_ROW (row, result) {
        struct record item = record_append_object(rows);
        put_cells(&item, view, summary_columns, row);
        derived_put(&item, view, run, &ranking, row);
    }
    for (size_t i = 0; i < result->counter_count; i++) {
        struct record item = record_append_object(counters);
        put_cells(&item, view, key_columns, &result->rows[result->counters[i].row]);
        put_cells(&item, view, counter_columns, &result->counters[i]);
    }
    put_offsets(record_add_array(&record, "offsets"), view, result);
    clock_data_put(&record, view, run);
}

bool data_print_json(FILE *out, const struct view *view)
{
    struct record root = record_object();
    record_figure(&root, "format", RESULT_FORMAT);
    record_text(&root, "relative_to", view->unit_meaning);
    record_text(&root, "baseline", view->count > 1 ? view->baseline->result->name : NULL);
    json_t *results = record_add_array(&root, "results");
    EACH_RUN (run, view)
        put_result(record_append_object(results), view, run);
    bill_data_put(&root, view);
    record_print(out, &root, JSON_INDENT(2));
    fputc('\n', out);
    return true;
}
