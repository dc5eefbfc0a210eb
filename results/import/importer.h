/* The tools whose output can be imported. */
#pragma once

#include "results/import/scan.h"

struct importer_state {
    const char *command; /* the command line that printed this line; NULL when the text has none */
    const char *memory;  /* the importer's own: NULL at first, and after a command or a sentence */
};

/* A new importer is a file that defines one of these, and its place in the list in importer.c. */
struct importer {
    const char *name, *command;
    const char *example;         /* a line that it reads */
    const char *figure_words[3]; /* what the tool prints only beside a figure */
    enum line_kind (*read)(const char *text, struct scanned_row *row, struct importer_state *state);
};

enum { IMPORTER_LIMIT = 8 };

/* Offers a line, free of quoting and markup, to each importer until one knows it. */
enum line_kind importer_read(const char *text, const char *command, struct scanned_row *row,
                             const char *memories[IMPORTER_LIMIT]);
/* Whether a line starts with a call, a path or a time, and goes on as a table's row does. */
bool importer_starts_as_row(const char *text);
/* For a line that no importer knows but that looks like a result, one to copy; else NULL. */
const char *importer_example_for(const char *text);
/* Whether a case is one of those that vdsotest times. */
bool importer_is_vdso_case(const char *name);
/* Where a line first has the name of some tool's command, or NULL. */
const char *importer_find_command(const char *text);
/* The tools' names, separated by commas. */
char *importer_names(void);
