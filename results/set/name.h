/* Names that tell the results of a set apart. */
#ifndef RESULTS_SET_NAME_H
#define RESULTS_SET_NAME_H

#include "results/set/load.h"

/* Gives each its label or host, or more where those clash; "" for a lone result with neither. */
void set_name(struct set *set);

#endif
