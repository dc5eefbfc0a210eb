#include "results/stats/student.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

/* Beyond this many degrees of freedom, t is the normal distribution to within half a percent. */
enum { NORMAL_DOF = 2000, REMEMBERED = 4096, TAILS = 6, BISECTIONS = 50 };

/* GSL's own inverse does not converge on the far tails that a large fleet needs. */
static double solve(double tail, double dof)
{
    double lo = 0, hi = 1;
    while (gsl_cdf_tdist_Q(hi, dof) > tail)
        hi *= 2;
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (lo + hi) / 2;
        *(gsl_cdf_tdist_Q(middle, dof) > tail ? &lo : &hi) = middle;
    }
    return hi;
}

double student_critical(double tail, double dof)
{
    /* A fleet asks for the same few values a million times; up to six tails are in use at once. */
    static struct answer {
        double tail, dof, t;
    } answers[REMEMBERED][TAILS];

    if (!(dof < NORMAL_DOF))
        return gsl_cdf_ugaussian_Qinv(tail);
    const double tenths = floor(fmax(dof, 1) * 10 + 1e-6);
    struct answer *slot = answers[(size_t)tenths % REMEMBERED];
    for (size_t i = 0; i < TAILS; i++)
        if (slot[i].tail == tail && slot[i].dof == tenths)
            return slot[i].t;
    memmove(slot + 1, slot, (TAILS - 1) * sizeof *slot);
    slot[0] = (struct answer){tail, tenths, solve(tail, tenths / 10)};
    return slot[0].t;
}

double student_welch_dof(double variance_a, double dof_a, double variance_b, double dof_b)
{
    const double sum = variance_a + variance_b;
    const double spread = variance_a * variance_a / dof_a + variance_b * variance_b / dof_b;
    return spread > 0 ? sum * sum / spread : INFINITY;
}
