#include "report/render/vdsotest.h"

#include "report/names.h"
#include "results/legacy.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/notify.h"
#include "util/text.h"

struct api {
    const char *name, *function;
};

static const char *const clocks[] = {"monotonic", "monotonic-coarse", "monotonic-raw",  "tai",
                                     "boottime",  "realtime",         "realtime-coarse"};
static const struct api clock_apis[] = {{"clock-gettime64", "clock_gettime64"},
                                        {"clock-gettime", "clock_gettime"},
                                        {"clock-getres", "clock_getres"}};
static const char *const other_apis[] = {"getcpu", "gettimeofday"};

static const struct row *find(const struct run *run, const char *name, const char *path)
{
    return run_find(run, run_key(run, legacy_case_of_vdsotest(name, path), path));
}

/* Counts the case if the run has it. `out` may be NULL. */
static size_t put_case(FILE *out, const struct run *run, const char *name, const char *function)
{
    static const char *const paths[] = {"syscall", "libc", "vdso"};
    const struct row *vdso = find(run, name, "vdso");
    if (!vdso && !find(run, name, "libc") && !find(run, name, "syscall"))
        return 0;
    for (size_t i = 0; out && i < G_N_ELEMENTS(paths); i++) {
        const struct row *row = run_timed(run, legacy_case_of_vdsotest(name, paths[i]), paths[i]);
        if (row)
            fprintf(out, "%s: %7s: %.0f nsec/call\n", name, paths[i], row->figures.ns.value);
        else
            fprintf(out, "%s: %7s: not tested\n", name, paths[i]);
    }
    if (out && vdso && vdso->status == STATUS_UNAVAILABLE && run_timed(run, name, "syscall"))
        fprintf(out, "Note: vDSO version of %s not found\n", function);
    return 1;
}

static size_t put_cases(FILE *out, const struct run *run)
{
    size_t count = 0;
    for (size_t c = 0; c < G_N_ELEMENTS(clocks); c++)
        for (size_t i = 0; i < G_N_ELEMENTS(clock_apis); i++)
            count += put_case(out, run, text_of("%s-%s", clock_apis[i].name, clocks[c]),
                              clock_apis[i].function);
    for (size_t i = 0; i < G_N_ELEMENTS(other_apis); i++)
        count += put_case(out, run, other_apis[i], other_apis[i]);
    return count;
}

bool vdsotest_print(FILE *out, const struct view *view)
{
    if (view->anchors[MEASURE_INSTRUCTIONS])
        return fail("an exact result does not go with --format vdsotest, whose lines are "
                    "nanoseconds; --format go has instructions");
    size_t cases = 0;
    EACH_RUN (run, view)
        cases += put_cases(NULL, run);
    if (!cases)
        return fail("no case here is one of vdsotest's: its clocks, getcpu, sched-getcpu and "
                    "gettimeofday");
    EACH_RUN (run, view) {
        g_autofree char *name = text_printable(run->result->name);
        if (view->count > 1)
            fprintf(out, "%s%s:\n", run > view->runs ? "\n" : "", name);
        put_cases(out, run);
        if (meta_is_emulated(run->result) || run->noisy)
            notify("this format cannot say that the times%s are %s", names_around(" of ", name, ""),
                   run->noisy ? "noisy" : "emulated, and mean nothing");
    }
    return true;
}
