/*
 * Any text, or a repeated row, ends a block. Afterwards, blocks that only prose divides are joined
 * again, provided that they have no row in common.
 */
#include "results/import/blocks.h"

#include <ctype.h>
#include <stdlib.h>

#include "results/import/importer.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

static const struct importer *const importers[] = {
    &vdsotest_importer,
    &perf_bench_importer,
    &getrandom_importer,
};

enum { NOTE_LIMIT = 8, WARNING_LIMIT = 20, BLOCK_LIMIT = 1000, FIGURE_LIMIT = 100000 };

struct finder {
    const struct post *post;
    const char *name;
    struct blocks *blocks;
    struct strings *warnings;
    char memories[G_N_ELEMENTS(importers)][NAME_SIZE];
    struct outline outline;
    size_t figure_count;
    /* Since the last figures: */
    struct heading heading;              /* the best */
    const struct post_line *above;       /* the last text, or NULL */
    char missing[NOTE_LIMIT][NAME_SIZE]; /* functions that the vDSO lacks, until their figures */
};

void warn_of_line(struct strings *warnings, const char *name, size_t line, const char *text)
{
    if (warnings->count > WARNING_LIMIT)
        return;
    if (warnings->count == WARNING_LIMIT)
        text = "further warnings are not shown";
    *APPEND(warnings->items, warnings->count) = g_strdup_printf("%s:%zu: %s", name, line, text);
}

static char *row_name(const struct reading *reading)
{
    return g_strdup_printf("%s by %s, %u", reading->name, reading->path, reading->threads);
}

/* The line on which `block` has this row, or 0. */
static size_t line_of_row(const struct block *block, const struct reading *reading)
{
    char *name = row_name(reading);
    size_t line = 0;
    text_map_find(&block->rows, name, &line);
    free(name);
    return line;
}

static void add_to_block(struct block *block, const struct figure_line *line)
{
    char *name = row_name(&line->reading);
    text_map_add(&block->rows, name, &(size_t){line->line});
    free(name);
    *APPEND(block->lines, block->count) = *line;
}

static void block_free(struct block *block)
{
    free(block->lines);
    text_map_free(&block->rows);
}

static struct block *last_block(const struct finder *finder)
{
    return finder->blocks->count ? &finder->blocks->items[finder->blocks->count - 1] : NULL;
}

static bool continues(const struct block *earlier, const struct block *later)
{
    /* What a reply says between quoted lines is no heading of theirs. */
    const bool has_heading =
        later->heading.rank >= RANK_TITLE && later->heading.depth >= later->depth;
    if (!later->above || has_heading || earlier->depth != later->depth ||
        earlier->lines[0].reading.column_count != later->lines[0].reading.column_count)
        return false;
    for (size_t i = 0; i < later->count; i++)
        if (line_of_row(earlier, &later->lines[i].reading))
            return false;
    return true;
}

/* Called when the last block is complete. */
static void join_if_continued(struct finder *finder)
{
    struct block *later = last_block(finder);
    if (finder->blocks->count < 2 || !continues(later - 1, later))
        return;
    warn_of_line(finder->warnings, finder->name, later->lines[0].line,
                 "read as more of the block above; if it is another kernel's, give it a heading");
    for (size_t i = 0; i < later->count; i++)
        add_to_block(later - 1, &later->lines[i]);
    block_free(later);
    *later = (struct block){0};
    finder->blocks->count--;
}

static bool start_block(struct finder *finder, size_t depth)
{
    join_if_continued(finder);
    if (finder->blocks->count == BLOCK_LIMIT)
        return fail("more blocks than the limit of %d", BLOCK_LIMIT);
    *APPEND(finder->blocks->items, finder->blocks->count) = (struct block){
        .depth = depth,
        .heading = finder->heading,
        .above = finder->above,
    };
    finder->heading = (struct heading){0};
    finder->above = NULL;
    return true;
}

/* Whether `name` is a case of `function`: clock-getres-tai is one of clock-getres. */
static bool is_case_of(const char *name, const char *function)
{
    return *function && g_str_has_prefix(name, function) &&
           (name[strlen(function)] == '-' || !name[strlen(function)]);
}

/* Sees to it that the last block is the one for these figures. */
static bool choose_block(struct finder *finder, const struct post_line *line,
                         const struct reading *reading)
{
    const struct block *block = last_block(finder);
    if (!block || finder->above || block->depth != line->depth)
        return start_block(finder, line->depth);
    const struct figure_line *first = &block->lines[0];
    const size_t earlier = line_of_row(block, reading);
    if (earlier == first->line)
        return start_block(finder, line->depth);
    if (earlier)
        return fail("%s by %s is also on line %zu, and it is unclear where the second block "
                    "starts: give each kernel's lines a heading",
                    reading->name, reading->path, earlier);
    return reading->column_count == first->reading.column_count ||
           fail("%zu %s here and %zu on line %zu, so it is unclear which column is which: write "
                "\"not tested\" for a missing one",
                reading->column_count, reading->column_count == 1 ? "figure" : "figures",
                first->reading.column_count, first->line);
}

static bool take_figures(struct finder *finder, const struct post_line *line,
                         const struct reading *reading, const char *tool)
{
    if (line->may_be_cut && isdigit((unsigned char)line->text[strlen(line->text) - 1]))
        return fail(
            "the text ends within a number, which may be cut short; if not, add a line end");
    finder->figure_count += reading->column_count;
    if (finder->figure_count > FIGURE_LIMIT)
        return fail("more figures than the limit of %d", FIGURE_LIMIT);
    if (!choose_block(finder, line, reading))
        return false;
    bool lacks_vdso = false;
    for (size_t i = 0; i < NOTE_LIMIT; i++) {
        if (is_case_of(reading->name, finder->missing[i])) {
            finder->missing[i][0] = '\0';
            lacks_vdso = true;
        }
    }
    add_to_block(last_block(finder),
                 &(struct figure_line){*reading, tool, line->number, lacks_vdso});
    return true;
}

/* vdsotest prints its note before or after the figures that it concerns. */
static void take_note(struct finder *finder, const char function[NAME_SIZE])
{
    struct block *block = finder->above ? NULL : last_block(finder);
    if (block && is_case_of(block->lines[block->count - 1].reading.name, function)) {
        block->lines[block->count - 1].lacks_vdso = true;
        return;
    }
    size_t slot = 0;
    while (slot < NOTE_LIMIT - 1 && *finder->missing[slot] &&
           !g_str_equal(finder->missing[slot], function))
        slot++;
    memcpy(finder->missing[slot], function, NAME_SIZE);
}

static void take_text(struct finder *finder, size_t index)
{
    const struct heading heading = read_heading(finder->post, index, &finder->outline);
    if (heading.rank >= RANK_TITLE)
        memset(finder->missing, 0, sizeof finder->missing);
    prefer_heading(&finder->heading, &heading);
    finder->above = &finder->post->lines[index];
}

static bool has_telltale(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
        for (const char *const *telltale = importers[i]->telltales; *telltale; telltale++)
            if (strstr(text, *telltale) && strpbrk(text, "0123456789"))
                return true;
    return false;
}

static enum line_kind offer(struct finder *finder, const char *text, struct reading *reading,
                            const char **tool)
{
    enum line_kind kind = LINE_FOREIGN;
    for (size_t i = 0; i < G_N_ELEMENTS(importers) && kind == LINE_FOREIGN; i++) {
        *reading = (struct reading){.threads = 1};
        *tool = importers[i]->name;
        kind = importers[i]->read(text, reading, finder->memories[i]);
    }
    return kind;
}

static enum line_kind classify(struct finder *finder, const char *text, struct reading *reading,
                               const char **tool)
{
    char *plain = without_markup(text);
    const bool in_diff = plain[0] == '+' || plain[0] == '-';
    enum line_kind kind = offer(finder, plain + in_diff, reading, tool);
    if (in_diff && kind == LINE_FIGURES) {
        fail_set(false,
                 "a line of a diff, or a figure with a sign: put each side in a block of its own");
        kind = LINE_AMBIGUOUS;
    }
    free(plain);
    return kind;
}

static void warn_not_read(struct finder *finder, size_t line, const char *reason)
{
    char *text = g_strdup_printf("not read: %s", reason);
    warn_of_line(finder->warnings, finder->name, line, text);
    free(text);
}

static bool take_line(struct finder *finder, size_t index)
{
    const struct post_line *line = &finder->post->lines[index];
    struct reading reading;
    const char *tool;
    const enum line_kind kind = classify(finder, line->text, &reading, &tool);
    if (kind == LINE_FIGURES)
        return take_figures(finder, line, &reading, tool);
    if (kind == LINE_NO_VDSO)
        take_note(finder, reading.name);
    if (kind == LINE_SKIPPED)
        warn_not_read(finder, line->number, fail_message());
    if (kind == LINE_FOREIGN && has_telltale(line->text))
        warn_not_read(finder, line->number, "it mentions a figure, but not as the tool prints one");
    if (kind == LINE_FOREIGN && !is_filler(line->text))
        take_text(finder, index);
    return kind != LINE_AMBIGUOUS;
}

bool find_blocks(const struct post *post, const char *name, struct blocks *blocks,
                 struct strings *warnings)
{
    struct finder finder = {.post = post, .name = name, .blocks = blocks, .warnings = warnings};
    for (size_t i = 0; i < post->count; i++)
        if (!take_line(&finder, i))
            return fail("%s:%zu: %s", name, post->lines[i].number, fail_message());
    join_if_continued(&finder);
    if (blocks->count)
        return true;
    if (warnings->count)
        return fail("nothing to import: %s", warnings->items[0]);
    char *tools = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
        text_append(&tools, "%s%s", i ? ", " : "", importers[i]->name);
    fail_set(false, "%s holds no figures of a tool that import knows: %s", name, tools);
    free(tools);
    return false;
}

void blocks_free(struct blocks *blocks)
{
    for (size_t i = 0; i < blocks->count; i++)
        block_free(&blocks->items[i]);
    free(blocks->items);
    *blocks = (struct blocks){0};
}
