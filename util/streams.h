/* The standard streams, when they are closed or nobody reads them. */
#pragma once

#include <stdbool.h>

/*
 * Keeps files from taking the number of a closed stream, and makes a write to a closed pipe or past
 * the file size limit fail instead of ending the program. Call it before anything is opened.
 */
void streams_guard(void);
/* Whether standard output is a pipe whose reader has gone, as `head` does. Keeps errno. */
bool streams_reader_left(void);
