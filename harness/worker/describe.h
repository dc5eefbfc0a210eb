/* What a worker tells the driver about itself. */
#pragma once

/* What it is made of, with its timer and clock witness calibrated. */
void describe_job(void);
/* Its own cases, or those of the plan's plug-in. */
void describe_cases_job(void);
