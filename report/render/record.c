#include "report/render/record.h"

#include "util/memory.h"
#include "util/text.h"

enum { REAL_DIGITS = 15 };

/* JSON holds only UTF-8, so other bytes are spelled out. */
static json_t *string_value(const char *text)
{
    g_autofree char *shown = g_utf8_validate(text, -1, NULL) ? NULL : text_printable(text);
    return json_string(shown ?: text);
}

static json_t *set(struct record *record, const char *name, json_t *value)
{
    g_autofree char *shown = text_printable(name);
    return memory_require(json_object_set_new(record->object, shown, value) == 0 ? value : NULL);
}

static json_t *append(json_t *array, json_t *value)
{
    return memory_require(json_array_append_new(array, value) == 0 ? value : NULL);
}

void record_string(struct record *record, const char *name, const char *text)
{
    if (record->object)
        set(record, name, string_value(text));
    else
        csv_put_text(&record->csv, record->is_header ? name : text);
}

void record_text(struct record *record, const char *name, const char *text)
{
    if (record->object && !(text && *text))
        set(record, name, json_null());
    else
        record_string(record, name, text);
}

static json_t *number_value(const char *cell, bool whole)
{
    const double value = strtod(cell, NULL);
    return !*cell ? json_null() : whole ? json_integer((json_int_t)value) : json_real(value);
}

void record_figure(struct record *record, const char *name, double figure)
{
    if (record->is_header) {
        record_string(record, name, "");
    } else if (!record->object) {
        csv_put_figure(&record->csv, figure);
    } else {
        char buffer[CELL_SIZE];
        const char *cell = csv_figure_cell(figure, buffer);
        set(record, name, number_value(cell, fabs(figure) < 1e15 && !strchr(cell, '.')));
    }
}

void record_estimate(struct record *record, const char *name, struct estimate estimate)
{
    g_autofree char *lo = g_strconcat(name, "_lo", NULL), *hi = g_strconcat(name, "_hi", NULL);
    record_figure(record, name, estimate.value);
    record_figure(record, lo, estimate.lo);
    record_figure(record, hi, estimate.hi);
}

void record_cell(struct record *record, const char *name, const struct column *column,
                 const void *item)
{
    char buffer[CELL_SIZE];
    if (record->is_header)
        record_string(record, name, "");
    else if (!record->object)
        csv_put_cells(&record->csv, (struct columns){column, 1}, item);
    else if (csv_is_number(column))
        set(record, name,
            number_value(csv_cell(column, item, buffer), column->kind <= COLUMN_COUNT));
    else
        record_string(record, name, csv_cell(column, item, buffer));
}

void record_end(struct record *record)
{
    if (!record->object)
        csv_end_line(&record->csv);
    record->is_header = false;
}

struct record record_object(void)
{
    return (struct record){.object = memory_require(json_object())};
}

void record_flag(struct record *record, const char *name, bool flag)
{
    set(record, name, json_boolean(flag));
}

struct record record_add_object(struct record *record, const char *name)
{
    return (struct record){.object = set(record, name, json_object())};
}

json_t *record_add_array(struct record *record, const char *name)
{
    return set(record, name, json_array());
}

struct record record_append_object(json_t *array)
{
    return (struct record){.object = append(array, json_object())};
}

void record_append_text(json_t *array, const char *text)
{
    append(array, string_value(text));
}

void record_print(FILE *out, struct record *record, size_t jansson_flags)
{
    const size_t flags = jansson_flags | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(REAL_DIGITS);
    g_autofree char *text = memory_require(json_dumps(record->object, flags));
    fputs(text, out);
    json_decref(record->object);
}
