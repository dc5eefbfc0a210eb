/*
 * What a wrapper prints on standard error. It goes to a file in memory: a tracer would flood a
 * terminal, and the reader of a pipe would take the worker's CPU.
 */
#pragma once

#include <stdbool.h>

/* A descriptor, or -1 with fail_message() set. */
int transcript_open(void);
/* Empties one that has grown large. */
void transcript_trim(int transcript);
/* Whether its last few lines hold the text. */
bool transcript_has(int transcript, const char *text);
/* Its last line that is not blank, fit for a result: printable, and with no folders in paths. */
const char *transcript_last_line(int transcript);
