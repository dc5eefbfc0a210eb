#include "workloads/vdso.h"

#include <string.h>
#include <sys/auxv.h>

#if defined(__s390x__) || defined(__alpha__)
typedef uint64_t sysv_hash_word;
#else
typedef uint32_t sysv_hash_word;
#endif

enum { VERSION_INDEX_MASK = 0x7fff };

/* A GNU hash table stores no count: the symbols end where the last chain does. */
static size_t count_gnu_symbols(const uint32_t *table)
{
    const uint32_t bucket_count = table[0], first_hashed = table[1], bloom_words = table[2];
    const uint32_t *buckets = (const uint32_t *)((const ElfW(Addr) *)(table + 4) + bloom_words);
    const uint32_t *chains = buckets + bucket_count;
    uint32_t last = 0;
    for (uint32_t i = 0; i < bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    if (last < first_hashed)
        return first_hashed;
    while (!(chains[last - first_hashed] & 1))
        last++;
    return (size_t)last + 1;
}

static void read_dynamic_section(struct vdso_image *image, const ElfW(Dyn) * entry)
{
    for (; entry->d_tag != DT_NULL; entry++) {
        const void *table = (const void *)(image->load_offset + entry->d_un.d_ptr);
        if (entry->d_tag == DT_SYMTAB)
            image->symbols = table;
        else if (entry->d_tag == DT_STRTAB)
            image->strings = table;
        else if (entry->d_tag == DT_VERSYM)
            image->versions = table;
        else if (entry->d_tag == DT_VERDEF)
            image->version_definitions = table;
        else if (entry->d_tag == DT_HASH)
            image->symbol_count = ((const sysv_hash_word *)table)[1];
        else if (entry->d_tag == DT_GNU_HASH)
            image->symbol_count = count_gnu_symbols(table);
    }
}

static const ElfW(Phdr) * find_segment(const ElfW(Ehdr) * header, uint32_t type)
{
    const ElfW(Phdr) *segments = (const void *)((const char *)header + header->e_phoff);
    for (size_t i = 0; i < header->e_phnum; i++)
        if (segments[i].p_type == type)
            return &segments[i];
    return NULL;
}

bool vdso_open(struct vdso_image *image, const void *header)
{
    *image = (struct vdso_image){.header = header};
    if (!header || memcmp(header, ELFMAG, SELFMAG) != 0)
        return false;
    const ElfW(Phdr) *load = find_segment(header, PT_LOAD);
    const ElfW(Phdr) *dynamic = find_segment(header, PT_DYNAMIC);
    if (!load || !dynamic)
        return false;
    image->load_offset = (uintptr_t)header + load->p_offset - load->p_vaddr;
    read_dynamic_section(image, (const void *)((const char *)header + dynamic->p_offset));
    return image->symbols && image->strings && image->symbol_count;
}

bool vdso_open_own(struct vdso_image *image)
{
    return vdso_open(image, (const void *)getauxval(AT_SYSINFO_EHDR));
}

static const char *version_of(const struct vdso_image *image, size_t index)
{
    const ElfW(Verdef) *definition = image->versions ? image->version_definitions : NULL;
    while (definition) {
        const char *bytes = (const char *)definition;
        if (!(definition->vd_flags & VER_FLG_BASE) &&
            definition->vd_ndx == (image->versions[index] & VERSION_INDEX_MASK))
            return image->strings + ((const ElfW(Verdaux) *)(bytes + definition->vd_aux))->vda_name;
        definition = definition->vd_next ? (const void *)(bytes + definition->vd_next) : NULL;
    }
    return "";
}

bool vdso_symbol_at(const struct vdso_image *image, size_t index, struct vdso_symbol *symbol)
{
    const ElfW(Sym) *entry = &image->symbols[index];
    const int type = ELF32_ST_TYPE(entry->st_info), binding = ELF32_ST_BIND(entry->st_info);
    /* powerpc and some assembly entry points have no type. */
    if ((type != STT_FUNC && type != STT_NOTYPE) || binding == STB_LOCAL ||
        entry->st_shndx == SHN_UNDEF || entry->st_shndx == SHN_ABS)
        return false;
    *symbol = (struct vdso_symbol){image->strings + entry->st_name, version_of(image, index),
                                   (void *)(image->load_offset + entry->st_value), entry->st_size,
                                   binding == STB_WEAK};
    return true;
}

static bool is_prefixed(const char *name, const char *prefix, const char *function)
{
    const size_t length = strlen(prefix);
    return strncmp(name, prefix, length) == 0 && strcmp(name + length, function) == 0;
}

void *vdso_find(const struct vdso_image *image, const char *function)
{
    for (size_t i = 0; i < image->symbol_count; i++) {
        struct vdso_symbol symbol;
        if (vdso_symbol_at(image, i, &symbol) && (is_prefixed(symbol.name, "__vdso_", function) ||
                                                  is_prefixed(symbol.name, "__kernel_", function)))
            return symbol.address;
    }
    return NULL;
}
