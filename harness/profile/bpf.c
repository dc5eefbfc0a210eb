#include "harness/profile/bpf.h"

#include <linux/seccomp.h>
#include <seccomp.h>

#include "harness/profile/names.h"
#include "util/fail.h"
#include "util/text.h"

enum { LOAD_DATA = BPF_LD | BPF_W | BPF_ABS, RETURN_CONSTANT = BPF_RET | BPF_K };

/* Those of seccomp_check_filter() in kernel/seccomp.c. */
static bool is_opcode(uint16_t code)
{
    static const uint16_t plain[] = {LOAD_DATA,
                                     BPF_LD | BPF_LEN,
                                     BPF_LDX | BPF_LEN,
                                     BPF_LD | BPF_IMM,
                                     BPF_LDX | BPF_IMM,
                                     BPF_LD | BPF_MEM,
                                     BPF_LDX | BPF_MEM,
                                     BPF_ST,
                                     BPF_STX,
                                     BPF_ALU | BPF_NEG,
                                     BPF_JMP | BPF_JA,
                                     BPF_MISC | BPF_TAX,
                                     BPF_MISC | BPF_TXA,
                                     RETURN_CONSTANT,
                                     BPF_RET | BPF_A};
    static const uint16_t with_k_or_x[] = {BPF_ALU | BPF_ADD, BPF_ALU | BPF_SUB, BPF_ALU | BPF_MUL,
                                           BPF_ALU | BPF_DIV, BPF_ALU | BPF_AND, BPF_ALU | BPF_OR,
                                           BPF_ALU | BPF_XOR, BPF_ALU | BPF_LSH, BPF_ALU | BPF_RSH,
                                           BPF_JMP | BPF_JEQ, BPF_JMP | BPF_JGE, BPF_JMP | BPF_JGT,
                                           BPF_JMP | BPF_JSET};
    bool known = false;
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        known |= code == plain[i];
    for (size_t i = 0; i < G_N_ELEMENTS(with_k_or_x); i++)
        known |= (code & ~BPF_X) == with_k_or_x[i];
    return known;
}

/* How many instructions are skipped after this one, if its test holds or fails. */
static uint32_t skip_of(const struct sock_filter *at, bool holds)
{
    if (BPF_CLASS(at->code) != BPF_JMP)
        return 0;
    return at->code == (BPF_JMP | BPF_JA) ? at->k : holds ? at->jt : at->jf;
}

static bool stores(const struct sock_filter *at)
{
    return at->code == BPF_ST || at->code == BPF_STX;
}

static bool fetches(const struct sock_filter *at)
{
    return at->code == (BPF_LD | BPF_MEM) || at->code == (BPF_LDX | BPF_MEM);
}

static const char *verdict_flaw(uint32_t verdict)
{
    switch (verdict & SECCOMP_RET_ACTION_FULL) {
    case SECCOMP_RET_ALLOW:
    case SECCOMP_RET_LOG:
    case SECCOMP_RET_ERRNO:
    case SECCOMP_RET_TRAP:
    case SECCOMP_RET_KILL_THREAD:
    case SECCOMP_RET_KILL_PROCESS:
        return NULL;
    case SECCOMP_RET_TRACE:
        return "returns SECCOMP_RET_TRACE, which cannot be honoured without a tracer";
    case SCMP_ACT_NOTIFY:
        return "returns SECCOMP_RET_USER_NOTIF, which cannot be honoured without a listener";
    default:
        return text_of("returns the unknown action 0x%08x", verdict);
    }
}

/* NULL, or what is wrong with an instruction that so many others follow. */
static const char *flaw_of(const struct sock_filter *at, size_t following)
{
    if (!is_opcode(at->code))
        return text_of("has the opcode 0x%x, which seccomp does not take", at->code);
    if (at->code == RETURN_CONSTANT)
        return verdict_flaw(at->k);
    if (at->code == (BPF_RET | BPF_A))
        return "returns a computed verdict, so a denied call could not be told from an allowed one";
    if (MAX(skip_of(at, true), skip_of(at, false)) >= following)
        return "leads past the end: the program is truncated";
    if (at->code == LOAD_DATA && (at->k >= sizeof(struct seccomp_data) || at->k % 4))
        return text_of("loads from offset %u, which is no word of struct seccomp_data", at->k);
    if ((stores(at) || fetches(at)) && at->k >= BPF_MEMWORDS)
        return text_of("uses memory word %u, of %d", at->k, BPF_MEMWORDS);
    if (at->code == (BPF_ALU | BPF_DIV) && at->k == 0)
        return "divides by zero";
    const bool shifts = at->code == (BPF_ALU | BPF_LSH) || at->code == (BPF_ALU | BPF_RSH);
    return shifts && at->k >= 32 ? "shifts by more than 31 bits" : NULL;
}

/* Jumps go forward only, so one pass finds the memory words that some path leaves unset. */
static bool check_instructions(const struct sock_fprog *program)
{
    uint16_t unset[BPF_MAXINSNS + 1] = {UINT16_MAX};
    for (size_t i = 0; i < program->len; i++) {
        const struct sock_filter *at = &program->filter[i];
        const char *flaw = flaw_of(at, program->len - i - 1);
        if (!flaw && fetches(at) && unset[i] >> at->k & 1)
            flaw = "reads a memory word that may not be set";
        if (flaw)
            return fail("BPF instruction %zu %s", i, flaw);
        const uint32_t stored = stores(at) ? 1U << at->k : 0;
        const uint16_t left = (uint16_t)(unset[i] & ~stored);
        unset[i + 1 + skip_of(at, true)] |= left;
        unset[i + 1 + skip_of(at, false)] |= left;
    }
    return true;
}

/* Whether some path that a call of this architecture can take ends in a verdict that runs it. */
static bool can_allow(const struct sock_fprog *program, uint32_t arch)
{
    enum { HOLDS_ARCH = 1, HOLDS_OTHER = 2 }; /* what the accumulator may, on reaching a place */
    uint8_t reached[BPF_MAXINSNS] = {HOLDS_OTHER};
    for (size_t i = 0; i < program->len; i++) {
        const struct sock_filter *at = &program->filter[i];
        if (reached[i] && at->code == RETURN_CONSTANT &&
            (at->k & SECCOMP_RET_ACTION_FULL) >= SECCOMP_RET_LOG && at->k <= INT32_MAX)
            return true;
        if (!reached[i] || at->code == RETURN_CONSTANT)
            continue;
        const bool loads_arch =
            at->code == LOAD_DATA && at->k == offsetof(struct seccomp_data, arch);
        const bool is_decided = reached[i] == HOLDS_ARCH && at->code == (BPF_JMP | BPF_JEQ);
        const uint8_t held = BPF_CLASS(at->code) == BPF_JMP ? reached[i]
                             : loads_arch                   ? HOLDS_ARCH
                                                            : HOLDS_OTHER;
        for (int holds = 0; holds < 2; holds++)
            if (!is_decided || holds == (at->k == arch))
                reached[i + 1 + skip_of(at, holds)] |= held;
    }
    return false;
}

static bool check_architecture(const struct sock_fprog *program)
{
    const struct profile_arch *own = profile_arch_of(seccomp_arch_native());
    if (can_allow(program, own->token))
        return true;
    for (const struct profile_arch *arch = profile_arches; arch->constant; arch++)
        if (can_allow(program, arch->token))
            return fail("the program is for %s, and this machine is %s", arch->constant,
                        own->constant);
    return fail("it allows no system call at all");
}

bool bpf_take(const void *bytes, size_t size, struct sock_fprog *program)
{
    const size_t length = size / sizeof *program->filter;
    uint16_t first = 0;
    memcpy(&first, bytes, MIN(size, sizeof first));
    if (!is_opcode(first))
        return is_opcode(GUINT16_SWAP_LE_BE(first))
                   ? fail("the program is for an architecture of the other byte order")
                   : fail("it is neither JSON nor a seccomp program in BPF");
    if (!length || size % sizeof *program->filter)
        return fail("its %zu bytes end within a BPF instruction: the program is truncated", size);
    if (length > BPF_MAXINSNS)
        return fail("the program has %zu instructions, and the kernel takes at most %d", length,
                    BPF_MAXINSNS);
    *program = (struct sock_fprog){(unsigned short)length, memcpy(g_malloc(size), bytes, size)};
    return check_instructions(program) && check_architecture(program);
}
