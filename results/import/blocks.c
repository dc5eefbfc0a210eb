/*
 * Any text, or a repeated row, ends a block. Afterwards, blocks that only prose divides are joined
 * again, provided that they have no row in common.
 */
#include "results/import/blocks.h"

#include "results/import/importer.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

enum { NOTE_LIMIT = 8, WARNING_LIMIT = 20, BLOCK_LIMIT = 1000, FIGURE_LIMIT = 100000 };

struct finder {
    const struct post *post;
    struct figure_blocks *blocks;
    const char *states[IMPORTER_LIMIT];
    struct outline outline;
    size_t figure_count;
    /* Since the last figures: */
    struct heading heading;          /* the best */
    const struct post_line *above;   /* the last text, or NULL */
    const char *missing[NOTE_LIMIT]; /* functions that the vDSO lacks, until their figures */
};

void blocks_warn(const struct figure_blocks *blocks, size_t line, const char *format, ...)
{
    g_autofree char *text = TEXT_OF_ARGUMENTS(format);
    const size_t count = blocks->warnings->count;
    if (count <= WARNING_LIMIT)
        strings_add_printf(blocks->warnings, "%s:%zu: %s", blocks->name, line,
                           count < WARNING_LIMIT ? text : "further warnings are not shown");
}

static void add_to_block(struct figure_block *block, struct key key, struct figure_line line,
                         const double *figures)
{
    size_t figure_count = block->count * block->columns;
    for (size_t i = 0; i < block->columns; i++)
        *APPEND(block->figures, figure_count) = figures[i];
    *APPEND(block->lines, block->count) = line;
    keys_add(&block->rows, key);
}

static void block_free(struct figure_block *block)
{
    free(block->lines);
    free(block->figures);
    keys_free(&block->rows);
}

static struct figure_block *last_block(const struct finder *finder)
{
    return finder->blocks->count ? &finder->blocks->items[finder->blocks->count - 1] : NULL;
}

static bool continues(const struct figure_block *earlier, const struct figure_block *later)
{
    /* Text that is quoted less deeply than the figures is a reply to them, not their heading. */
    const bool has_heading =
        later->heading.rank >= RANK_TITLE && later->heading.depth >= later->depth;
    if (!later->above || has_heading || earlier->depth != later->depth ||
        earlier->columns != later->columns)
        return false;
    for (size_t i = 0; i < later->count; i++)
        if (keys_has(&earlier->rows, later->rows.items[i]))
            return false;
    return true;
}

/* Called when the last block is complete. */
static void join_if_continued(struct finder *finder)
{
    struct figure_block *later = last_block(finder);
    if (finder->blocks->count < 2 || !continues(later - 1, later))
        return;
    blocks_warn(finder->blocks, later->lines[0].line,
                "read as more of the block above; if it is another kernel's, give it a heading");
    for (size_t i = 0; i < later->count; i++)
        add_to_block(later - 1, later->rows.items[i], later->lines[i],
                     later->figures + i * later->columns);
    block_free(later);
    finder->blocks->count--;
}

static bool start_block(struct finder *finder, size_t depth, size_t columns)
{
    join_if_continued(finder);
    if (finder->blocks->count == BLOCK_LIMIT)
        return fail("more blocks than the limit of %d", BLOCK_LIMIT);
    *APPEND(finder->blocks->items, finder->blocks->count) = (struct figure_block){
        .columns = columns,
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
    return function && g_str_has_prefix(name, function) &&
           (name[strlen(function)] == '-' || !name[strlen(function)]);
}

/* Starts a new block after text, at another depth of quoting, or when the first row comes again. */
static bool choose_block(struct finder *finder, size_t depth, struct key key, size_t columns)
{
    const struct figure_block *block = last_block(finder);
    const size_t earlier = block ? keys_find(&block->rows, key) : 0;
    if (!earlier || finder->above || block->depth != depth)
        return start_block(finder, depth, columns);
    if (earlier < block->count)
        return fail("%s by %s is also on line %zu, and it is unclear where the second block "
                    "starts: give each kernel's lines a heading",
                    key.on[AXIS_CASE], key.on[AXIS_PATH], block->lines[earlier].line);
    return columns == block->columns ||
           fail("%zu %s here and %zu on line %zu, so it is unclear which column is which: write "
                "\"not tested\" for a missing one",
                columns, columns == 1 ? "figure" : "figures", block->columns, block->lines[0].line);
}

static bool take_figures(struct finder *finder, const struct post_line *line,
                         const struct scanned_row *scanned)
{
    if (line->may_be_cut && g_ascii_isdigit(line->text[strlen(line->text) - 1]))
        return fail(
            "the text ends within a number, which may be cut short; if not, add a line end");
    finder->figure_count += scanned->column_count;
    if (finder->figure_count > FIGURE_LIMIT)
        return fail("more figures than the limit of %d", FIGURE_LIMIT);
    const struct key key =
        key_with_threads(key_usual(text_intern(scanned->name), scanned->path), scanned->threads);
    if (!choose_block(finder, line->depth, key, scanned->column_count))
        return false;
    struct figure_line taken = {line->number, scanned->tool, scanned->is_throughput,
                                scanned->times_a_stub, false};
    for (size_t i = 0; i < NOTE_LIMIT; i++) {
        if (is_case_of(scanned->name, finder->missing[i])) {
            finder->missing[i] = NULL;
            taken.lacks_vdso = true;
        }
    }
    add_to_block(last_block(finder), key, taken, scanned->figures);
    return true;
}

/* vdsotest prints its note before or after the figures that it concerns. `function` is interned. */
static void take_note(struct finder *finder, const char *function)
{
    struct figure_block *block = finder->above ? NULL : last_block(finder);
    if (block && is_case_of(block->rows.items[block->count - 1].on[AXIS_CASE], function)) {
        block->lines[block->count - 1].lacks_vdso = true;
        return;
    }
    size_t slot = 0;
    while (slot < NOTE_LIMIT - 1 && finder->missing[slot] && finder->missing[slot] != function)
        slot++;
    finder->missing[slot] = function;
}

static void take_text(struct finder *finder, size_t index)
{
    const struct heading heading = heading_read(finder->post, index, &finder->outline);
    if (heading.rank >= RANK_TITLE)
        memset(finder->missing, 0, sizeof finder->missing);
    heading_prefer(&finder->heading, &heading);
    finder->above = &finder->post->lines[index];
}

static bool take_line(struct finder *finder, size_t index)
{
    const struct post_line *line = &finder->post->lines[index];
    g_autofree char *plain = post_without_markup(line->text);
    const bool in_diff = plain[0] == '+' || plain[0] == '-';
    struct scanned_row scanned;
    const enum line_kind kind = importer_read(plain + in_diff, &scanned, finder->states);
    if (kind == LINE_FIGURES && in_diff)
        return fail(
            "a line of a diff, or a figure with a sign: put each side in a block of its own");
    if (kind == LINE_FIGURES)
        return take_figures(finder, line, &scanned);
    if (kind == LINE_NO_VDSO)
        take_note(finder, text_intern(scanned.name));
    if (kind == LINE_SKIPPED)
        blocks_warn(finder->blocks, line->number, "not read: %s", fail_message());
    if (kind == LINE_FOREIGN && importer_mentions_figure(line->text))
        blocks_warn(finder->blocks, line->number,
                    "not read: it mentions a figure, but not as the tool prints one");
    if (kind == LINE_FOREIGN && !heading_is_filler(line->text))
        take_text(finder, index);
    return kind != LINE_AMBIGUOUS;
}

bool blocks_find(const struct post *post, struct figure_blocks *blocks)
{
    struct finder finder = {.post = post, .blocks = blocks};
    for (size_t i = 0; i < post->count; i++)
        if (!take_line(&finder, i))
            return fail("%s:%zu: %s", blocks->name, post->lines[i].number, fail_message());
    join_if_continued(&finder);
    if (blocks->count)
        return true;
    if (blocks->warnings->count)
        return fail("nothing to import: %s", blocks->warnings->items[0]);
    g_autofree char *tools = importer_names();
    return fail("%s holds no figures of a tool that import knows: %s", blocks->name, tools);
}

void blocks_free(struct figure_blocks *blocks)
{
    for (size_t i = 0; i < blocks->count; i++)
        block_free(&blocks->items[i]);
    free(blocks->items);
}
