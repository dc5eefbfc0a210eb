/* Whether a session's workers stay on their CPUs, and what it does where they cannot. */
#pragma once

#include "harness/session.h"

/* Sets `binds` and `unpinned`, records them and tells the user. Fails if --cpu cannot be kept. */
bool pinning_choose(struct session *session, uint32_t cpu);
/* For struct launch. */
const struct topology *pinning_topology(const struct session *session);
