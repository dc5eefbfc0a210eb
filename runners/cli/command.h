/* A command is one file with one table, which gives its parsing, help, man page and completion. */
#pragma once

#include <stdio.h>

#include "harness/sandbox.h"
#include "util/fail.h"
#include "util/strings.h"

/* Each names the type of the variable that receives the value. */
enum option_kind {
    OPTION_FLAG,    /* bool */
    OPTION_TEXT,    /* const char * */
    OPTION_LIST,    /* struct strings: comma-separated, and the option may be repeated */
    OPTION_TEXTS,   /* struct strings: one item each time that the option is given */
    OPTION_NUMBER,  /* double, from min to max */
    OPTION_INTEGER, /* uint64_t, from min to max */
    OPTION_CHOICE,  /* int, an index into choices */
};

struct option_spec {
    const char *name; /* NULL ends the table */
    char letter;
    enum option_kind kind;
    void *value;            /* holds the default until the option is given */
    const char *value_name; /* DIR and FILE complete as paths */
    const char *help;
    double min, max;
    const char *const *choices; /* NULL-terminated */
};

struct example {
    const char *command; /* NULL ends the table */
    const char *purpose;
};

struct command {
    const char *name;
    const char *operands; /* as in the synopsis, such as "BASE NEW"; "" for none */
    size_t min_operands, max_operands;
    const char *summary;     /* one line */
    const char *description; /* paragraphs, separated by \n and wrapped when shown */
    const struct option_spec *options;
    const struct example *examples;
    /* Called once the options are parsed. With EXIT_TROUBLE, main() prints fail_message(). */
    enum exit_status (*run)(const struct strings *operands);
    unsigned uses; /* of a command that starts workers: the set of enum sandbox_use that it needs */
};

/* Ended by NULL. */
extern const struct command *const commands[];

extern const struct command run_command, list_command, report_command, compare_command,
    doctor_command, verify_command, inspect_command, summarize_command, import_command,
    boot_command, history_command, plan_command;
