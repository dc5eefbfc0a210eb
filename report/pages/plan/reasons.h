/* Why a plan treats a mitigation as it does. */
#pragma once

#include "results/mitigations/boot_plan.h"

/* Interned; "" for one that its own option switches off alone. */
const char *plan_reason(const struct boot_plan *plan, const struct active *active);
