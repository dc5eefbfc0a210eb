#include "harness/worker/describe.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#ifdef __GLIBC__
#include <gnu/libc-version.h>
#endif

#include "harness/worker/switches.h"
#include "harness/worker/timer.h"
#include "harness/worker/witness.h"
#include "workloads/libc.h"
#include "workloads/vdso.h"

#ifndef BUILD_FLAGS
#define BUILD_FLAGS ""
#endif

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

static void describe_libc(char *name, size_t size)
{
#if defined(__GLIBC__)
    snprintf(name, size, "glibc %s", gnu_get_libc_version());
#elif defined(LIBC_IS_MUSL)
    snprintf(name, size, "musl");
#else
    snprintf(name, size, "unknown");
#endif
}

/* libc is taken to be the library that holds errno, which nobody interposes. */
static void find_interposer(char *name, size_t size)
{
#ifndef STATIC_WORKER
    Dl_info clock, libc;
    if (!dladdr(dlsym(RTLD_DEFAULT, "clock_gettime"), &clock) ||
        !dladdr(dlsym(RTLD_DEFAULT, "__errno_location"), &libc) ||
        clock.dli_fbase == libc.dli_fbase)
        return;
    const char *slash = strrchr(clock.dli_fname, '/');
    snprintf(name, size, "%s", slash ? slash + 1 : clock.dli_fname);
#else
    (void)name, (void)size;
#endif
}

static bool has_loader(void)
{
    const ElfW(Phdr) *segments = (const void *)getauxval(AT_PHDR);
    for (size_t i = 0; i < getauxval(AT_PHNUM); i++)
        if (segments[i].p_type == PT_INTERP)
            return true;
    return false;
}

void describe_job(const struct worker_plan *plan)
{
    struct vdso_image image;
    struct wire_description description = {
        .bits = 8 * sizeof(void *),
        .is_static = !has_loader(),
        .has_vdso = vdso_open_own(&image),
        .has_rseq = worker_uses_rseq(),
        .compiler = COMPILER,
    };
    strncat(description.flags, BUILD_FLAGS, sizeof description.flags - 1);
    describe_libc(description.libc, sizeof description.libc);
    find_interposer(description.interposer, sizeof description.interposer);
    if (plan->head.rounds) {
        timer_describe(plan->head.timer, &description);
        channel_note_progress(plan, NO_ROW);
        if (plan->head.witness_passes)
            witness_describe(&description);
    }
    channel_reply(REPLY_DATA, NO_ROW, &description, sizeof description);
}
