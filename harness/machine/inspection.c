#include "harness/machine/inspection.h"

#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/strings.h"
#include "util/text.h"

static bool is_kernel_mapping(const char *name)
{
    static const char *const others[] = {"[vdso]", "[vsyscall]", "[sigpage]", "[vectors]", NULL};
    return g_str_has_prefix(name, "[vvar") || text_index(others, name) >= 0;
}

bool inspection_mappings(struct kernel_mapping **mappings, size_t *count)
{
    enum { RANGE, PERMISSIONS, NAME = 5, FIELDS, MAPS_LIMIT = 1 << 24 };
    g_autofree char *maps = file_read("/proc/self/maps", MAPS_LIMIT, NULL);
    if (!maps)
        return false;
    for (char *rest = maps, *line; (line = strsep(&rest, "\n"));) {
        g_auto(auto_strings) fields = {0};
        strings_split(&fields, line, " ");
        if (fields.count == FIELDS && is_kernel_mapping(fields.items[NAME])) {
            char *dash;
            const uint64_t start = strtoull(fields.items[RANGE], &dash, 16);
            *APPEND(*mappings, *count) = (struct kernel_mapping){
                text_intern(fields.items[NAME]), text_intern(fields.items[PERMISSIONS]), start,
                strtoull(dash + 1, NULL, 16)};
        }
    }
    return true;
}

static bool is_note(const ElfW(Nhdr) * note, const char *owner, uint32_t type)
{
    return note->n_type == type && note->n_namesz == strlen(owner) + 1 &&
           memcmp(note + 1, owner, note->n_namesz) == 0;
}

static void read_note(const ElfW(Nhdr) * note, const uint8_t *content, struct image_facts *facts)
{
    uint32_t version;
    if (is_note(note, "Linux", 0) && note->n_descsz == sizeof version) {
        memcpy(&version, content, sizeof version);
        snprintf(facts->kernel_version, sizeof facts->kernel_version, "%u.%u.%u", version >> 16,
                 version >> 8 & 0xff, version & 0xff);
    }
    if (is_note(note, "GNU", NT_GNU_BUILD_ID))
        for (size_t i = 0; i < note->n_descsz && 2 * (i + 1) < sizeof facts->build_id; i++)
            sprintf(facts->build_id + 2 * i, "%02x", content[i]);
}

static void read_notes(const uint8_t *notes, const ElfW(Phdr) * segment, struct image_facts *facts)
{
    /* Some kernels call the segment 8-aligned, but pad these notes to 4 all the same. */
    const size_t padding = 4;
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_filesz;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        const size_t content = at + sizeof *note + roundup((size_t)note->n_namesz, padding);
        at = content + roundup((size_t)note->n_descsz, padding);
        if (at <= segment->p_filesz)
            read_note(note, notes + content, facts);
    }
}

static void read_dynamic(const ElfW(Dyn) * entry, const char *strings, struct image_facts *facts)
{
    for (; entry->d_tag != DT_NULL; entry++) {
        facts->has_sysv_hash |= entry->d_tag == DT_HASH;
        facts->has_gnu_hash |= entry->d_tag == DT_GNU_HASH;
        if (entry->d_tag == DT_SONAME)
            facts->soname = strings + entry->d_un.d_val;
    }
}

struct image_facts inspection_facts(const struct vdso_image *image)
{
    const ElfW(Ehdr) *header = image->header;
    const uint8_t *bytes = (const uint8_t *)header;
    const ElfW(Phdr) *segments = (const void *)(bytes + header->e_phoff);
    struct image_facts facts = {header->e_shoff + (size_t)header->e_shnum * header->e_shentsize,
                                .soname = ""};
    for (const ElfW(Phdr) *segment = segments; segment < segments + header->e_phnum; segment++) {
        facts.size = MAX(facts.size, segment->p_offset + segment->p_filesz);
        if (segment->p_type == PT_NOTE)
            read_notes(bytes + segment->p_offset, segment, &facts);
        if (segment->p_type == PT_DYNAMIC)
            read_dynamic((const void *)(bytes + segment->p_offset), image->strings, &facts);
    }
    return facts;
}

bool inspection_dump(const struct vdso_image *image, const char *path)
{
    struct stat old;
    const bool existed = stat(path, &old) == 0;
    if (existed && S_ISREG(old.st_mode) && old.st_size > 0)
        return fail("%s exists, and is not overwritten", path);
    const bool written = file_write(path, image->header, inspection_facts(image).size);
    if (!written && !existed)
        unlink(path);
    return written;
}
