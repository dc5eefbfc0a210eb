/* What a row adds to another: one estimate, stated in ns, in cycles and in percent. */
#pragma once

#include "results/stats/figures.h"

/*
 * All three are `percent` of the reference's figure, so they agree in sign, in ratio and in
 * whether their intervals hold zero. The ns and the cycles hold at the reference's clock speed.
 */
void added_set(struct added *added, struct estimate percent, const struct figures *reference);
