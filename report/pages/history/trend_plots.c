#include "report/pages/history/trend_plots.h"

#include "report/names.h"
#include "report/pages/history/phrases.h"
#include "results/meta.h"
#include "util/text.h"

static const char usual[] = "result", stray[] = "off its level, and left out of it";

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
            return phrases_rough_percent(step->percent.value);
    }
    return NULL;
}

static void plot_row(struct document *doc, const struct history *history,
                     const struct machine_history *machine, size_t row)
{
    const struct course *course = &machine->courses[row];
    const enum unit unit = course_unit(course);
    struct plot *plot = document_plot(
        doc, PLOT_TREND, text_of("trend-%td-%zu", machine - history->machines + 1, row + 1),
        names_row(&course->row->key),
        "The typical cost in each result. Solid lines are levels, and a dashed one is a step. "
        "Disturbed results leave a gap.");
    plot->value_label = text_of("%s per call", names_unit(unit));
    plot->x_label = text_of("results by %s", history->order == ORDER_KERNEL ? "kernel"
                                             : history->book.by_name        ? "name"
                                                                            : "date");
    plot->log_values = true;
    plot->reference = course->points->level[unit];
    strings_add(&plot->series, usual);
    for (size_t night = 0; night < machine->timeline->count; night++)
        strings_add(&plot->categories, axis_name(history, machine->timeline, night));
    for (size_t i = 0; i < course->count; i++) {
        const struct course_point *own = &course->points[i];
        struct plot_point *point = plot_add_xy(plot, own->stray ? stray : usual, own->night,
                                               estimate_bare(own->value[unit]));
        if (!point)
            continue;
        point->level = own->level[unit];
        point->label = i ? label_between(machine, row, own[-1].night, own->night) : NULL;
    }
}

void trend_plots_add(struct document *doc, const struct history *history,
                     const struct machine_history *machine, size_t most)
{
    const struct row_steps *steps = &machine->steps;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(size_t));
    for (const struct row_step *step = steps->items, *end; step != steps->items + steps->count;
         step = end) {
        const struct row_step *lead = phrases_lead(step, end = row_steps_finding_end(steps, step));
        if (!isnan(lead->base) && !lead->by_mean)
            g_array_prepend_val(rows, lead->index);
    }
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
