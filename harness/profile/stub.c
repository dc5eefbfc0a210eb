#include "harness/profile/stub.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <stdbool.h>

#include "harness/profile/names.h"

enum { X32_BIT = 1 << 30 };

static uint32_t highest_number(GHashTable *names, uint32_t token)
{
    int highest = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        const int number = seccomp_syscall_resolve_name_arch(token, name);
        highest = MAX(highest, number);
    }
    return (uint32_t)highest;
}

/*
 * Goes before the parts that `code` has, to which it leaves the calls of other architectures. x32
 * shares x86-64's, and sets a bit in the number.
 */
static void prepend_part(GByteArray *code, uint32_t token, uint32_t highest)
{
    const bool is_x32 = token == SCMP_ARCH_X32;
    const uint32_t bit = is_x32 || token == SCMP_ARCH_X86_64 ? X32_BIT : 0;
    const struct sock_filter part[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, is_x32 ? SCMP_ARCH_X86_64 : token, 0, 5),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bit, is_x32 ? 0 : 3, is_x32 ? 3 : 0),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, highest, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SCMP_ACT_ERRNO(ENOSYS)),
        BPF_STMT(BPF_JMP | BPF_JA, (uint32_t)(code->len / sizeof(struct sock_filter))),
    };
    g_byte_array_prepend(code, (const guint8 *)part, sizeof part);
}

static void add_arch(GByteArray *code, GHashTable *names, uint32_t token)
{
    const uint32_t highest = highest_number(names, token);
    if (highest)
        prepend_part(code, token, highest);
}

void stub_write(void *filter, GHashTable *names, GByteArray *code)
{
    const uint32_t own = seccomp_arch_native();
    for (const struct profile_arch *arch = profile_arches; arch->constant; arch++)
        if (arch->token != own && arch == profile_arch_of(arch->token) &&
            seccomp_arch_exist(filter, arch->token) == 0)
            add_arch(code, names, arch->token);
    add_arch(code, names, own);
}
