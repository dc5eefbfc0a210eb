/* The hosts of a fleet as repeats of each other. */
#pragma once

#include "results/analysis/pair.h"

/*
 * Judges each row again within its cohort: the hosts of one CPU model whose settings changed alike.
 * A host without a cohort still gets the scatter of its CPU model.
 */
void fleet_judge_by_cohorts(struct pair *pairs, size_t count, size_t rows_judged);
