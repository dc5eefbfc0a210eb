/* The value of a working-set condition: SIZE, or SIZE:STRIDE. */
#pragma once

#include "results/key.h"

#define WORKING_SET_KIND "working-set"

/* In bytes. The work loads one cache line in each stride. */
struct working_set {
    uint32_t size, stride;
};

enum { USUAL_STRIDE = 4096 };

/* False has set fail_message(). */
bool working_set_parse(const char *text, struct working_set *set);
/* The one way in which results write it: "1M", or "16K:64". */
const char *working_set_text(struct working_set set);
/* "1M", "1536K" or "64". */
const char *working_set_bytes_text(uint32_t bytes);
/* Whether the row's condition is a working set, joined with no other. */
bool working_set_is_alone(const struct key *key);
/* That of a row's condition; its size is 0 if there is none. */
struct working_set working_set_of(const struct key *key);
