/* --relative: a view without absolute figures. */
#pragma once

#include "report/view.h"

/*
 * In place of view_compare(). Then divides every time by the cost of one row of the baseline, and
 * removes all other absolute figures, so the pages have none to leak. False has set fail_message().
 */
bool relative_compare(struct view *view, struct set *set);
