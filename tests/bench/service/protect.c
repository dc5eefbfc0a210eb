/*
 * Usage: protect plain|ibpb|seccomp-args COMMAND...
 * Runs a command under a condition, applied as a worker applies it. The command dies with its
 * parent, even while it is stopped.
 */
#include <err.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/filters.h"

enum { TROUBLE = 2 };

static int speculation_state(long control)
{
    return prctl(PR_GET_SPECULATION_CTRL, control, 0L, 0L, 0L);
}

/* To the kernel, "disable" refers to the speculation: it turns the mitigation on. */
static void turn_on_ibpb(void)
{
    const long control = PR_SPEC_INDIRECT_BRANCH;
    if (speculation_state(control) != (PR_SPEC_PRCTL | PR_SPEC_ENABLE))
        errx(TROUBLE, "IBPB cannot be switched on for this process");
    if (prctl(PR_SET_SPECULATION_CTRL, control, PR_SPEC_DISABLE, 0L, 0L) != 0)
        err(TROUBLE, "cannot turn IBPB on");
}

/* Without SPEC_ALLOW, kernels before 5.16 turn SSBD and STIBP on along with any filter. */
static void install_filter(void)
{
    struct sock_fprog filter;
    if (!filter_make_args(&filter) || prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) != 0)
        err(TROUBLE, "cannot install a seccomp filter");
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(TROUBLE, "usage: protect plain|ibpb|seccomp-args COMMAND...");
    if (prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L) != 0)
        err(TROUBLE, "cannot ask to die with the parent");
    if (strcmp(argv[1], "ibpb") == 0)
        turn_on_ibpb();
    else if (strcmp(argv[1], "seccomp-args") == 0)
        install_filter();
    else if (strcmp(argv[1], "plain") != 0)
        errx(TROUBLE, "unknown condition '%s'", argv[1]);
    execvp(argv[2], argv + 2);
    err(TROUBLE, "cannot run %s", argv[2]);
}
