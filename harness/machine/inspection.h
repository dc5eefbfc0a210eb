/* What a vDSO image says about itself, and where the kernel has mapped its pages. */
#pragma once

#include "workloads/vdso.h"

struct kernel_mapping {
    const char *name;        /* such as [vvar] */
    const char *permissions; /* such as r-xp */
    uint64_t start, end;
};

/* This process's [vdso], its data pages and the legacy pages. False has set fail_message(). */
bool inspection_mappings(struct kernel_mapping **mappings, size_t *count);

struct image_facts {
    size_t size;        /* of the ELF file, section headers included */
    const char *soname; /* "" where the image has none, as for the next two */
    char kernel_version[sizeof "65535.255.255"];
    char build_id[2 * 64 + 1];
    bool has_sysv_hash, has_gnu_hash;
};

struct image_facts inspection_facts(const struct vdso_image *image);
/* Writes to a file that is new or empty. False has set fail_message(). */
bool inspection_dump(const struct vdso_image *image, const char *path);
