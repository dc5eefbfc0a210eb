#pragma once

/* JOB_EXCHANGE: the plan's rows are one clock, each with another pair of CPUs. */
void exchanges_job(void);
