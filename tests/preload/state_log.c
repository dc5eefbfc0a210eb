/* At a process's first getppid(), appends what the kernel says of that process to $STATE_LOG. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static long count_filters(void)
{
    static const char key[] = "Seccomp_filters:";
    long filters = prctl(PR_GET_SECCOMP, 0L, 0L, 0L, 0L);
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return filters;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, key, strlen(key)) == 0)
            filters = strtol(line + strlen(key), NULL, 10);
    fclose(status);
    return filters;
}

static void log_state(const char *path)
{
    struct stat namespace = {0};
    const unsigned *rseq_size = dlsym(RTLD_DEFAULT, "__rseq_size");
    FILE *log = fopen(path, "a");
    if (!log)
        abort();
    stat("/proc/self/ns/time", &namespace);
    fprintf(log, "filters=%ld bypass=%d branch=%d time=%lu rseq=%u\n", count_filters(),
            prctl(PR_GET_SPECULATION_CTRL, (long)PR_SPEC_STORE_BYPASS, 0L, 0L, 0L),
            prctl(PR_GET_SPECULATION_CTRL, (long)PR_SPEC_INDIRECT_BRANCH, 0L, 0L, 0L),
            (unsigned long)namespace.st_ino, rseq_size ? *rseq_size : 0);
    fclose(log);
}

pid_t getppid(void)
{
    static int calls;
    const char *path = calls++ ? NULL : getenv("STATE_LOG");
    if (path)
        log_state(path);
    return (pid_t)syscall(SYS_getppid);
}
