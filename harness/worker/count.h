/* Counts events in untimed passes: one event at a time, so that none waits for a free counter. */
#pragma once

void count_job(void);
