#include "runners/qemu/program.h"

#include <elf.h>
#include <stdlib.h>

#include "util/fail.h"
#include "util/file.h"

enum { PROGRAM_LIMIT = 1 << 30 };

/* The bytes end in a terminator, so any offset inside them starts a string. */
struct image {
    const char *bytes;
    size_t size;
    bool wide;
    uint64_t segments_at;
    uint16_t segment_count;
};

static bool copy_out(const struct image *image, uint64_t offset, void *item, size_t size)
{
    if (offset > image->size || size > image->size - offset)
        return false;
    memcpy(item, image->bytes + offset, size);
    return true;
}

static bool read_header(struct image *image, uint16_t *machine)
{
    union {
        Elf32_Ehdr narrow;
        Elf64_Ehdr wide;
    } header;
    if (!copy_out(image, 0, &header, sizeof header) ||
        memcmp(header.wide.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.wide.e_ident[EI_DATA] != ELFDATA2LSB)
        return false;
    *machine = header.wide.e_machine;
    image->wide = header.wide.e_ident[EI_CLASS] == ELFCLASS64;
    image->segments_at = image->wide ? header.wide.e_phoff : header.narrow.e_phoff;
    image->segment_count = image->wide ? header.wide.e_phnum : header.narrow.e_phnum;
    return true;
}

static bool read_segment(const struct image *image, size_t index, Elf64_Phdr *segment)
{
    Elf32_Phdr narrow;
    if (image->wide)
        return copy_out(image, image->segments_at + index * sizeof *segment, segment,
                        sizeof *segment);
    if (!copy_out(image, image->segments_at + index * sizeof narrow, &narrow, sizeof narrow))
        return false;
    *segment = (Elf64_Phdr){.p_type = narrow.p_type, .p_offset = narrow.p_offset};
    return true;
}

/* The file offset of an address; the file's size when it has none. */
static uint64_t offset_of(const struct image *image, uint64_t address)
{
    Elf64_Phdr segment;
    for (size_t i = 0; i < image->segment_count && read_segment(image, i, &segment); i++)
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
            return segment.p_offset + (address - segment.p_vaddr);
    return image->size;
}

static bool read_needed(const struct image *image, uint64_t start, struct strings *needed)
{
    Elf64_Dyn entry;
    uint64_t names = 0;
    for (uint64_t at = start; copy_out(image, at, &entry, sizeof entry) && entry.d_tag != DT_NULL;
         at += sizeof entry)
        if (entry.d_tag == DT_STRTAB)
            names = entry.d_un.d_ptr;
    for (uint64_t at = start; copy_out(image, at, &entry, sizeof entry); at += sizeof entry) {
        if (entry.d_tag == DT_NULL)
            return true;
        if (entry.d_tag != DT_NEEDED)
            continue;
        const uint64_t name = offset_of(image, names + entry.d_un.d_val);
        if (name >= image->size)
            return false;
        strings_add(needed, image->bytes + name);
    }
    return false;
}

static bool read_segments(const struct image *image, struct program *program)
{
    for (size_t i = 0; i < image->segment_count; i++) {
        Elf64_Phdr segment;
        if (!read_segment(image, i, &segment))
            return false;
        if (segment.p_type == PT_INTERP) {
            if (program->interpreter || segment.p_offset >= image->size)
                return false;
            program->interpreter = g_strdup(image->bytes + segment.p_offset);
        }
        if (segment.p_type == PT_DYNAMIC && image->wide &&
            !read_needed(image, segment.p_offset, &program->needed))
            return false;
    }
    return true;
}

bool program_read(const char *path, struct program *program)
{
    *program = (struct program){0};
    struct image image = {0};
    char *bytes = file_read(path, PROGRAM_LIMIT, &image.size);
    if (!bytes)
        return false;
    image.bytes = bytes;
    const bool understood =
        (read_header(&image, &program->machine) && read_segments(&image, program)) ||
        fail("%s is not a little-endian ELF program, or is damaged", path);
    free(bytes);
    return understood;
}

void program_free(struct program *program)
{
    free(program->interpreter);
    strings_free(&program->needed);
    *program = (struct program){0};
}
