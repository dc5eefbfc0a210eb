/* Each result in a tree of folders is found once, and an incomplete one is named. */

#include "tests/results/storing.h"

#include "results/store/find.h"
#include "results/store/read.h"

static void make_result_folder(const char *folder)
{
    struct result result = random_result(1, 1);
    assert_true(folder_make(folder) && store_write(&result, folder));
    result_free(&result);
}

static void results_are_found_once_each(void **state)
{
    (void)state;
    struct strings found = {0};
    assert_true(folder_make("t/empty"));
    assert_false(store_find("t", &found));
    assert_failure_has("no result in t");
    make_result_folder("t/10");
    make_result_folder("t/9/deep");
    make_result_folder("t/.vdsobench-partial-abc");
    make_result_folder("elsewhere");
    assert_true(symlink(".", "t/loop") == 0 && symlink("10", "t/0-latest") == 0 &&
                symlink("../elsewhere", "t/linked") == 0 && symlink("self", "t/self") == 0);
    assert_true(store_find("t", &found));
    char *list = strings_join(&found, " ");
    assert_string_equal(list, "t/9/deep t/10 t/linked");
    free(list);
    assert_false(store_find("t/10/summary.csv", &found));
    assert_failure_has("is not a folder");
    assert_int_equal(unlink("t/10/summary.csv"), 0);
    assert_true(store_find("t", &found));
    assert_false(store_load("t/10", LOAD_SUMMARY, &(struct result){0}));
    assert_failure_has("t/10 has no summary.csv: 'vdsobench summarize' rebuilds it");
    assert_int_equal(unlink("t/10/samples.csv"), 0);
    assert_false(store_find("t", &found));
    assert_failure_has("t/10 is an incomplete result: it has meta.csv but no summary.csv");
    strings_free(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(results_are_found_once_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
