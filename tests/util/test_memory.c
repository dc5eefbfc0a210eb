/* Running out of memory is exit status 2, wherever in GLib it happens. */
#include "tests/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/memory.h"

static void *volatile kept;

static int status_of(void (*job)(void))
{
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        signal(SIGSEGV, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        memory_exit_when_exhausted(2);
        job();
        _exit(EXIT_FINE);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void use_all_memory(void)
{
    if (setrlimit(RLIMIT_AS, &(struct rlimit){0}) != 0)
        _exit(EXIT_FINDING);
    for (size_t size = 4096; size; size--)
        while ((kept = malloc(size)))
            continue;
}

static void allocate_too_much(void)
{
    kept = g_malloc(SIZE_MAX / 4);
}

static void format_without_memory(void)
{
    use_all_memory();
    kept = g_strdup_printf("%d", getpid());
}

static void crash(void)
{
    errno = 0;
    raise(SIGSEGV);
}

static void exhaustion_is_exit_status_2(void **state)
{
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* Its allocator ends the program by itself. */
#endif
    assert_int_equal(status_of(allocate_too_much), W_EXITCODE(EXIT_TROUBLE, 0));
    assert_int_equal(status_of(format_without_memory), W_EXITCODE(EXIT_TROUBLE, 0));
}

static void another_crash_stays_a_crash(void **state)
{
    (void)state;
    assert_int_equal(WTERMSIG(status_of(crash)), SIGSEGV);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exhaustion_is_exit_status_2),
        cmocka_unit_test(another_crash_stays_a_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
