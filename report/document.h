/*
 * What a command has to say, apart from its format. All text goes in raw, users' text too: the
 * renderers in report/render/ do all escaping, wrapping and fitting. There is no inline markup.
 *
 *     struct document doc = {0};
 *     doc_title(&doc, "%s against %s", base, new);
 *     struct table *table = doc_table(&doc);
 *     table_column(table, ALIGN_LEFT, "case");
 *     table_column(table, ALIGN_NUMBER, "ns");
 *     table_cell(table, "%s", name)->mark = MARK_BAD;    cells fill the rows in reading order
 *     table_estimate(table, row->figures.ns);
 *     render_text(stdout, &doc);
 *     doc_free(&doc);
 */
#ifndef REPORT_DOCUMENT_H
#define REPORT_DOCUMENT_H

#include <stdio.h>

#include "report/plot.h"
#include "results/columns.h"

/* Colour or weight, which a pipe and mail lack: the words must say it too. */
enum mark { MARK_NONE, MARK_GOOD, MARK_BAD, MARK_NOTICE, MARK_FAINT };
/* ALIGN_NUMBER lines up decimal points, and sorts by value on the page. */
enum align { ALIGN_LEFT, ALIGN_NUMBER };

struct cell {
    char *text;
    char *detail;  /* NULL, or a faint addition such as "±0.4" */
    char flags[8]; /* signs such as "*", which a note explains */
    enum mark mark;
};

struct table_column {
    char *title;
    enum align align;
    /* Too wide a table drops such columns from the right, then wraps words, then splits. */
    bool optional;
};

struct table {
    struct table_column *columns;
    size_t column_count;
    struct cell *cells;
    size_t cell_count;
    size_t key_columns; /* how many name the row, and so repeat in a split table; 1 at first */
    char *folded;       /* NULL, or the line under which the page folds the table away */
};

enum block_kind {
    BLOCK_HEADING,
    BLOCK_SUBHEADING,
    BLOCK_PARAGRAPH,
    BLOCK_ITEM,
    BLOCK_NOTE,
    BLOCK_CODE,
    BLOCK_TABLE,
    BLOCK_PLOT,
    BLOCK_ATTACHMENT
};

struct block {
    enum block_kind kind;
    char *text;
    enum mark mark;
    char *file_name;
    struct table *table;
    struct plot *plot;
};

/* Owns all it points to. Zeroed means empty. */
struct document {
    char *title; /* or NULL */
    struct block *blocks;
    size_t block_count;
};

void doc_title(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
void doc_heading(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
void doc_subheading(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* These two return the block, to be marked; its address holds until the next block is added. */
struct block *doc_paragraph(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Items in a row make one list. */
struct block *doc_item(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A line of small print under a table. */
void doc_note(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* One line of code; lines in a row make one block. */
void doc_code(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The address holds until doc_free(). A table without cells is left out. */
struct table *doc_table(struct document *doc);
/* The same holds for a plot without points. Only document_write() shows plots. */
struct plot *doc_plot(struct document *doc, enum plot_kind kind, const char *name,
                      const char *title, const char *caption);
/* A CSV file that the page holds for download. */
void doc_attach_csv(struct document *doc, const char *file_name, const char *csv);
void doc_free(struct document *doc);

/* The addresses of columns and cells hold until the next one is added. */
struct table_column *table_column(struct table *table, enum align align, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
struct cell *table_cell(struct table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The value, with the margin as its detail; "-" when unknown. */
struct cell *table_estimate(struct table *table, struct estimate estimate);
/* The same with a sign, for a difference. */
struct cell *table_difference(struct table *table, struct estimate estimate);
struct cell *table_number(struct table *table, double value);
/* Removes the columns after the first that hold nothing but "" and "-". */
void table_drop_empty_columns(struct table *table);

static inline size_t table_rows(const struct table *table)
{
    return table->column_count ? table->cell_count / table->column_count : 0;
}

static inline struct cell *table_at(const struct table *table, size_t row, size_t column)
{
    return &table->cells[row * table->column_count + column];
}

/* Write errors are left in `out`. */
void render_text(FILE *out, const struct document *doc); /* 100 columns; colour on a terminal */
void render_mail(FILE *out, const struct document *doc); /* ASCII, 72 columns */
void render_markdown(FILE *out, const struct document *doc);

/*
 * Writes index.html, report.md and each plot as SVG and PNG. `folder` is made if need be; an
 * earlier report in it is replaced, and nobody else's file. False has set fail_message().
 */
bool document_write(const struct document *doc, const char *folder);

#endif
