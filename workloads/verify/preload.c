/* Whether a preloaded clock_gettime changes the libc path, and leaves the vDSO path alone. */
#include "workloads/verify/preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

#include "workloads/verify/checks.h"
#include "workloads/verify/invoke.h"

/* Exit statuses that neither a loader nor a sanitizer uses. */
enum { SAW_LIBRARY_TIME = 40, SAW_OTHER_TIME, NOT_LOADED };

int preloaded_main(const char *case_name, const char *path_name)
{
    const struct bench_case *of = find_case(case_name);
    const enum path path = strcmp(path_name, path_names[PATH_LIBC]) == 0 ? PATH_LIBC : PATH_VDSO;
    struct timespec time[CALL_OUTPUT_SIZE / sizeof(struct timespec)] = {0};
    struct call call;
    if (!dlsym(RTLD_DEFAULT, "vdsobench_preloaded"))
        return NOT_LOADED;
    if (!of || call_bind(&call, of, path, time) || invoke_plainly(&call) != 0)
        return EXIT_FAILURE;
    const bool planted = time->tv_sec == PRELOADED_SECONDS && time->tv_nsec == PRELOADED_NS;
    return planted ? SAW_LIBRARY_TIME : SAW_OTHER_TIME;
}

static bool prepend(const char *variable, const char *item)
{
    const char *old = getenv(variable);
    char *value;
    if (asprintf(&value, "%s:%s", item, old ? old : "") < 0)
        return false;
    const bool set = setenv(variable, value, true) == 0;
    free(value);
    return set;
}

/* The library goes by descriptor, since LD_PRELOAD cannot hold a path with a space or a colon. */
static int restart_preloaded(const void *argument)
{
    const struct subject *subject = argument;
    const int library = open(subject->preload, O_RDONLY);
    char name[32];
    snprintf(name, sizeof name, "/proc/self/fd/%d", library);
    if (library >= 0 && prepend("LD_PRELOAD", name) &&
        prepend("ASAN_OPTIONS", "verify_asan_link_order=0"))
        execl("/proc/self/exe", "vdsobench-worker", "verify", PRELOADED_WORD,
              subject->call.of->name, path_names[subject->call.path], NULL);
    skipped("cannot restart the worker with the library: %s", strerror(errno));
}

void check_preload(const struct subject *subject)
{
    if (!getauxval(AT_BASE))
        skipped("this worker is static, or was not started by its own dynamic linker");
    if (subject->call.of->flags & CASE_32_BIT)
        skipped("the library replaces only the native clock_gettime");
    if (!*subject->preload)
        skipped("vdsobench-preload.so is not installed");
    const int status = in_child(restart_preloaded, subject);
    if (status == NOT_LOADED)
        skipped("vdsobench-preload.so does not load into this worker");
    if (status != SAW_LIBRARY_TIME && status != SAW_OTHER_TIME)
        failed("the call failed beside a preloaded clock_gettime");
    if ((status == SAW_LIBRARY_TIME) != (subject->call.path == PATH_LIBC))
        failed("a preloaded clock_gettime %s this path",
               status == SAW_LIBRARY_TIME ? "changed" : "did not change");
}
