/* What a sweep says of its plan and its boots. All the text is interned. */
#pragma once

#include "results/mitigations/boot_plan.h"

/* Names the planned boots, and the mitigations that none of them prices. */
void sweep_words_announce(const struct boot_plan *plan, const char *folder);
/* Why the plan has no boot but the defaults. */
const char *sweep_words_no_plan(const struct boot_plan *plan);
/* "PTI went off", for a boot that kept to the plan. */
const char *sweep_words_effect(const struct boot_plan *plan, const struct posture *found);
/* "40 s", "12 min", "2.5 h". */
const char *sweep_words_duration(double seconds);
