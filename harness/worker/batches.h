/* The timing itself. */
#pragma once

/* Rounds of batches with witnesses between them, on one thread or several. */
void batches_job(void);
/* Batches of one call each. */
void batches_latency_job(void);
