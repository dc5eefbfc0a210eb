/* One pair as a mail or commit message of one screen. */
#pragma once

#include "report/pages/compare/words.h"

/* The comparison is no fleet. */
void mail_print(FILE *out, const struct compare_view *view);
