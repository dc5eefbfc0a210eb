/* Whether a call answers at all, and under the name that libcs look for. */
#include <signal.h>
#include <string.h>
#include <sys/random.h>

#include "workloads/family.h"
#include "workloads/vdso.h"
#include "workloads/verify/checks.h"
#include "workloads/verify/invoke.h"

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

static void interrupt_only(int signal_number)
{
    (void)signal_number;
}

/* Early in a boot getrandom blocks, which is no hang. To wait makes the kernel gather entropy. */
static void await_entropy(void)
{
    enum { PATIENCE_SECONDS = 4 };
    char byte;
    if (sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt_only}, NULL) != 0)
        skipped("cannot catch SIGALRM: %s", strerror(errno));
    alarm(PATIENCE_SECONDS);
    if (syscall(SYS_getrandom, &byte, 1, 0) < 0 && errno == EINTR)
        skipped("the kernel's random number generator is not ready");
    alarm(0);
}

/* The errno of the same case made as a system call; 0 if it works or there is no such call. */
static int kernel_error(const struct call *call)
{
    if (function_of(call->of) & (GETRANDOM | ARC4RANDOM))
        await_entropy();
    if (call->of->family->syscall_number == NO_SYSCALL)
        return 0;
    const struct call by_kernel = bound_call(call->of, PATH_SYSCALL);
    const long result = invoke_plainly(&by_kernel);
    return result < 0 ? (int)-result : 0;
}

static const char *explain(const struct call *call, int error)
{
    const struct family *family = call->of->family;
    return error && family->explain ? family->explain(call, error) : NULL;
}

/* A 32-bit kernel may lack the calls of either time width, and an old one getrandom. */
static bool may_be_absent(const struct call *call, int error)
{
    return error == ENOSYS &&
           (sizeof(long) < sizeof(int64_t) || function_of(call->of) == GETRANDOM);
}

void require_kernel_support(const struct call *call)
{
    const int error = kernel_error(call);
    if (explain(call, error))
        skipped("%s", explain(call, error));
    if (error)
        skipped("the system call, which is the reference, returned %s", result_text(-error));
}

/* A clock that the kernel does not have must be refused in the same way on every path. */
void check_result(const struct subject *subject)
{
    const struct call *call = &subject->call;
    const int error = kernel_error(call);
    const bool absent = explain(call, error);
    if (may_be_absent(call, error) || (absent && call->path == PATH_SYSCALL))
        require_kernel_support(call);
    call_reset(call);
    const long result = invoke_plainly(call);
    if (absent && result != -error)
        failed("returned %s where the system call returns %s", result_text(result),
               result_text(-error));
    if (absent)
        remark("refused, as by the system call");
    else if (result < 0)
        failed("returned %s", result_text(result));
    else if (!call_is_right(call, result))
        failed("returned %ld with an impossible or unwritten value", result);
}

void check_symbol_version(const struct subject *subject)
{
    struct vdso_image image;
    if (!*SYMBOL_VERSION || !vdso_open_own(&image))
        skipped("the version that this architecture uses is not known");
    for (size_t i = 0; i < image.symbol_count; i++) {
        struct vdso_symbol symbol;
        if (vdso_symbol_at(&image, i, &symbol) && symbol.address == subject->call.entry &&
            strcmp(symbol.version, SYMBOL_VERSION) != 0)
            failed("%s has version '%s', but libcs ask for %s", symbol.name, symbol.version,
                   SYMBOL_VERSION);
    }
}
