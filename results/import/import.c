/* Each column of each block becomes a result. */
#include "results/import/import.h"

#include "results/import/importer.h"
#include "results/import/labels.h"
#include "results/import/reading.h"
#include "results/legacy.h"
#include "results/meta.h"
#include "util/fail.h"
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

/* What a case crosses on every machine. Whether a call entered the kernel, the text does not say.
 */
static enum crossing crossing_of(const char *case_name)
{
    return g_str_has_prefix(case_name, "switch-") ? CROSSING_SWITCH
           : g_str_equal(case_name, "page-fault") ? CROSSING_FAULT
           : g_str_equal(case_name, "signal")     ? CROSSING_SIGNAL
                                                  : CROSSING_UNKNOWN;
}

/* `missing` is the set of the functions that the block's notes say the vDSO lacks. */
static void fill_row(struct row *row, const struct figure_line *line, double figure,
                     GHashTable *missing)
{
    const bool may_be_missing = row_is_by(row, "vdso") && (line->times_a_stub || isnan(figure));
    const char *function = may_be_missing ? function_of(row->key.on[AXIS_CASE]) : NULL;
    if (line->failed) {
        row_set_status(row, STATUS_FAILED, REASON_WORKER_FAULT, "its test case failed");
    } else if (g_hash_table_contains(missing, function)) {
        row_set_status(row, STATUS_UNAVAILABLE, REASON_NO_SYMBOL,
                       text_of("the vDSO has no %s", function));
    } else if (isnan(figure)) {
        row_set_status(row, STATUS_UNAVAILABLE, REASON_NOT_TESTED, "not tested");
    } else {
        row->quality = QUALITY_IMPORTED;
        *(line->is_throughput ? &row->figures.calls_per_s : &row->figures.ns.value) = figure;
    }
}

static void add_rows(const struct figure_block *block, size_t column, struct result *result,
                     struct import_warnings *warnings)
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
            warnings_add(warnings, line->line,
                         "a figure is left out: it is 0, or too large to be a measurement; correct "
                         "it, or write \"not tested\"");
            continue;
        }
        struct row *row = result_add_row(result, &block->rows.items[i]);
        legacy_complete(row);
        row->traits.crossing = crossing_of(row->key.on[AXIS_CASE]);
        fill_row(row, line, figure, missing);
        strings_add_once(&tools, line->tool);
    }
    g_autofree char *source = strings_join(&tools, ", ");
    meta_set(result, "import.source", "%s", source);
    legacy_rename_imported(result);
}

static bool add_results(const struct figure_blocks *blocks, const char *name, struct import *import,
                        struct import_warnings *warnings)
{
    g_auto(auto_strings) labels = {0};
    labels_make(blocks, name, &labels, warnings);
    for (size_t i = 0; i < blocks->count; i++) {
        const struct figure_block *block = &blocks->items[i];
        for (size_t column = 0; column < block->columns; column++) {
            struct result *result = APPEND(import->results, import->count);
            meta_set(result, "label", "%s", labels.items[import->count - 1]);
            meta_set(result, "method", "imported");
            add_rows(block, column, result, warnings);
            if (!result->row_count)
                return fail("%s:%zu: no figure of this block can be a measurement", name,
                            block->lines[0].line);
        }
    }
    return true;
}

static bool fail_for_no_figures(const char *name, struct strings *warnings)
{
    g_autofree char *tools = importer_names();
    if (!warnings->count)
        return fail("%s holds no figures of a tool that import knows: %s", name, tools);
    if (warnings->count > 1)
        return fail("nothing to import: no line of %s could be read", name);
    fail_set(false, "nothing to import: %s", warnings->items[0]);
    strings_free(warnings);
    return false;
}

bool import_text(FILE *file, const char *name, struct import *import)
{
    struct post post;
    struct figure_blocks blocks = {0};
    struct import_warnings warnings = {0};
    const bool read = post_read(file, name, &post, &warnings) &&
                      reading_find_blocks(&post, name, &blocks, &warnings) &&
                      add_results(&blocks, name, import, &warnings);
    warnings_finish(&warnings, name, &import->warnings);
    blocks_free(&blocks);
    post_free(&post);
    if (!read)
        import_free(import);
    return read && (import->count || fail_for_no_figures(name, &import->warnings));
}

void import_free(struct import *import)
{
    for (size_t i = 0; i < import->count; i++)
        result_free(&import->results[i]);
    free(import->results);
    strings_free(&import->warnings);
    *import = (struct import){0};
}
