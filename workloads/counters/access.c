#include "workloads/counters/access.h"

#include <errno.h>
#include <stdint.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "workloads/arch/arch.h"

/* Only a try shows what a handler does, and only a child can afford one. */
static bool survives_a_read(void)
{
    enum { SURVIVED = 42 };
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L);
        /* A crash handler would print a report. */
        close(STDERR_FILENO);
        arch_counter();
        _exit(SURVIVED);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) && WEXITSTATUS(status) == SURVIVED;
}

enum counter_access access_to_counter(void)
{
    static enum counter_access access;
    static bool is_known;
    if (!is_known && access_is_restricted())
        access = survives_a_read() ? ACCESS_ANSWERED : ACCESS_FORBIDDEN;
    is_known = true;
    return access;
}

#if defined(__x86_64__) || defined(__i386__)
#ifdef __i386__
#define REG_RIP REG_EIP
#endif

/* rdtsc or rdtscp. */
static bool stands_at_a_read(const mcontext_t *registers)
{
    const uint8_t *code = (const void *)registers->gregs[REG_RIP];
    return code[0] == 0x0f && (code[1] == 0x31 || (code[1] == 0x01 && code[2] == 0xf9));
}
#elif defined(__aarch64__)
/* An mrs of one of these, into any register. */
static bool stands_at_a_read(const mcontext_t *registers)
{
    static const uint32_t cntfrq = 0xd53be000, cntvct = 0xd53be040, cntvctss = 0xd53be0c0;
    const uint32_t code = *(const uint32_t *)registers->pc & ~31U;
    return code == cntfrq || code == cntvct || code == cntvctss;
}
#else
static bool stands_at_a_read(const mcontext_t *registers)
{
    (void)registers;
    return false;
}
#endif

/* SI_KERNEL rules out a page fault, after which the instruction might not be readable. */
bool access_was_refused(const siginfo_t *info, const void *context)
{
    return info->si_signo == SIGSEGV && info->si_code == SI_KERNEL &&
           stands_at_a_read(&((const ucontext_t *)context)->uc_mcontext);
}
