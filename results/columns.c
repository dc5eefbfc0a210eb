#include "results/columns.h"

#include <stdio.h>

#include "util/text.h"

#define REQUIRED true
#define OPTIONAL false

/* clang-format off */
#define FIELD(type, name, field, kind, need) {name, kind, need, offsetof(struct type, field), NULL}
#define WORD(type, field, words) {#field, COLUMN_WORD, REQUIRED, offsetof(struct type, field), words}
#define TABLE(name, ...) \
    static const struct column name##_items[] = {__VA_ARGS__}; \
    const struct columns name##_columns = {name##_items, COUNT_OF(name##_items)}

#define FIGURE(name) FIELD(row, #name, figures.name, COLUMN_FIGURE, OPTIONAL)
#define ESTIMATE(name, kind, need) \
    FIELD(row, #name, figures.name.value, kind, need), \
    FIELD(row, #name "_lo", figures.name.lo, kind, OPTIONAL), \
    FIELD(row, #name "_hi", figures.name.hi, kind, OPTIONAL)
#define KEY_AND_STATUS \
    FIELD(row, "case", key.case_name, COLUMN_NAME, REQUIRED), \
    FIELD(row, "path", key.path, COLUMN_NAME, REQUIRED), \
    FIELD(row, "condition", key.condition, COLUMN_NAME, REQUIRED), \
    FIELD(row, "worker", key.worker, COLUMN_TEXT, REQUIRED), \
    FIELD(row, "cpu", key.cpu, COLUMN_NAME, REQUIRED), \
    FIELD(row, "threads", key.threads, COLUMN_COUNT, REQUIRED), \
    WORD(row, status, status_names), \
    FIELD(row, "reason", reason, COLUMN_TEXT, OPTIONAL)

static const char *const flag_names[] = {"0", "1", NULL};

/* Each table ends with a word, so a file that lost only its last line end is seen to be whole. */
TABLE(summary,
    KEY_AND_STATUS,
    ESTIMATE(ns, COLUMN_FIGURE, REQUIRED),
    ESTIMATE(cycles, COLUMN_FIGURE, OPTIONAL),
    ESTIMATE(ns_mean, COLUMN_FIGURE, OPTIONAL),
    FIGURE(ns_all), FIGURE(ns_min), FIGURE(quiet_share),
    WORD(row, quality, quality_names),
    FIELD(row, "resolution_ns", resolution_ns, COLUMN_FIGURE, OPTIONAL),
    ESTIMATE(cycles_mean, COLUMN_FIGURE, OPTIONAL),
    ESTIMATE(stall_pct, COLUMN_SIGNED, OPTIONAL),
    FIGURE(ns_p05), FIGURE(ns_p25), FIGURE(ns_p75), FIGURE(ns_p95),
    FIGURE(batches), FIGURE(dof), FIGURE(width_floor), FIGURE(window_floor), FIGURE(taken_share),
    FIGURE(calls_per_s),
    ESTIMATE(added_ns, COLUMN_SIGNED, OPTIONAL),
    ESTIMATE(added_cycles, COLUMN_SIGNED, OPTIONAL),
    ESTIMATE(added_pct, COLUMN_SIGNED, OPTIONAL),
    FIELD(row, "added_ns_all", figures.added_ns_all, COLUMN_SIGNED, OPTIONAL),
    FIGURE(latency_p50), FIGURE(latency_p90), FIGURE(latency_p99), FIGURE(latency_p999),
    FIGURE(latency_max), FIGURE(latency_calls), FIGURE(first_call_ns),
    WORD(row, entry, entry_names));

TABLE(row,
    KEY_AND_STATUS,
    FIELD(row, "resolution_ns", resolution_ns, COLUMN_FIGURE, REQUIRED),
    WORD(row, entry, entry_names));

TABLE(counter,
    FIELD(counter, "event", event, COLUMN_TEXT, REQUIRED),
    FIELD(counter, "per_call", per_call, COLUMN_SIGNED, REQUIRED),
    FIELD(counter, "running_share", running_share, COLUMN_FIGURE, REQUIRED),
    WORD(counter, scope, scope_names));

TABLE(sample,
    FIELD(sample, "row", row, COLUMN_COUNT, REQUIRED),
    FIELD(sample, "process", process, COLUMN_COUNT, REQUIRED),
    FIELD(sample, "cpu", cpu, COLUMN_COUNT, REQUIRED),
    FIELD(sample, "calls", calls, COLUMN_COUNT, REQUIRED),
    FIELD(sample, "elapsed_ns", elapsed_ns, COLUMN_RAW, REQUIRED),
    FIELD(sample, "start_us", start_us, COLUMN_RAW, REQUIRED),
    FIELD(sample, "cycle_ns_before", before.cycle_ns, COLUMN_RAW, REQUIRED),
    FIELD(sample, "cycle_ns_after", after.cycle_ns, COLUMN_RAW, REQUIRED),
    FIELD(sample, "width_ns_before", before.width_ns, COLUMN_RAW, REQUIRED),
    FIELD(sample, "width_ns_after", after.width_ns, COLUMN_RAW, REQUIRED),
    FIELD(sample, "window_ns_before", before.window_ns, COLUMN_RAW, REQUIRED),
    FIELD(sample, "window_ns_after", after.window_ns, COLUMN_RAW, REQUIRED),
    FIELD(sample, "branch_ns_before", before.branch_ns, COLUMN_RAW, REQUIRED),
    FIELD(sample, "branch_ns_after", after.branch_ns, COLUMN_RAW, REQUIRED),
    WORD(sample, preempted, flag_names));

TABLE(latency,
    FIELD(latency, "row", row, COLUMN_COUNT, REQUIRED),
    FIELD(latency, "ns", ns, COLUMN_RAW, REQUIRED),
    FIELD(latency, "count", count, COLUMN_COUNT, REQUIRED),
    WORD(latency, first, flag_names));

TABLE(meta,
    FIELD(meta_entry, "key", key, COLUMN_TEXT, REQUIRED),
    FIELD(meta_entry, "value", value, COLUMN_TEXT, REQUIRED));
/* clang-format on */

_Static_assert(sizeof(enum status) == sizeof(uint32_t), "words are stored as uint32_t");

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
    /* Beyond this, scaling no longer gives the number's own digits. */
    if (fabs(number * scale) < 1e15)
        return decimal_cell(llround(number * scale), decimals, buffer);
    snprintf(buffer, CELL_SIZE, "%.17g", number);
    return buffer;
}

const char *figure_cell(double figure, char buffer[CELL_SIZE])
{
    double scale = 1;
    int decimals = 0;
    for (; decimals < MOST_DECIMALS && fabs(figure * scale) < 1e6; decimals++)
        scale *= 10;
    return scaled_cell(figure, scale, decimals, buffer);
}

const char *column_cell(const struct column *column, const void *item, char buffer[CELL_SIZE])
{
    const void *field = (const char *)item + column->offset;
    if (column->kind == COLUMN_TEXT || column->kind == COLUMN_NAME)
        return *(char *const *)field;
    if (column->kind == COLUMN_WORD)
        return column->words[*(const uint32_t *)field];
    if (column->kind == COLUMN_COUNT)
        return decimal_cell(*(const uint32_t *)field, 0, buffer);
    double number = *(const double *)field;
    /* A wide interval can reach below zero, which no time does. */
    if (column->kind != COLUMN_SIGNED && number < 0)
        number = 0;
    return column->kind == COLUMN_RAW ? scaled_cell(number, 1e6, RAW_DECIMALS, buffer)
                                      : figure_cell(number, buffer);
}
