#include "report/render/bill_data.h"

#include "report/pages/bill/shares.h"
#include "report/pages/bill/words.h"
#include "results/meta.h"
#include "util/text.h"

static const char *const kind_names[] = {"whole", "mitigation", "remainder",    "total",
                                         "extra", "condition",  "unattributed", "result"};
static const char *const boundary_names[BILL_COLUMNS] = {
    "syscall", "deep-call", "fault", "switch", "socket-switch", "vmexit", "service"};

/* One figure of a line. `row` is NULL for the service. */
struct bill_entry {
    const struct bill *bill;
    const char *machine;
    const struct bill_line *line;
    const char *boundary;
    const struct row *row;
    const struct charge *charge;
};

static const char *note_of(const struct view *view, const struct bill_entry *entry)
{
    const struct bill_line *line = entry->line;
    g_autofree char *unpriced = strings_join(&entry->bill->unpriced, ", "),
                    *left_on = strings_join(&entry->bill->left_on, ", ");
    if (entry->charge == &line->at[BOUNDARY_SERVICE] && *bill_rates_left_out(view, line))
        return text_of("leaves out the %s", bill_rates_left_out(view, line));
    if (line->kind == LINE_TOTAL && *left_on)
        return text_of("leaves out %s", left_on);
    return line->unmeasured                            ? line->unmeasured->reason
           : line->kind == LINE_UNATTRIBUTED           ? bill_why_unattributed(line)
           : line->kind == LINE_REMAINDER && *unpriced ? text_of("includes %s", unpriced)
                                                       : "";
}

static void put_names(struct record *record, const struct bill_entry *entry)
{
    const struct result *result = setup_result(entry->bill->setup);
    const struct bill_line *line = entry->line;
    record_text(record, "machine", entry->machine);
    record_text(record, "cpu", meta_get(result, "cpu.model"));
    record_text(record, "kernel", meta_get(result, "kernel.release"));
    record_text(record, "kind", kind_names[line->kind]);
    record_text(record, "name", line->name);
    record_text(record, "title", line->title);
    record_text(record, "with", line->party[NEW].name ?: "");
    record_text(record, "without", line->party[BASE].name ?: "");
    record_figure(record, "boots", line->boots ? (double)line->boots : NAN);
    record_text(record, "boundary", entry->boundary);
    record_text(record, "case", entry->row ? entry->row->key.on[AXIS_CASE] : "");
    record_text(record, "path", entry->row ? entry->row->key.on[AXIS_PATH] : "");
}

static void put_variants(struct record *record, const struct bill_entry *entry)
{
    const struct bill_line *line = entry->line;
    const bool service = entry->charge == &line->at[BOUNDARY_SERVICE];
    const struct cost_span amid = service ? line->if_amid_work
                                  : entry->charge == &line->at[BOUNDARY_CALL]
                                      ? line->amid_work
                                      : (struct cost_span){NAN, NAN};
    record_figure(record, "amid_work_least", amid.least);
    record_figure(record, "amid_work_most", amid.most);
    record_figure(record, "if_deep", service ? line->if_deep : NAN);
    for (enum rate rate = 0; rate < RATES; rate++)
        record_figure(record, text_of("by_%s", rate_names[rate]),
                      service ? line->by_rate[rate].value : NAN);
}

static void put_entry(struct record *record, const struct view *view,
                      const struct bill_entry *entry)
{
    const struct charge *charge = entry->charge;
    const bool judged = entry->line->kind != LINE_WHOLE && !isnan(charge->cost.value);
    put_names(record, entry);
    record_text(
        record, "unit",
        charge == &entry->line->at[BOUNDARY_SERVICE] ? "%" : view_unit(view, entry->bill->measure));
    record_estimate(record, "value", charge->cost);
    record_estimate(record, "cycles", charge->cycles);
    record_estimate(record, "pct", charge->pct);
    record_figure(record, "clear", judged ? (double)charge->is_clear : NAN);
    record_text(record, "bound", bound_name(bill_bound(view, charge)));
    record_figure(record, "rank", charge->rank ? (double)charge->rank : NAN);
    put_variants(record, entry);
    record_text(record, "note", note_of(view, entry));
    record_text(record, "date", meta_get(setup_result(entry->bill->setup), "date"));
    record_end(record);
}

/* To the array, or without one to the CSV. */
static void put_one(struct record *csv, json_t *array, const struct view *view,
                    struct bill_entry entry)
{
    struct record object = array ? record_append_object(array) : (struct record){0};
    put_entry(array ? &object : csv, view, &entry);
}

static void put_line(struct record *csv, json_t *array, const struct view *view,
                     const struct bill *bill, const char *machine, const struct bill_line *line)
{
    for (enum boundary at = 0; at < BILL_COLUMNS; at++) {
        const struct row *row = at < BOUNDARIES ? bill->rows[at] : NULL;
        if (row || !isnan(line->at[at].cost.value))
            put_one(
                csv, array, view,
                (struct bill_entry){bill, machine, line, boundary_names[at], row, &line->at[at]});
    }
    if (line->elsewhere)
        put_one(csv, array, view,
                (struct bill_entry){bill, machine, line, "none", line->elsewhere, &line->there});
}

static void put_bills(struct record *csv, json_t *array, const struct view *view)
{
    for (const struct bill *bill = view->bills.items; bill < view->bills.items + view->bills.count;
         bill++) {
        const char *machine = bill_machine(view, bill);
        EACH_LINE (line, bill)
            put_line(csv, array, view, bill, machine, line);
    }
}

bool bill_data_print_csv(FILE *out, const struct view *view)
{
    const struct bill *first = view->bills.items;
    struct record record = {.csv.file = out, .is_header = true};
    put_entry(&record, view,
              &(struct bill_entry){first, "", first->lines, "", NULL, first->lines->at});
    put_bills(&record, NULL, view);
    return true;
}

void bill_data_put(struct record *root, const struct view *view)
{
    struct record rates = record_add_object(root, "rates");
    for (enum rate rate = 0; rate < RATES; rate++)
        record_figure(&rates, rate_names[rate],
                      view->options->rates ? view->options->rates->per_s[rate] : NAN);
    record_figure(&rates, "cpus", view->options->rates ? view->options->rates->cpus : NAN);
    put_bills(NULL, record_add_array(root, "bill"), view);
}
