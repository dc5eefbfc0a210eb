/*
 * refuse_calls errno|enosys|kill SYSCALL,... COMMAND...: runs COMMAND in a sandbox that refuses
 * them, with EPERM for "errno". "allow" makes them the only ones that do not kill.
 * The name "filters" stands for the prctl that installs another filter, "limits" for setting one,
 * and "clock=ID" for reading that clock.
 */
#include <err.h>
#include <errno.h>
#include <seccomp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static int refuse(scmp_filter_ctx filter, uint32_t action, const char *name)
{
    if (strcmp(name, "filters") == 0)
        return seccomp_rule_add(filter, action, SCMP_SYS(prctl), 1,
                                SCMP_A0(SCMP_CMP_EQ, PR_SET_SECCOMP, 0));
    if (strcmp(name, "limits") == 0)
        return seccomp_rule_add(filter, action, SCMP_SYS(prlimit64), 1, SCMP_A2(SCMP_CMP_NE, 0, 0));
    if (strncmp(name, "clock=", strlen("clock=")) == 0)
        return seccomp_rule_add(
            filter, action, SCMP_SYS(clock_gettime), 1,
            SCMP_A0(SCMP_CMP_EQ, strtoul(name + strlen("clock="), NULL, 10), 0));
    return seccomp_rule_add(filter, action, seccomp_syscall_resolve_name(name), 0);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        errx(125, "usage: refuse_calls errno|enosys|kill|allow SYSCALL,... COMMAND...");
    const bool allow = strcmp(argv[1], "allow") == 0;
    const uint32_t action = allow ? SCMP_ACT_ALLOW
                            : strcmp(argv[1], "kill") == 0
                                ? SCMP_ACT_KILL_PROCESS
                                : SCMP_ACT_ERRNO(strcmp(argv[1], "enosys") == 0 ? ENOSYS : EPERM);
    scmp_filter_ctx filter = seccomp_init(allow ? SCMP_ACT_KILL_PROCESS : SCMP_ACT_ALLOW);
    for (char *rest = argv[2], *name; (name = strsep(&rest, ","));)
        if (refuse(filter, action, name) != 0)
            errx(125, "cannot refuse %s", name);
    if (seccomp_load(filter) != 0)
        errx(125, "cannot load the filter");
    execvp(argv[3], argv + 3);
    err(125, "%s", argv[3]);
}
