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

struct builder {
    const char *name;
    const struct figure_blocks *blocks;
    struct import *import;
};

/* The function that a case calls, interned: clock_getres for clock-getres-tai. */
static const char *function_of(const char *case_name)
{
    const char *clock =
        g_str_has_prefix(case_name, "clock-") ? strchr(case_name + strlen("clock-"), '-') : NULL;
    g_autofree char *function =
        clock ? g_strndup(case_name, clock - case_name) : g_strdup(case_name);
    return text_intern(g_strdelimit(function, "-", '_'));
}

/* The set of the functions that the block's notes say the vDSO lacks. */
static GHashTable *missing_functions(const struct figure_block *block)
{
    GHashTable *missing = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < block->count; i++)
        if (block->lines[i].lacks_vdso)
            g_hash_table_add(missing, (char *)function_of(block->lines[i].scanned.name));
    return missing;
}

static void fill_row(struct row *row, const struct scanned_row *scanned, double figure,
                     GHashTable *missing)
{
    const char *function = function_of(scanned->name);
    const bool lacks_vdso =
        g_str_equal(scanned->path, "vdso") && g_hash_table_contains(missing, function);
    if (lacks_vdso && (scanned->times_a_stub || isnan(figure))) {
        g_autofree char *reason = g_strdup_printf("the vDSO has no %s", function);
        row_set_status(row, STATUS_UNAVAILABLE, REASON_NO_SYMBOL, reason);

    } else if (isnan(figure)) {
        row_set_status(row, STATUS_UNAVAILABLE, REASON_NOT_TESTED, "not tested");
    } else {
        row->quality = QUALITY_IMPORTED;
        *(scanned->is_throughput ? &row->figures.calls_per_s : &row->figures.ns.value) = figure;
    }
}

static bool add_rows(const struct builder *builder, const struct figure_block *block, size_t column,
                     struct result *result)
{
    g_autoptr(GHashTable) missing = missing_functions(block);
    g_auto(auto_strings) tools = {0};
    for (size_t i = 0; i < block->count; i++) {
        const struct figure_line *line = &block->lines[i];
        const double figure = line->scanned.figures[column];
        if (figure < LEAST_FIGURE || figure > GREATEST_FIGURE) {
            blocks_warn(&builder->import->warnings, builder->name, line->line,
                        "a figure is left out: it is 0, or too large to be a measurement");
            continue;
        }
        struct row *row = result_add_row(result, &block->rows.items[i]);
        legacy_complete(row);
        fill_row(row, &line->scanned, figure, missing);
        strings_add_once(&tools, line->scanned.tool);
    }
    g_autofree char *source = strings_join(&tools, ", ");
    meta_set(result, "import.source", "%s", source);

    return result->row_count || fail("%s:%zu: no figure of this block can be a measurement",
                                     builder->name, block->lines[0].line);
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
static char *block_label(const struct builder *builder, const struct figure_block *block)
{
    const struct heading *heading = &block->heading;
    const bool has_section =
        *heading->section &&
        (heading->needs_section || count_alike(builder->blocks, heading, false) > 1);
    char *label =
        g_strdup_printf("%s%s%s", has_section ? heading->section : "", has_section ? ": " : "",
                        *heading->label ? heading->label : file_base_name(builder->name));
    if (count_alike(builder->blocks, heading, true) > 1 ||
        (!*heading->label && builder->blocks->count > 1))
        text_append(&label, ", line %zu", block->lines[0].line);
    return label;
}

static bool add_results(const struct builder *builder, const struct figure_block *block)
{
    const size_t columns = block->lines[0].scanned.column_count;
    g_autofree char *label = block_label(builder, block);
    g_auto(auto_strings) titles = {0};
    if (columns > 1 && block->above)
        heading_column_titles(block->above->text, columns, &titles);
    bool added = true;
    for (size_t column = 0; column < columns && added; column++) {
        struct result *result = APPEND(builder->import->results, builder->import->count);
        if (titles.count && builder->blocks->count == 1)
            meta_set(result, "label", "%s", titles.items[column]);
        else if (titles.count && block->heading.line != block->above->number)
            meta_set(result, "label", "%s: %s", label, titles.items[column]);
        else if (titles.count)
            meta_set(result, "label", "%s, line %zu", titles.items[column], block->lines[0].line);
        else if (columns > 1)
            meta_set(result, "label", "%s, column %zu", label, column + 1);
        else
            meta_set(result, "label", "%s", label);
        meta_set(result, "method", "imported");
        added = add_rows(builder, block, column, result);
    }

    return added;
}

bool import_text(FILE *file, const char *name, struct import *import)
{
    struct post post = {0};
    struct figure_blocks blocks = {0};
    const struct builder builder = {name, &blocks, import};
    bool imported =
        post_read(file, name, &post) && blocks_find(&post, name, &blocks, &import->warnings);
    for (size_t i = 0; i < blocks.count && imported; i++)
        imported = add_results(&builder, &blocks.items[i]);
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
