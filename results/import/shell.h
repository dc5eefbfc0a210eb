/* The command lines of a pasted terminal session. */
#pragma once

#include <stdbool.h>

/* The texts are interned. */
struct shell_line {
    const char *command;
    const char *host;    /* where it ran, by its prompt; "" if that does not say */
    const char *comment; /* after " # ", or "" */
    bool runs_tool;      /* one whose output is imported */
};

/* Whether `text` is a command line: after a prompt, or plainly one without. */
bool shell_parse(const char *text, struct shell_line *line);
