/* What reading the CPU's counter saves, and whether a result shows that to be safe. */
#pragma once

#include "results/analysis/run.h"
#include "util/strings.h"

/* The best first. */
enum safety { SAFETY_SAFE, SAFETY_NOT_SHOWN, SAFETY_UNSAFE };

enum ground {
    GROUND_FORBIDDEN,
    GROUND_TRAPS,
    GROUND_BACKWARDS,
    GROUND_STUCK,
    GROUND_UNWATCHED,

    GROUND_FLAGS_PRESENT,
    GROUND_ARCHITECTURAL,
    GROUND_FLAGS_ABSENT,
    GROUND_FLAGS_HIDDEN, /* absent in a guest, whose hypervisor may withhold them */
    GROUND_FLAGS_UNKNOWN,

    GROUND_CLOCKSOURCE,
    GROUND_CLOCKSOURCE_LEFT,
    GROUND_CLOCKSOURCE_REJECTED,
    GROUND_CLOCKSOURCE_PARAVIRTUAL,
    GROUND_CLOCKSOURCE_OTHER,
    GROUND_CLOCKSOURCE_UNKNOWN,

    GROUND_CPUS_AGREE,
    GROUND_CPUS_DISAGREE,
    GROUND_SKEW_WIDE,
    GROUND_SKEW_PARTIAL,
    GROUND_SKEW_UNMEASURED,
    GROUND_CLOCK_FAULTY, /* the kernel's clock, which is made from it */

    GROUND_GUEST,
    GROUND_MAYBE_GUEST,
    GROUND_SANDBOX,
    GROUND_EMULATED,
    GROUNDS
};

struct ground_kind {
    const char *name;
    enum safety allows; /* the best verdict that can go with it */
    bool is_proviso;    /* no point in its favour, but what a verdict of safe rests on */
};

extern const struct ground_kind raw_counter_grounds[GROUNDS];

/* The rows are of the main table, and NULL where none was timed. */
struct raw_counter {
    const struct row *ordered, *bare;
    enum safety safety;
    uint32_t grounds; /* a bit for each enum ground; 0 if the run tried no counter of its CPU */
};

struct raw_counter raw_counter_of(const struct run *run);
/* The clock's cost less the counter's; NAN unless both are real. Either may be NULL. */
struct estimate raw_counter_saving(const struct row *counter, const struct row *clock);
/* Those of constant_tsc and nonstop_tsc that the result lacks. */
struct strings raw_counter_missing_flags(const struct result *result);
