/* What the text between blocks of figures says: whether a new block starts, and its label. */
#pragma once

#include "results/import/post.h"
#include "util/strings.h"

enum { LABEL_SIZE = 200, HEADING_LEVELS = 7 };

/* How much a line looks like a label, in rising order. */
enum heading_rank { RANK_NONE, RANK_SENTENCE, RANK_TITLE, RANK_MARKED };

struct heading {
    enum heading_rank rank;
    size_t line, depth;
    bool in_outline;    /* a Markdown or underlined heading */
    bool needs_section; /* the label is a sentence, so the section's heading goes before it */
    char label[LABEL_SIZE];
    char section[LABEL_SIZE]; /* the heading above it in the document's outline */
};

/* The latest Markdown or underlined heading of each level. Zeroed means none. */
struct outline {
    char headings[HEADING_LEVELS][LABEL_SIZE];
    bool in_mail_header;
};

/* Whether a line is ignored like an empty one: a rule, a code fence, a tool's command line. */
bool heading_is_filler(const char *text);
/* Reads a line that is neither filler nor a tool's output. */
struct heading heading_read(const struct post *post, size_t index, struct outline *outline);
/* Replaces `best` if the `later` line of the same stretch of text is the better label. */
void heading_prefer(struct heading *best, const struct heading *later);
/* Adds the titles in a line that stands above `count` columns; nothing when it has none. */
void heading_column_titles(const char *text, size_t count, struct strings *titles);
