#include "results/csv/cells.h"

#include <math.h>

#include "util/fail.h"
#include "util/text.h"

/* The mark in 1,234 may separate thousands; in 0,234, 1,23 and 1234,567 it cannot. */
static bool may_separate_thousands(const char *cell, const char *mark)
{
    cell += *cell == '-' || *cell == '+';
    return *cell != '0' && mark > cell && mark - cell <= 3 &&
           strspn(mark + 1, G_CSET_DIGITS) == 3 && !mark[4];
}

static bool note_mark(struct csv_record *record, const char *name, const char *cell,
                      const char *mark)
{
    struct decimal_mark *decimal = &record->decimal;
    if (!decimal->mark)
        *decimal = (struct decimal_mark){.mark = *mark, .line = record->line};
    if (*mark != decimal->mark)
        return fail("%s is \"%.40s\", but line %zu has '%c' in a number: use one decimal mark, and "
                    "no thousands separators",
                    name, cell, decimal->line, decimal->mark);
    decimal->proven = decimal->proven || !may_separate_thousands(cell, mark);
    return true;
}

/*
 * A fast path for up to 15 plain digits: one division then rounds exactly as strtod() does. Sets
 * *point, which is NULL at first.
 */
static bool parse_short_decimal(const char *text, double *number, const char **point)
{
    static const double scales[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *start = text + (*text == '-'), *end = start;
    uint64_t digits = 0;
    for (;; end++) {
        if (*end >= '0' && *end <= '9')
            digits = digits * 10 + (uint64_t)(*end - '0');
        else if (*end == '.' && !*point)
            *point = end;
        else
            break;
    }
    const size_t count = (size_t)(end - start) - (*point != NULL);
    if (*end || !count || count >= G_N_ELEMENTS(scales))
        return false;
    const double size = (double)digits / scales[*point ? end - *point - 1 : 0];
    *number = start == text ? size : -size;
    return true;
}

bool csv_take_number(struct csv_record *record, const char *name, char *cell, double *number)
{
    const char *mark = NULL;
    *number = NAN;
    if (*cell && !parse_short_decimal(cell, number, &mark) && *g_strstrip(cell)) {
        g_autofree char *with_point = g_strdelimit(g_strdup(cell), ",", '.');
        if (!text_to_double(with_point, number))
            return fail(
                "%s is \"%.40s\": expected a finite number without unit or thousands separators",
                name, cell);
        mark = strpbrk(cell, ".,");
    }
    return !mark || note_mark(record, name, cell, mark);
}

static bool take_number(struct csv_record *record, const struct column *column, char *cell,
                        void *field)
{
    double number;
    if (!csv_take_number(record, column->name, cell, &number))
        return false;
    if (column->kind != COLUMN_SIGNED && number < 0)
        return fail("%s is %.40s, and cannot be negative", column->name, cell);
    if (column->kind > COLUMN_COUNT) {
        *(double *)field = number;
        return true;
    }
    if (isnan(number) && !column->required)
        number = 0;
    if (!(number <= UINT32_MAX) || number != floor(number))
        return fail("%s is \"%.40s\": expected a whole number up to %u", column->name, cell,
                    UINT32_MAX);
    char digits[CELL_SIZE];
    if (column->kind == COLUMN_DIGITS)
        *(const char **)field = text_intern(csv_figure_cell(number, digits));
    else
        *(uint32_t *)field = (uint32_t)number;
    return true;
}

static bool take_word(const struct column *column, const char *cell, uint32_t *field)
{
    for (*field = 0; column->words[*field]; ++*field)
        if (g_ascii_strcasecmp(column->words[*field], cell) == 0)
            return true;
    g_autofree char *choices = text_join(column->words, ", ");
    return fail("%s is \"%.40s\": expected one of %s", column->name, cell,
                choices + strspn(choices, ", "));
}

static bool take_flags(const struct column *column, char *cell, uint32_t *field)
{
    *field = 0;
    uint32_t bit;
    for (char *rest, *word = strtok_r(cell, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (!take_word(column, word, &bit))
            return false;
        *field |= 1U << bit;
    }
    return true;
}

/* What follows an equals sign is the user's own, such as the name of a file. */
static char *lower_name(char *name)
{
    for (char *at = name; *at && *at != '='; at++)
        *at = g_ascii_tolower(*at);
    return name;
}

static bool take_cell(struct csv_record *record, const struct column *column, char *cell,
                      void *field)
{
    if (csv_is_number(column))
        return take_number(record, column, cell, field);
    if (column->kind == COLUMN_WORD)
        return take_word(column, g_strstrip(cell), field);
    if (column->kind == COLUMN_FLAGS)
        return take_flags(column, cell, field);
    if (column->kind == COLUMN_NAME && !*lower_name(g_strstrip(cell)))
        return fail("%s is empty", column->name);
    *(const char **)field = text_intern(cell);
    return true;
}

bool csv_take_cells(struct csv_record *record, size_t first, size_t count, void *item)
{
    const struct column *columns = record->columns.items;
    for (size_t i = first; i < first + count; i++)
        if (!take_cell(record, &columns[i], record->cells[i], (char *)item + columns[i].offset))
            return false;
    return true;
}
