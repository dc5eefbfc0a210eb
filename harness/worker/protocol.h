/*
 * What driver and worker say to each other. Fields have fixed widths and natural alignment, so a
 * 32-bit worker sees the same layout. Any change to a struct here needs a new PROTOCOL_VERSION.
 * The size and start of wire_plan, wire_reply and the number of REPLY_FAULT stay in all versions,
 * so that a worker of another version can say what is wrong.
 */
#pragma once

#include <stdint.h>

#include "workloads/path.h"
#include "workloads/traits.h"

enum { PROTOCOL_MAGIC = 0x76647362, PROTOCOL_VERSION = 9 };

/* Not the standard streams, to which a preloaded library may print. */
enum { PLAN_FD = 3, REPLY_FD = 4, PROGRESS_FD = 5 };

enum { WIRE_NAME_SIZE = 64, WIRE_TEXT_SIZE = 256, EVENT_ATTR_SIZE = 128 };
#define NO_ROW UINT32_MAX

/* The inode of /proc/self/ns/time outside any time namespace, which the kernel fixes. */
#define INITIAL_TIME_NAMESPACE 0xeffffffaU

/* What the REPLY_DATA of each job holds. */
enum job {
    JOB_DESCRIBE, /* one wire_description; the timer only with `calibrate` */
    JOB_PROBE,    /* a wire_probe per row */
    JOB_TIME,     /* an array of wire_batch per thread */
    JOB_COUNT,    /* a wire_count per event and row; NO_ROW stands for the clock witness */
    JOB_LATENCY,  /* an array of uint32_t per row: the ticks of each call */
    JOB_LIST,     /* a wire_case per case; the rows name members of a series to add */
    JOB_EXCHANGE, /* a struct exchange per row; see workloads/agreement.h */
    JOB_MULTIPLY, /* one double: the cycles of a multiply, before rounding */
    JOB_EXAMINE,  /* a wire_examination per row */
    JOB_TRIAL,    /* a wire_trial per row, and with NO_ROW for each need of the worker itself */
    JOB_WATCH,    /* a wire_watch per clock; a second CPU is for the owners of CPU-time clocks */
    JOB_EXACT,    /* an array of wire_window */
    JOB_LIMIT
};

enum timer_kind { TIMER_COUNTER, TIMER_SYSCALL };
#define TIMER_FORBIDDEN_TEXT "PR_SET_TSC forbids reading the CPU's counter, which times the calls"

/* What a worker switches on by itself. */
enum switches {
    SWITCH_SSBD = 1,
    SWITCH_STIBP = 2,
    SWITCH_TIMENS = 4,
    SWITCH_NO_RSEQ = 8,
    SWITCH_IBPB = 16,
    SWITCH_PROFILE = 32, /* the filter is the user's, and may deny any call */
};

/* In bytes; a size of 0 means none. A stride is a power of two, from a cache line up to this. */
enum { WORKING_SET_STRIDE = 4096 };
struct wire_working_set {
    uint32_t size, stride;
};

/*
 * Followed by the rows, the CPUs of the threads and of the busy threads, the filter, the events,
 * and a plug-in's absolute path after its size, a uint32_t that counts the terminator or is 0.
 */
struct wire_plan {
    uint32_t magic, version;
    uint32_t job, timer;
    struct wire_working_set working_set;
    uint32_t switches;
    uint32_t calibrate;
    uint32_t timer_khz;
    uint32_t witness_passes; /* 0 leaves the witnesses out */
    uint64_t batch_ticks;    /* the length that batches aim at; 0 skips their sizing */
    uint32_t row_count, thread_count, busy_count, filter_length, event_count;
    uint32_t pinned; /* else the worker has one thread, and ignores its CPU */
};

struct wire_pair {
    uint32_t cpu, other_cpu, span_us;
};

/* Here and in the replies, a call is one pass of the timed loop. */
struct wire_row {
    char case_name[WIRE_NAME_SIZE];
    uint32_t id; /* the driver's number for the row, which replies carry */
    uint32_t path;
    uint32_t phase_calls; /* untimed, so that a stall that comes every so many falls anywhere */
    uint32_t sweep;       /* the branch predictor, before the warm-up */
    uint32_t warm_calls;
    uint32_t calls, batches; /* so many in each of so many, back to back */
    struct wire_pair pair;   /* for JOB_EXCHANGE */
};

struct wire_event {
    uint8_t attr[EVENT_ATTR_SIZE]; /* the start of a struct perf_event_attr */
};

/* The limit on one call of a plug-in. A run makes some 200, however short its time. */
enum { LONGEST_CALL_MS = 100 };

/* The limit on one read of a device. It is wider once the device has passed, lest noise decide. */
enum { LONGEST_READ_US = 200, LONGEST_LATER_READ_US = 2 * LONGEST_READ_US };
#define SLOW_READ_MESSAGE "a read takes %.2f ms, and a device is timed only up to %g ms"

/* Which part of a plug-in is running. */
enum plugin_stage {
    STAGE_NONE,
    STAGE_LOADING,
    STAGE_SET_UP,
    STAGE_BEFORE_BATCH,
    STAGE_CALLS,
    STAGE_TEAR_DOWN,
    STAGE_LIMIT
};

/* Shared memory, from which the driver learns what a dead or silent worker was doing. */
struct wire_progress {
    uint32_t row;
    uint32_t steps;
    uint32_t stage;   /* enum plugin_stage */
    uint32_t cut_off; /* a plug-in has closed or replaced REPLY_FD */
};

enum reply_kind {
    REPLY_DATA,
    REPLY_REFUSED,   /* text: why a condition, the timer or a name cannot be used */
    REPLY_FAULT = 6, /* text: what went wrong, with the row or, for NO_ROW, with the worker */
    REPLY_DONE,
    REPLY_DISTURBED, /* text: what was done to the worker that spoils its figures */
};

/* Followed by `size` bytes. */
struct wire_reply {
    uint32_t magic, kind, row, size;
};

struct wire_description {
    double timer_hz, timer_cost_ticks, timer_step_ticks;
    double multiply_ticks; /* of one multiply */
    uint32_t timer, bits;
    uint32_t is_static, has_vdso;
    uint32_t has_rseq, forbids_counter;
    uint32_t counts_instructions, padding; /* the timer does, with a tick for each */
    char libc[WIRE_NAME_SIZE], interposer[WIRE_NAME_SIZE];
    char compiler[WIRE_TEXT_SIZE], flags[WIRE_TEXT_SIZE];
};

struct wire_case {
    char name[WIRE_NAME_SIZE];
    char opt_in_word[WIRE_NAME_SIZE]; /* that a glob must contain to choose it; may be empty */
    char listed_as[WIRE_TEXT_SIZE];   /* in a message; the same for all cases that it stands for */
    uint32_t paths;                   /* a set; empty for a case that only a 32-bit worker has */
    uint32_t operations_per_pass;
    struct traits traits[PATH_COUNT];
    /* For a plug-in's case: why it cannot be used, or empty; the driver's number for the file. */
    char fault[WIRE_TEXT_SIZE];
    uint32_t plugin;
};

enum probed_entry { PROBED_UNKNOWN, PROBED_USER, PROBED_KERNEL };

struct wire_probe {
    double call_ticks;
    double crossings_per_call; /* here a call is one operation; NAN where nothing was counted */
    int64_t resolution_ns;
    uint32_t entry;
    uint32_t crossing;             /* enum crossing, of a case that finds it out on the machine */
    uint32_t sleeps;               /* a plug-in or a device gave up the CPU in each call */
    uint32_t reason_code;          /* enum reason, of the obstacle */
    char obstacle[WIRE_TEXT_SIZE]; /* why the row is unavailable; empty when it is not */
};

enum trial_purpose { TRIAL_CALLS, TRIAL_SET_UP, TRIAL_WORKER, TRIAL_COUNTING, TRIAL_LOADING };
enum trial_outcome { TRIAL_UNFINISHED, TRIAL_PASSED, TRIAL_DENIED };

struct wire_trial {
    uint32_t purpose, outcome;
    uint32_t arch, number; /* of the denied system call */
    uint32_t instruction;  /* of the filter, which gave the verdict */
};

struct wire_examination {
    double offset_s; /* from the kernel's time; 0 for a call that tells none */
    double call_ns, multiply_ns;
};

enum { WATCHED_IN_A_ROW = 1024, WATCHED_APART = 2048, WATCHED_EDGES = 12 };
/* No reading is this quick, so such an advance only keeps a standing clock's values unique. */
enum { STILL_NS = 2 };

/* By how many ns a clock advanced from one reading to the next; below 0 if it went back. */
struct wire_watch {
    double in_a_row[WATCHED_IN_A_ROW];
    double apart[WATCHED_APART]; /* with waits of all lengths between the readings */
    double edges[WATCHED_EDGES]; /* from one value at which it stood to the very next */
    double least_polled_ns;      /* of all advances while edges were awaited, or 0 */
    double polled_ns;            /* for how long that was */
    double moved_ns,
        span_ns;    /* its whole advance, in so much of the timer's time; 0 for CPU time */
    double unit_ns; /* a counter's tick; else 0 */
    uint32_t in_a_row_count, apart_count, edge_count;
    uint32_t further_backwards; /* among the readings that are in none of the arrays */
};

/* Ticks of an empty measurement and of each witness. */
struct wire_witness {
    uint32_t empty, clock, width, window, branch;
};

struct wire_batch {
    uint64_t start, ticks;
    uint64_t work_ticks; /* of the working set's work without the calls; `ticks` includes as much */
    uint64_t
        taken_ticks; /* for which the thread lost its CPU, in the batch or the witnesses after */
    uint32_t row, calls;
    uint32_t cpu, padding;
    struct wire_witness before, after;
};

/* The instructions of a loop of `calls`, and then of one of twice as many. */
struct wire_window {
    uint64_t start, once, twice;
    uint32_t row, calls;
    uint32_t interrupted, padding;
};

struct wire_count {
    double per_call, running_share;
    uint32_t event;
    uint32_t error;     /* errno from perf_event_open, or 0 */
    uint32_t user_only; /* the kernel's share was not permitted */
    uint32_t has_moved; /* at any time since it was opened */
    uint32_t stood;     /* in most of this row's passes it did not move */
    uint32_t padding;
};

/* The window witness is the slowest and needs the least precision, so it makes fewer passes. */
enum { MULTIPLIES_PER_PASS = 16, WINDOW_PASS_DIVISOR = 2 };
