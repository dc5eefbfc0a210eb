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
#include "workloads/check/runner.h"
#include "workloads/registry.h"

enum { ALL_PASSED, SOME_FAILED, COULD_NOT_RUN };

/* One line of the output. */
struct test {
    const struct workload_case *of;
    enum path path;
    const struct check *check;
};

struct test_plan {
    struct test *tests;
    size_t count, timed_count;
};

/* A glob matches the calls suite only; a case of another suite is chosen by its name. */
static bool matches(const char *glob, const struct workload_case *of)
{
    return of->workload->checks &&
           (strcmp(glob, of->name) == 0 ||
            (of->traits.suite == SUITE_CALLS && fnmatch(glob, of->name, 0) == 0));
}

static bool is_selected(const struct workload_case *of, char *const *globs)
{
    for (; *globs; globs++)
        if (matches(*globs, of) && (strcmp(*globs, of->name) == 0 || !*registry_opt_in_word(of)))
            return true;
    return false;
}

static bool require_match(const char *glob)
{
    const struct workload_case *of;
    for (size_t i = 0; (of = registry_case(i)); i++)
        if (matches(glob, of))
            return true;
    printf("Bail out! no case with checks matches '%s'; choose from:", glob);
    for (size_t i = 0, listed = 0; (of = registry_case(i)); i++)
        if (of->workload->checks && registry_paths(of) && !*registry_opt_in_word(of))
            printf("%s %s", listed++ ? "," : "", of->name);
    putchar('\n');
    return false;
}

static bool applies(const struct test *test, const struct test_plan *plan)
{
    const struct check *check = test->check;
    if (!(check->paths & registry_paths(test->of) & 1U << test->path) ||
        (test->path == PATH_VSYSCALL && !ARCH_HAS_LEGACY_ENTRIES))
        return false;
    for (size_t i = 0; check->flags & CHECK_ONCE && i < plan->count; i++)
        if (plan->tests[i].check == check && plan->tests[i].path == test->path &&
            plan->tests[i].of->workload == test->of->workload)
            return false;
    return true;
}

static bool add_tests(struct test_plan *plan, const struct workload_case *of)
{
    for (int path = 0; path < PATH_COUNT; path++) {
        for (const struct check *const *check = of->workload->checks->checks; *check; check++) {
            const struct test test = {of, (enum path)path, *check};
            if (!applies(&test, plan))
                continue;
            struct test *tests = realloc(plan->tests, (plan->count + 1) * sizeof test);
            if (!tests)
                return false;
            plan->tests = tests;
            plan->tests[plan->count++] = test;
            plan->timed_count += test.check->flags & CHECK_TIMED;
        }
    }
    return true;
}

static bool enters_kernel(const struct call *call)
{
    const enum probed_entry entry = entry_probe(call);
    if (entry == PROBED_UNKNOWN)
        check_skip("whether the call enters the kernel cannot be observed here");
    return entry == PROBED_KERNEL;
}

/* times() counts ticks, so the schedule holds when the clocks under test are wrong or denied. */
static double seconds_since(clock_t start)
{
    struct tms unused;
    return (double)((unsigned long)times(&unused) - (unsigned long)start) /
           (double)sysconf(_SC_CLK_TCK);
}

static void print_test(size_t number, const struct test *test, const struct check_outcome *outcome)
{
    printf("%s %zu %s %s %s%s%s\n", outcome->status >= CHECK_FAILED ? "not ok" : "ok", number,
           test->of->name, path_names[test->path], test->check->name,
           outcome->status == CHECK_SKIPPED ? " # SKIP "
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
    size_t totals[CHECK_HUNG + 1] = {0}, timed_left = plan->timed_count;
    const struct test *hung = NULL;
    /* The first probe also runs its controls; done here, no check has to repeat them. */
    entry_probe(&(struct call){.loop = do_nothing});
    printf("1..%zu\n", plan->count);
    for (const struct test *test = plan->tests; test < plan->tests + plan->count; test++) {
        const struct check_subject subject = {
            {.of = test->of, .path = test->path}, enters_kernel, preload};
        struct check_outcome outcome = {CHECK_SKIPPED, "this call hung in an earlier check"};
        double share = 0;
        if (test->check->flags & CHECK_TIMED)
            share = (seconds - seconds_since(start)) / (double)timed_left--;
        if (fflush(stdout) != 0)
            return COULD_NOT_RUN;
        if (!(hung && hung->of == test->of && hung->path == test->path) &&
            !check_run(test->check, &subject, share > least_share ? share : least_share, &outcome))
            return bail_out("cannot run a check in a child");
        if (outcome.status == CHECK_HUNG)
            hung = test;
        totals[outcome.status]++;
        print_test((size_t)(test - plan->tests) + 1, test, &outcome);
    }
    const size_t failures = totals[CHECK_FAILED] + totals[CHECK_HUNG];
    printf("# Totals: pass:%zu fail:%zu skip:%zu\n", totals[CHECK_PASSED], failures,
           totals[CHECK_SKIPPED]);
    return fflush(stdout) != 0 ? COULD_NOT_RUN : failures ? SOME_FAILED : ALL_PASSED;
}

static int plan_and_run(struct test_plan *plan, char *const *globs, double seconds,
                        const char *preload)
{
    for (char *const *glob = globs; *glob; glob++)
        if (!require_match(*glob))
            return COULD_NOT_RUN;
    puts("KTAP version 1");
    const struct workload_case *of;
    for (size_t i = 0; (of = registry_case(i)); i++)
        if (is_selected(of, globs) && !add_tests(plan, of))
            return bail_out("cannot plan the checks");
    if (plan->count)
        return fflush(stdout) == 0 ? run_plan(plan, seconds, preload) : COULD_NOT_RUN;
    puts("Bail out! this worker and kernel have none of the selected cases");
    return COULD_NOT_RUN;
}

int verify_main(int argc, char **argv)
{
    enum { SECONDS = 1, PRELOAD, FIRST_GLOB };
    if (argc <= FIRST_GLOB) {
        fputs("vdsobench-worker: this program is for `vdsobench verify` to start\n", stderr);
        return COULD_NOT_RUN;
    }
    if (!registry_is_compatible()) {
        puts("Bail out! cannot use the worker: " REGISTRY_INCOMPATIBLE);
        return COULD_NOT_RUN;
    }
    if (strcmp(argv[1], CHECK_RESTART_WORD) == 0)
        return argc > 4 ? check_run_restarted(argv[2], argv[3], argv[4]) : COULD_NOT_RUN;
    struct test_plan plan = {0};
    const int status =
        plan_and_run(&plan, argv + FIRST_GLOB, strtod(argv[SECONDS], NULL), argv[PRELOAD]);
    free(plan.tests);
    return status;
}
