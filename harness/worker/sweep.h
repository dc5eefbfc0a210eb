/* Makes the branch predictor forget what earlier calls, and earlier processes, taught it. */
#pragma once

void sweep_predictor(void);
