#include "harness/worker/device.h"

#include <math.h>
#include <stdio.h>
#include <sys/param.h>

#include "harness/worker/channel.h"
#include "harness/worker/timer.h"

/* Enough to meet a throttle: Amazon's ENA allows 125 reads a second. */
enum { MOST_READS = 256, FEWEST_READS = 3, LONGEST_TRIAL_US = 20000 };

/* A command that times nothing has not calibrated the timer. */
static double now_us(void)
{
    return plan.head.timer_khz ? (double)timer_read(plan.head.timer) * 1000 / plan.head.timer_khz
                               : (double)timer_clock_ns(CLOCK_MONOTONIC) / 1000;
}

/* A run's probe that sizes no batches is not the one that admits the device. */
static double longest_read_us(void)
{
    return plan.head.timer_khz && !plan.head.batch_ticks ? LONGEST_LATER_READ_US : LONGEST_READ_US;
}

struct obstacle device_try(const struct call *call, uint32_t row)
{
    double fastest_us = INFINITY, total_us = 0;
    for (int i = 0; i < MOST_READS && (i < FEWEST_READS || total_us < LONGEST_TRIAL_US); i++) {
        channel_note_progress(row);
        const double start_us = now_us();
        const struct obstacle error = call_error(call, call_run(call, 1));
        if (error.text)
            return error;
        const double us = now_us() - start_us;
        fastest_us = MIN(fastest_us, us);
        total_us += us;
    }
    if (fastest_us <= longest_read_us())
        return NO_OBSTACLE;
    static char text[WIRE_TEXT_SIZE];
    snprintf(text, sizeof text, SLOW_READ_MESSAGE, fastest_us / 1000, LONGEST_READ_US / 1000.0);
    return (struct obstacle){REASON_TOO_SLOW, text};
}
