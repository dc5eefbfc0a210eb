#include "report/pages/bill/stacks.h"

#include "report/names.h"
#include "report/number.h"
#include "report/pages/bill/words.h"
#include "report/pages/draft_plot.h"
#include "report/pages/subtitle.h"
#include "util/text.h"

static void add_subtitle(const struct draft *draft, struct plot *plot, const struct bill *bill)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    EACH_LINE (line, bill)
        for (int side = 0; side < SIDES; side++)
            for (size_t i = 0; i < line->party[side].results.count; i++)
                if (!g_ptr_array_find(results, line->party[side].results.results[i], NULL))
                    g_ptr_array_add(results, (void *)line->party[side].results.results[i]);
    if (!results->len)
        g_ptr_array_add(results, (void *)setup_result(bill->setup));
    subtitle_add_pooled(plot, (struct subset){(const struct result **)results->pdata, results->len},
                        results->len > 1 ? names_count(results->len, "result") : "");
    draft_plot_explain_unit(draft, plot);
}

/* The first bill keeps the plain name. */
static struct plot *begin(struct draft *draft, const struct bill *bill, const char *name,
                          const char *title, const char *caption)
{
    const ptrdiff_t number = bill - draft->view->bills.items + 1;
    struct plot *plot =
        document_plot(&draft->doc, PLOT_STACK, number > 1 ? text_of("%s-%td", name, number) : name,
                      text_of("%s on %s", title, bill_machine(draft->view, bill)), caption);
    plot->reference = 0;
    add_subtitle(draft, plot, bill);
    return plot;
}

static const char *category_of(const struct view *view, const struct bill *bill, enum boundary at)
{
    return text_of("%s, %s", bill_boundary_title(at),
                   bill_cost_words(view, bill, &bill->lines->at[at], ""));
}

/* A small part keeps its tenths however wide its interval, or its figure would belie its length. */
static void add_part(struct plot *plot, const char *title, const char *category,
                     struct estimate percent, enum bound bound)
{
    struct plot_point *part = plot_stack(plot, title, category, percent, bound);
    const double reach = estimate_half_width(percent);
    if (part && !bound && reach >= 1 && fabs(percent.value) < 10)
        part->figure =
            text_of("%.1f ±%.1f", round(10 * percent.value) / 10 + 0.0, ceil(10 * reach) / 10);
}

void bill_plot_mitigations(struct draft *draft, const struct bill *bill)
{
    const struct view *view = draft->view;
    struct plot *plot = begin(draft, bill, "mitigations", "The mitigations' cost",
                              "Each part is one mitigation. Parts below zero stack to the left.");
    plot->lines_note = "whiskers and ±: 95% intervals; the parts' figures stand under their bar";
    plot->value_label = bill->measure == MEASURE_TIME
                            ? "percent of the crossing's time with the defaults"
                            : "percent of the crossing's instructions with the defaults, not time";
    for (enum boundary at = 0; at < BOUNDARIES; at++) {
        EACH_LINE (line, bill) {
            const struct charge *charge = &line->at[at];
            const char *category = category_of(view, bill, at);
            if (line->kind == LINE_TOTAL)
                plot_bound(plot_add(plot, line->title, category, charge->pct),
                           bill_bound(view, charge));
            else if (line->kind == line_single_kind(bill) || line->kind == LINE_REMAINDER)
                add_part(plot, line->title, category, charge->pct, bill_bound(view, charge));
            if (line->kind == LINE_REMAINDER)
                plot->rest = line->title;
        }
    }
}

/* As in the table, it has the digits of the line's share. */
static void add_share(struct plot *plot, const struct bill *bill, const struct bill_line *line,
                      enum rate rate)
{
    const double share = line->by_rate[rate].value;
    const double reach = estimate_half_width(line->at[BOUNDARY_SERVICE].cost);
    struct plot_point *part = plot_stack(plot, bill_rate_title(rate), bill_line_title(bill, line),
                                         estimate_bare(share), BOUND_NONE);
    if (part)
        part->figure =
            text_intern(number_brief(estimate_within(share, share - reach, share + reach)).text);
}

void bill_plot_shares(struct draft *draft, const struct bill *bill)
{
    struct plot *plot = begin(draft, bill, "service", "The crossings' share of a core",
                              text_of("At %s.", bill_rates_words(draft->view->options->rates)));
    g_autofree char *rates = NULL;
    for (enum rate rate = 0; rate < RATES; rate++)
        if (draft->view->options->rates->per_s[rate] > 0)
            text_add(&rates, ", ", "%s=%s", rate_names[rate],
                     number_plain(draft->view->options->rates->per_s[rate]).text);
    plot->value_label = text_of("%% of a core at %s", rates);
    EACH_LINE (line, bill) {
        const struct charge *charge = &line->at[BOUNDARY_SERVICE];
        for (enum rate rate = 0; rate < RATES; rate++)
            add_share(plot, bill, line, rate);
        plot_bound(plot_add(plot, "in all", bill_line_title(bill, line), charge->cost),
                   bill_bound(draft->view, charge));
    }
}
