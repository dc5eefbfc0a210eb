/*
 * Reads a text file line by line, in bounded memory, however it was saved: with a byte-order mark,
 * in UTF-16, or with LF, CRLF or CR line ends. Functions that return false have set fail_message().
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { LINE_LIMIT = 1 << 20 };

struct input_line {
    char *text; /* without its line end, and valid until the handler returns, which may change it */
    size_t length;
    size_t number; /* from 1 */
    bool ended;    /* false for a last line without a line end */
};

/* Returns false, with fail_message() naming the place, to stop the reading. */
typedef bool lines_handler(struct input_line *line, void *context);

/* `name` is for messages. A file of more than `limit` bytes is an error. */
bool lines_read_stream(FILE *file, const char *name, uint64_t limit, lines_handler *handle,
                       void *context);
bool lines_read(const char *path, uint64_t limit, lines_handler *handle, void *context);
