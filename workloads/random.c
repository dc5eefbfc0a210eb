/* getrandom and arc4random. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>

#include "workloads/family.h"

typedef ssize_t (*vdso_getrandom)(void *buffer, size_t length, unsigned flags, void *state,
                                  size_t state_size);

/* The kernel's struct vgetrandom_opaque_params, which older headers lack. */
struct state_parameters {
    uint32_t size, mmap_prot, mmap_flags, reserved[13];
};

TIMED_LOOP(getrandom_libc, getrandom(output, (size_t)argument, 0))
TIMED_LOOP(getrandom_vdso,
           ((vdso_getrandom)entry)(output, (size_t)argument, 0, call->state, call->state_size))
TIMED_LOOP(getrandom_syscall, syscall(SYS_getrandom, output, argument, 0))
TIMED_LOOP(getrandom_inline, arch_syscall(SYS_getrandom, (long)output, argument, 0))
/* Halved, so that no random value reads as an error where long has 32 bits. */
TIMED_LOOP(arc4random_libc, ((uint32_t(*)(void))entry)() >> 1)

/* With any other size, protection or flags the vDSO silently makes the system call instead. */
static const char *map_vdso_state(struct call *call)
{
    if (call->path != PATH_VDSO)
        return NULL;
    struct state_parameters wanted = {0};
    if (((vdso_getrandom)call->entry)(NULL, 0, 0, &wanted, ~(size_t)0) != 0)
        return "the vDSO's getrandom does not describe its state";
    call->state = mmap(NULL, wanted.size, (int)wanted.mmap_prot, (int)wanted.mmap_flags, -1, 0);
    call->state_size = wanted.size;
    return call->state == MAP_FAILED ? "cannot map the state of the vDSO's getrandom" : NULL;
}

static bool getrandom_is_right(const struct call *call, long result)
{
    /* Four random bytes equal what call_reset() left too often to be evidence. */
    const uint64_t untouched = UINT64_MAX;
    return result == call->argument && (result < (long)sizeof untouched ||
                                        memcmp(call->output, &untouched, sizeof untouched) != 0);
}

/* Looked up at run time, so that a worker built on glibc 2.36 still starts on an older one. */
static const char *find_arc4random(struct call *call)
{
#ifndef STATIC_WORKER
    call->entry = dlsym(RTLD_DEFAULT, "arc4random");
#elif defined(__GLIBC__)
#if __GLIBC_PREREQ(2, 36)
    call->entry = (void *)arc4random;
#endif
#endif
    return call->entry ? NULL : "this libc has no arc4random";
}

const struct family getrandom_family = {
    .function = "getrandom",
    .syscall_number = SYS_getrandom,
    .loops = {getrandom_libc, getrandom_vdso, getrandom_syscall, getrandom_inline},
    .prepare = map_vdso_state,
    .is_right = getrandom_is_right,
};

const struct family arc4random_family = {
    .function = "arc4random",
    .syscall_number = NO_SYSCALL,
    .loops = {arc4random_libc},
    .prepare = find_arc4random,
};
