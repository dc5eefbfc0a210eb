/* Whether bad pointers and clock ids are refused as the manual pages say. */
#include <errno.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "workloads/verify/checks.h"
#include "workloads/verify/invoke.h"

enum { ARGUMENTS = 3 };
static const long SEGFAULT = LONG_MIN;

enum pointer { VALID, NULL_POINTER, HIGHEST, INACCESSIBLE, READ_ONLY, POINTER_KINDS };
static const char *const pointer_names[] = {"valid", "NULL", "UINTPTR_MAX", "PROT_NONE page",
                                            "PROT_READ page"};

enum role {
    UNUSED,
    NUMBER,   /* the case's own clock or length */
    REQUIRED, /* must be writable */
    OPTIONAL, /* must be writable or NULL */
    IGNORED,  /* may be anything */
};

/* POSIX gives libc's gettimeofday no NULL time and no time zone. */
static const struct signature {
    enum function function;
    unsigned paths;
    enum role roles[ARGUMENTS];
} signatures[] = {
    {GETTIME, BY_USUAL_PATHS, {NUMBER, REQUIRED}},
    {GETRES, BY_USUAL_PATHS, {NUMBER, OPTIONAL}},
    {GETTIMEOFDAY, BY_VDSO | BY_SYSCALL, {OPTIONAL, OPTIONAL}},
    {GETTIMEOFDAY, BY_LIBC, {OPTIONAL}},
    {TIME, BY_USUAL_PATHS, {OPTIONAL}},
    {GETCPU, BY_VDSO | BY_SYSCALL, {OPTIONAL, OPTIONAL, IGNORED}},
    {GETCPU, BY_LIBC, {OPTIONAL, OPTIONAL}},
    {GETRANDOM, BY_USUAL_PATHS, {REQUIRED, NUMBER}},
};

static sigjmp_buf after_fault;

static void leave_fault(int signal_number)
{
    siglongjmp(after_fault, signal_number);
}

/* Caught, so that hundreds of intended faults do not fill the kernel's log. */
static long invoke_or_fault(const struct call *call, const long *arguments)
{
    if (signal(SIGSEGV, leave_fault) == SIG_ERR)
        skipped("cannot catch SIGSEGV: %s", strerror(errno));
    if (sigsetjmp(after_fault, true))
        return SEGFAULT;
    const long result = invoke(call, arguments[0], arguments[1], arguments[2]);
    signal(SIGSEGV, SIG_DFL);
    return result;
}

static const char *ending_text(long result)
{
    return result == SEGFAULT ? "SIGSEGV" : result_text(result);
}

static long page(int protection)
{
    const void *memory =
        mmap(NULL, CALL_OUTPUT_SIZE, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        failed("cannot map memory for the check: %s", strerror(errno));
    return (long)memory;
}

/* `choice` has one digit per argument, in base POINTER_KINDS. Repeats are passed over. */
static void try_pointers(const struct call *call, const enum role *roles, const long *pointers,
                         unsigned choice)
{
    long arguments[ARGUMENTS] = {0};
    char words[64] = "";
    bool bad = false;
    for (size_t i = 0; i < ARGUMENTS; i++, choice /= POINTER_KINDS) {
        const enum pointer kind = choice % POINTER_KINDS;
        if (roles[i] < REQUIRED && kind != VALID)
            return;
        if (roles[i] == UNUSED)
            continue;
        arguments[i] = roles[i] == NUMBER ? call->argument : pointers[kind];
        bad |= (roles[i] == REQUIRED && kind != VALID) ||
               (roles[i] == OPTIONAL && kind > NULL_POINTER);
        snprintf(words + strlen(words), sizeof words - strlen(words), "%s%s", i ? ", " : "",
                 pointer_names[kind]);
    }
    if (call->path == PATH_LIBC && function_of(call->of) == GETTIMEOFDAY && !arguments[0])
        return;
    /* A fault leaves getrandom's state marked as in use, which would hide the vDSO's own code. */
    if (call->state)
        memset(call->state, 0, call->state_size);
    const long result = invoke_or_fault(call, arguments);
    const bool refused = result == -EFAULT || (result == SEGFAULT && call->path != PATH_SYSCALL);
    if (bad ? !refused : result < 0)
        failed("(%s) gave %s, not %s", words, ending_text(result), bad ? "a fault" : "success");
}

void __asan_init(void) __attribute__((weak));

void check_pointers(const struct subject *subject)
{
    const struct call *call = &subject->call;
    const long pointers[POINTER_KINDS] = {(long)call->output, 0, (long)UINTPTR_MAX, page(PROT_NONE),
                                          page(PROT_READ)};
    if (__asan_init && call->path == PATH_LIBC && function_of(call->of) == TIME)
        skipped("AddressSanitizer's time() ends the process on a bad pointer");
    const struct signature *signature = signatures;
    while (signature->function != function_of(call->of) || !(signature->paths & 1U << call->path))
        signature++;
    for (unsigned choice = 0; choice < POINTER_KINDS * POINTER_KINDS * POINTER_KINDS; choice++)
        try_pointers(call, signature->roles, pointers, choice);
}

/*
 * Linux's vDSO gives a resolution for the AUX clocks even in a kernel built without them
 * (lib/vdso/gettimeofday.c). That differs from the system call, but is no fault of this host.
 */
static bool is_aux_quirk(const struct call *call, long clock, long result, long kernel_result)
{
    enum { AUX_CLOCKS = 8 };
    return function_of(call->of) == GETRES && clock >= FIRST_AUX_CLOCK &&
           clock < FIRST_AUX_CLOCK + AUX_CLOCKS && result == 0 && kernel_result == -EINVAL;
}

static void expect_for_id(const struct call *call, long id, void *output, long expected)
{
    const long result = invoke_or_fault(call, (const long[ARGUMENTS]){id, (long)output});
    if (is_aux_quirk(call, id, result, expected))
        remark("gives a resolution for AUX clocks that this kernel is built without");
    else if (result != expected)
        failed("clock id %ld%s gave %s, not %s", id, output ? "" : " with NULL",
               ending_text(result), result_text(expected));
}

/* The sweep starts at the CPU-time ids and passes 32 and 64, where a shifted mask would wrap. */
void check_clock_ids(const struct subject *subject)
{
    enum { FIRST_SWEPT = -8, LAST_SWEPT = 130 };
    static const long never_valid[] = {-1, INT_MIN, INT_MAX};
    const struct call *call = &subject->call;
    const struct call by_kernel = bound_call(call->of, PATH_SYSCALL);
    for (size_t i = 0; i < LENGTH_OF(never_valid); i++) {
        expect_for_id(call, never_valid[i], call->output, -EINVAL);
        expect_for_id(call, never_valid[i], NULL, -EINVAL);
    }
    for (long id = FIRST_SWEPT; id <= LAST_SWEPT; id++)
        expect_for_id(call, id, call->output, invoke(&by_kernel, id, (long)by_kernel.output, 0));
}
