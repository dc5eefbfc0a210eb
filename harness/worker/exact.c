#include "harness/worker/exact.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include "harness/worker/rows.h"
#include "harness/worker/timer.h"
#include "util/random.h"

enum { TRIALS = 5, RULER_NO_OPS = 256, WARM_CALLS = 3, ATTEMPTS_PER_WINDOW = 4 };

#define NO_OPS(name, count)                                                                        \
    static long name(const struct call *unused, uint32_t passes)                                   \
    {                                                                                              \
        (void)unused, (void)passes;                                                                \
        __asm__ volatile(".rept %c0\n" ARCH_NO_OP "\n.endr" : : "i"(count));                       \
        return 0;                                                                                  \
    }
NO_OPS(short_ruler, RULER_NO_OPS)
NO_OPS(long_ruler, 2 * RULER_NO_OPS)

static uint64_t fewest_ticks(timed_loop loop)
{
    uint64_t fewest = UINT64_MAX;
    for (int i = 0; i < TRIALS; i++) {
        const uint64_t ticks =
            timer_time_loop(TIMER_COUNTER, &(struct call){.loop = loop}, 1, &(long){0});
        fewest = MIN(fewest, ticks);
    }
    return fewest;
}

bool exact_counter_counts_instructions(void)
{
    return fewest_ticks(long_ruler) - fewest_ticks(short_ruler) == RULER_NO_OPS;
}

/* A hash of /proc/interrupts, which every interrupt changes. */
static uint64_t read_interrupts(int fd)
{
    uint64_t hash = 0;
    uint8_t text[4096];
    ssize_t size;
    for (off_t at = 0; (size = pread(fd, text, sizeof text, at)) > 0; at += size)
        for (ssize_t i = 0; i < size; i++)
            hash = 131 * hash + text[i];
    worker_require(size == 0, "read /proc/interrupts");
    return hash;
}

/* Until the clock is well past the turn of a second, if it is near one; else 0. */
static long wait_for_turn_ns(clockid_t clock)
{
    enum { SECOND_NS = 1000000000, MARGIN_NS = 50000000 };
    const long into_margins = (long)((timer_clock_ns(clock) + MARGIN_NS) % SECOND_NS);
    return MAX(2L * MARGIN_NS - into_margins, 0);
}

/*
 * A sleep lets every other task finish, so the scheduler is in the same state for each window. It
 * goes on past the turn of a second: from then until the next tick a clock read carries nanoseconds
 * into seconds, which takes a few instructions more. The raw clock has seconds of its own.
 */
static void sleep_before_window(void)
{
    enum { PAUSE_NS = 1000000 };
    for (long ns = PAUSE_NS; ns;
         ns = wait_for_turn_ns(CLOCK_MONOTONIC) ?: wait_for_turn_ns(CLOCK_MONOTONIC_RAW))
        nanosleep(&(struct timespec){.tv_nsec = ns}, NULL);
}

static uint64_t count_loop(const struct call *call, uint32_t row, uint32_t calls)
{
    long result;
    call_reset(call);
    const uint64_t instructions = timer_time_loop(TIMER_COUNTER, call, calls, &result);
    row_require_right(call, row, result);
    return instructions;
}

/* The warm-up pays for what an earlier interrupt left to do, such as rekeying getrandom. */
static struct wire_window count_window(const struct call *call, const struct wire_row *row, int fd)
{
    struct wire_window window = {.row = row->id,
                                 .calls = call_passes_at_once(call, 2 * row->calls) / 2};
    sleep_before_window();
    const uint64_t interrupts = read_interrupts(fd);
    window.start = timer_read(TIMER_COUNTER);
    row_warm_up(call, row->id, WARM_CALLS);
    window.once = count_loop(call, row->id, window.calls);
    window.twice = count_loop(call, row->id, 2 * window.calls);
    window.interrupted = read_interrupts(fd) != interrupts;
    return window;
}

/*
 * Until the row has its number of windows that met no interrupt. Gives the end of all of them.
 * Random gaps lie between them, so that work which recurs cannot keep step and pass for constant.
 */
static struct wire_window *count_row(const struct call *call, const struct wire_row *row, int fd,
                                     struct wire_window *next)
{
    uint64_t random = row->warm_calls;
    row_warm_up(call, row->id, row->warm_calls);
    for (uint32_t made = 0, clean = 0;
         clean < row->batches && made < ATTEMPTS_PER_WINDOW * row->batches; made++, next++) {
        row_warm_up(call, row->id, random_below(&random, 2 * row->calls));
        *next = count_window(call, row, fd);
        clean += !next->interrupted;
    }
    return next;
}

/* One reply at the end, since a reply wakes the driver, which shares the CPU. */
void exact_job(void)
{
    const int fd = open("/proc/interrupts", O_RDONLY | O_CLOEXEC);
    worker_require(fd >= 0, "open /proc/interrupts");
    size_t most = 0;
    for (uint32_t i = 0; i < plan.head.row_count; i++)
        most += (size_t)ATTEMPTS_PER_WINDOW * plan.rows[i].batches;
    struct wire_window *const windows = worker_map(most, sizeof *windows), *end = windows;
    struct call *calls = rows_bind();
    for (uint32_t i = 0; i < plan.head.row_count; i++)
        end = count_row(&calls[i], &plan.rows[i], fd, end);
    rows_tear_down(calls);
    channel_reply(REPLY_DATA, NO_ROW, windows, (size_t)(end - windows) * sizeof *windows);
}
