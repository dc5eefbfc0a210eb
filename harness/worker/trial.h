/* Finds the calls that the user's profile denies, before any worker runs under it. */
#pragma once

void trial_job(void);
