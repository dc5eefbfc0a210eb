/* What an ELF file says it needs in order to run. */
#pragma once

#include <stdint.h>

#include "util/strings.h"

typedef struct program {
    uint16_t machine;      /* EM_X86_64 and the like */
    char *interpreter;     /* NULL for a static program and for a library */
    struct strings needed; /* the names of libraries */
} auto_program;

/* Sets fail_message() unless `path` is a little-endian ELF file. Free `program` either way. */
bool program_read(const char *path, struct program *program);
void program_free(struct program *program);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_program, program_free)
