/* A post's figures, grouped so that those of two kernels never share a block. */
#ifndef RESULTS_IMPORT_BLOCKS_H
#define RESULTS_IMPORT_BLOCKS_H

#include "results/import/headings.h"
#include "results/import/importer.h"
#include "util/strings.h"
#include "util/text_map.h"

struct figure_line {
    struct reading reading;
    const char *tool;
    size_t line;
    bool lacks_vdso; /* a note beside it says so */
};

struct block {
    struct figure_line *lines;
    size_t count;
    size_t depth;
    struct heading heading;
    const struct post_line *above; /* the text before it; NULL when it follows other figures */
    struct text_map rows;          /* from a row's name to its line */
};

/* Zeroed means empty. Borrows from the post. */
struct blocks {
    struct block *items;
    size_t count;
};

/* On false, fail_message() names the line and the cause. */
bool find_blocks(const struct post *post, const char *name, struct blocks *blocks,
                 struct strings *warnings);
void blocks_free(struct blocks *blocks);

/* Adds a warning about a line; after many, only one that says that there are more. */
void warn_of_line(struct strings *warnings, const char *name, size_t line, const char *text);

#endif
