/* The PE format of EFI programs, which most kernel images are too. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct pe_section {
    uint64_t offset, size; /* in the file */
};

/* The header's code for the CPU; 0 if the bytes are no PE file. */
uint16_t pe_machine(GBytes *bytes);
/* `name` has at most eight characters. */
bool pe_find_section(GBytes *bytes, const char *name, struct pe_section *section);
/* Where the last section ends; 0 if the bytes are no PE file. */
uint64_t pe_file_size(GBytes *bytes);
