#include "report/table.h"

#include "report/number.h"
#include "util/memory.h"
#include "util/text.h"

void table_free(struct table *table)
{
    g_free(table->columns);
    g_free(table->cells);
    g_free(table);
}

struct table_column *table_column(struct table *table, enum align align, const char *format, ...)
{
    struct table_column *column = APPEND(table->columns, table->column_count);
    *column = (struct table_column){INTERNED_ARGUMENTS(format), align, .optional = false};
    return column;
}

void table_columns(struct table *table, enum align align, const char *const *titles)
{
    for (; *titles; titles++)
        table_column(table, align, "%s", *titles);
}

struct cell *table_cell(struct table *table, const char *format, ...)
{
    struct cell *cell = APPEND(table->cells, table->cell_count);
    cell->text = INTERNED_ARGUMENTS(format);
    return cell;
}

static struct cell *number_cell(struct table *table, struct number value, struct estimate estimate)
{
    struct cell *cell = table_cell(table, "%s", *value.text ? value.text : "-");
    if (!*value.text)
        cell->mark = MARK_FAINT;
    else if (estimate_has_interval(estimate))
        cell->detail = text_intern(number_half_width(estimate).text);
    return cell;
}

struct cell *table_estimate(struct table *table, struct estimate estimate)
{
    return number_cell(table, number_value(estimate), estimate);
}

struct cell *table_difference(struct table *table, struct estimate estimate)
{
    return number_cell(table, number_signed(estimate), estimate);
}

struct cell *table_bounded(struct table *table, struct estimate estimate, enum bound bound)
{
    return bound ? number_cell(table, number_bounded(estimate, bound), estimate_bare(NAN))
                 : table_estimate(table, estimate);
}

struct cell *table_bounded_difference(struct table *table, struct estimate estimate,
                                      enum bound bound)
{
    return bound
               ? number_cell(table, number_bounded_difference(estimate, bound), estimate_bare(NAN))
               : table_difference(table, estimate);
}

struct cell *table_bounded_percent(struct table *table, struct estimate percent, enum bound bound)
{
    return bound ? number_cell(table, number_bounded_percent(percent, bound), estimate_bare(NAN))
                 : table_difference(table, percent);
}

struct cell *table_count(struct table *table, struct estimate count, const char *sign)
{
    struct cell *cell = number_cell(table, number_count(count, sign), estimate_bare(NAN));
    if (estimate_half_width(count) > 0)
        cell->detail = text_intern(number_count_interval(count).text);
    return cell;
}

struct cell *table_verdict(struct table *table, enum verdict verdict)
{
    struct cell *cell = table_cell(table, "%s", verdict_name(verdict));
    cell->rank = verdict + 1;
    return cell;
}

struct cell *table_number(struct table *table, double value)
{
    return table_estimate(table, estimate_bare(value));
}

static bool column_is_empty(const struct table *table, size_t column)
{
    for (size_t row = 0; row < table_rows(table); row++) {
        const char *text = table_at(table, row, column)->text;
        if (*text && !g_str_equal(text, "-"))
            return false;
    }
    return true;
}

static void drop_column(struct table *table, size_t column)
{
    size_t kept = 0;
    for (size_t i = 0; i < table->cell_count; i++)
        if (i % table->column_count != column)
            table->cells[kept++] = table->cells[i];
    table->cell_count = kept;
    table->column_count--;
    memmove(&table->columns[column], &table->columns[column + 1],
            (table->column_count - column) * sizeof *table->columns);
    table->key_columns -= column < table->key_columns;
}

void table_drop_empty_columns(struct table *table)
{
    for (size_t column = table->column_count; column-- > 1;)
        if (column_is_empty(table, column))
            drop_column(table, column);
}
