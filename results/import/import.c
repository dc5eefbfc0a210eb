/* Each column of each block becomes a result. */
#include "results/import/import.h"

#include "results/import/blocks.h"
#include "results/legacy.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/text.h"

/* In ns or calls per second; anything outside is a tool's rounding to 0, or a typing error. */
#define LEAST_FIGURE 1e-3
#define GREATEST_FIGURE 1e13

/* The function that a case calls, interned: clock_getres for clock-getres-tai. */
static const char *function_of(const char *case_name)
{
    const char *clock =
        g_str_has_prefix(case_name, "clock-") ? strchr(case_name + strlen("clock-"), '-') : NULL;
    g_autofree char *function =
        clock ? g_strndup(case_name, clock - case_name) : g_strdup(case_name);
    return text_intern(g_strdelimit(function, "-", '_'));
}

/* `missing` is the set of the functions that the block's notes say the vDSO lacks. */
static void fill_row(struct row *row, const struct figure_line *line, double figure,
                     GHashTable *missing)
{
    const bool may_be_missing = row_is_by(row, "vdso") && (line->times_a_stub || isnan(figure));
    const char *function = may_be_missing ? function_of(row->key.on[AXIS_CASE]) : NULL;
    if (g_hash_table_contains(missing, function)) {
        row_set_status(row, STATUS_UNAVAILABLE, REASON_NO_SYMBOL,
                       text_of("the vDSO has no %s", function));
    } else if (isnan(figure)) {
        row_set_status(row, STATUS_UNAVAILABLE, REASON_NOT_TESTED, "not tested");
    } else {
        row->quality = QUALITY_IMPORTED;
        *(line->is_throughput ? &row->figures.calls_per_s : &row->figures.ns.value) = figure;
    }
}

static bool add_rows(const struct figure_blocks *blocks, const struct figure_block *block,
                     size_t column, struct result *result)
{
    g_autoptr(GHashTable) missing = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < block->count; i++)
        if (block->lines[i].lacks_vdso)
            g_hash_table_add(missing, (char *)function_of(block->rows.items[i].on[AXIS_CASE]));
    g_auto(auto_strings) tools = {0};
    for (size_t i = 0; i < block->count; i++) {
        const struct figure_line *line = &block->lines[i];
        const double figure = block->figures[i * block->columns + column];
        if (figure < LEAST_FIGURE || figure > GREATEST_FIGURE) {
            blocks_warn(blocks, line->line,
                        "a figure is left out: it is 0, or too large to be a measurement");
            continue;
        }
        struct row *row = result_add_row(result, &block->rows.items[i]);
        legacy_complete(row);
        fill_row(row, line, figure, missing);
        strings_add_once(&tools, line->tool);
    }
    g_autofree char *source = strings_join(&tools, ", ");
    meta_set(result, "import.source", "%s", source);
    legacy_rename_imported(result);
    return result->row_count || fail("%s:%zu: no figure of this block can be a measurement",
                                     blocks->name, block->lines[0].line);
}

static size_t count_alike(const struct figure_blocks *blocks, const struct heading *heading,
                          bool in_section)
{
    size_t count = 0;
    for (size_t i = 0; i < blocks->count; i++)
        count += g_str_equal(blocks->items[i].heading.label, heading->label) &&
                 (!in_section || g_str_equal(blocks->items[i].heading.section, heading->section));
    return count;
}

/* The heading, with as much more as it takes to tell the block from the others. */
static const char *block_label(const struct figure_blocks *blocks, const struct figure_block *block)
{
    const struct heading *heading = &block->heading;
    const bool has_section =
        *heading->section && (heading->needs_section || count_alike(blocks, heading, false) > 1);
    const bool has_line =
        count_alike(blocks, heading, true) > 1 || (!*heading->label && blocks->count > 1);
    return text_of("%s%s%s", has_section ? text_of("%s: ", heading->section) : "",
                   *heading->label ? heading->label : file_base_name(blocks->name),
                   has_line ? text_of(", line %zu", block->lines[0].line) : "");
}

static const char *column_label(const struct figure_blocks *blocks,
                                const struct figure_block *block, size_t column)
{
    const char *label = block_label(blocks, block);
    if (block->columns == 1)
        return label;
    g_auto(auto_strings) titles = {0};
    heading_column_titles(block->above ? block->above->text : "", block->columns, &titles);
    if (!titles.count)
        return text_of("%s, column %zu", label, column + 1);
    if (blocks->count == 1)
        return text_intern(titles.items[column]);
    return block->above && block->heading.line == block->above->number
               ? text_of("%s, line %zu", titles.items[column], block->lines[0].line)
               : text_of("%s: %s", label, titles.items[column]);
}

bool import_text(FILE *file, const char *name, struct import *import)
{
    struct post post;
    struct figure_blocks blocks = {.name = name, .warnings = &import->warnings};
    bool imported = post_read(file, name, &post) && blocks_find(&post, &blocks);
    for (size_t i = 0; i < blocks.count; i++) {
        for (size_t column = 0; imported && column < blocks.items[i].columns; column++) {
            struct result *result = APPEND(import->results, import->count);
            meta_set(result, "label", "%s", column_label(&blocks, &blocks.items[i], column));
            meta_set(result, "method", "imported");
            imported = add_rows(&blocks, &blocks.items[i], column, result);
        }
    }
    blocks_free(&blocks);
    post_free(&post);
    if (!imported)
        import_free(import);
    return imported;
}

void import_free(struct import *import)
{
    for (size_t i = 0; i < import->count; i++)
        result_free(&import->results[i]);
    free(import->results);
    strings_free(&import->warnings);
    *import = (struct import){0};
}
