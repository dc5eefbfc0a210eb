#include "harness/worker/verify.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/times.h>
#include <unistd.h>

#include "harness/worker/probe.h"
#include "harness/worker/surroundings.h"
#include "workloads/arch/arch.h"
#include "workloads/check/invoke.h"
#include "workloads/registry.h"

enum { ALL_PASSED, SOME_FAILED, COULD_NOT_RUN };

/* One line of the output. */
struct test {
    const struct workload_case *of;
    enum path path;
    const struct check *check;
    double seconds; /* for a timed check */
};

static struct test *tests;
static size_t test_count, timed_count;
static const char *preload;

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
    const char *refusal = registry_make(glob);
    if (refusal) {
        printf("Bail out! no case '%s': %s\n", glob, refusal);
        return false;
    }
    const struct workload_case *of;
    for (size_t i = 0; (of = registry_case(i)); i++)
        if (matches(glob, of))
            return true;
    printf("Bail out! no case with checks matches '%s'; choose from:", glob);
    for (size_t i = 0, listed = 0; (of = registry_case(i)); i++)
        if (of->workload->checks && registry_paths(of) && !*registry_opt_in_word(of))
            printf("%s %s", listed++ ? "," : "", of->name);
    puts(" (a glob matches only the suite calls: name another case in full)");
    return false;
}

static bool applies(const struct test *test)
{
    const struct check *check = test->check;
    if (!(check->paths & registry_paths(test->of) & 1U << test->path) ||
        check->traits & ~test->of->traits.flags ||
        (test->path == PATH_VSYSCALL && !ARCH_HAS_LEGACY_ENTRIES))
        return false;
    for (size_t i = 0; check->flags & CHECK_ONCE && i < test_count; i++)
        if (tests[i].check == check && tests[i].path == test->path &&
            tests[i].of->workload == test->of->workload)
            return false;
    return true;
}

static bool add_tests(const struct workload_case *of)
{
    for (int path = 0; path < PATH_COUNT; path++) {
        for (const struct check *const *check = of->workload->checks->checks; *check; check++) {
            const struct test test = {of, (enum path)path, .check = *check};
            if (!applies(&test))
                continue;
            struct test *more = realloc(tests, (test_count + 1) * sizeof test);
            if (!more)
                return false;
            tests = more;
            tests[test_count++] = test;
            timed_count += test.check->flags & CHECK_TIMED;
        }
    }
    return true;
}

static bool enters_kernel(const struct call *call)
{
    const enum probed_entry entry = probe_entry(call);
    if (entry == PROBED_UNKNOWN)
        check_skip("whether the call enters the kernel cannot be observed here");
    return entry == PROBED_KERNEL;
}

static void require_real_cpus(void)
{
    if (surroundings_show_gvisor())
        check_skip(GVISOR_UNTIED);
}

static void run_test(const void *argument)
{
    const double least_seconds = 1e-4;
    const struct test *test = argument;
    struct check_subject subject = {invoke_bind(test->of, test->path), enters_kernel, preload,
                                    require_real_cpus, test->seconds};
    if (!(test->check->flags & CHECK_EVEN_ERRORS))
        invoke_require_kernel(&subject.call);
    if (test->check->flags & CHECK_TIMED)
        check_start_timer(test->seconds > least_seconds ? test->seconds : least_seconds);
    test->check->run(&subject);
    call_tear_down(&subject.call);
}

/* times() counts ticks, so the schedule holds when the clocks under test are wrong or denied. */
static double seconds_since(clock_t start)
{
    return (double)((unsigned long)times(&(struct tms){0}) - (unsigned long)start) /
           (double)sysconf(_SC_CLK_TCK);
}

static int bail_out(const char *what)
{
    printf("Bail out! %s: %s\n", what, strerror(errno));
    return COULD_NOT_RUN;
}

static int run_plan(double seconds)
{
    const clock_t start = times(&(struct tms){0});
    size_t totals[CHECK_HUNG + 1] = {0}, timed_left = timed_count;
    const struct test *hung = NULL;
    /* Asked here, the answer is inherited, and no check repeats the controls. */
    probe_is_possible();
    printf("1..%zu\n", test_count);
    for (struct test *test = tests; test < tests + test_count; test++) {
        struct check_outcome outcome = {CHECK_SKIPPED, "this call hung in an earlier check"};
        if (test->check->flags & CHECK_TIMED)
            test->seconds = (seconds - seconds_since(start)) / (double)timed_left--;
        if (fflush(stdout) != 0)
            return COULD_NOT_RUN;
        if (!(hung && hung->of == test->of && hung->path == test->path) &&
            !check_isolate(run_test, test, &outcome))
            return bail_out("cannot run a check in a child");
        if (outcome.status == CHECK_HUNG)
            hung = test;
        /* As with an error, one check fails for a denied call, and the others cannot run. */
        if (outcome.status == CHECK_KILLED)
            outcome.status = test->check->flags & CHECK_EVEN_ERRORS ? CHECK_FAILED : CHECK_SKIPPED;
        totals[outcome.status]++;
        const char *lead = outcome.status == CHECK_SKIPPED ? " # SKIP "
                           : *outcome.remark               ? " # "
                                                           : "";
        printf("%s %td %s %s %s%s%s\n", outcome.status >= CHECK_FAILED ? "not ok" : "ok",
               test - tests + 1, test->of->name, path_names[test->path], test->check->name, lead,
               outcome.remark);
    }
    const size_t failures = totals[CHECK_FAILED] + totals[CHECK_HUNG];
    printf("# Totals: pass:%zu fail:%zu skip:%zu\n", totals[CHECK_PASSED], failures,
           totals[CHECK_SKIPPED]);
    return fflush(stdout) != 0 ? COULD_NOT_RUN : failures ? SOME_FAILED : ALL_PASSED;
}

static int plan_and_run(char *const *globs, double seconds)
{
    for (char *const *glob = globs; *glob; glob++)
        if (!require_match(*glob))
            return COULD_NOT_RUN;
    puts("KTAP version 1");
    const struct workload_case *of;
    for (size_t i = 0; (of = registry_case(i)); i++)
        if (is_selected(of, globs) && !add_tests(of))
            return bail_out("cannot plan the checks");
    if (test_count)
        return fflush(stdout) == 0 ? run_plan(seconds) : COULD_NOT_RUN;
    puts("Bail out! this worker and kernel have none of the selected cases");
    return COULD_NOT_RUN;
}

/* The other end of check_restart(). Gives an exit status. */
static int run_restarted(const char *check_name, const char *case_name, const char *path_name)
{
    static _Alignas(max_align_t) char output[CALL_OUTPUT_SIZE];
    const struct workload_case *of = registry_make(case_name) ? NULL : registry_find(case_name);
    struct call call;
    int path = 0;
    while (path < PATH_COUNT && strcmp(path_names[path], path_name) != 0)
        path++;
    if (!of || !of->workload->checks || path == PATH_COUNT ||
        call_bind(&call, of, (enum path)path, output).text)
        return EXIT_FAILURE;
    int status = EXIT_FAILURE;
    for (const struct check *const *check = of->workload->checks->checks; *check; check++)
        if ((*check)->restarted && strcmp((*check)->name, check_name) == 0)
            status = (*check)->restarted(&call);
    call_tear_down(&call);
    return status;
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
        return argc > 4 ? run_restarted(argv[2], argv[3], argv[4]) : COULD_NOT_RUN;
    preload = argv[PRELOAD];
    return plan_and_run(argv + FIRST_GLOB, strtod(argv[SECONDS], NULL));
}
