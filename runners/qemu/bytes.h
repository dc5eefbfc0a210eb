/* Reads the fields of a binary file, whose offsets may point anywhere. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

bool bytes_include(GBytes *bytes, uint64_t offset, uint64_t size);
bool bytes_match(GBytes *bytes, uint64_t offset, const char *magic, size_t size);
/* For a string literal, without its terminator. */
#define BYTES_MAGIC(literal) literal, sizeof(literal) - 1
/* A little-endian number of up to four bytes; 0 if it lies past the end. */
uint64_t bytes_number(GBytes *bytes, uint64_t offset, size_t size);

/* These give NULL after setting fail_message(). */
GBytes *bytes_part(GBytes *bytes, uint64_t offset, uint64_t size);
/* A file_shared() that holds them, to be read from its start. */
FILE *bytes_as_file(GBytes *bytes);
