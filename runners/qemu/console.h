/* A guest's console, and the log of it that a failed boot leaves. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Its text, without the carriage returns of a serial line; "" if `console` is NULL. */
char *console_read(FILE *console);
/* The line on which the kernel panicked, or NULL. */
const char *console_panic(const char *text);
/* Prints a guest's text with its control characters made visible. */
void console_print(FILE *out, const char *prefix, const char *text);
/* Shows the last lines on standard error. */
void console_show_end(const char *text);

/*
 * Writes a log: a checksum, `text`, and last "vdsobench: `cause`". It overwrites no file. False has
 * set fail_message().
 */
bool console_save(const char *path, const char *text, const char *cause);
/* Whether the file is a log that nobody has changed or renamed. */
bool console_is_own(const char *path);
