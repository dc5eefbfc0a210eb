/* Learns each row's status, entry and rough cost, before anything is timed. */
#pragma once

#include "harness/session.h"

bool probe_rows(struct session *session);
