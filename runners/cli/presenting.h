/* The options that choose rows and name the output, which `report` and `compare` share. */
#pragma once

#include "runners/cli/command.h"

/* Lines for a command's table; they set a struct selection and a text. */
/* clang-format off */
#define PRESENTING_OPTIONS(selection, title, verb) \
    {"case", 0, OPTION_LIST, &(selection).cases, "GLOB,...", .help = verb " these cases only"}, \
    {"path", 0, OPTION_LIST, &(selection).paths, "P,...", \
     .help = verb " these paths only, such as libc,vdso"}, \
    {"title", 0, OPTION_TEXT, &(title), "TEXT", \
     .help = "the title of the text, the page and its first plot"}
/* clang-format on */
