/* Collects how clocks advance between readings, from which the driver finds their steps. */
#pragma once

void watch_job(void);
