/* What the text around a post's figures says about them, followed line by line. */
#pragma once

#include "results/import/outline.h"

enum { QUOTE_DEPTH = 8 };

/* What stands between figures and the figures before them, from the least to the most. */
enum figure_gap {
    BETWEEN_NONE,
    BETWEEN_BLANK, /* empty lines, rules, fences, the tool's command line */
    BETWEEN_ASIDE, /* a reply to the quoted figures */
    BETWEEN_TEXT,
};

/* The paragraph directly after figures may be their caption or the next ones' heading. */
struct first_text {
    size_t index, end;                 /* of its first and last line; 0 when there is none */
    const char *text, *form;           /* of the first, as in struct text_line */
    bool touches_above, touches_below; /* with no empty line between */
    bool is_last;                      /* no text follows */
};

struct figure_context {
    enum figure_gap gap;
    size_t depth;           /* of quoting */
    const char *source;     /* the host or the run; "" if the text names none */
    struct outline outline; /* whose last heading names the figures, if `is_named` */
    bool is_named;
    const struct post_line *above; /* the last text in the gap, or NULL */
    size_t above_index;
    bool may_have_titles;    /* that text can be the titles of columns */
    struct first_text first; /* in the gap */
};

/* Start with {.post = ...}. */
struct context_tracker {
    const struct post *post;
    struct heading_reader reader;
    struct outline outlines[QUOTE_DEPTH];   /* each depth of quoting has its own */
    const char *command, *host;             /* of the tool, with no text since; else NULL */
    size_t output_index;                    /* of the line on which a command's output would be */
    size_t last_tool_line, last_empty_line; /* as indexes, plus 1 */
    bool has_figures;
    bool keeps_quotation; /* its last figures had no heading from outside it */
    /* Since the last figures: */
    bool has_blank;
    size_t text_reach;     /* text divides figures that are quoted less deeply than this */
    size_t least_omission; /* the depth of the outermost "[...]", plus 1; or 0 */
    const struct post_line *above;
    bool may_have_titles;
    struct first_text first;
};

/*
 * Takes a line that is no tool's output; one that `has_figure` is a heading only by a mark. Returns
 * whether it ends the output of the tool's run: a command, or prose.
 */
bool context_take_text(struct context_tracker *tracker, size_t index, bool has_figure);
/* Takes the heading, interned, that stands before the figures on their own line. */
void context_take_prefix(struct context_tracker *tracker, size_t index, const char *prefix);
/* Takes a line of a tool's output; `is_result` if it has figures that are not read. */
void context_take_output(struct context_tracker *tracker, size_t index, bool is_result);
/* Takes a line of figures, and gives their context. */
struct figure_context context_take_figures(struct context_tracker *tracker, size_t index);
