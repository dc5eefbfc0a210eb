#include "report/render/feed.h"

#include "report/names.h"
#include "results/columns.h"
#include "util/notify.h"
#include "util/text.h"

static bool is_hex(char character)
{
    return g_ascii_isxdigit(character) && !g_ascii_islower(character);
}

static bool is_kept(const struct feed_spelling *spelling, const char *at)
{
    if (*at == spelling->escape)
        return strchr(spelling->kept, *at) && !(is_hex(at[1]) && is_hex(at[2]));
    return g_ascii_isalnum(*at) || *at == '-' || strchr(spelling->kept, *at);
}

static void put_escaped(GString *out, const struct feed_spelling *spelling, char byte)
{
    g_string_append_printf(out, "%c%02X", spelling->escape, (unsigned char)byte);
}

/* A leading dash would pass for an option, and one before the last digits for a count of CPUs. */
static void put_text(GString *out, const struct feed_spelling *spelling, const char *text,
                     bool last)
{
    for (const char *at = text; *at; at++) {
        const bool misleads =
            *at == '-' && (!out->len || (last && !at[1 + strspn(at + 1, G_CSET_DIGITS)]));
        if (is_kept(spelling, at) && !misleads)
            g_string_append_c(out, *at);
        else
            put_escaped(out, spelling, *at);
    }
}

const char *feed_text(const struct feed_spelling *spelling, const char *text)
{
    g_autoptr(GString) out = g_string_new("");
    put_text(out, spelling, text, false);
    return text_intern(out->str);
}

static void put_part(GString *out, const struct feed_spelling *spelling, const struct key *key,
                     enum axis axis)
{
    if (spelling->names_ends || axis >= AXIS_CONDITION)
        g_string_append_printf(out, "%s%c", key_columns.items[axis].name, spelling->assignment);
    put_text(out, spelling, key->on[axis], axis == AXIS_PATH);
    if (axis != AXIS_PATH)
        g_string_append_c(out, spelling->separator);
}

const char *feed_name(const struct feed_spelling *spelling, const struct key *key, size_t run)
{
    g_autoptr(GString) out = g_string_new("");
    put_part(out, spelling, key, AXIS_CASE);
    for (enum axis axis = AXIS_CONDITION; axis < AXIS_COUNT; axis++)
        if (!key_is_usual_on(key, axis))
            put_part(out, spelling, key, axis);
    if (run > 1)
        g_string_append_printf(out, "run%c%zu%c", spelling->assignment, run, spelling->separator);
    put_part(out, spelling, key, AXIS_PATH);
    return text_intern(out->str);
}

const char *feed_value(const struct row *row)
{
    if (!row_has_cost(row) || bound_of(row))
        return NULL;
    /* With the digits of summary.csv. */
    const struct column stored = {.kind = row_cost_unit(row) == UNIT_INSTRUCTIONS ? COLUMN_RAW
                                                                                  : COLUMN_FIGURE};
    const double value = row_cost(row).value;
    char buffer[CELL_SIZE];
    return text_intern(csv_cell(&stored, &value, buffer));
}

size_t feed_configurations(const struct view *view)
{
    size_t count = 0;
    for (size_t i = 0; i < view->matrix.count; i++)
        count += view->matrix.cpus[i].count;
    return count;
}

void feed_warn(const struct view *view)
{
    size_t bounds = 0, emulated = 0;
    EACH_RUN (run, view) {
        emulated += run->measure == MEASURE_NONE;
        EACH_ROW (row, run->result)
            bounds += bound_of(row) != BOUND_NONE;
    }
    if (bounds)
        notify("no figure for %s: a disturbed time is only a bound; repeat with a longer --time "
               "or on a quieter machine",
               names_count(bounds, "row"));
    if (emulated)
        notify("no figure for %s: emulated times mean nothing; boot --exact counts instructions",
               names_count(emulated, "result"));
}
