/* What stands around the figures: the machine in a line, warnings, quality, method and command. */
#pragma once

#include "report/pages/draft.h"

void about_introduce(struct draft *draft);
/* The list of results, their sources, and warnings. */
void about_add_circumstances(struct draft *draft);
void about_add_quality(struct draft *draft);
void about_add_method(struct draft *draft);
