/* The lines of vdsotest-bench: its cases, in its order. */
#include <stdlib.h>

#include "report/export/export.h"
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

static const struct row *find(const struct run *run, const char *case_name, const char *path)
{
    struct key key = run->usual;
    key.on[AXIS_CASE] = (char *)case_name;
    key.on[AXIS_PATH] = (char *)path;
    return run_find(run, key);
}

/* Counts the case if the run has it. `out` may be NULL. */
static size_t put_case(FILE *out, const struct run *run, const char *name, const char *function)
{
    static const char *const paths[] = {"syscall", "libc", "vdso"};
    const struct row *vdso = find(run, name, "vdso");
    if (!vdso && !find(run, name, "libc") && !find(run, name, "syscall"))
        return 0;
    for (size_t i = 0; out && i < G_N_ELEMENTS(paths); i++) {
        const struct row *row = run_timed(run, name, paths[i]);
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
            count += put_case(out, run, words_of("%s-%s", clock_apis[i].name, clocks[c]).text,
                              clock_apis[i].function);
    for (size_t i = 0; i < G_N_ELEMENTS(other_apis); i++)
        count += put_case(out, run, other_apis[i], other_apis[i]);
    return count;
}

bool export_vdsotest(FILE *out, const struct view *view)
{
    size_t cases = 0;
    for (size_t i = 0; i < view->count; i++)
        cases += put_cases(NULL, &view->runs[i]);
    if (!cases)
        return fail("no case here is one of vdsotest's: its clocks, getcpu and gettimeofday");
    for (const struct run *run = view->runs; run < view->runs + view->count; run++) {
        char *name = text_printable(run->name);
        if (view->count > 1)
            fprintf(out, "%s%s:\n", run > view->runs ? "\n" : "", name);
        free(name);
        put_cases(out, run);
        if (result_is_emulated(run->result) || run->noisy)
            notify("this format cannot say that the times%s%s are %s", *run->name ? " of " : "",
                   run->name, run->noisy ? "noisy" : "emulated, and mean nothing");
    }
    return true;
}
