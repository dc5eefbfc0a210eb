/* CSV and JSON. Both take their names and values from the columns of summary.csv. */
#include <jansson.h>
#include <stdlib.h>

#include "report/export/export.h"
#include "results/columns.h"
#include "results/csv/write.h"
#include "util/fail.h"
#include "util/memory.h"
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

/* "" for a column that is left out. */
static struct words exported_name(const struct view *view, const struct column *column)
{
    if (!view->options->relative || column->kind <= COLUMN_COUNT)
        return words_of("%s", column->name);
    for (size_t i = 0; i < G_N_ELEMENTS(relative_names); i++)
        if (g_str_has_prefix(column->name, relative_names[i].start))
            return words_of("%s%s", relative_names[i].renamed,
                            column->name + strlen(relative_names[i].start));
    return (struct words){""};
}

/* The header if `row` is NULL. */
static void put_line(struct csv_writer *writer, const struct view *view, const char *first,
                     const struct row *row)
{
    csv_put_text(writer, first);
    for (size_t i = 0; i < summary_columns.count; i++) {
        const struct column *column = &summary_columns.items[i];
        const struct words name = exported_name(view, column);
        if (*name.text && row)
            csv_put_cells(writer, (struct columns){column, 1}, row);
        else if (*name.text)
            csv_put_text(writer, name.text);
    }
    csv_end_line(writer);
}

bool export_csv(FILE *out, const struct view *view)
{
    struct csv_writer writer = {.file = out};
    put_line(&writer, view, "result", NULL);
    for (const struct run *run = view->runs; run < view->runs + view->count; run++)
        for (size_t i = 0; i < run->result->row_count; i++)
            put_line(&writer, view, run->name, &run->result->rows[i]);
    return true;
}

bool export_counters_csv(FILE *out, const struct view *view)
{
    struct csv_writer writer = {.file = out};
    csv_put_text(&writer, "result");
    csv_put_names(&writer, key_columns);
    csv_put_names(&writer, counter_columns);
    csv_end_line(&writer);
    for (const struct run *run = view->runs; run < view->runs + view->count; run++) {
        for (size_t i = 0; i < run->result->counter_count; i++) {
            const struct counter *counter = &run->result->counters[i];
            csv_put_text(&writer, run->name);
            csv_put_cells(&writer, key_columns, &run->result->rows[counter->row]);
            csv_put_cells(&writer, counter_columns, counter);
            csv_end_line(&writer);
        }
    }
    return true;
}

/* JSON cannot hold bytes that are not UTF-8, so such text is escaped visibly. */
static json_t *text_value(const char *text)
{
    char *shown = text_printable(text);
    json_t *value = json_string(text) ?: json_string(shown);
    free(shown);
    return memory_require(value);
}

static void set_member(json_t *object, const char *name, json_t *value)
{
    char *shown = text_printable(name);
    memory_require(json_object_set_new(object, shown, value) == 0 ? object : NULL);
    free(shown);
}

static json_t *append_object(json_t *array)
{
    json_t *object = json_object();
    return memory_require(json_array_append_new(array, object) == 0 ? object : NULL);
}

static void set_cells(json_t *object, const struct view *view, struct columns columns,
                      const void *item)
{
    for (const struct column *column = columns.items; column < columns.items + columns.count;
         column++) {
        char buffer[CELL_SIZE];
        const char *cell = csv_cell(column, item, buffer);
        const struct words name = exported_name(view, column);
        if (*name.text)
            set_member(object, name.text,
                       !csv_is_number(column)         ? text_value(cell)
                       : !*cell                       ? json_null()
                       : column->kind <= COLUMN_COUNT ? json_integer(strtoll(cell, NULL, 10))
                                                      : json_real(strtod(cell, NULL)));
    }
}

static void set_result(json_t *object, const struct view *view, const struct run *run)
{
    const struct result *result = run->result;
    json_t *meta = json_object(), *rows = json_array(), *counters = json_array();
    set_member(object, "result", text_value(run->name));
    set_member(object, "meta", meta);
    set_member(object, "rows", rows);
    set_member(object, "counters", counters);
    for (size_t i = 0; i < result->meta_count; i++)
        set_member(meta, result->meta[i].key, text_value(result->meta[i].value));
    for (size_t i = 0; i < result->row_count; i++)
        set_cells(append_object(rows), view, summary_columns, &result->rows[i]);
    for (size_t i = 0; i < result->counter_count; i++) {
        json_t *counter = append_object(counters);
        set_cells(counter, view, key_columns, &result->rows[result->counters[i].row]);
        set_cells(counter, view, counter_columns, &result->counters[i]);
    }
}

bool export_json(FILE *out, const struct view *view)
{
    json_t *root = memory_require(json_object()), *results = json_array();
    set_member(root, "format", json_integer(RESULT_FORMAT));
    set_member(root, "relative_to",
               view->options->relative ? text_value(view->unit_meaning.text) : json_null());
    set_member(root, "results", results);
    for (size_t i = 0; i < view->count; i++)
        set_result(append_object(results), view, &view->runs[i]);
    const int error =
        json_dumpf(root, out, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_decref(root);
    fputc('\n', out);
    return !error || fail_errno("cannot write the JSON");
}
