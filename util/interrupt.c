#include "util/interrupt.h"

#include <signal.h>

#include "util/fail.h"

static volatile sig_atomic_t caught;

static void remember(int number)
{
    caught = number;
}

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
static const struct sigaction action = {.sa_handler = remember};

bool interrupt_catch(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction before;
        if (sigaction(signals[i], NULL, &before) != 0)
            return fail_errno("cannot read the action of signal %d", signals[i]);
        const bool under_nohup = signals[i] == SIGHUP && before.sa_handler == SIG_IGN;
        if (!under_nohup && sigaction(signals[i], &action, NULL) != 0)
            return fail_errno("cannot catch signal %d", signals[i]);
    }
    return true;
}

bool interrupt_came(void)
{
    return caught != 0;
}

void interrupt_pass_on(void)
{
    if (caught && signal(caught, SIG_DFL) != SIG_ERR)
        raise(caught);
}

unsigned interrupt_defer(void)
{
    unsigned deferred = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction before;
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL &&
            sigaction(signals[i], &action, NULL) == 0)
            deferred |= 1U << i;
    }
    return deferred;
}

void interrupt_resume(unsigned deferred)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (deferred & 1U << i)
            signal(signals[i], SIG_DFL);
    if (deferred)
        interrupt_pass_on();
}
