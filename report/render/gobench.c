#include "report/render/gobench.h"

#include "report/names.h"
#include "report/render/feed.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/notify.h"
#include "util/text.h"

/* github-action-benchmark skips a line whose name has other signs, such as @ or ~. */
static const struct feed_spelling in_names = {"._+:,", '%', '/', '=', .names_ends = true};
/* Without a slash, no value can make its line pass for a result in ns/op. */
static const struct feed_spelling in_values = {" !\"#$&'()*+,.:;<=>?@[]^_{|}~", .escape = '%'};

/*
 * benchstat compares only what agrees in every configuration line, even between two files. So they
 * hold what makes figures unlike, and never the kernel, the label or the date.
 */
enum {
    LINE_ARCH,
    LINE_CPU,
    LINE_METHOD,
    LINE_QEMU,
    LINE_QEMU_CPU,
    LINE_WORKERS,
    LINE_STATE,
    LINES
};
static const char *const line_keys[LINES] = {"arch",     "cpu",     "method", "qemu",
                                             "qemu-cpu", "workers", "state"};

/* The builds that counted, since a count has the worker's loop in it. */
static const char *worker_digests(const struct result *result)
{
    g_auto(auto_strings) workers = {0};
    EACH_ROW (row, result)
        strings_add_once(&workers, row->key.on[AXIS_WORKER]);
    g_autofree char *text = g_strdup("");
    for (size_t i = 0; i < workers.count; i++)
        text_add(&text, " ", "%s=%.12s", workers.items[i],
                 meta_of_worker(result, workers.items[i], "sha256"));
    return text_intern(text);
}

/* A state's own name is unique only among those of its CPU. */
static const char *state_name(const struct view *view, const struct run *run)
{
    const struct state *state = matrix_state_of(&view->matrix, run->result);
    return feed_configurations(view) == 1 ? ""
           : view->matrix.count == 1      ? state->name
                                          : matrix_result(state)->name;
}

/* A line holds until another replaces it, and an empty one takes it back. */
static void put_configuration(FILE *out, const struct view *view, const struct run *run,
                              const char *in_force[LINES])
{
    const struct result *result = run->result;
    const bool counts = run->measure == MEASURE_INSTRUCTIONS;
    const char *const values[LINES] = {
        [LINE_ARCH] = meta_get(result, "arch"),
        [LINE_CPU] = meta_get(result, "cpu.model"),
        [LINE_METHOD] = meta_get(result, "method"),
        [LINE_QEMU] = counts ? meta_get(result, "boot.qemu") : "",
        [LINE_QEMU_CPU] = counts ? meta_get(result, "boot.cpu_model") : "",
        [LINE_WORKERS] = counts ? worker_digests(result) : "",
        [LINE_STATE] = state_name(view, run),
    };
    for (size_t i = 0; i < LINES; i++) {
        if (!g_str_equal(values[i], in_force[i] ?: ""))
            fprintf(out, "%s:%s\n", line_keys[i],
                    names_around(" ", feed_text(&in_values, values[i]), ""));
        in_force[i] = values[i];
    }
}

/* benchstat takes a unit for exact or not as a whole, so a count that varies has its own. */
static const char *unit_of(const struct row *row)
{
    const enum unit unit = row_cost_unit(row);
    const bool varies = unit == UNIT_INSTRUCTIONS && estimate_half_width(row_cost(row)) != 0;
    return text_of("%s%s/op", varies ? "mean-" : "", names_unit(unit));
}

static void put_row(FILE *out, const struct row *row)
{
    const char *name = feed_name(&in_names, &row->key, 0), *value = feed_value(row);
    if (value)
        fprintf(out, "BenchmarkCall/%s 1 %s %s\n", name, value, unit_of(row));
    else if (bound_of(row) || row->status == STATUS_FAILED)
        fprintf(out, "# %s: %s\n", bound_of(row) ? "disturbed" : "failed", name);
}

static void put_run(FILE *out, const struct run *run)
{
    const struct result *result = run->result;
    fprintf(
        out, "# result%s%s\n", names_around(" ", feed_text(&in_values, result->name), ""),
        names_around(", Linux ", feed_text(&in_values, meta_get(result, "kernel.release")), ""));
    EACH_ROW (row, result)
        put_row(out, row);
}

struct tally {
    size_t figures, failed;
};

static struct tally tally_of(const struct view *view)
{
    struct tally tally = {0};
    EACH_RUN (run, view)
        EACH_ROW (row, run->result) {
            tally.figures += feed_value(row) != NULL;
            tally.failed += row->status == STATUS_FAILED;
        }
    return tally;
}

bool gobench_print(FILE *out, const struct view *view)
{
    const struct tally tally = tally_of(view);
    feed_warn(view);
    if (tally.failed)
        notify("no figure for %s: measuring failed", names_count(tally.failed, "row"));
    if (!tally.figures)
        return fail("no row has a figure for --format go");
    /* benchstat then needs no repeats to state a difference. */
    if (view->anchors[MEASURE_INSTRUCTIONS])
        fputs("Unit instructions/op assume=exact\n", out);
    const char *in_force[LINES] = {0};
    EACH_RUN (run, view) {
        if (run->measure == MEASURE_NONE)
            continue;
        put_configuration(out, view, run, in_force);
        put_run(out, run);
    }
    return true;
}
