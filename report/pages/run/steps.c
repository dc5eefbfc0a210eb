#include "report/pages/run/steps.h"

#include "report/names.h"
#include "report/number.h"
#include "util/text.h"

const char *steps_text(const struct row *row)
{
    return row ? text_intern(number_step(row).text) : "";
}

void steps_add_columns(struct table *table, bool optional)
{
    table_column(table, ALIGN_NUMBER, "resolution")->optional = optional;
    struct table_column *step = table_column(table, ALIGN_NUMBER, "step");
    step->optional = optional;
    step->holds_steps = true;
}

/* These leave out the figures that --relative has withheld. */
static const char *went_back(const struct clock_fault *fault)
{
    const struct row *row = fault->row;
    const double count = row->step.backwards;
    return text_of("went backwards on one CPU%s%s",
                   count > 0 ? text_of(", in %.0f reading%s", count, count == 1 ? "" : "s") : "",
                   row_has(row, TRAIT_SETTABLE) ? "; it may have been set" : "");
}

static const char *stuck(const struct clock_fault *fault)
{
    return text_of("is stuck: it stood still for as long as it was watched%s",
                   names_around(", ", number_duration(fault->row->step.ns).text, ""));
}

static const char *disagrees(const struct clock_fault *fault)
{
    const struct skew *skew = &fault->row->skew;
    const char *by = text_of(" by %s", number_bounded_duration(skew->least_ns, BOUND_LOWER).text);
    const char *back = text_of(": %.0f reading%s went backwards from one to another",
                               skew->backwards, skew->backwards == 1 ? "" : "s");
    return text_of("disagrees between CPUs%s%s", skew->least_ns > 0 ? by : "",
                   skew->backwards > 0 ? back : "");
}

static const char *coarser(const struct clock_fault *fault)
{
    const struct key *finer = &fault->finer->key;
    const char *other = row_is_by(fault->row, finer->on[AXIS_PATH])
                            ? names_row(finer)
                            : text_of("by %s", finer->on[AXIS_PATH]);
    if (!fault->row->step.kind)
        return text_of("has a coarser step than %s", other);
    return text_of("has a step of %s, but %s one of %s", steps_text(fault->row), other,
                   steps_text(fault->finer));
}

static const struct {
    const char *(*words)(const struct clock_fault *fault);
    enum mark mark;
} faults[CLOCK_FAULT_KINDS] = {
    [CLOCK_WENT_BACK] = {went_back, MARK_BAD},
    [CLOCK_STUCK] = {stuck, MARK_BAD},
    [CLOCK_DISAGREES] = {disagrees, MARK_BAD},
    [CLOCK_COARSER] = {coarser, MARK_NOTICE},
};

void steps_find(struct draft *draft, const struct run *run)
{
    const char *place = draft->view->count > 1 ? text_of("In %s, ", run->result->name) : "";
    for (enum clock_fault_kind kind = 0; kind < CLOCK_FAULT_KINDS; kind++) {
        const struct clock_fault *fault = &view_clocks(draft->view, run)->faults.of[kind];
        if (!fault->rows)
            continue;
        const char *more = fault->rows > 1
                               ? text_of(" Likewise %s.", names_count(fault->rows - 1, "more row"))
                               : "";
        document_item(&draft->doc, "%s%s %s.%s", place, names_row(&fault->row->key),
                      faults[kind].words(fault), more)
            ->mark = faults[kind].mark;
    }
}
