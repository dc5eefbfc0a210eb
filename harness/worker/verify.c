#include "harness/worker/verify.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/times.h>
#include <unistd.h>

#include "harness/worker/entry.h"
#include "workloads/arch/arch.h"
#include "workloads/verify/checks.h"

enum { ALL_PASSED, SOME_FAILED, COULD_NOT_RUN };

/* One line of the output. */
struct test {
    const struct bench_case *of;
    enum path path;
    const struct check *check;
};

struct test_plan {
    struct test *tests;
    size_t count, timed_count;
};

static bool is_selected(const struct bench_case *of, char *const *globs)
{
    if (of->flags & CASE_32_BIT && sizeof(long) > sizeof(int32_t))
        return false;
    for (; *globs; globs++)
        if (strcmp(*globs, of->name) == 0 ||
            (fnmatch(*globs, of->name, 0) == 0 && case_exists_here(of)))
            return true;
    return false;
}

static bool applies(const struct test *test, const struct test_plan *plan)
{
    const struct check *check = test->check;
    if (!(check->functions & function_of(test->of)) || !(check->paths & 1U << test->path) ||
        !test->of->family->loops[test->path] ||
        (test->path == PATH_VSYSCALL && !ARCH_HAS_LEGACY_ENTRIES))
        return false;
    for (size_t i = 0; check->flags & CHECK_ONCE && i < plan->count; i++)
        if (plan->tests[i].check == check && plan->tests[i].path == test->path &&
            plan->tests[i].of->family == test->of->family)
            return false;
    return true;
}

static void add_tests(struct test_plan *plan, const struct bench_case *of)
{
    for (int path = 0; path < PATH_COUNT; path++) {
        for (size_t i = 0; i < check_count; i++) {
            const struct test test = {of, (enum path)path, &checks[i]};
            if (!applies(&test, plan))
                continue;
            plan->tests[plan->count++] = test;
            plan->timed_count += checks[i].flags & CHECK_TIMED;
        }
    }
}

static bool enters_kernel(const struct call *call)
{
    const enum probed_entry entry = probe_entry(call);
    if (entry == PROBED_UNKNOWN)
        skipped("whether the call enters the kernel cannot be observed here");
    return entry == PROBED_KERNEL;
}

/* times() counts ticks, so the schedule holds when the clocks under test are wrong or denied. */
static double seconds_since(clock_t start)
{
    struct tms unused;
    return (double)((unsigned long)times(&unused) - (unsigned long)start) /
           (double)sysconf(_SC_CLK_TCK);
}

static void print_test(size_t number, const struct test *test, const struct outcome *outcome)
{
    printf("%s %zu %s %s %s%s%s\n", outcome->verdict >= VERDICT_FAIL ? "not ok" : "ok", number,
           test->of->name, path_names[test->path], test->check->name,
           outcome->verdict == VERDICT_SKIP ? " # SKIP "
           : *outcome->remark               ? " # "
                                            : "",
           outcome->remark);
}

static int bail_out(const char *what)
{
    printf("Bail out! %s: %s\n", what, strerror(errno));
    return COULD_NOT_RUN;
}

static long do_nothing(const struct call *call, uint32_t count)
{
    (void)call, (void)count;
    return 0;
}

static int run_plan(const struct test_plan *plan, double seconds, const char *preload)
{
    const double least_share = 1e-4;
    const clock_t start = times(&(struct tms){0});
    size_t totals[VERDICT_HANG + 1] = {0}, timed_left = plan->timed_count;
    const struct test *hung = NULL;
    /* The first probe also runs its controls; done here, no check has to repeat them. */
    probe_entry(&(struct call){.loop = do_nothing});
    printf("1..%zu\n", plan->count);
    for (const struct test *test = plan->tests; test < plan->tests + plan->count; test++) {
        const struct subject subject = {
            {.of = test->of, .path = test->path}, enters_kernel, preload};
        struct outcome outcome = {VERDICT_SKIP, "this call hung in an earlier check"};
        double share = 0;
        if (test->check->flags & CHECK_TIMED)
            share = (seconds - seconds_since(start)) / (double)timed_left--;
        if (fflush(stdout) != 0)
            return COULD_NOT_RUN;
        if (!(hung && hung->of == test->of && hung->path == test->path) &&
            !run_check(test->check, &subject, share > least_share ? share : least_share, &outcome))
            return bail_out("cannot run a check in a child");
        if (outcome.verdict == VERDICT_HANG)
            hung = test;
        totals[outcome.verdict]++;
        print_test((size_t)(test - plan->tests) + 1, test, &outcome);
    }
    const size_t failures = totals[VERDICT_FAIL] + totals[VERDICT_HANG];
    printf("# Totals: pass:%zu fail:%zu skip:%zu\n", totals[VERDICT_PASS], failures,
           totals[VERDICT_SKIP]);
    return fflush(stdout) != 0 ? COULD_NOT_RUN : failures ? SOME_FAILED : ALL_PASSED;
}

int verify_main(int argc, char **argv)
{
    enum { SECONDS = 1, PRELOAD, FIRST_GLOB };
    if (argc <= FIRST_GLOB) {
        fputs("vdsobench-worker: this program is for `vdsobench verify` to start\n", stderr);
        return COULD_NOT_RUN;
    }
    if (strcmp(argv[1], PRELOADED_WORD) == 0)
        return preloaded_main(argv[2], argv[3]);
    puts("KTAP version 1");
    if (fflush(stdout) != 0)
        return COULD_NOT_RUN;
    struct test_plan plan = {
        .tests = calloc(bench_case_count * PATH_COUNT * check_count, sizeof *plan.tests)};
    if (!plan.tests)
        return bail_out("cannot plan the checks");
    for (size_t i = 0; i < bench_case_count; i++)
        if (is_selected(&bench_cases[i], argv + FIRST_GLOB))
            add_tests(&plan, &bench_cases[i]);
    int status = COULD_NOT_RUN;
    if (plan.count)
        status = run_plan(&plan, strtod(argv[SECONDS], NULL), argv[PRELOAD]);
    else
        puts("Bail out! this worker and kernel have none of the selected cases");
    free(plan.tests);
    return status;
}
