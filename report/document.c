#include "report/document.h"

#include <stdlib.h>

#include "report/number.h"
#include "util/memory.h"

/* Formats the variable arguments of the function that it stands in. */
#define FORMATTED(format)                                                                          \
    ({                                                                                             \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        char *formatted = g_strdup_vprintf(format, arguments);                                     \
        va_end(arguments);                                                                         \
        formatted;                                                                                 \
    })

static struct block *add_block(struct document *doc, enum block_kind kind, char *text)
{
    struct block *block = APPEND(doc->blocks, doc->block_count);
    block->kind = kind;
    block->text = text;
    return block;
}

void doc_title(struct document *doc, const char *format, ...)
{
    char *title = FORMATTED(format);
    free(doc->title);
    doc->title = title;
}

void doc_heading(struct document *doc, const char *format, ...)
{
    add_block(doc, BLOCK_HEADING, FORMATTED(format));
}

void doc_subheading(struct document *doc, const char *format, ...)
{
    add_block(doc, BLOCK_SUBHEADING, FORMATTED(format));
}

struct block *doc_paragraph(struct document *doc, const char *format, ...)
{
    return add_block(doc, BLOCK_PARAGRAPH, FORMATTED(format));
}

struct block *doc_item(struct document *doc, const char *format, ...)
{
    return add_block(doc, BLOCK_ITEM, FORMATTED(format));
}

void doc_note(struct document *doc, const char *format, ...)
{
    add_block(doc, BLOCK_NOTE, FORMATTED(format))->mark = MARK_FAINT;
}

void doc_code(struct document *doc, const char *format, ...)
{
    add_block(doc, BLOCK_CODE, FORMATTED(format));
}

struct table *doc_table(struct document *doc)
{
    struct table *table = g_malloc0_n(1, sizeof *table);
    table->key_columns = 1;
    add_block(doc, BLOCK_TABLE, NULL)->table = table;
    return table;
}

struct plot *doc_plot(struct document *doc, enum plot_kind kind, const char *name,
                      const char *title, const char *caption)
{
    struct plot *plot = g_malloc0_n(1, sizeof *plot);
    *plot = (struct plot){.kind = kind,
                          .name = g_strdup(name),
                          .title = g_strdup(title),
                          .caption = g_strdup(caption),
                          .value_label = "",
                          .x_label = "",
                          .reference = NAN};
    add_block(doc, BLOCK_PLOT, NULL)->plot = plot;
    return plot;
}

void doc_attach_csv(struct document *doc, const char *file_name, const char *csv)
{
    add_block(doc, BLOCK_ATTACHMENT, g_strdup(csv))->file_name = g_strdup(file_name);
}

static void cell_free(struct cell *cell)
{
    free(cell->text);
    free(cell->detail);
}

static void table_free(struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        free(table->columns[i].title);
    for (size_t i = 0; i < table->cell_count; i++)
        cell_free(&table->cells[i]);
    free(table->columns);
    free(table->cells);
    free(table->folded);
    free(table);
}

void doc_free(struct document *doc)
{
    for (size_t i = 0; i < doc->block_count; i++) {
        struct block *block = &doc->blocks[i];
        if (block->table)
            table_free(block->table);
        if (block->plot)
            plot_free(block->plot);
        free(block->text);
        free(block->file_name);
    }
    free(doc->blocks);
    free(doc->title);
    *doc = (struct document){0};
}

struct table_column *table_column(struct table *table, enum align align, const char *format, ...)
{
    struct table_column *column = APPEND(table->columns, table->column_count);
    column->title = FORMATTED(format);
    column->align = align;
    return column;
}

struct cell *table_cell(struct table *table, const char *format, ...)
{
    struct cell *cell = APPEND(table->cells, table->cell_count);
    cell->text = FORMATTED(format);
    return cell;
}

static struct cell *number_cell(struct table *table, struct number value, struct estimate estimate)
{
    struct cell *cell = table_cell(table, "%s", *value.text ? value.text : "-");
    if (!*value.text)
        cell->mark = MARK_FAINT;
    else if (has_interval(estimate))
        cell->detail = g_strdup(number_margin(estimate).text);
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

struct cell *table_number(struct table *table, double value)
{
    return table_estimate(table, without_interval(value));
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
    for (size_t i = 0; i < table->cell_count; i++) {
        if (i % table->column_count == column)
            cell_free(&table->cells[i]);
        else
            table->cells[kept++] = table->cells[i];
    }
    table->cell_count = kept;
    free(table->columns[column].title);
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
