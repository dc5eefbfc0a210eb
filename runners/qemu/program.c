#include "runners/qemu/program.h"

#include <gelf.h>

#include "util/fail.h"
#include "util/file.h"

enum { PROGRAM_LIMIT = 1 << 30 };

/* The string at a virtual address; NULL when the file has no bytes there. */
static const char *string_at(Elf *elf, uint64_t address)
{
    size_t size;
    const char *bytes = elf_rawfile(elf, &size);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        const uint64_t inside = address - segment.p_vaddr, offset = segment.p_offset + inside;
        if (segment.p_type == PT_LOAD && inside < segment.p_filesz && offset < size)
            return bytes + offset;
    }
    return NULL;
}

/* From the dynamic segment, as the loader does: a stripped file may have no sections. */
static bool read_needed(Elf *elf, const GElf_Phdr *dynamic, struct strings *needed)
{
    Elf_Data *entries =
        elf_getdata_rawchunk(elf, (int64_t)dynamic->p_offset, dynamic->p_filesz, ELF_T_DYN);
    GElf_Dyn entry;
    uint64_t names = 0;
    for (int i = 0; gelf_getdyn(entries, i, &entry); i++)
        if (entry.d_tag == DT_STRTAB)
            names = entry.d_un.d_ptr;
    for (int i = 0; gelf_getdyn(entries, i, &entry); i++) {
        if (entry.d_tag != DT_NEEDED)
            continue;
        const char *name = string_at(elf, names + entry.d_un.d_val);
        if (!name)
            return false;
        strings_add(needed, name);
    }
    return entries;
}

/* The bytes end in a terminator, so any offset inside them starts a string. */
static bool read_image(Elf *elf, const char *bytes, size_t size, struct program *program)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header) || header.e_ident[EI_DATA] != ELFDATA2LSB)
        return false;
    program->machine = header.e_machine;
    for (int i = 0; i < header.e_phnum; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(elf, i, &segment))
            return false;
        if (segment.p_type == PT_INTERP) {
            if (program->interpreter || segment.p_offset >= size)
                return false;
            program->interpreter = g_strdup(bytes + segment.p_offset);
        }
        if (segment.p_type == PT_DYNAMIC && !read_needed(elf, &segment, &program->needed))
            return false;
    }
    return true;
}

bool program_read(const char *path, struct program *program)
{
    *program = (struct program){0};
    size_t size;
    g_autofree char *bytes = file_read(path, PROGRAM_LIMIT, &size);
    if (!bytes)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(bytes, size);
    const bool read = read_image(elf, bytes, size, program);
    elf_end(elf);
    return read || fail("%s is not a little-endian ELF program, or is damaged", path);
}

void program_free(struct program *program)
{
    g_free(program->interpreter);
    strings_free(&program->needed);
    *program = (struct program){0};
}
