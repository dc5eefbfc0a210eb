#include "report/render/data.h"

#include "report/render/bill_data.h"
#include "report/render/clock_data.h"
#include "report/render/record.h"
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

/* `counter` is NULL for a line of the summary. */
static void put_line(struct record *record, const struct view *view, const char *name,
                     const struct row *row, const struct counter *counter)
{
    record_string(record, "result", name);
    put_cells(record, view, counter ? key_columns : summary_columns, row);
    if (counter)
        put_cells(record, view, counter_columns, counter);
    record_end(record);
}

bool data_print_csv(FILE *out, const struct view *view)
{
    struct record record = {.csv.file = out, .is_header = true};
    put_line(&record, view, "", NULL, NULL);
    EACH_RUN (run, view)
        EACH_ROW (row, run->result)
            put_line(&record, view, run->result->name, row, NULL);
    return true;
}

bool data_print_counters(FILE *out, const struct view *view)
{
    struct record record = {.csv.file = out, .is_header = true};
    put_line(&record, view, "", NULL, &(struct counter){0});
    EACH_RUN (run, view) {
        const struct result *result = run->result;
        for (size_t i = 0; i < result->counter_count; i++)
            put_line(&record, view, result->name, &result->rows[result->counters[i].row],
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
    struct record meta = record_add_object(&record, "meta");
    for (size_t i = 0; i < result->meta_count; i++)
        record_string(&meta, result->meta[i].key, result->meta[i].value);
    json_t *rows = record_add_array(&record, "rows"),
           *counters = record_add_array(&record, "counters");
    EACH_ROW (row, result) {
        struct record item = record_append_object(rows);
        put_cells(&item, view, summary_columns, row);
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
    json_t *results = record_add_array(&root, "results");
    EACH_RUN (run, view)
        put_result(record_append_object(results), view, run);
    bill_data_put(&root, view);
    record_print(out, &root, JSON_INDENT(2));
    fputc('\n', out);
    return true;
}
