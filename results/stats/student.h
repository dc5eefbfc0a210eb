/* Student's t. */
#pragma once

/* The t that is exceeded with probability `tail`; `dof` is rounded down to a tenth. */
double student_critical(double tail, double dof);
/* The Welch-Satterthwaite degrees of freedom of the sum of two variances. */
double student_welch_dof(double variance_a, double dof_a, double variance_b, double dof_b);
