/*
 * Forbids a worker the counter, by the real prctl. If $COUNTER is "answered", a handler then
 * supplies the readings; if it is "hidden", PR_GET_TSC also denies it all, as a hypervisor's trap
 * would. With "late", it is forbidden only at the first getppid().
 */
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __x86_64__
static const char *how = "";

static void set_mode(long mode)
{
    syscall(SYS_prctl, PR_SET_TSC, mode, 0L, 0L, 0L);
}

static void answer(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const uint8_t *code = (const void *)registers[REG_RIP];
    set_mode(PR_TSC_ENABLE);
    const uint64_t ticks = __builtin_ia32_rdtsc();
    set_mode(PR_TSC_SIGSEGV);
    registers[REG_RAX] = (uint32_t)ticks;
    registers[REG_RDX] = (greg_t)(ticks >> 32);
    registers[REG_RIP] += code[1] == 0x31 ? 2 : 3;
}

int prctl(int option, ...)
{
    long with[4];
    va_list arguments;
    va_start(arguments, option);
    for (int i = 0; i < 4; i++)
        with[i] = va_arg(arguments, long);
    va_end(arguments);
    if (option != PR_GET_TSC || strcmp(how, "hidden") != 0)
        return (int)syscall(SYS_prctl, option, with[0], with[1], with[2], with[3]);
    *(int *)with[0] = PR_TSC_ENABLE;
    return 0;
}

pid_t getppid(void)
{
    if (strcmp(how, "late") == 0)
        set_mode(PR_TSC_SIGSEGV);
    return (pid_t)syscall(SYS_getppid);
}

static __attribute__((constructor)) void forbid(void)
{
    if (!strstr(program_invocation_short_name, "worker"))
        return;
    how = getenv("COUNTER") ?: "";
    if (strcmp(how, "answered") == 0 || strcmp(how, "hidden") == 0)
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = answer, .sa_flags = SA_SIGINFO},
                  NULL);
    if (strcmp(how, "late") != 0)
        set_mode(PR_TSC_SIGSEGV);
}
#endif
