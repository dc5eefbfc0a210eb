/* A post's figures, grouped so that those of two kernels never share a block. */
#pragma once

#include "results/import/headings.h"
#include "results/key.h"
#include "util/strings.h"

struct figure_line {
    size_t line;
    const char *tool;
    bool is_throughput, times_a_stub; /* as in struct scanned_row */
    bool lacks_vdso;                  /* a note beside it says so */
};

struct figure_block {
    struct figure_line *lines;
    double *figures; /* `columns` of them for each line */
    size_t count, columns;
    size_t depth;
    struct heading heading;
    const struct post_line *above; /* the text before it; NULL when it follows other figures */
    struct keys rows;              /* of `lines`, in the same order */
};

/* Start with {.name = ..., .warnings = ...}. Borrows from the post. */
struct figure_blocks {
    const char *name; /* of the post, for messages */
    struct strings *warnings;
    struct figure_block *items;
    size_t count;
};

/* On false, fail_message() names the line and the cause. */
bool blocks_find(const struct post *post, struct figure_blocks *blocks);
void blocks_free(struct figure_blocks *blocks);
/* Adds a warning about a line; after many, only one that says that there are more. */
void blocks_warn(const struct figure_blocks *blocks, size_t line, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
