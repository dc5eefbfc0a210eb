#include "harness/setback.h"

#include "harness/progress.h"
#include "harness/worker/signals.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/notify.h"
#include "util/text.h"

/* A hang is dear to repeat, and a stop or a move is hardly ever the worker's doing. */
static const unsigned most_pardons[ENDING_KINDS] = {
    [ENDED_AT_FAULT] = 1, [ENDED_HUNG] = 1, [ENDED_KILLED] = 2, [ENDED_DISTURBED] = 4};

bool setback_start(struct setbacks *setbacks)
{
    *setbacks = (struct setbacks){.seen_s = harness_seconds()};
    return signal_watch_stops() || fail_errno("cannot block SIGCONT");
}

/* Leaves out the time since the clock's latest reading. */
static void skip_time(struct setbacks *setbacks)
{
    const double now_s = harness_seconds();
    setbacks->lost_s += now_s - setbacks->seen_s;
    setbacks->seen_s = now_s;
}

/* The time is read first, so that no stop can hide between the question and the reading. */
double setback_clock(struct setbacks *setbacks)
{
    double now_s = harness_seconds();
    while (signal_was_stopped()) {
        skip_time(setbacks);
        now_s = setbacks->seen_s;
    }
    setbacks->seen_s = now_s;
    return now_s - setbacks->lost_s;
}

bool setback_pardon(struct setbacks *setbacks, unsigned *pardons, const struct ending *ending)
{
    if (*pardons >= most_pardons[ending->kind])
        return false;
    ++*pardons;
    if (setbacks->lost_workers++ == 0)
        setbacks->first_cause = text_intern(ending->text);
    return true;
}

/* A stop may have fallen within that time, and must not be left out twice. */
static void skip_set_up(struct setbacks *setbacks, double seconds)
{
    if (seconds == 0)
        return;
    const double before_s = setbacks->seen_s - setbacks->lost_s;
    const double passed_s = setback_clock(setbacks) - before_s;
    setbacks->lost_s += fmin(seconds, passed_s);
}

static bool is_blameless(const struct ending *ending)
{
    return ending->kind == ENDED_DISTURBED || (launch_was_lost(ending) && ending->row == NO_ROW);
}

bool setback_launch(struct setbacks *setbacks, const struct launch *launch, struct ending *ending)
{
    unsigned pardons[ENDING_KINDS] = {0};
    do {
        setback_clock(setbacks);
        if (!launch_worker(launch, ending))
            return false;
        if (ending->kind != ENDED_WELL)
            skip_time(setbacks);
        else
            skip_set_up(setbacks, ending->set_up_s);
    } while (is_blameless(ending) && setback_pardon(setbacks, &pardons[ending->kind], ending));
    return true;
}

void setback_report(const struct setbacks *setbacks, struct result *result)
{
    const size_t count = setbacks->lost_workers;
    meta_set(result, "method.lost_workers", "%zu", count);
    if (count == 1)
        notify("1 worker was lost, and started again: %s", setbacks->first_cause);
    else if (count)
        notify("%zu workers were lost, and started again; first, %s", count, setbacks->first_cause);
}
