/* The lines of a mail or a Markdown post, as its author typed them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

#include "results/import/warnings.h"

struct post_line {
    const char *text; /* decoded, trimmed, and without colours and the marks of quoting */
    size_t number;    /* in the file */
    size_t depth;     /* of quoting */
    bool may_be_cut;  /* the last line, when it has no line end */
    bool starts_part; /* of a mail; the text is then the file name of an attachment, or empty */
};

struct post {
    struct post_line *lines;
    size_t count;
    GStringChunk *texts;
};

/* Free `post` either way. */
bool post_read(FILE *file, const char *name, struct post *post, struct import_warnings *warnings);
void post_free(struct post *post);

/* A copy of a line without terminal codes, emphasis, bullets, and a log's or KTAP's prefix. */
char *post_without_markup(const char *text);
