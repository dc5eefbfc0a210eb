/* Names that tell the results of a set apart. */
#pragma once

#include "results/set/load.h"

/* Gives each its label or host, or more where those clash; "" for a lone result with neither. */
void set_name(struct set *set);
