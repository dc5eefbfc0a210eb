/* What a started program inherits, and that it never outlasts its limit or its parent. */
#include "tests/unit.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/file.h"
#include "util/process.h"

static const char *const sleeper[] = {"sleep", "600", NULL};

static char *contents_of(int descriptor)
{
    char *text = file_read_setting("/proc/self/fd/%d", descriptor);
    close(descriptor);
    return text;
}

static void a_child_gets_its_folder_environment_and_descriptors(void **state)
{
    (void)state;
    const int first = file_in_memory(), second = file_in_memory();
    g_autofree char *script = g_strdup_printf(
        "echo $WORD >/proc/self/fd/%d; pwd >/proc/self/fd/%d; exit 3", first, second);
    const struct process swapped = {
        .argv = (const char *[]){"/bin/sh", "-c", script, NULL},
        .environment = (const char *[]){"WORD=given", NULL},
        .folder = "/proc",
        .redirects = {{first, second}, {second, first}},
        .redirect_count = 2,
    };
    pid_t pid;
    int status = 0;
    assert_true(process_start(&swapped, &pid) && process_wait(pid, "sh", 0, &status));
    assert_string_equal(process_describe(status), "exited with 3");
    assert_text(contents_of(first), "/proc");
    assert_text(contents_of(second), "given");
}

static void a_failed_start_gives_its_cause_and_leaves_no_child(void **state)
{
    (void)state;
    pid_t pid;
    assert_false(process_start(&(struct process){.argv = (const char *[]){"/proc", NULL}}, &pid));
    assert_int_equal(errno, EACCES);
    assert_string_equal(fail_message(), "cannot start /proc: Permission denied");
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

static void a_child_is_killed_at_its_limit(void **state)
{
    (void)state;
    int status;
    assert_false(process_run(sleeper, NULL, PROCESS_DEV_NULL, PROCESS_DEV_NULL, 0.05, &status));
    assert_string_equal(fail_message(), "sleep did not end within 0.05 s");
    assert_int_equal(WTERMSIG(status), SIGKILL);
}

static void a_child_dies_with_its_parent(void **state)
{
    (void)state;
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L), 0);
    const struct process process = {.argv = (const char *[]){"sleep", "20", NULL},
                                    .search_path = true};
    const pid_t parent = fork();
    if (parent == 0)
        _exit(!process_start(&process, &(pid_t){0}));
    int status;
    assert_int_equal(waitpid(parent, &status, 0), parent);
    assert_int_equal(status, 0);
    assert_true(wait(&status) > 0);
    assert_int_equal(WTERMSIG(status), SIGKILL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_gets_its_folder_environment_and_descriptors),
        cmocka_unit_test(a_failed_start_gives_its_cause_and_leaves_no_child),
        cmocka_unit_test(a_child_is_killed_at_its_limit),
        cmocka_unit_test(a_child_dies_with_its_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
