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
    const char *name;
    struct figure_blocks *blocks;
    struct strings *warnings;
    struct importer_states states;
    struct outline outline;
    size_t figure_count;
    /* Since the last figures: */
    struct heading heading;        /* the best */
    const struct post_line *above; /* the last text, or NULL */
    char missing[NOTE_LIMIT]
                [SCAN_NAME_SIZE]; /* functions that the vDSO lacks, until their figures */
};

void blocks_warn(struct strings *warnings, const char *name, size_t line, const char *text)
{
    if (warnings->count > WARNING_LIMIT)
        return;
    if (warnings->count == WARNING_LIMIT)
        text = "further warnings are not shown";
    strings_add_printf(warnings, "%s:%zu: %s", name, line, text);
}

static struct key key_of(const struct scanned_row *row)
{
    return key_with_threads(key_usual(text_intern(row->name), row->path), row->threads);
}

/* The line on which `block` has this row, or 0. */
static size_t line_of_row(const struct figure_block *block, const struct scanned_row *scanned)
{
    const size_t position = keys_find(&block->rows, key_of(scanned));
    return position < block->count ? block->lines[position].line : 0;
}

static void add_to_block(struct figure_block *block, const struct figure_line *line)
{
    keys_add(&block->rows, key_of(&line->scanned));
    *APPEND(block->lines, block->count) = *line;
}

static void block_free(struct figure_block *block)
{
    free(block->lines);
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
        earlier->lines[0].scanned.column_count != later->lines[0].scanned.column_count)
        return false;
    for (size_t i = 0; i < later->count; i++)
        if (line_of_row(earlier, &later->lines[i].scanned))
            return false;
    return true;
}

/* Called when the last block is complete. */
static void join_if_continued(struct finder *finder)
{
    struct figure_block *later = last_block(finder);
    if (finder->blocks->count < 2 || !continues(later - 1, later))
        return;
    blocks_warn(finder->warnings, finder->name, later->lines[0].line,
                "read as more of the block above; if it is another kernel's, give it a heading");
    for (size_t i = 0; i < later->count; i++)
        add_to_block(later - 1, &later->lines[i]);
    block_free(later);
    *later = (struct figure_block){0};
    finder->blocks->count--;
}

static bool start_block(struct finder *finder, size_t depth)
{
    join_if_continued(finder);
    if (finder->blocks->count == BLOCK_LIMIT)
        return fail("more blocks than the limit of %d", BLOCK_LIMIT);
    *APPEND(finder->blocks->items, finder->blocks->count) = (struct figure_block){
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

/* Starts a new block unless the figures belong in the last one. */
static bool choose_block(struct finder *finder, const struct post_line *line,
                         const struct scanned_row *scanned)
{
    const struct figure_block *block = last_block(finder);
    if (!block || finder->above || block->depth != line->depth)
        return start_block(finder, line->depth);
    const struct figure_line *first = &block->lines[0];
    const size_t earlier = line_of_row(block, scanned);
    if (earlier == first->line)
        return start_block(finder, line->depth);
    if (earlier)
        return fail("%s by %s is also on line %zu, and it is unclear where the second block "
                    "starts: give each kernel's lines a heading",
                    scanned->name, scanned->path, earlier);
    return scanned->column_count == first->scanned.column_count ||
           fail("%zu %s here and %zu on line %zu, so it is unclear which column is which: write "
                "\"not tested\" for a missing one",
                scanned->column_count, scanned->column_count == 1 ? "figure" : "figures",
                first->scanned.column_count, first->line);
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
    if (!choose_block(finder, line, scanned))
        return false;
    bool lacks_vdso = false;
    for (size_t i = 0; i < NOTE_LIMIT; i++) {
        if (is_case_of(scanned->name, finder->missing[i])) {
            finder->missing[i][0] = '\0';
            lacks_vdso = true;
        }
    }
    add_to_block(last_block(finder), &(struct figure_line){*scanned, line->number, lacks_vdso});
    return true;
}

/* vdsotest prints its note before or after the figures that it concerns. */
static void take_note(struct finder *finder, const char function[SCAN_NAME_SIZE])
{
    struct figure_block *block = finder->above ? NULL : last_block(finder);
    if (block && is_case_of(block->lines[block->count - 1].scanned.name, function)) {
        block->lines[block->count - 1].lacks_vdso = true;
        return;
    }
    size_t slot = 0;
    while (slot < NOTE_LIMIT - 1 && *finder->missing[slot] &&
           !g_str_equal(finder->missing[slot], function))
        slot++;
    memcpy(finder->missing[slot], function, SCAN_NAME_SIZE);
}

static void take_text(struct finder *finder, size_t index)
{
    const struct heading heading = heading_read(finder->post, index, &finder->outline);
    if (heading.rank >= RANK_TITLE)
        memset(finder->missing, 0, sizeof finder->missing);
    heading_prefer(&finder->heading, &heading);
    finder->above = &finder->post->lines[index];
}

static enum line_kind classify(struct finder *finder, const char *text, struct scanned_row *scanned)
{
    g_autofree char *plain = post_without_markup(text);
    const bool in_diff = plain[0] == '+' || plain[0] == '-';
    const enum line_kind kind = importer_read(plain + in_diff, scanned, &finder->states);
    if (!in_diff || kind != LINE_FIGURES)
        return kind;
    fail_set(false,
             "a line of a diff, or a figure with a sign: put each side in a block of its own");
    return LINE_AMBIGUOUS;
}

static void warn_not_read(struct finder *finder, size_t line, const char *reason)
{
    g_autofree char *text = g_strdup_printf("not read: %s", reason);
    blocks_warn(finder->warnings, finder->name, line, text);
}

static bool take_line(struct finder *finder, size_t index)
{
    const struct post_line *line = &finder->post->lines[index];
    struct scanned_row scanned;

    const enum line_kind kind = classify(finder, line->text, &scanned);
    if (kind == LINE_FIGURES)
        return take_figures(finder, line, &scanned);
    if (kind == LINE_NO_VDSO)
        take_note(finder, scanned.name);
    if (kind == LINE_SKIPPED)
        warn_not_read(finder, line->number, fail_message());
    if (kind == LINE_FOREIGN && importer_mentions_figure(line->text))
        warn_not_read(finder, line->number, "it mentions a figure, but not as the tool prints one");
    if (kind == LINE_FOREIGN && !heading_is_filler(line->text))
        take_text(finder, index);
    return kind != LINE_AMBIGUOUS;
}

bool blocks_find(const struct post *post, const char *name, struct figure_blocks *blocks,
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
    g_autofree char *tools = importer_names();
    return fail("%s holds no figures of a tool that import knows: %s", name, tools);
}

void blocks_free(struct figure_blocks *blocks)
{
    for (size_t i = 0; i < blocks->count; i++)
        block_free(&blocks->items[i]);
    free(blocks->items);
    *blocks = (struct figure_blocks){0};
}
