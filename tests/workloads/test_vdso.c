/* Symbol lookup in copies of this kernel's vDSO, against the dynamic linker's. */
#include "tests/unit.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

#include "workloads/vdso.h"

static _Alignas(4096) char copy[1 << 16];

/* Copies the image, hides one hash table, and tells whether the other is there. */
static bool copy_with_only(const ElfW(Ehdr) * header, int kept, int hidden)
{
    const ElfW(Phdr) *segment = (const void *)((const char *)header + header->e_phoff);
    size_t dynamic = 0;
    for (size_t i = 0; i < header->e_phnum; i++, segment++) {
        if (segment->p_type == PT_LOAD) {
            assert_in_range(segment->p_filesz, 1, sizeof copy);
            memcpy(copy, header, segment->p_filesz);
        }
        dynamic = segment->p_type == PT_DYNAMIC ? segment->p_offset : dynamic;
    }
    bool found = false;
    for (ElfW(Dyn) *entry = (void *)(copy + dynamic); entry->d_tag != DT_NULL; entry++) {
        found |= entry->d_tag == kept;
        entry->d_tag = entry->d_tag == hidden ? DT_DEBUG : entry->d_tag;
    }
    return found;
}

static void finds_what_the_dynamic_linker_finds(int kept, int hidden)
{
    const char *original = (const char *)getauxval(AT_SYSINFO_EHDR);
    void *library = dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!library || !copy_with_only((const void *)original, kept, hidden))
        skip();
    struct vdso_image image;
    assert_true(vdso_open(&image, copy));
    static const char *const functions[] = {"clock_gettime", "clock_getres", "gettimeofday",
                                            "getcpu",        "getrandom",    "clock"};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        char name[2][64];
        snprintf(name[0], sizeof *name, "__vdso_%s", functions[i]);
        snprintf(name[1], sizeof *name, "__kernel_%s", functions[i]);
        const char *expected = dlsym(library, name[0]) ?: dlsym(library, name[1]);
        assert_ptr_equal(vdso_find(&image, functions[i]),
                         expected ? copy + (expected - original) : NULL);
    }
    assert_non_null(vdso_find(&image, "clock_gettime"));
}

static void the_gnu_hash_table_is_enough(void **state)
{
    (void)state;
    finds_what_the_dynamic_linker_finds(DT_GNU_HASH, DT_HASH);
}

static void the_old_hash_table_is_enough(void **state)
{
    (void)state;
    finds_what_the_dynamic_linker_finds(DT_HASH, DT_GNU_HASH);
}

static void what_is_no_elf_image_is_refused(void **state)
{
    (void)state;
    struct vdso_image image;
    assert_false(vdso_open(&image, NULL));
    assert_false(vdso_open(&image, "not an image"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gnu_hash_table_is_enough),
        cmocka_unit_test(the_old_hash_table_is_enough),
        cmocka_unit_test(what_is_no_elf_image_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
