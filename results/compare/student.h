/* Student's t, for intervals that are taken apart and put together again. */
#ifndef RESULTS_COMPARE_STUDENT_H
#define RESULTS_COMPARE_STUDENT_H

/* The t that is exceeded with probability `tail`; `dof` is rounded down to a tenth. */
double critical_t(double tail, double dof);

/* The Welch-Satterthwaite degrees of freedom of the sum of two variances. */
double welch_dof(double variance_a, double dof_a, double variance_b, double dof_b);

#endif
