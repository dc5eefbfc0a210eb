/* The parts of a history's text and page. */
#pragma once

#include "report/document.h"
#include "results/analysis/history/history.h"

/* A heading with the machine's name, and the latest `most` of its findings. */
void sections_add_steps(struct document *doc, const struct history *history,
                        const struct machine_history *machine, size_t most);
/* Only the items. */
void sections_add_findings_of_newest(struct document *doc, const struct history *history,
                                     const struct machine_history *machine);
void sections_add_newest(struct document *doc, const struct history *history,
                         const struct machine_history *machine);
void sections_add_table(struct document *doc, const struct machine_history *machine);
/* All that decide the verdict, and up to `most` others. */
void sections_add_lapses(struct document *doc, const struct history *history, size_t most);
void sections_add_verdict(struct document *doc, const struct history *history);
