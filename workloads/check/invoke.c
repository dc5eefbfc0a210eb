#include "workloads/check/invoke.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "workloads/arch/arch.h"

static bool has_vsyscall_page(void)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char line[256];
    bool found = false;
    while (maps && !found && fgets(line, sizeof line, maps))
        found = strstr(line, " [vsyscall]\n") != NULL;
    if (maps)
        fclose(maps);
    return found;
}

struct call invoke_bind(const struct workload_case *of, enum path path)
{
    struct call call;
    const char *obstacle = call_bind(&call, of, path, check_shared_memory(CALL_OUTPUT_SIZE)).text;
    if (obstacle)
        check_skip("%s", obstacle);
    if (path == PATH_VSYSCALL && !has_vsyscall_page())
        check_skip("the kernel maps no vsyscall page");
    return call;
}

static long with_negative_errno(const struct call *call, long result)
{
    check_note_progress();
    const bool sets_errno = call->path == PATH_LIBC || call->path == PATH_SYSCALL;
    return sets_errno && result == -1 ? -errno : result;
}

long invoke_loop(const struct call *call)
{
    return with_negative_errno(call, call_run(call, 1));
}

static long call_with(const struct call *call, long first, long second, long third)
{
    /* Every Linux ABI passes integers and pointers alike, and ignores surplus arguments. */
    typedef long (*any_function)(long, long, long, void *, size_t);
    const struct workload *workload = call->of->workload;
    if (call->path == PATH_SYSCALL)
        return syscall(workload->syscall_number, first, second, third);
    if (call->path == PATH_LIBC)
        return ((any_function)workload->checks->libc_function)(first, second, third, call->state,
                                                               call->state_size);
    return ARCH_VDSO_CALL(any_function, call->entry, first, second, third, call->state,
                          call->state_size);
}

long invoke(const struct call *call, long first, long second, long third)
{
    call_before_batch(call, 1);
    const long result = call_with(call, first, second, third);
    const bool is_int = call->of->workload->checks->returns == RETURNS_INT;
    return with_negative_errno(call, is_int ? (int)result : result);
}

static sigjmp_buf after_fault;

static void leave_fault(int signal_number)
{
    siglongjmp(after_fault, signal_number);
}

/* Caught, so that hundreds of intended faults do not fill the kernel's log. */
long invoke_or_fault(const struct call *call, const long arguments[CHECK_ARGUMENTS])
{
    if (signal(SIGSEGV, leave_fault) == SIG_ERR)
        check_skip("cannot catch SIGSEGV: %s", strerror(errno));
    if (sigsetjmp(after_fault, true))
        return INVOKE_SEGFAULT;
    const long result = invoke(call, arguments[0], arguments[1], arguments[2]);
    signal(SIGSEGV, SIG_DFL);
    return result;
}

const char *invoke_text(long result)
{
    enum { HIGHEST_ERRNO = 4095 };
    static char texts[2][64];
    static unsigned turn;
    char *text = texts[turn++ % LENGTH_OF(texts)];
    if (result == INVOKE_SEGFAULT)
        return "SIGSEGV";
    if (result < 0 && result >= -HIGHEST_ERRNO)
        snprintf(text, sizeof *texts, "\"%s\"", strerror((int)-result));
    else
        snprintf(text, sizeof *texts, "%ld", result);
    return text;
}

int invoke_kernel_error(const struct call *call)
{
    const struct workload *workload = call->of->workload;
    if (workload->checks->await_kernel)
        workload->checks->await_kernel();
    if (!workload->function || !workload->loops[PATH_SYSCALL] ||
        workload->syscall_number == NO_SYSCALL)
        return 0;
    struct call by_kernel = invoke_bind(call->of, PATH_SYSCALL);
    const long result = invoke_loop(&by_kernel);
    call_tear_down(&by_kernel);
    return result < 0 ? (int)-result : 0;
}

void invoke_require_kernel(const struct call *call)
{
    const int error = invoke_kernel_error(call);
    if (call_explain(call, error))
        check_skip("%s", call_explain(call, error));
    if (error)
        check_skip("the system call, which is the reference, returned %s", invoke_text(-error));
}
