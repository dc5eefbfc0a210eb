/* Learns each row's status, entry and rough cost, before anything is timed. */
#ifndef HARNESS_PROBE_H
#define HARNESS_PROBE_H

#include "harness/session.h"

bool probe_rows(struct session *session);

#endif
