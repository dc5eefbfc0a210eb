#include "results/csv/column.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { RAW_DECIMALS = 6, MOST_DECIMALS = 12 };

/* `units` / 10^decimals, without trailing zeros. printf would take most of the time of a write. */
static const char *decimal_cell(int64_t units, int decimals, char buffer[CELL_SIZE])
{
    uint64_t rest = units < 0 ? -(uint64_t)units : (uint64_t)units;
    for (; decimals > 0 && rest % 10 == 0; decimals--)
        rest /= 10;
    char *start = buffer + CELL_SIZE - 1;
    *start = '\0';
    for (int digits = 0; rest || digits <= decimals; digits++, rest /= 10) {
        if (digits && digits == decimals)
            *--start = '.';
        *--start = (char)('0' + rest % 10);
    }
    if (units < 0)
        *--start = '-';
    return start;
}

static const char *scaled_cell(double number, double scale, int decimals, char buffer[CELL_SIZE])
{
    if (!isfinite(number))
        return "";
    /* A double holds about 15 digits, so a larger product would show rounding errors. */
    if (fabs(number * scale) < 1e15)
        return decimal_cell(llround(number * scale), decimals, buffer);
    snprintf(buffer, CELL_SIZE, "%.17g", number);
    return buffer;
}

const char *csv_figure_cell(double figure, char buffer[CELL_SIZE])
{
    double scale = 1;
    int decimals = 0;
    for (; decimals < MOST_DECIMALS && fabs(figure * scale) < 1e6; decimals++)
        scale *= 10;
    return scaled_cell(figure, scale, decimals, buffer);
}

static const char *flags_cell(const char *const *words, uint32_t flags, char buffer[CELL_SIZE])
{
    char *end = stpcpy(buffer, "");
    for (uint32_t i = 0; words[i]; i++)
        if (flags >> i & 1)
            end = stpcpy(stpcpy(end, end > buffer ? " " : ""), words[i]);
    return buffer;
}

const char *csv_cell(const struct column *column, const void *item, char buffer[CELL_SIZE])
{
    const void *field = (const char *)item + column->offset;
    if (column->kind == COLUMN_TEXT || column->kind == COLUMN_NAME || column->kind == COLUMN_DIGITS)
        return *(const char *const *)field;
    if (column->kind == COLUMN_FLAGS)
        return flags_cell(column->words, *(const uint32_t *)field, buffer);
    if (column->kind == COLUMN_WORD)
        return column->words[*(const uint32_t *)field];
    if (column->kind == COLUMN_COUNT)
        return *(const uint32_t *)field || column->required
                   ? decimal_cell(*(const uint32_t *)field, 0, buffer)
                   : "";
    double number = *(const double *)field;
    /* The lower end of a wide interval can be negative; a time is written as at least 0. */
    if (column->kind != COLUMN_SIGNED && number < 0)
        number = 0;
    return column->kind == COLUMN_RAW ? scaled_cell(number, 1e6, RAW_DECIMALS, buffer)
                                      : csv_figure_cell(number, buffer);
}
