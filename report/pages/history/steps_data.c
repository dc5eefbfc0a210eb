#include "report/pages/history/steps_data.h"

#include "report/names.h"
#include "report/pages/history/phrases.h"
#include "report/pages/history/sections.h"
#include "report/render/record.h"
#include "results/meta.h"

enum { HISTORY_JSON_FORMAT = 1 };

static const char *const presences[] = {
    [PRESENT] = "present", [ABSENT] = "absent", [RETIRED] = "retired"};

/* Where a step stands in the whole history. Both count from 1. */
struct numbering {
    size_t machine, finding;
};

static void put_step(struct record *record, const struct timeline *timeline,
                     const struct row_step *step, struct numbering numbers)
{
    const struct result *after = logbook_result(timeline->nights[step->night]),
                        *before = logbook_result(timeline->nights[step->last_before]);
    const bool has_figures = !isnan(step->base);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        record_cell(record, key_columns.items[axis].name, &key_columns.items[axis], step->row);
    record_text(record, "result", timeline->nights[step->night]->name);
    record_text(record, "verdict", verdict_name(step->verdict));
    record_estimate(record, "change_pct", step->percent);
    record_text(record, "statistic", !has_figures ? "" : step->by_mean ? "mean" : "typical");
    record_text(record, "unit", has_figures ? names_unit(step->unit) : "");
    record_figure(record, "base", step->base);
    record_figure(record, "new", step->new);
    record_estimate(record, "mean_change_pct", step->mean_percent);
    record_text(record, "confirmed", step->unconfirmed ? "no" : "yes");
    record_text(record, "date", meta_get(after, "date"));
    record_text(record, "label", meta_get(after, "label"));
    record_text(record, "kernel", meta_get(after, "kernel.release"));
    record_text(record, "base_result", timeline->nights[step->last_before]->name);
    record_text(record, "base_kernel", meta_get(before, "kernel.release"));
    record_text(record, "host", meta_get(after, "host"));
    record_figure(record, "machine", (double)numbers.machine);
    record_figure(record, "finding", (double)numbers.finding);
    record_text(record, "gradual_until",
                step->gradual ? timeline->nights[step->first_after]->name : "");
    record_text(record, "cpu_model", meta_get(after, "cpu.model"));
    record_end(record);
}

/* As lines of `out`, or as the items of `array`, with each finding's words in `findings`. */
static void put_steps(FILE *out, json_t *array, json_t *findings, const struct history *history)
{
    struct numbering numbers = {0};
    EACH_MACHINE (machine, history) {
        const struct row_steps *steps = &machine->steps;
        numbers.machine += machine->timeline->count > 0;
        for (const struct row_step *step = steps->items; step != steps->items + steps->count;) {
            const struct row_step *end = row_steps_finding_end(steps, step);
            numbers.finding++;
            if (findings)
                record_append_text(findings,
                                   phrases_finding(history, machine->timeline, step, end));
            for (; step < end; step++) {
                struct record record =
                    array ? record_append_object(array) : (struct record){.csv.file = out};
                put_step(&record, machine->timeline, step, numbers);
            }
        }
    }
}

void steps_data_print_csv(FILE *out, const struct history *history)
{
    const struct night *any = history->book.nights;
    put_step(&(struct record){.csv.file = out, .is_header = true},
             &(struct timeline){.nights = &any}, &(struct row_step){0}, (struct numbering){0});
    put_steps(out, NULL, NULL, history);
}

static void put_newest(struct record *parent, const struct history *history,
                       const struct machine_history *machine)
{
    if (machine->presence != PRESENT)
        return record_text(parent, "newest", NULL);
    struct record record = record_add_object(parent, "newest");
    const struct pair *pair = &machine->newest.pair;
    record_text(&record, "result", machine->timeline->nights[machine->timeline->count - 1]->name);
    record_text(&record, "verdict", verdict_name(machine->newest.verdict));
    struct record counts = record_add_object(&record, "counts");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (pair->counts[verdict])
            record_figure(&counts, verdict_name(verdict), (double)pair->counts[verdict]);
    struct document doc = {0};
    sections_add_findings_of_newest(&doc, history, machine);
    json_t *findings = record_add_array(&record, "findings");
    for (size_t i = 0; i < doc.block_count; i++)
        record_append_text(findings, doc.blocks[i].text);
    document_free(&doc);
}

static void put_machine(struct record record, const struct history *history,
                        const struct machine_history *machine)
{
    const struct timeline *timeline = machine->timeline;
    const struct result *last = logbook_result(timeline->nights[timeline->count - 1]);
    record_text(&record, "host", timeline->host);
    record_text(&record, "cpu_model", meta_get(last, "cpu.model"));
    record_text(&record, "method", meta_get(last, "method"));
    json_t *results = record_add_array(&record, "results");
    for (size_t i = 0; i < timeline->count; i++)
        record_append_text(results, timeline->nights[i]->name);
    record_figure(&record, "disturbed_results", (double)machine->disturbed_nights);
    record_figure(&record, "disturbed_rows", (double)machine->disturbed_rows);
    json_t *breaks = record_add_array(&record, "breaks");
    for (size_t i = 0; i < machine->break_count; i++) {
        struct record item = record_append_object(breaks);
        record_text(&item, "result", timeline->nights[machine->breaks[i].night]->name);
        record_text(&item, "key", machine->breaks[i].key);
    }
    record_text(&record, "presence", presences[machine->presence]);
    record_text(&record, "last_verdict", verdict_name(machine->newest.verdict));
    put_newest(&record, history, machine);
}

static void put_lapse(struct record record, const struct lapse *lapse)
{
    record_text(&record, "folder", lapse->name);
    record_text(&record, "reason", lapse->why);
    record_flag(&record, "blocks", !verdict_passes(history_lapse_verdict(lapse)));
}

void steps_data_print_json(FILE *out, const struct history *history)
{
    struct record root = record_object();
    record_figure(&root, "format", HISTORY_JSON_FORMAT);
    record_text(&root, "verdict", verdict_name(history->verdict));
    record_figure(&root, "exit_status", pair_exit_status(history->verdict));
    json_t *findings = record_add_array(&root, "findings");
    put_steps(NULL, record_add_array(&root, "steps"), findings, history);
    json_t *machines = record_add_array(&root, "machines");
    EACH_MACHINE (machine, history)
        if (machine->timeline->count)
            put_machine(record_append_object(machines), history, machine);
    json_t *lapses = record_add_array(&root, "left_out");
    for (size_t i = 0; i < history->book.lapse_count; i++)
        put_lapse(record_append_object(lapses), &history->book.lapses[i]);
    record_print(out, &root, JSON_INDENT(2));
    fputc('\n', out);
}
