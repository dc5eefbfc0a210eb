/* The cases that workers say that they have. The driver knows no others. */
#pragma once

#include <glib.h>

#include "harness/launch.h"

/* Zeroed means empty; `g_auto(auto_listing)` frees it. */
typedef struct listing {
    struct wire_case *cases;
    size_t count;
} auto_listing;

/* Adds the cases of a worker program. False has set fail_message(). */
bool listing_ask(const char *program, struct listing *listing);
/*
 * The same for a value of --worker. A shipped worker is looked for in the folder `programs` first,
 * unless that is NULL. All shipped workers list the same names, so any that runs here may answer.
 */
bool listing_of_worker(const char *word, const char *programs, struct listing *listing);
void listing_free(struct listing *listing);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_listing, listing_free)
