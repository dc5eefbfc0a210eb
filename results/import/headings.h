/* What the text between blocks of figures says: whether a new block starts, and its label. */
#ifndef RESULTS_IMPORT_HEADINGS_H
#define RESULTS_IMPORT_HEADINGS_H

#include "results/import/post.h"
#include "util/strings.h"

enum { LABEL_SIZE = 200, HEADING_LEVELS = 7 };

/* From the weakest claim to be a label to the strongest. */
enum heading_rank { RANK_NONE, RANK_SENTENCE, RANK_TITLE, RANK_MARKED };

struct heading {
    enum heading_rank rank;
    size_t line, depth;
    bool in_outline;    /* a Markdown or underlined heading */
    bool needs_section; /* a sentence that only leads from its section's heading to the figures */
    char label[LABEL_SIZE];
    char section[LABEL_SIZE]; /* the heading above it in the document's outline */
};

/* The latest Markdown or underlined heading of each level. Zeroed means none. */
struct outline {
    char headings[HEADING_LEVELS][LABEL_SIZE];
    bool in_mail_header;
};

/* Whether a line divides no more than an empty one does: a rule, a fence, a tool's command line. */
bool is_filler(const char *text);
/* Reads a line that is neither filler nor a tool's output. */
struct heading read_heading(const struct post *post, size_t index, struct outline *outline);
/* Replaces `best` if the `later` line of the same stretch of text is the better label. */
void prefer_heading(struct heading *best, const struct heading *later);
/* Adds the titles in a line that stands above `count` columns; nothing when it has none. */
void read_column_titles(const char *text, size_t count, struct strings *titles);

#endif
