/* One line of the output of `perf stat`, as text, CSV (-x) or JSON (-j). */
#pragma once

#include <stdbool.h>

enum perf_counter {
    COUNTER_SYS_ENTER,
    COUNTER_SYS_EXIT,
    COUNTER_ONE_CALL,
    COUNTER_SWITCHES,
    COUNTER_SCHED_SWITCH,
    COUNTER_FAULTS,
    COUNTER_MINOR_FAULTS,
    COUNTER_MAJOR_FAULTS,
    COUNTER_KVM_EXIT,
    COUNTER_DURATION,
    PERF_COUNTERS
};

enum perf_line_kind {
    PERF_LINE_OTHER,
    PERF_LINE_STARTED,  /* "# started on" */
    PERF_LINE_HEADING,  /* "Performance counter stats for" */
    PERF_LINE_COLUMNS,  /* "# time counts unit events", above intervals */
    PERF_LINE_ELAPSED,  /* `value` is the elapsed time in seconds */
    PERF_LINE_UTILIZED, /* the same, roughly: task-clock over its "CPUs utilized" */
    PERF_LINE_COUNT,    /* `value` is NAN for <not counted> and <not supported> */
    PERF_LINE_GARBLED,  /* an event after something that is no count */
};

struct perf_line {
    enum perf_line_kind kind;
    double value;
    /* The rest is for a count. Its texts are interned. */
    enum perf_counter counter;
    const char *event;     /* as written, with its modifiers */
    const char *modifiers; /* "u" of cs:u, or "/period=1/" */
    const char *part;      /* the CPU, core or thread; "" for a total */
    double stamp;          /* the end of its interval in seconds, or 0 */
    bool delimited;        /* CSV or JSON, which have no heading */
    bool idle;             /* not counted because the thread never ran */
};

struct perf_line perf_line_read(const char *text);
