/* The tools whose output can be imported. */
#pragma once

#include "results/import/scan.h"

enum { IMPORTER_LIMIT = 8 };

/* What each importer keeps from one line to the next. Zeroed at the start of a text. */
struct importer_states {
    char of[IMPORTER_LIMIT][SCAN_NAME_SIZE];
};

/* Offers a line, free of quoting and markup, to each importer until one knows it. */
enum line_kind importer_read(const char *text, struct scanned_row *row,
                             struct importer_states *states);
/* Whether a line has a digit, and words that some tool prints only beside a figure. */
bool importer_mentions_figure(const char *text);
/* Whether a line has the name of some tool's command. */
bool importer_mentions_command(const char *text);
/* The tools' names, separated by commas. */
char *importer_names(void);
