/* Phrases about a history that several formats share. All the text is interned. */
#pragma once

#include "results/analysis/history/history.h"

/* "node1 (AMD EPYC)". */
const char *phrases_machine(const struct timeline *timeline);
/* "11 November", with the time or year if need be; "result NAME" unless dates give the order. */
const char *phrases_when(const struct history *history, const struct timeline *timeline,
                         size_t night);
/* "+11.4%", where there is no room for an interval; "" for NAN. */
const char *phrases_rough_percent(double percent);
/* "+11.4 ±1.1%", "+1 instruction (+0.29%)"; "" without figures. */
const char *phrases_change(const struct row_step *step);
/* The sentences about these steps, which are one finding. */
const char *phrases_finding(const struct history *history, const struct timeline *timeline,
                            const struct row_step *first, const struct row_step *end);
/* The step that speaks for them. */
const struct row_step *phrases_lead(const struct row_step *first, const struct row_step *end);
const char *phrases_break(const struct history *history, const struct timeline *timeline,
                          const struct history_break *at);
/* Why the newest result cannot pass, or "". */
const char *phrases_lack(const struct machine_history *machine);
