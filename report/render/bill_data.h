/* The bills as data: a record for each line and boundary. */
#pragma once

#include "report/render/record.h"
#include "report/view.h"

bool bill_data_print_csv(FILE *out, const struct view *view);
/* Adds the keys `rates` and `bill`. */
void bill_data_put(struct record *root, const struct view *view);
