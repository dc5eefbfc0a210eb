/*
 * A piece is lines of figures with nothing between them. It joins the block before it if no text
 * divides them, they have one source, and they share no row.
 */
#include "results/import/blocks.h"

#include "util/fail.h"
#include "util/memory.h"

enum { BLOCK_LIMIT = 1000 };

static void add_line(struct figure_block *block, struct key key, struct figure_line line,
                     const double *figures)
{
    size_t figure_count = block->count * block->columns;
    for (size_t i = 0; i < block->columns; i++)
        *APPEND(block->figures, figure_count) = figures[i];
    *APPEND(block->lines, block->count) = line;
    keys_add(&block->rows, key);
}

static void add_lines(struct figure_block *to, const struct figure_block *from, size_t start,
                      size_t end)
{
    for (size_t i = start; i < end; i++)
        add_line(to, from->rows.items[i], from->lines[i], from->figures + i * from->columns);
}

static void block_free(struct figure_block *block)
{
    free(block->lines);
    free(block->figures);
    keys_free(&block->rows);
}

/* How many of the lines of `earlier` there are up to the last whose row `later` has too. */
static size_t shared_extent(const struct figure_block *earlier, const struct figure_block *later)
{
    size_t extent = 0;
    for (size_t i = 0; i < later->count; i++) {
        const size_t at = keys_find(&earlier->rows, later->rows.items[i]);
        extent = at < earlier->count ? MAX(extent, at + 1) : extent;
    }
    return extent;
}

static bool is_divided(const struct figure_block *earlier, const struct figure_context *later)
{
    const bool keeps_source = g_str_equal(earlier->context.source, later->source) ||
                              (later->gap == BETWEEN_ASIDE && !*later->source);
    return later->gap == BETWEEN_TEXT || earlier->context.depth != later->depth || !keeps_source;
}

/* Called when the last piece is complete. */
static bool join_last_piece(struct figure_blocks *blocks, struct import_warnings *warnings)
{
    if (blocks->count < 2)
        return true;
    struct figure_block *piece = &blocks->items[blocks->count - 1], *block = piece - 1;
    const bool stands_apart =
        is_divided(block, &piece->context) || block->columns != piece->columns;
    if (stands_apart || shared_extent(block, piece)) {
        piece->cut = stands_apart ? CUT_BY_TEXT : CUT_BY_REPEAT;
        return blocks->count <= BLOCK_LIMIT ||
               fail("more blocks than the limit of %d", BLOCK_LIMIT);
    }
    if (piece->context.gap == BETWEEN_ASIDE)
        warnings_add(warnings, piece->lines[0].line,
                     "read as more of the quoted block above; if it is another kernel's, give it a "
                     "quoted heading");
    add_lines(block, piece, 0, piece->count);
    block_free(piece);
    blocks->count--;
    return true;
}

static bool ends_piece(const struct figure_block *piece, const struct figure_context *context,
                       struct key key)
{
    return context->gap != BETWEEN_NONE || is_divided(piece, context) ||
           key_equal(&piece->rows.items[0], &key);
}

static bool fits_piece(const struct figure_block *piece, struct key key, size_t columns)
{
    const size_t earlier = keys_find(&piece->rows, key);
    if (earlier < piece->count)
        return fail("%s by %s is also on line %zu, and it is unclear where the second block "
                    "starts: give each kernel's lines a heading",
                    key.on[AXIS_CASE], key.on[AXIS_PATH], piece->lines[earlier].line);
    return columns == piece->columns ||
           fail("%zu %s here and %zu on line %zu, so it is unclear which column is which: write "
                "\"not tested\" for a missing one",
                columns, columns == 1 ? "figure" : "figures", piece->columns, piece->lines[0].line);
}

bool blocks_add(struct figure_blocks *blocks, const struct figure_context *context, struct key key,
                struct figure_line line, const double *figures, size_t columns,
                struct import_warnings *warnings)
{
    line.starts_piece |=
        !blocks->count || ends_piece(&blocks->items[blocks->count - 1], context, key);
    if (line.starts_piece ? !join_last_piece(blocks, warnings)
                          : !fits_piece(&blocks->items[blocks->count - 1], key, columns))
        return false;
    if (line.starts_piece)
        *APPEND(blocks->items, blocks->count) =
            (struct figure_block){.columns = columns, .context = *context};
    add_line(&blocks->items[blocks->count - 1], key, line, figures);
    return true;
}

/* Where only a repeated row starts `later`, the pieces just before it may be its own first ones. */
static size_t first_doubtful(const struct figure_block *earlier, const struct figure_block *later)
{
    size_t first = later->cut == CUT_BY_REPEAT ? shared_extent(earlier, later) : earlier->count;
    while (first < earlier->count && !earlier->lines[first].starts_piece)
        first++;
    return first;
}

static void add_part(struct figure_blocks *blocks, const struct figure_block *whole, size_t start,
                     size_t end)
{
    struct figure_block *part = APPEND(blocks->items, blocks->count);
    *part = (struct figure_block){
        .columns = whole->columns, .context = whole->context, .cut = whole->cut};
    add_lines(part, whole, start, end);
    if (start) {
        part->cut = CUT_BY_DOUBT;
        part->context.is_named = false;
        part->context.above = NULL;
        part->context.first = (struct first_text){0};
    }
}

bool blocks_finish(struct figure_blocks *blocks, struct import_warnings *warnings)
{
    if (!join_last_piece(blocks, warnings))
        return false;
    struct figure_blocks parts = {.after_last = blocks->after_last};
    for (size_t i = 0; i < blocks->count; i++) {
        const struct figure_block *block = &blocks->items[i];
        const size_t sure = i + 1 < blocks->count ? first_doubtful(block, block + 1) : block->count;
        add_part(&parts, block, 0, sure);
        if (sure < block->count)
            add_part(&parts, block, sure, block->count);
    }
    blocks_free(blocks);
    *blocks = parts;
    return true;
}

void blocks_free(struct figure_blocks *blocks)
{
    for (size_t i = 0; i < blocks->count; i++)
        block_free(&blocks->items[i]);
    free(blocks->items);
}
