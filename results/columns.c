#include "results/columns.h"

#include "results/result.h"

#define REQUIRED true
#define OPTIONAL false

/* clang-format off */
#define FIELD(type, name, field, kind, need) {name, kind, need, offsetof(struct type, field), NULL}
#define WORD(type, field, words) {#field, COLUMN_WORD, REQUIRED, offsetof(struct type, field), words}
#define TABLE(name, ...) \
    static const struct column name##_items[] = {__VA_ARGS__}; \
    const struct columns name##_columns = {name##_items, G_N_ELEMENTS(name##_items)}

#define FIGURE(name) FIELD(row, #name, figures.name, COLUMN_FIGURE, OPTIONAL)
#define ESTIMATE(name, field, kind, need) \
    FIELD(row, name, figures.field.value, kind, need), \
    FIELD(row, name "_lo", figures.field.lo, kind, OPTIONAL), \
    FIELD(row, name "_hi", figures.field.hi, kind, OPTIONAL)
#define ERROR(name, field) \
    FIELD(row, name "_se", figures.field.error, COLUMN_FIGURE, OPTIONAL), \
    FIELD(row, name "_dof", figures.field.dof, COLUMN_FIGURE, OPTIONAL)
#define KEY \
    FIELD(row, "case", key.on[AXIS_CASE], COLUMN_NAME, REQUIRED), \
    FIELD(row, "path", key.on[AXIS_PATH], COLUMN_NAME, REQUIRED), \
    FIELD(row, "condition", key.on[AXIS_CONDITION], COLUMN_NAME, REQUIRED), \
    FIELD(row, "worker", key.on[AXIS_WORKER], COLUMN_TEXT, REQUIRED), \
    FIELD(row, "cpu", key.on[AXIS_CPU], COLUMN_NAME, REQUIRED), \
    FIELD(row, "threads", key.on[AXIS_THREADS], COLUMN_DIGITS, REQUIRED)
#define STATUS WORD(row, status, status_names), FIELD(row, "reason", reason, COLUMN_TEXT, OPTIONAL)
#define CROSSINGS FIELD(row, "crossings_per_call", crossings_per_call, COLUMN_FIGURE, OPTIONAL)
#define READINGS \
    FIELD(row, "step_ns", step.ns, COLUMN_FIGURE, OPTIONAL), \
    {"step_kind", COLUMN_WORD, OPTIONAL, offsetof(struct row, step.kind), step_names}, \
    FIELD(row, "advance_ns", step.advance_ns, COLUMN_FIGURE, OPTIONAL), \
    FIELD(row, "equal_share", step.equal_share, COLUMN_FIGURE, OPTIONAL), \
    FIELD(row, "backwards", step.backwards, COLUMN_FIGURE, OPTIONAL), \
    FIELD(row, "skew_ns_lo", skew.least_ns, COLUMN_FIGURE, OPTIONAL), \
    FIELD(row, "skew_ns_hi", skew.most_ns, COLUMN_FIGURE, OPTIONAL), \
    FIELD(row, "skew_backwards", skew.backwards, COLUMN_FIGURE, OPTIONAL)
#define CODES \
    {"suite", COLUMN_WORD, OPTIONAL, offsetof(struct row, traits.suite), suite_names}, \
    {"crossing", COLUMN_WORD, OPTIONAL, offsetof(struct row, traits.crossing), crossing_names}, \
    {"traits", COLUMN_FLAGS, OPTIONAL, offsetof(struct row, traits.flags), trait_names}, \
    FIELD(row, "bytes", traits.bytes, COLUMN_COUNT, OPTIONAL), \
    {"reason_code", COLUMN_WORD, OPTIONAL, offsetof(struct row, reason_code), reason_names}

/* In the order of their enums. */
static const char *const flag_names[] = {"0", "1", NULL};
static const char *const scope_names[] = {"both", "user", "kernel", NULL};
static const char *const suite_names[] = {"", "calls", "crossings", "clocks", "plugin", NULL};
static const char *const crossing_names[] = {
    "", "none", "syscall", "fault", "signal", "switch", "vmexit", NULL};
static const char *const trait_names[] = {
    "precise-time", "coarse-time", "seconds", "resolution", "location", "random",
    "reads-clocksource", "asks-scheduler", "kernel-only", "late-in-vdso", "optional", "time64",
    "needs-partner", "own-process", "classic", "headline", "minimal", "no-call", "sleeps",
    "counter", "settable", "device", "deep", "other-process", "sockets", NULL};
const char *const step_names[] = {"", "repeats", "grid", "at-most", "at-least", NULL};
static const char *const reason_names[] = {
    "", "none", "no-vdso", "no-symbol", "no-path", "not-in-libc", "not-in-kernel", "call-error",
    "set-up", "condition", "placement", "worker-fault", "not-tested", "withheld",
    "unproved", "too-slow", NULL};

TABLE(key, KEY);

/*
 * Later columns follow earlier ones, since a script may count them. A table that people edit ends with a
 * word, so a file that lost only its last line end is seen to be whole.
 */
TABLE(summary,
    KEY, STATUS,
    ESTIMATE("ns", ns, COLUMN_FIGURE, REQUIRED),
    ESTIMATE("cycles", cycles, COLUMN_FIGURE, OPTIONAL),
    ESTIMATE("ns_mean", ns_mean, COLUMN_FIGURE, OPTIONAL),
    FIGURE(ns_all), FIGURE(ns_min), FIGURE(quiet_share),
    WORD(row, quality, quality_names),
    FIELD(row, "resolution_ns", resolution_ns, COLUMN_FIGURE, OPTIONAL),
    ESTIMATE("cycles_mean", cycles_mean, COLUMN_FIGURE, OPTIONAL),
    ESTIMATE("stall_pct", stall_pct, COLUMN_SIGNED, OPTIONAL),
    FIGURE(ns_p05), FIGURE(ns_p25), FIGURE(ns_p75), FIGURE(ns_p95),
    FIGURE(batches), FIGURE(dof), FIGURE(width_floor), FIGURE(window_floor), FIGURE(taken_share),
    FIGURE(calls_per_s),
    ESTIMATE("added_ns", added.ns, COLUMN_SIGNED, OPTIONAL),
    ESTIMATE("added_cycles", added.cycles, COLUMN_SIGNED, OPTIONAL),
    ESTIMATE("added_pct", added.pct, COLUMN_SIGNED, OPTIONAL),
    FIELD(row, "added_ns_all", figures.added.ns_all, COLUMN_SIGNED, OPTIONAL),
    FIGURE(latency_p50), FIGURE(latency_p90), FIGURE(latency_p99), FIGURE(latency_p999),
    FIGURE(latency_max), FIGURE(latency_calls), FIGURE(first_call_ns),
    WORD(row, entry, entry_names),
    ERROR("ns", ns), ERROR("cycles", cycles), ERROR("ns_mean", ns_mean),
    ERROR("cycles_mean", cycles_mean), ERROR("stall_pct", stall_pct),
    ERROR("added_ns", added.ns), ERROR("added_cycles", added.cycles), ERROR("added_pct", added.pct),
    FIELD(row, "revision", revision, COLUMN_COUNT, OPTIONAL),
    FIGURE(ns_wall), FIGURE(gap_share), FIGURE(workers),
    CROSSINGS,
    READINGS,
    ESTIMATE("instructions", instructions, COLUMN_RAW, OPTIONAL), ERROR("instructions", instructions),
    CODES);

TABLE(row,
    KEY, STATUS,
    FIELD(row, "resolution_ns", resolution_ns, COLUMN_FIGURE, REQUIRED),
    WORD(row, entry, entry_names),
    CROSSINGS,
    READINGS,
    CODES);

TABLE(counter,
    FIELD(counter, "event", event, COLUMN_TEXT, REQUIRED),
    FIELD(counter, "per_call", per_call, COLUMN_SIGNED, REQUIRED),
    FIELD(counter, "running_share", running_share, COLUMN_FIGURE, REQUIRED),
    WORD(counter, scope, scope_names));

TABLE(offset,
    FIELD(offset, "first_cpu", cpu, COLUMN_COUNT, REQUIRED),
    FIELD(offset, "second_cpu", other_cpu, COLUMN_COUNT, REQUIRED),
    FIELD(offset, "offset_ns", ns, COLUMN_SIGNED, REQUIRED),
    FIELD(offset, "offset_ns_lo", ns_lo, COLUMN_SIGNED, REQUIRED),
    FIELD(offset, "offset_ns_hi", ns_hi, COLUMN_SIGNED, REQUIRED),
    FIELD(offset, "readings", readings, COLUMN_COUNT, REQUIRED),
    FIELD(offset, "backwards", backwards, COLUMN_COUNT, REQUIRED),
    FIELD(offset, "back_ns", back_ns, COLUMN_FIGURE, REQUIRED));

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
    WORD(sample, preempted, flag_names),
    FIELD(sample, "taken_ns", taken_ns, COLUMN_RAW, OPTIONAL),
    FIELD(sample, "work_ns", work_ns, COLUMN_RAW, OPTIONAL));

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
