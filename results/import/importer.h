/* The tools whose output can be imported. */
#pragma once

#include "results/import/scan.h"

/* A new importer is a file that defines one of these, and its place in the list in importer.c. */
struct importer {
    const char *name, *command;
    const char *figure_words[3]; /* what the tool prints only beside a figure */
    /* `state` is the importer's own, lasts from line to line, and starts as NULL. */
    enum line_kind (*read)(const char *text, struct scanned_row *row, const char **state);
};

enum { IMPORTER_LIMIT = 8 };

/* Offers a line, free of quoting and markup, to each importer until one knows it. */
enum line_kind importer_read(const char *text, struct scanned_row *row,
                             const char *states[IMPORTER_LIMIT]);
/* Whether a line has a digit, and words that some tool prints only beside a figure. */
bool importer_mentions_figure(const char *text);
/* Whether a line has the name of some tool's command. */
bool importer_mentions_command(const char *text);
/* The tools' names, separated by commas. */
char *importer_names(void);
