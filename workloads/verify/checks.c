/* The check table. docs/diagnosing.md describes each row. */
#include "workloads/verify/checks.h"

const struct check checks[] = {
    {"result", EVERY_FUNCTION, BY_USUAL_PATHS | BY_VSYSCALL, CHECK_EVEN_ERRORS, check_result},
    {"symbol-version", WITH_POINTERS, BY_VDSO, CHECK_ONCE | CHECK_EVEN_ERRORS,
     check_symbol_version},
    {"order", CLOCK_READERS, BY_USUAL_PATHS | BY_VSYSCALL, CHECK_TIMED, check_order},
    {"forwards", CLOCK_READERS, BY_LIBC | BY_VDSO, CHECK_TIMED, check_forwards},
    {"migration", CLOCK_READERS, BY_USUAL_PATHS, CHECK_TIMED, check_migration},
    {"resolution", GETRES, BY_USUAL_PATHS, 0, check_resolution},
    {"timezone", GETTIMEOFDAY, BY_VDSO, 0, check_timezone},
    {"stored", TIME, BY_USUAL_PATHS, 0, check_stored_time},
    {"location", GETCPU | SCHED_GETCPU, BY_USUAL_PATHS | BY_VSYSCALL, CHECK_TIMED, check_location},
    {"fill", GETRANDOM, BY_USUAL_PATHS, CHECK_TIMED, check_fill},
    {"fork", GETRANDOM | ARC4RANDOM, BY_USUAL_PATHS, 0, check_fork},
    {"threads", GETRANDOM | ARC4RANDOM, BY_USUAL_PATHS, 0, check_threads},
    {"flags", GETRANDOM, BY_USUAL_PATHS, CHECK_ONCE, check_flags},
    {"state", GETRANDOM, BY_VDSO, CHECK_ONCE, check_state},
    {"chacha20", GETRANDOM, BY_VDSO, CHECK_ONCE, check_chacha20},
    {"pointers", WITH_POINTERS, BY_USUAL_PATHS, 0, check_pointers},
    {"clock-ids", GETTIME | GETRES, BY_USUAL_PATHS, CHECK_ONCE, check_clock_ids},
    {"timens-shift", CLOCK_READERS, BY_USUAL_PATHS, 0, check_timens_shift},
    {"timens-entry", CLOCK_READERS | GETRANDOM, BY_VDSO, 0, check_timens_entry},
    {"seccomp", CLOCK_READERS | GETRES, BY_USUAL_PATHS, 0, check_seccomp},
    {"preload", GETTIME, BY_LIBC | BY_VDSO, CHECK_ONCE, check_preload},
};
const size_t check_count = LENGTH_OF(checks);
