/* Learns whether each row can be measured and whether it enters the kernel. */
#pragma once

#include "harness/session.h"

/* Sets each row's status, entry and rough cost, before anything is timed. */
bool probing_before(struct session *session);
/* Probes entry again. A row enters the kernel if either probe saw that. */
bool probing_after(struct session *session);
