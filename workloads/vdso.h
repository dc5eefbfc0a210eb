/* Reads a vDSO image in memory, with either kind of hash table. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct vdso_image {
    const ElfW(Ehdr) * header;
    uintptr_t load_offset; /* added to an ELF address, gives a pointer */
    const ElfW(Sym) * symbols;
    size_t symbol_count;
    const char *strings;
    const ElfW(Half) * versions;
    const ElfW(Verdef) * version_definitions;
};

struct vdso_symbol {
    const char *name;
    const char *version; /* "" when the image has none */
    void *address;
    size_t size;
    bool weak;
};

bool vdso_open(struct vdso_image *image, const void *header);
/* This process's image, from the aux vector; false when the kernel gave it none. */
bool vdso_open_own(struct vdso_image *image);

/* False when the entry at `index` is not a function that the image exports. */
bool vdso_symbol_at(const struct vdso_image *image, size_t index, struct vdso_symbol *symbol);
/* The entry point for a plain name such as "clock_gettime", or NULL. */
void *vdso_find(const struct vdso_image *image, const char *function);
