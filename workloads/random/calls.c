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

/* Faulted in already, so that the first call costs what the others do. */
static struct obstacle map_long_output(struct call *call)
{
    const struct obstacle obstacle = map_vdso_state(call);
    if (obstacle.text)
        return obstacle;
    call->output = mmap(NULL, (size_t)call->argument, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (call->output == MAP_FAILED)
        return (struct obstacle){REASON_SET_UP, "cannot map a buffer of that size"};
    return NO_OBSTACLE;
}

static void unmap_long_output(struct call *call)
{
    munmap(call->output, (size_t)call->argument);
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

#define GETRANDOM_SPEC(...)                                                                        \
    {                                                                                              \
        CHECK_LIST(__VA_ARGS__), (void *)getrandom,                                                \
            .roles = {ARGUMENT_REQUIRED, ARGUMENT_NUMBER}, .returns = RETURNS_LONG,                \
            .may_be_enosys = true, .await_kernel = await_entropy                                   \
    }

static const struct check_spec getrandom_spec =
    GETRANDOM_SPEC(&check_result, &check_symbol_version, &random_check_fill, &random_check_fork,
                   &random_check_threads, &random_check_flags, &random_check_state,
                   &random_check_chacha20, &check_pointers, &check_timens_entry);

/* A request for no bytes has none to repeat, and follows no pointer. */
static const struct check_spec empty_request_spec =
    GETRANDOM_SPEC(&check_result, &random_check_fill);

static const struct check_spec arc4random_spec = {
    CHECK_LIST(&check_result, &random_check_fork, &random_check_threads),
    .await_kernel = await_entropy,
};

#define GETRANDOM_WORKLOAD(...)                                                                    \
    {                                                                                              \
        .function = "getrandom", .syscall_number = SYS_getrandom,                                  \
        .loops = {getrandom_libc, getrandom_vdso, getrandom_syscall, getrandom_inline},            \
        .is_right = getrandom_is_right, __VA_ARGS__                                                \
    }

static const struct workload getrandom_workload =
    GETRANDOM_WORKLOAD(.set_up = map_vdso_state, .checks = &getrandom_spec);
static const struct workload empty_request_workload =
    GETRANDOM_WORKLOAD(.set_up = map_vdso_state, .checks = &empty_request_spec);
static const struct workload long_request_workload =
    GETRANDOM_WORKLOAD(.set_up = map_long_output, .tear_down = unmap_long_output,
                       .checks = &getrandom_spec);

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

/* Before Linux 5.18, the system call gives at most a byte less than this. */
#define LONGEST_REQUEST 33554432
#define DIGITS_OF(number) #number
#define TEXT_OF(number) DIGITS_OF(number)

/* A size has one spelling, since results are compared by the names of their cases. */
static const char *make_sized_case(struct workload_case *of)
{
    static const char prefix[] = "getrandom-";
    if (strncmp(of->name, prefix, strlen(prefix)) != 0)
        return NULL;
    const char *size = of->name + strlen(prefix);
    if (!strspn(size, "0123456789N") || strpbrk(size, "*?[-"))
        return NULL;
    char *end;
    const unsigned long bytes = strtoul(size, &end, 10);
    if (*end || (size[0] == '0' && size[1]) || bytes > LONGEST_REQUEST)
        return "getrandom-N takes a number of bytes from 0 to " TEXT_OF(
            LONGEST_REQUEST) ", without a leading zero or a suffix";
    of->workload = bytes > CALL_OUTPUT_SIZE ? &long_request_workload
                   : bytes                  ? &getrandom_workload
                                            : &empty_request_workload;
    of->argument = (long)bytes;
    of->traits = (struct traits){SUITE_CALLS, .flags = TRAIT_RANDOM, .bytes = (uint32_t)bytes};
    return NULL;
}

const struct family random_family = {WORKLOAD_VERSION, .cases = cases,
                                     .short_list = "getrandom-N, arc4random",
                                     .make_case = make_sized_case};
