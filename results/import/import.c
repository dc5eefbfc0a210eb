/* Each column of each block becomes a result. */
#include "results/import/import.h"

#include <stdlib.h>

#include "results/import/blocks.h"
#include "results/legacy.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/text.h"

/* In ns or calls per second; anything outside is a tool's rounding to 0, or a slip. */
#define LEAST_FIGURE 1e-3
#define GREATEST_FIGURE 1e13

struct builder {
    const char *name;
    const struct blocks *blocks;
    struct import *import;
};

/* What a case calls: the name of clock-getres-tai's function is its first two words. */
static char *function_of(const char *case_name)
{
    const char *clock =
        g_str_has_prefix(case_name, "clock-") ? strchr(case_name + strlen("clock-"), '-') : NULL;
    char *function = clock ? g_strndup(case_name, clock - case_name) : g_strdup(case_name);
    for (char *hyphen; (hyphen = strchr(function, '-'));)
        *hyphen = '_';
    return function;
}

static void find_missing_functions(const struct block *block, struct text_map *missing)
{
    for (size_t i = 0; i < block->count; i++) {
        char *function = function_of(block->lines[i].reading.name);
        if (block->lines[i].lacks_vdso)
            text_map_add(missing, function, &(size_t){0});
        free(function);
    }
}

static void fill_row(struct row *row, const struct reading *reading, double figure,
                     const struct text_map *missing)
{
    char *function = function_of(reading->name);
    const bool lacks_vdso =
        g_str_equal(reading->path, "vdso") && text_map_find(missing, function, &(size_t){0});
    if (lacks_vdso && (reading->times_a_stub || isnan(figure))) {
        char *reason = g_strdup_printf("the vDSO has no %s", function);
        row_set_status(row, STATUS_UNAVAILABLE, REASON_NO_SYMBOL, reason);
        free(reason);
    } else if (isnan(figure)) {
        row_set_status(row, STATUS_UNAVAILABLE, REASON_NOT_TESTED, "not tested");
    } else {
        row->quality = QUALITY_IMPORTED;
        *(reading->is_throughput ? &row->figures.calls_per_s : &row->figures.ns.value) = figure;
    }
    free(function);
}

static bool add_rows(const struct builder *builder, const struct block *block, size_t column,
                     struct result *result)
{
    struct text_map missing = {0};
    struct strings tools = {0};
    find_missing_functions(block, &missing);
    for (size_t i = 0; i < block->count; i++) {
        const struct figure_line *line = &block->lines[i];
        const double figure = line->reading.figures[column];
        if (figure < LEAST_FIGURE || figure > GREATEST_FIGURE) {
            warn_of_line(&builder->import->warnings, builder->name, line->line,
                         "a figure is left out: it is 0, or too large to be a measurement");
            continue;
        }
        const struct key key = key_with_threads(key_usual(line->reading.name, line->reading.path),
                                                line->reading.threads);
        struct row *row = result_add_row(result, &key);
        legacy_complete(row);
        fill_row(row, &line->reading, figure, &missing);
        if (!strings_contain(&tools, line->tool))
            strings_add(&tools, line->tool);
    }
    char *source = strings_join(&tools, ", ");
    meta_set(result, "import.source", "%s", source);
    free(source);
    strings_free(&tools);
    text_map_free(&missing);
    return result->row_count || fail("%s:%zu: no figure of this block can be a measurement",
                                     builder->name, block->lines[0].line);
}

static size_t count_alike(const struct blocks *blocks, const struct heading *heading,
                          bool in_section)
{
    size_t count = 0;
    for (size_t i = 0; i < blocks->count; i++)
        count += g_str_equal(blocks->items[i].heading.label, heading->label) &&
                 (!in_section || g_str_equal(blocks->items[i].heading.section, heading->section));
    return count;
}

/* The heading, with as much more as it takes to tell the block from the others. */
static char *block_label(const struct builder *builder, const struct block *block)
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

static bool add_results(const struct builder *builder, const struct block *block)
{
    const size_t columns = block->lines[0].reading.column_count;
    char *label = block_label(builder, block);
    struct strings titles = {0};
    if (columns > 1 && block->above)
        read_column_titles(block->above->text, columns, &titles);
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
    strings_free(&titles);
    free(label);
    return added;
}

bool import_text(FILE *file, const char *name, struct import *import)
{
    struct post post = {0};
    struct blocks blocks = {0};
    const struct builder builder = {name, &blocks, import};
    bool imported =
        post_read(file, name, &post) && find_blocks(&post, name, &blocks, &import->warnings);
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
