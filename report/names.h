/* What rows and other things are called in a sentence. All the text is interned. */
#pragma once

#include "results/result.h"
#include "util/strings.h"

/* "musl", "CPU 3", "2 threads". */
const char *names_on_axis(const struct key *key, enum axis axis);
/* What sets the key apart from a usual row, but for one axis: "musl, 2 threads", or "". */
const char *names_variant(const struct key *key, enum axis omitted);
/* "getppid by libc (musl)". */
const char *names_row_without(const struct key *key, enum axis omitted);
const char *names_row(const struct key *key);

/* Its model, or the one that QEMU emulated for an exact result. */
const char *names_cpu(const struct result *result);

/* "a, b and c"; past `most`, "a, b and 5 more". */
const char *names_list(const struct strings *items, size_t most);
/* The same, but it names one more item rather than say "and 1 more". */
const char *names_short_list(const struct strings *items, size_t most);
/* "1 host", "3 hosts". */
const char *names_count(size_t count, const char *noun);
/* "120 instructions", "+1 instruction", "990 ±4 instructions". `sign` is "" or "+". */
const char *names_instructions(struct estimate count, const char *sign);

static inline const char *names_unit(enum unit unit)
{
    static const char *const names[UNIT_COUNT] = {"ns", "cycles", "instructions"};
    return names[unit];
}

/* `text` between the other two, or nothing if it is empty. */
const char *names_around(const char *before, const char *text, const char *after);

static inline const char *names_or(const char *text, const char *instead)
{
    return *text ? text : instead;
}
