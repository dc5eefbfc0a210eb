/* One pair as a mail or commit message of one screen. */
#pragma once

#include "report/pages/compare/words.h"

/* All between the title and the verdict. */
void mail_add_pair(struct document *doc, const struct compare_view *view, const struct pair *pair);
