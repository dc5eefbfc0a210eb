/* Other tools' output, as people post it, becomes results; see docs/reference/importing.md. */
#pragma once

#include <stdio.h>

#include "results/result.h"
#include "util/strings.h"

/* Zeroed means empty. */
struct import {
    struct result *results; /* one for each block and column, in the text's order */
    size_t count;
    struct strings warnings; /* each names its line */
};

/* `name` is for messages and labels. On false, fail_message() names the line and the cause.
 * Free `import` either way: where no line could be read, its warnings say why. */
bool import_text(FILE *file, const char *name, struct import *import);
void import_free(struct import *import);
