/* getrandom and arc4random. */
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workloads/arch/arch.h"
#include "workloads/check/check.h"

typedef ssize_t (*vdso_getrandom)(void *buffer, size_t length, unsigned flags, void *state,
                                  size_t state_size);

/* The kernel's struct vgetrandom_opaque_params, which older headers lack. */
struct state_parameters {
    uint32_t size, mmap_prot, mmap_flags, reserved[13];
};

TIMED_LOOP(getrandom_libc, getrandom(output, (size_t)argument, 0))
TIMED_LOOP(getrandom_vdso, ARCH_VDSO_CALL(vdso_getrandom, entry, output, (size_t)argument, 0,
                                          call->state, call->state_size))
TIMED_LOOP(getrandom_syscall, syscall(SYS_getrandom, output, argument, 0))
TIMED_LOOP(getrandom_inline, arch_syscall(SYS_getrandom, (long)output, argument, 0))
/* Halved, so that no random value reads as an error where long has 32 bits. */
TIMED_LOOP(arc4random_libc, ((uint32_t(*)(void))entry)() >> 1)

/* With any other size, protection or flags the vDSO silently makes the system call instead. */
static struct obstacle map_vdso_state(struct call *call)
{
    if (call->path != PATH_VDSO)
        return NO_OBSTACLE;
    struct state_parameters wanted = {0};
    if (ARCH_VDSO_CALL(vdso_getrandom, call->entry, NULL, 0, 0, &wanted, ~(size_t)0) != 0)
        return (struct obstacle){REASON_SET_UP, "the vDSO's getrandom does not describe its state"};
    call->state = mmap(NULL, wanted.size, (int)wanted.mmap_prot, (int)wanted.mmap_flags, -1, 0);
    call->state_size = wanted.size;
    if (call->state == MAP_FAILED)
        return (struct obstacle){REASON_SET_UP, "cannot map the state of the vDSO's getrandom"};
    return NO_OBSTACLE;
}

static bool getrandom_is_right(const struct call *call, long result)
{
    /* Four random bytes equal what call_reset() left too often to be evidence. */
    const uint64_t untouched = UINT64_MAX;
    return result == call->argument && (result < (long)sizeof untouched ||
                                        memcmp(call->output, &untouched, sizeof untouched) != 0);
}

/* Looked up at run time, so that a worker built on glibc 2.36 still starts on an older one. */
static struct obstacle find_arc4random(struct call *call)
{
#ifndef STATIC_WORKER
    call->entry = dlsym(RTLD_DEFAULT, "arc4random");
#elif defined(__GLIBC__)
#if __GLIBC_PREREQ(2, 36)
    call->entry = (void *)arc4random;
#endif
#endif
    return call->entry ? NO_OBSTACLE
                       : (struct obstacle){REASON_NOT_IN_LIBC, "this libc has no arc4random"};
}

static void interrupt_only(int signal_number)
{
    (void)signal_number;
}

/* Early in a boot getrandom blocks, which is no hang. Waiting makes the kernel gather entropy. */
static void await_entropy(void)
{
    enum { LONGEST_WAIT_S = 4 };
    char byte;
    if (sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt_only}, NULL) != 0)
        check_skip("cannot catch SIGALRM: %s", strerror(errno));
    alarm(LONGEST_WAIT_S);
    if (syscall(SYS_getrandom, &byte, 1, 0) < 0 && errno == EINTR)
        check_skip("the kernel's random number generator is not ready");
    alarm(0);
}

extern const struct check random_check_fill, random_check_fork, random_check_threads,
    random_check_flags, random_check_state, random_check_chacha20;

static const struct check_spec getrandom_spec = {
    CHECK_LIST(&check_result, &check_symbol_version, &random_check_fill, &random_check_fork,
               &random_check_threads, &random_check_flags, &random_check_state,
               &random_check_chacha20, &check_pointers, &check_timens_entry),
    (void *)getrandom,
    .roles = {ARGUMENT_REQUIRED, ARGUMENT_NUMBER},
    .returns = RETURNS_LONG,
    .may_be_enosys = true,
    .await_kernel = await_entropy,
};

static const struct check_spec arc4random_spec = {
    CHECK_LIST(&check_result, &random_check_fork, &random_check_threads),
    .await_kernel = await_entropy,
};

static const struct workload getrandom_workload = {
    .function = "getrandom",
    .syscall_number = SYS_getrandom,
    .loops = {getrandom_libc, getrandom_vdso, getrandom_syscall, getrandom_inline},
    .set_up = map_vdso_state,
    .is_right = getrandom_is_right,
    .checks = &getrandom_spec,
};

static const struct workload arc4random_workload = {
    .function = "arc4random",
    .syscall_number = NO_SYSCALL,
    .loops = {arc4random_libc},
    .set_up = find_arc4random,
    .checks = &arc4random_spec,
};

static const struct workload_case cases[] = {
    {"getrandom-4", &getrandom_workload, 4, {SUITE_CALLS, .flags = TRAIT_RANDOM, .bytes = 4}},
    {"getrandom-16",
     &getrandom_workload,
     16,
     {SUITE_CALLS, .flags = TRAIT_RANDOM | TRAIT_HEADLINE, .bytes = 16}},
    {"getrandom-256", &getrandom_workload, 256, {SUITE_CALLS, .flags = TRAIT_RANDOM, .bytes = 256}},
    {"getrandom-4096",
     &getrandom_workload,
     4096,
     {SUITE_CALLS, .flags = TRAIT_RANDOM, .bytes = 4096}},
    {"arc4random", &arc4random_workload, 0, {SUITE_CALLS, .flags = TRAIT_RANDOM}},
    {0},
};

const struct family random_family = {WORKLOAD_VERSION, .cases = cases};
