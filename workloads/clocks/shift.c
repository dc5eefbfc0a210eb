/* Whether a fresh time namespace shifts the clocks that it should, and only those. */
#include "workloads/check/timens.h"
#include "workloads/clocks/reference.h"

struct inside_reading {
    const struct call *call;
    int64_t value;
};

static int read_inside(const void *argument)
{
    struct inside_reading *inside = (struct inside_reading *)argument;
    inside->value = clocks_read_ns(inside->call);
    return 0;
}

static void run_timens_shift(const struct check_subject *subject)
{
    if (subject->call.of->traits.flags & TRAIT_ASKS_SCHEDULER)
        check_skip("a CPU-time clock starts afresh in the namespace's first process");
    struct clock_reference reference = reference_for(&subject->call);
    const int64_t shift = timens_shift_ns(clocks_id_of(&subject->call));
    struct inside_reading *inside = check_shared_memory(sizeof *inside);
    inside->call = &subject->call;
    timens_enter_for_children();
    do {
        const int64_t before = clocks_read_ns(&reference.lower) + shift;
        check_in_child(read_inside, inside);
        const int64_t after = clocks_read_ns(&reference.upper) + shift;
        if (reference_brackets(&reference, before, inside->value, after))
            return;
        if (!reference_was_stepped(&reference))
            check_fail("read %" TIME_FORMAT ", but a shift of %" TIME_FORMAT
                       " s gives %" TIME_FORMAT " to %" TIME_FORMAT,
                       TIME_PARTS(inside->value), TIME_PARTS(shift), TIME_PARTS(before),
                       TIME_PARTS(after));
    } while (true);
}

const struct check clocks_check_timens_shift = {"timens-shift", PATHS_DEFAULT,
                                                .run = run_timens_shift};
