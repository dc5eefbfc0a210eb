#include "results/analysis/accepted.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

#include "results/csv/cells.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/strings.h"

enum { LARGEST_FILE = 1 << 20 };

/* The columns that narrow a line are required: a misspelt one would otherwise widen it. */
static const struct column columns[] = {
    {"cpu_model", COLUMN_NAME, true, offsetof(struct accepted_cost, cpu_model), NULL},
    {"changed", COLUMN_NAME, true, offsetof(struct accepted_cost, changed), NULL},
    {"calls", COLUMN_NAME, true, offsetof(struct accepted_cost, calls), NULL},
    {"ns", COLUMN_FIGURE, false, offsetof(struct accepted_cost, ns), NULL},
    {"percent", COLUMN_FIGURE, false, offsetof(struct accepted_cost, percent), NULL},
    {"instructions", COLUMN_FIGURE, false, offsetof(struct accepted_cost, instructions), NULL},
    {"step_ns", COLUMN_FIGURE, false, offsetof(struct accepted_cost, step_ns), NULL},
    {"reason", COLUMN_TEXT, false, offsetof(struct accepted_cost, reason), NULL},
};

/* Text pasted from a page or a spreadsheet may have no-break spaces, and a figure its unit. */
static void tidy_cell(char *cell, const struct column *column)
{
    static const char no_break_space[] = "\xc2\xa0";
    for (char *found; (found = strstr(cell, no_break_space));) {
        memmove(found, found + 1, strlen(found));
        *found = ' ';
    }
    const char *unit = g_str_equal(column->name, "percent")        ? "%"
                       : g_str_equal(column->name, "instructions") ? "instructions"
                                                                   : "ns";
    if (csv_is_number(column) && g_str_has_suffix(cell, unit))
        cell[strlen(cell) - strlen(unit)] = '\0';
}

static bool take_line(struct csv_record *record, void *context)
{
    struct accepted_costs *costs = context;
    struct accepted_cost *cost = APPEND(costs->items, costs->count);
    cost->line = record->line;
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        tidy_cell(record->cells[i], &columns[i]);
    if (!csv_take_cells(record, 0, G_N_ELEMENTS(columns), cost))
        return false;
    if (!isnan(cost->ns) + !isnan(cost->percent) + !isnan(cost->instructions) +
            !isnan(cost->step_ns) !=
        1)
        return fail("give the accepted cost in exactly one of the columns ns, percent, "
                    "instructions and step_ns");
    cost->instructions = fmax(cost->instructions, 0);
    cost->step_ns = fmax(cost->step_ns, 0);
    cost->ns = fmax(cost->ns, 0);
    cost->percent = fmax(cost->percent, 0);
    return true;
}

bool accepted_load(const char *path, struct accepted_costs *costs)
{
    return csv_read(path, LARGEST_FILE, (struct columns){columns, G_N_ELEMENTS(columns)}, take_line,
                    costs);
}

void accepted_free(struct accepted_costs *costs)
{

    free(costs->items);
    *costs = (struct accepted_costs){0};
}

static bool matches(const char *pattern, const char *text)
{
    return strcasecmp(pattern, text) == 0 || fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

static bool covers_change(const char *pattern, struct setting_changes changes)
{
    for (size_t i = 0; i < changes.count; i++)
        if (matches(pattern, changes.items[i].name) || matches(pattern, changes.items[i].key))
            return true;
    return g_str_equal(pattern, "*");
}

static bool covers_calls(const char *pattern, const struct cost_claim *claim)
{
    if (g_str_equal(pattern, "system calls") || g_str_equal(pattern, "syscalls"))
        return claim->enters_kernel;
    g_auto(auto_strings) wanted = {0};
    strings_split(&wanted, pattern, "/");
    bool covered = wanted.count > 0 && wanted.count <= AXIS_WORKER + 1;
    for (size_t axis = 0; covered && axis < wanted.count; axis++)
        covered = matches(wanted.items[axis], claim->key->on[axis]);
    return covered;
}

/* In the unit of the claim. */
static double gain_of(const struct accepted_cost *cost, const struct cost_claim *claim)
{
    return (claim->counted ? cost->instructions : cost->ns) + cost->percent / 100 * claim->base;
}

static const struct accepted_cost *most_generous(const struct accepted_costs *costs,
                                                 const struct cost_claim *claim, bool of_step)
{
    const struct accepted_cost *best = NULL;
    for (size_t i = 0; i < costs->count; i++) {
        const struct accepted_cost *cost = &costs->items[i];
        const bool in_other_unit = (claim->counted ? cost->ns : cost->instructions) > 0;
        if ((cost->step_ns > 0) != of_step || in_other_unit)
            continue;
        if (best && (of_step ? cost->step_ns <= best->step_ns
                             : gain_of(cost, claim) <= gain_of(best, claim)))
            continue;
        if (matches(cost->cpu_model, claim->cpu_model) && covers_calls(cost->calls, claim) &&
            covers_change(cost->changed, claim->changes))
            best = cost;
    }
    return best;
}

const struct accepted_cost *accepted_find(const struct accepted_costs *costs,
                                          const struct cost_claim *claim)
{
    return most_generous(costs, claim, false);
}

const struct accepted_cost *accepted_find_step(const struct accepted_costs *costs,
                                               const struct cost_claim *claim)
{
    return most_generous(costs, claim, true);
}
