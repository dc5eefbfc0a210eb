/* A post's figures, grouped so that those of two kernels never share a block. */
#pragma once

#include "results/import/headings.h"
#include "results/import/scan.h"
#include "results/key.h"
#include "util/strings.h"

struct figure_line {
    struct scanned_row scanned;

    size_t line;
    bool lacks_vdso; /* a note beside it says so */
};

struct figure_block {
    struct figure_line *lines;
    size_t count;
    size_t depth;
    struct heading heading;
    const struct post_line *above; /* the text before it; NULL when it follows other figures */
    struct keys rows;              /* of `lines`, in the same order */
};

/* Zeroed means empty. Borrows from the post. */
struct figure_blocks {
    struct figure_block *items;
    size_t count;
};

/* On false, fail_message() names the line and the cause. */
bool blocks_find(const struct post *post, const char *name, struct figure_blocks *blocks,
                 struct strings *warnings);
void blocks_free(struct figure_blocks *blocks);

/* Adds a warning about a line; after many, only one that says that there are more. */
void blocks_warn(struct strings *warnings, const char *name, size_t line, const char *text);
