/* Whether a call answers at all, and under the name that libcs look for. */
#include <errno.h>
#include <string.h>

#include "workloads/check/invoke.h"
#include "workloads/vdso.h"

/* From vdso(7). */
#if defined(__x86_64__) || defined(__i386__) || defined(__arm__) || defined(__mips__)
#define SYMBOL_VERSION "LINUX_2.6"
#elif defined(__aarch64__)
#define SYMBOL_VERSION "LINUX_2.6.39"
#elif defined(__riscv)
#define SYMBOL_VERSION "LINUX_4.15"
#elif defined(__powerpc__)
#define SYMBOL_VERSION "LINUX_2.6.15"
#elif defined(__s390__)
#define SYMBOL_VERSION "LINUX_2.6.29"
#elif defined(__loongarch__)
#define SYMBOL_VERSION "LINUX_5.10"
#else
#define SYMBOL_VERSION ""
#endif

/* What the kernel does not have must be refused in the same way on every path. */
static void run_result(const struct check_subject *subject)
{
    const struct call *call = &subject->call;
    const int error = invoke_kernel_error(call);
    const bool absent = call_explain(call, error);
    /* A 32-bit kernel may lack the calls of either time width. */
    const bool optional =
        sizeof(long) < sizeof(int64_t) || call->of->workload->checks->may_be_enosys;
    if ((optional && error == ENOSYS) || (absent && call->path == PATH_SYSCALL))
        invoke_require_kernel(call);
    call_reset(call);
    const long result = invoke_loop(call);
    if (absent && result != -error)
        check_fail("returned %s where the system call returns %s", invoke_text(result),
                   invoke_text(-error));
    if (absent)
        check_remark("refused, as by the system call");
    else if (result < 0)
        check_fail("returned %s", invoke_text(result));
    else if (!call_is_right(call, result))
        check_fail("returned %ld with an impossible or unwritten value", result);
}

const struct check check_result = {"result", PATHS_DEFAULT | PATHS_VSYSCALL, CHECK_EVEN_ERRORS,
                                   .run = run_result};
const struct check check_bare_result = {"result", PATHS_INLINE, CHECK_EVEN_ERRORS,
                                        .run = run_result};

static void run_symbol_version(const struct check_subject *subject)
{
    struct vdso_image image;
    if (!*SYMBOL_VERSION || !vdso_open_own(&image))
        check_skip("the version that this architecture uses is not known");
    for (size_t i = 0; i < image.symbol_count; i++) {
        struct vdso_symbol symbol;
        if (vdso_symbol_at(&image, i, &symbol) && symbol.address == subject->call.entry &&
            strcmp(symbol.version, SYMBOL_VERSION) != 0)
            check_fail("%s has version '%s', but libcs ask for %s", symbol.name, symbol.version,
                       SYMBOL_VERSION);
    }
}

const struct check check_symbol_version = {
    "symbol-version", PATHS_VDSO, CHECK_ONCE | CHECK_EVEN_ERRORS, .run = run_symbol_version};
