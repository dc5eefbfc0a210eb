#include "harness/worker/describe.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#ifdef __GLIBC__
#include <gnu/libc-version.h>
#endif

#include "harness/worker/channel.h"
#include "harness/worker/exact.h"
#include "harness/worker/plugin.h"
#include "harness/worker/switches.h"
#include "harness/worker/timer.h"
#include "harness/worker/witness.h"
#include "workloads/counters/access.h"
#include "workloads/libc.h"
#include "workloads/registry.h"
#include "workloads/vdso.h"

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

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

void describe_job(void)
{
    struct vdso_image image;
    struct wire_description description = {
        .bits = 8 * sizeof(void *),
        .is_static = !has_loader(),
        .has_vdso = vdso_open_own(&image),
        .has_rseq = worker_uses_rseq(),
        .forbids_counter = access_to_counter() != ACCESS_ALLOWED,
        .libc = "unknown",
        .compiler = COMPILER,
    };
    strncat(description.flags, BUILD_FLAGS, sizeof description.flags - 1);
#if defined(__GLIBC__)
    snprintf(description.libc, sizeof description.libc, "glibc %s", gnu_get_libc_version());
#elif defined(LIBC_IS_MUSL)
    snprintf(description.libc, sizeof description.libc, "musl");
#endif
    find_interposer(description.interposer, sizeof description.interposer);
    if (plan.head.calibrate) {
        timer_describe(plan.head.timer, &description);
        description.counts_instructions =
            description.timer == TIMER_COUNTER && exact_counter_counts_instructions();
        channel_note_progress(NO_ROW);
        if (plan.head.witness_passes)
            witness_describe(&description);
    }
    channel_reply(REPLY_DATA, NO_ROW, &description, sizeof description);
}

static void send_case(const struct workload_case *of)
{
    const struct workload *workload = of->workload;
    struct wire_case listed = {
        .paths = registry_paths(of),
        .operations_per_pass = workload->operations_per_pass ? workload->operations_per_pass : 1,
    };
    if (strlen(of->name) >= sizeof listed.name || registry_find(of->name) != of)
        worker_give_up(REPLY_FAULT, NO_ROW, "the name of its case '%s' is too long or taken",
                       of->name);
    if (of->traits.suite == SUITE_UNKNOWN)
        worker_give_up(REPLY_FAULT, NO_ROW, "its case '%s' names no suite", of->name);
    snprintf(listed.name, sizeof listed.name, "%s", of->name);
    snprintf(listed.opt_in_word, sizeof listed.opt_in_word, "%s", registry_opt_in_word(of));
    snprintf(listed.listed_as, sizeof listed.listed_as, "%s", registry_listed_as(of));
    for (int path = 0; path < PATH_COUNT; path++) {
        listed.traits[path] = of->traits;
        listed.traits[path].flags |= workload->path_traits[path];
    }
    channel_reply(REPLY_DATA, NO_ROW, &listed, sizeof listed);
}

static void send_plugin_cases(void)
{
    const struct plugin_case *found;
    for (size_t i = 0; (found = plugin_case_at(i)); i++) {
        struct wire_case unusable = {0};
        snprintf(unusable.fault, sizeof unusable.fault, "%s", found->fault);
        if (*found->fault)
            channel_reply(REPLY_DATA, NO_ROW, &unusable, sizeof unusable);
        else
            send_case(registry_find(found->of.name));
    }
}

void describe_cases_job(void)
{
    const struct workload_case *of;
    if (plan.plugin)
        send_plugin_cases();
    else
        registry_make_present();
    for (size_t i = 0; !plan.plugin && (of = registry_case(i)); i++)
        send_case(of);
}
