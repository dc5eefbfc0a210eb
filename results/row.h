/* One row of a result: a call, by one path, under one set of circumstances. */
#pragma once

#include "results/key.h"
#include "results/stats/figures.h"
#include "results/stats/step.h"
#include "workloads/reason.h"
#include "workloads/traits.h"

enum status { STATUS_OK, STATUS_UNAVAILABLE, STATUS_FAILED };
enum entry { ENTRY_UNKNOWN, ENTRY_USER, ENTRY_KERNEL };

/* The words of the files, indexed by their enums and ended by NULL. */
extern const char *const status_names[];
extern const char *const entry_names[];
extern const char *const quality_names[];

/*
 * A clock that costs more dependent multiplies than this, about a thousand cycles, traps. One that
 * does not costs up to 70 ns.
 */
enum { MOST_READ_MULTIPLIES = 300 };

/* What a quick look found; 0 where none was taken. It is not stored. */
struct examined {
    double offset_s;            /* of its time from the kernel's */
    double call_ns, multiplies; /* its cost, also in dependent multiplies */
};

/* How a clock agrees between CPUs, over all the pairs that exchanged its readings. */
struct skew {
    double least_ns, most_ns; /* bounds on the largest offset of a pair, whatever its sign */
    double backwards;         /* readings that lay behind one that another CPU had passed on */
};

/* Its text is interned, so a row owns nothing. Unknown figures are NAN. */
struct row {
    struct key key;
    struct traits traits;
    enum status status;
    enum reason reason_code;
    const char *reason; /* for people; never NULL */
    enum entry entry;
    enum quality quality;
    uint32_t revision; /* of the method that made the figures; 0 if another tool did */
    double resolution_ns;
    double crossings_per_call; /* faults, signals or switches, as counted beside the timing */
    struct step step;
    struct skew skew;
    struct figures figures;
    struct examined examined;
};

void row_set_status(struct row *row, enum status status, enum reason code, const char *reason);
/* Records what the entry probe saw, and from it the crossing of a case that declares none. */
void row_set_entry(struct row *row, enum entry entry);
void row_forget_figures(struct row *row);
/* Its resolution, step and skew. */
void row_forget_readings(struct row *row);
/* Its key, traits, status and reason, in a copy that lasts as long as the program. */
const struct row *row_lasting(const struct row *row);

/* Whether it has all of these enum trait bits. */
static inline bool row_has(const struct row *row, uint32_t flags)
{
    return (row->traits.flags & flags) == flags;
}

static inline bool row_is_by(const struct row *row, const char *path)
{
    return g_str_equal(row->key.on[AXIS_PATH], path);
}

/* Whether a caller could hope that it stays in user space, as nobody does of getpid. */
static inline bool row_may_avoid_kernel(const struct row *row)
{
    const bool is_plain_call =
        row_has(row, TRAIT_KERNEL_ONLY) && !(row->traits.flags & TRAITS_OF_SERVICE);
    return (row_is_by(row, "libc") || row_is_by(row, "vdso")) && !is_plain_call;
}

/* The least and the most that its step can be. */
static inline double row_least_step(const struct row *row)
{
    return row->step.kind == STEP_UNKNOWN || row->step.kind == STEP_AT_MOST ? 0
                                                                            : fmax(row->step.ns, 0);
}

static inline double row_most_step(const struct row *row)
{
    const bool bounded =
        row->step.kind != STEP_UNKNOWN && row->step.kind != STEP_AT_LEAST && row->step.ns > 0;
    return bounded ? row->step.ns : INFINITY;
}

/* These take NULL for a row that is absent. */
static inline bool row_is_timed(const struct row *row)
{
    return row && row->status == STATUS_OK && !isnan(row->figures.ns.value);
}

static inline bool row_is_counted(const struct row *row)
{
    return row && row->status == STATUS_OK && !isnan(row->figures.instructions.value);
}

/* Whether its time describes real hardware. */
static inline bool row_is_real(const struct row *row)
{
    return row_is_timed(row) && row->quality != QUALITY_EMULATED;
}

/* Whether it was noisy, or lost the CPU in every loop of the fixed method. `row` is not NULL. */
static inline bool row_is_disturbed(const struct row *row)
{
    return row->quality == QUALITY_NOISY ||
           figures_every_loop_lost_cpu(&row->figures, row->quality);
}

/* Its figures as people may read them: under emulation, and for no row, all are unknown. */
const struct figures *row_times(const struct row *row);

/* What it costs in ns on real hardware, or else in instructions. An emulated time is no cost. */
static inline struct estimate row_cost(const struct row *row)
{
    return row_is_real(row)      ? row->figures.ns
           : row_is_counted(row) ? row->figures.instructions
                                 : estimate_bare(NAN);
}

static inline bool row_has_cost(const struct row *row)
{
    return !isnan(row_cost(row).value);
}

static inline enum unit row_cost_unit(const struct row *row)
{
    return row_is_counted(row) && !row_is_real(row) ? UNIT_INSTRUCTIONS : UNIT_NS;
}
