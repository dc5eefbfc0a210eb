#include "report/pages/history/trend_plots.h"

#include "report/names.h"
#include "report/pages/history/phrases.h"
#include "report/pages/subtitle.h"
#include "results/meta.h"
#include "util/text.h"

static const char stray[] = "off its level, and left out of it";

static const char *axis_name(const struct history *history, const struct timeline *timeline,
                             size_t night)
{
    const struct result *result = logbook_result(timeline->nights[night]);
    const double days = (timeline->nights[timeline->count - 1]->time - timeline->nights[0]->time) /
                        (2 * NIGHT_SECONDS);
    if (history->order == ORDER_KERNEL)
        return meta_get(result, "kernel.release");
    return days >= 2 ? text_of("%.10s", meta_get(result, "date")) : timeline->nights[night]->name;
}

/* Of what happened to the row after the night `before`, up to `night`; or NULL. */
static const char *label_between(const struct machine_history *machine, size_t row, uint32_t before,
                                 uint32_t night)
{
    for (size_t i = 0; i < machine->break_count; i++)
        if (machine->breaks[i].night > before && machine->breaks[i].night <= night)
            return "not compared";
    for (size_t i = 0; i < machine->steps.count; i++) {
        const struct row_step *step = &machine->steps.items[i];
        if (step->index == row && step->night > before && step->night <= night && !step->by_mean &&
            !isnan(step->percent.value))
            return step->gradual ? "gradual" : phrases_rough_percent(step->percent.value);
    }
    return NULL;
}

/* The levels that a gradual step runs through are none, and their strays are no outliers. */
static bool is_on_ramp(const struct row_steps *steps, const struct course *course, size_t row,
                       const struct course_point *point)
{
    const struct course_point *first = point, *last = point;
    while (first > course->points && first[-1].level[UNIT_NS] == point->level[UNIT_NS])
        first--;
    while (last + 1 < course->points + course->count &&
           last[1].level[UNIT_NS] == point->level[UNIT_NS])
        last++;
    for (const struct row_step *step = steps->items; step != steps->items + steps->count; step++)
        if (step->gradual && !step->by_mean && step->index == row && step->night <= last->night &&
            first->night < step->first_after)
            return true;
    return false;
}

static void add_subtitle(struct plot *plot, const struct timeline *timeline)
{
    g_autofree const struct result **results = g_new(const struct result *, timeline->count);
    for (size_t night = 0; night < timeline->count; night++)
        results[night] = logbook_result(timeline->nights[night]);
    subtitle_add_pooled(plot, (struct subset){results, timeline->count}, timeline->host);
}

static void plot_row(struct document *doc, const struct history *history,
                     const struct machine_history *machine, size_t row)
{
    const struct course *course = &machine->courses[row];
    const enum unit unit = course_unit(course);
    struct plot *plot = document_plot(
        doc, PLOT_TREND, text_of("trend-%td-%zu", machine - history->machines + 1, row + 1),
        text_of("%s over %s", names_row(&course->row->key),
                names_count(machine->timeline->count, "result")),
        "");
    add_subtitle(plot, machine->timeline);
    plot->lines_note = "solid lines: levels; dashed: steps; a disturbed result leaves a gap";
    plot->unit = unit;
    plot->value_label = text_of("%s per call", names_unit(unit));
    plot->x_label = text_of("results by %s", history->order == ORDER_KERNEL ? "kernel"
                                             : history->book.by_name        ? "name"
                                                                            : "date");
    plot->log_values = true;
    plot->reference = course->points->level[unit];
    const char *path = course->row->key.on[AXIS_PATH];
    const char *usual = plot_series(plot, "typical cost", path);
    plot_series(plot, stray, path);
    for (size_t night = 0; night < machine->timeline->count; night++)
        strings_add(&plot->categories, axis_name(history, machine->timeline, night));
    for (size_t i = 0; i < course->count; i++) {
        const struct course_point *own = &course->points[i];
        const bool on_ramp = is_on_ramp(&machine->steps, course, row, own);
        struct plot_point *point = plot_add_xy(plot, own->stray && !on_ramp ? stray : usual,
                                               own->night, estimate_bare(own->value[unit]));
        if (!point)
            continue;
        point->in_kernel = own->in_kernel && row_may_avoid_kernel(course->row);
        point->level = on_ramp ? NAN : own->level[unit];
        point->label = i ? label_between(machine, row, own[-1].night, own->night) : NULL;
    }
}

static bool fails_newest(const struct pair *newest, const struct row_step *step)
{
    const struct compared *row = pair_find(newest, step->row->key);
    return row && pair_exit_status(row->verdict) == EXIT_FINDING;
}

static int gravest_first(const void *left, const void *right, void *newest)
{
    const struct row_step *a = *(const struct row_step *const *)left,
                          *b = *(const struct row_step *const *)right;
    const double first = fmax(fabs(a->percent.value), 0), second = fmax(fabs(b->percent.value), 0);
    return fails_newest(newest, b) - fails_newest(newest, a)
               ?: (int)a->verdict - (int)b->verdict ?: (first < second) - (first > second);
}

static GArray *rows_of_findings(const struct machine_history *machine)
{
    const struct row_steps *steps = &machine->steps;
    g_autoptr(GPtrArray) leads = g_ptr_array_new();
    for (const struct row_step *step = steps->items, *end; step != steps->items + steps->count;
         step = end) {
        const struct row_step *lead = phrases_lead(step, end = row_steps_finding_end(steps, step));
        if (!isnan(lead->base) && !lead->by_mean)
            g_ptr_array_add(leads, (void *)lead);
    }
    g_ptr_array_sort_with_data(leads, gravest_first, (void *)&machine->newest.pair);
    GArray *rows = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < leads->len; i++)
        g_array_append_vals(rows, &((const struct row_step *)leads->pdata[i])->index, 1);
    return rows;
}

void trend_plots_add(struct document *doc, const struct history *history,
                     const struct machine_history *machine, size_t most)
{
    g_autoptr(GArray) rows = rows_of_findings(machine);
    for (size_t row = 0; row < machine->row_count; row++)
        if (row_has(machine->courses[row].row, TRAIT_HEADLINE) &&
            row_is_by(machine->courses[row].row, "libc"))
            g_array_append_val(rows, row);
    for (size_t row = 0, any = rows->len; !any && row < machine->row_count; row++)
        g_array_append_val(rows, row);
    g_autofree bool *drawn = g_new0(bool, machine->row_count);
    for (size_t i = 0, count = 0; i < rows->len && count < most; i++) {
        const size_t row = g_array_index(rows, size_t, i);
        if (drawn[row] || !machine->courses[row].count)
            continue;
        plot_row(doc, history, machine, row);
        drawn[row] = true;
        count++;
    }
}
