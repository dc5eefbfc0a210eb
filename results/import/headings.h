/* What a line of the author's own text is, and above all whether it can name figures. */
#pragma once

#include "results/import/post.h"
#include "util/strings.h"

enum { LABEL_SIZE = 200, INFORMAL_LEVEL = 7 };

/* From HEADING_COLON on, the mark sets the line off from prose. */
enum heading_mark {
    HEADING_SENTENCE, /* a paragraph of one sentence, with no empty line below */
    HEADING_OUTPUT,   /* what another command printed */
    HEADING_BARE,     /* no closing punctuation */
    HEADING_COLON,
    HEADING_ENCLOSED, /* **After**, == After == */
    HEADING_FORMAL,   /* Markdown's, or underlined */
};

struct heading {
    const char *text; /* lasts as long as the post */
    size_t index;     /* of its line in the post */
    size_t level;     /* 1 for "# " or a line of = below, and so on; else INFORMAL_LEVEL */
    enum heading_mark mark;
    bool is_long;
    bool is_remark;   /* it reads as a sentence, or points to what is above */
    const char *form; /* as in struct text_line */
};

enum text_kind {
    TEXT_FILLER,   /* as an empty line: a rule, a code fence */
    TEXT_OMISSION, /* "[...]" */
    TEXT_PROSE,    /* it may say anything about the figures around it */
    TEXT_HEADING,
    TEXT_LISTING,     /* the third or a later one of bare lines in a row: none is a heading */
    TEXT_ATTRIBUTION, /* a new quotation follows */
    TEXT_HEADER,      /* of a pasted mail or commit: a new text follows */
};

struct text_line {
    enum text_kind kind;
    struct heading heading; /* for TEXT_HEADING */
    /* Its markup, interned; NULL where it cannot be a caption: plain prose, a line with a colon. */
    const char *form;
    bool continues;  /* the line above, as a wrapped sentence */
    bool ends_prose; /* the heading is the last of several sentences */
};

/* What is kept from one line of text to the next. Zeroed at first. */
struct heading_reader {
    size_t next;               /* the index of the line below the last one read */
    char sentence[LABEL_SIZE]; /* the unfinished one with which that ended */
    size_t bare_lines;
    bool in_header, in_paragraph, in_long_sentence;
};

/* For a line that is neither a tool's output nor a command. */
struct text_line heading_read(struct heading_reader *reader, const struct post *post, size_t index);
/* Adds the titles in a line that stands above `count` columns; nothing when it has none. */
void heading_column_titles(const char *text, size_t count, struct strings *titles);

static inline bool heading_is_marked(const struct heading *heading)
{
    return heading->mark >= HEADING_COLON;
}
