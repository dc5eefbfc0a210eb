/* Whether bad pointers are refused as the manual pages say. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "workloads/check/invoke.h"

enum pointer { VALID, NULL_POINTER, HIGHEST, INACCESSIBLE, READ_ONLY, POINTER_KINDS };
static const char *const pointer_names[] = {"valid", "NULL", "UINTPTR_MAX", "PROT_NONE page",
                                            "PROT_READ page"};

static long page(int protection)
{
    const void *memory =
        mmap(NULL, CALL_OUTPUT_SIZE, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        check_fail("cannot map memory for the check: %s", strerror(errno));
    return (long)memory;
}

/* `choice` has one digit per argument, in base POINTER_KINDS. Repeats are passed over. */
static void try_pointers(struct call *call, const enum argument_role *roles, const long *pointers,
                         unsigned choice)
{
    long arguments[CHECK_ARGUMENTS] = {0};
    char words[64] = "";
    bool bad = false;
    for (size_t i = 0; i < CHECK_ARGUMENTS; i++, choice /= POINTER_KINDS) {
        const enum pointer kind = choice % POINTER_KINDS;
        if ((roles[i] < ARGUMENT_REQUIRED && kind != VALID) ||
            (roles[i] == ARGUMENT_NON_NULL && kind == NULL_POINTER))
            return;
        if (roles[i] == ARGUMENT_UNUSED)
            continue;
        arguments[i] = roles[i] == ARGUMENT_NUMBER ? call->argument : pointers[kind];
        bad |= roles[i] != ARGUMENT_IGNORED &&
               kind > (roles[i] == ARGUMENT_OPTIONAL ? NULL_POINTER : VALID);
        snprintf(words + strlen(words), sizeof words - strlen(words), "%s%s", i ? ", " : "",
                 pointer_names[kind]);
    }
    /* A fault can leave a state marked as in use, and the vDSO then falls back to the kernel. */
    const char *obstacle = call_set_up(call).text;
    if (obstacle)
        check_skip("%s", obstacle);
    const long result = invoke_or_fault(call, arguments);
    call_tear_down(call);
    const bool refused =
        result == -EFAULT || (result == INVOKE_SEGFAULT && call->path != PATH_SYSCALL);
    if (bad ? !refused : result < 0)
        check_fail("(%s) gave %s, not %s", words, invoke_text(result), bad ? "a fault" : "success");
}

void __asan_init(void) __attribute__((weak));

static void run_pointers(const struct check_subject *subject)
{
    struct call call = subject->call;
    const struct check_spec *spec = call.of->workload->checks;
    const bool by_libc = call.path == PATH_LIBC;
    const long pointers[POINTER_KINDS] = {(long)call.output, 0, (long)UINTPTR_MAX, page(PROT_NONE),
                                          page(PROT_READ)};
    if (__asan_init && by_libc && spec->bad_pointer_ends_asan)
        check_skip("AddressSanitizer's %s() ends the process on a bad pointer",
                   call.of->workload->function);
    const enum argument_role *roles = by_libc && *spec->libc_roles ? spec->libc_roles : spec->roles;
    for (unsigned choice = 0; choice < POINTER_KINDS * POINTER_KINDS * POINTER_KINDS; choice++)
        try_pointers(&call, roles, pointers, choice);
}

const struct check check_pointers = {"pointers", PATHS_DEFAULT, .run = run_pointers};
