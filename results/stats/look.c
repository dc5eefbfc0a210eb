#include "results/stats/look.h"

#include "results/stats/constants.h"
#include "results/stats/student.h"

/* Differences that agree by chance have no scatter, so Student's t is no guard against them. */
uint8_t look_fewest_pairs(uint32_t rows_judged)
{
    return (uint8_t)ceil(log(STOPPING_ALARMS / fmax(rows_judged, 1)) / log(CHANCE_OF_FAKE_RISE));
}

struct tails look_tails(struct look look)
{
    if (look.pairs < look.first || look.one_order)
        return (struct tails){0};
    /* first/n - first/(n + 1), which telescopes. */
    const double share = look.first / (look.pairs * (look.pairs + 1.0));
    /* The typical cost and the mean can each raise an alarm. */
    return (struct tails){.alarm = share * STOPPING_ALARMS / 2 / look.rows_judged,
                          .own = share * change_tail(1),
                          .pass = share * FAMILY_ERROR};
}

uint32_t look_pairs_wanted(struct look look, const struct change *change, double distance,
                           bool two_sided)
{
    if (look_tails(look).pass == 0)
        return look.pairs < look.first ? look.first - look.pairs : 1;
    const double scatter = change->by.error * sqrt(look.pairs);
    const bool by_alarm = two_sided || change->by.value > change_limit(change);
    struct look later = look;
    while (later.pairs < MOST_EFFORT * look.pairs) {
        later.pairs += 1 + later.pairs / 10;
        const struct tails tails = look_tails(later);
        /* A count brings degrees of freedom of its own from each boot. */
        const double dof = fmax(later.pairs - 1, change->by.dof * later.pairs / look.pairs);
        if (student_critical(by_alarm ? tails.alarm : tails.pass, dof) * scatter <=
            distance * sqrt(later.pairs))
            return later.pairs - look.pairs;
    }
    return 0;
}
