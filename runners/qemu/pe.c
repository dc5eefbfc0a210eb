#include "runners/qemu/pe.h"

#include <string.h>

#include "runners/qemu/bytes.h"

/* Offsets in the file, in the header, and in an entry of the section table. */
enum { HEADER_POINTER = 0x3c };
enum { MACHINE = 4, SECTION_COUNT = 6, OPTIONAL_HEADER_SIZE = 20, OPTIONAL_HEADER = 24 };
enum { NAME_SIZE = 8, VIRTUAL_SIZE = 8, RAW_SIZE = 16, RAW_OFFSET = 20, ENTRY_SIZE = 40 };

static uint64_t header_of(GBytes *bytes)
{
    return bytes_number(bytes, HEADER_POINTER, 4);
}

static uint64_t header_field(GBytes *bytes, uint64_t field)
{
    const bool is_pe = bytes_match(bytes, 0, BYTES_MAGIC("MZ")) &&
                       bytes_match(bytes, header_of(bytes), BYTES_MAGIC("PE\0\0"));
    return is_pe ? bytes_number(bytes, header_of(bytes) + field, 2) : 0;
}

static uint64_t entry_of(GBytes *bytes, uint64_t index)
{
    return header_of(bytes) + OPTIONAL_HEADER + header_field(bytes, OPTIONAL_HEADER_SIZE) +
           index * ENTRY_SIZE;
}

/* The raw size includes padding, and the virtual one memory that is only zeroed. */
static struct pe_section section_at(GBytes *bytes, uint64_t entry)
{
    const uint64_t raw = bytes_number(bytes, entry + RAW_SIZE, 4),
                   virtual = bytes_number(bytes, entry + VIRTUAL_SIZE, 4);
    return (struct pe_section){bytes_number(bytes, entry + RAW_OFFSET, 4), MIN(raw, virtual)};
}

uint16_t pe_machine(GBytes *bytes)
{
    return (uint16_t)header_field(bytes, MACHINE);
}

bool pe_find_section(GBytes *bytes, const char *name, struct pe_section *section)
{
    for (uint64_t i = 0; i < header_field(bytes, SECTION_COUNT); i++) {
        *section = section_at(bytes, entry_of(bytes, i));
        if (bytes_match(bytes, entry_of(bytes, i), name, MIN(strlen(name) + 1, NAME_SIZE)))
            return true;
    }
    return false;
}

uint64_t pe_file_size(GBytes *bytes)
{
    const uint64_t count = header_field(bytes, SECTION_COUNT);
    uint64_t size = count ? entry_of(bytes, count) : 0;
    for (uint64_t i = 0; i < count; i++) {
        const struct pe_section section = section_at(bytes, entry_of(bytes, i));
        size = MAX(size, section.offset + section.size);
    }
    return size;
}
