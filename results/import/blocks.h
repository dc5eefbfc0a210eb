/* A post's figures, grouped so that those of two kernels or machines never share a block. */
#pragma once

#include "results/import/context.h"
#include "results/key.h"

struct figure_line {
    size_t line;
    const char *tool;
    const char *tag;                                     /* as in struct scanned_row */
    bool is_throughput, times_a_stub, has_words, failed; /* as in struct scanned_row */
    bool lacks_vdso;                                     /* a note beside it says so */
    bool starts_piece; /* nothing shows that the run that printed the line before printed it too */
};

/* Why a block does not go on from the one before. */
enum block_cut {
    CUT_BY_TEXT, /* or by its source, its quoting, or the post's start */
    CUT_BY_REPEAT,
    CUT_BY_DOUBT, /* it may belong to the block before or to the one after */
};

struct figure_block {
    struct figure_line *lines;
    double *figures; /* `columns` of them for each line */
    size_t count, columns;
    struct keys rows; /* of `lines`, in the same order */
    struct figure_context context;
    enum block_cut cut;
};

/* Zeroed means none. Borrows from the post. */
struct figure_blocks {
    struct figure_block *items;
    size_t count;
    struct first_text after_last;
};

/* Adds a line that has `columns` figures. False, with fail_message(), where its block is unclear.
 */
bool blocks_add(struct figure_blocks *blocks, const struct figure_context *context, struct key key,
                struct figure_line line, const double *figures, size_t columns,
                struct import_warnings *warnings);
/* After the last line. */
bool blocks_finish(struct figure_blocks *blocks, struct import_warnings *warnings);
void blocks_free(struct figure_blocks *blocks);

/* Whether no text stands between a block and the one before. */
static inline bool block_follows_directly(const struct figure_block *block)
{
    return block->cut == CUT_BY_DOUBT ||
           (block->cut == CUT_BY_REPEAT && block->context.gap <= BETWEEN_BLANK);
}
