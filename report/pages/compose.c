#include "report/pages/compose.h"

#include "report/pages/about.h"
#include "report/pages/bill/findings.h"
#include "report/pages/bill/page.h"
#include "report/pages/history/referral.h"
#include "report/pages/machines.h"
#include "report/pages/matrix/differences.h"
#include "report/pages/matrix/plots.h"
#include "report/pages/matrix/side_by_side.h"
#include "report/pages/run/cases.h"
#include "report/pages/run/clocks.h"
#include "report/pages/run/conditions.h"
#include "report/pages/run/counters.h"
#include "report/pages/run/disturbance.h"
#include "report/pages/run/findings.h"
#include "report/pages/run/latency.h"
#include "report/pages/run/plots.h"
#include "report/pages/run/ranks.h"
#include "report/pages/run/variants.h"
#include "report/pages/run/which_clock.h"
#include "report/pages/run/working_sets.h"

static void add_run(struct draft *draft, const struct run *run)
{
    cases_add(draft, run);
    conditions_add(draft, run);
    working_sets_add(draft, run);
    variants_add(draft, run);
    latency_add(draft, run);
    counters_add(draft, run);
}

static void add_figures(struct draft *draft)
{
    const struct view *view = draft->view;
    if (view->count == 1) {
        plots_add_of_run(draft, view->runs);
        add_run(draft, view->runs);
        bill_add(draft);
        return;
    }
    bill_add(draft);
    plots_add_of_results(draft);
    side_by_side_add(draft);
    if (!draft->full)
        return;
    document_heading(&draft->doc, "Each result");
    EACH_RUN (run, view) {
        add_run(draft, run);
        which_clock_add(draft, run);
        clocks_plot(draft, run);
    }
}

static void add_findings(struct draft *draft)
{
    const struct view *view = draft->view;
    const bool terse = draft_is_terse(draft) && view->count > 1;
    if (!terse)
        document_heading(&draft->doc, "Findings");
    referral_add(draft);
    EACH_RUN (run, view)
        findings_add_circumstances(draft, run);
    const size_t before = draft->doc.block_count;
    bill_add_findings(draft);
    if (view->count > 1)
        differences_find(draft);
    else
        findings_add_of_run(draft, view->runs);
    EACH_RUN (run, view)
        findings_add_failures(draft, run);
    if (draft->doc.block_count == before && view->any_range.least)
        differences_say_range(draft, &view->any_range);
    else if (draft->doc.block_count == before && !view->range_count)
        document_item(&draft->doc, "The results share no %s to compare.",
                      view->anchors[MEASURE_INSTRUCTIONS] ? "costs of one kind"
                                                          : "times from real hardware");
    if (!terse)
        disturbance_find(draft);
    if (view->count > 1)
        return which_clock_add_table(draft);
    ranks_add(draft, view->runs);
    which_clock_add(draft, view->runs);
}

void compose(struct draft *draft, bool findings_last)
{
    about_introduce(draft);
    /* On the page a long list of results would push the findings out of sight. */
    const bool findings_first = draft->page && draft->view->count > 1;
    if (findings_first) {
        add_findings(draft);
        document_heading(&draft->doc, "Results");
    }
    about_add_circumstances(draft);
    if (!findings_first && !findings_last)
        add_findings(draft);
    add_figures(draft);
    if (draft->full) {
        machines_add(draft);
        about_add_quality(draft);
        about_add_method(draft);
    }
    if (findings_last)
        add_findings(draft);
}
