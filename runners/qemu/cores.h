/* Chooses the host's CPUs for a guest's. */
#pragma once

#include "harness/topology.h"

/* Whether a CPU is free for this command, which then holds it. */
typedef bool cores_claim(uint32_t cpu);

/*
 * Gives `count` allowed CPUs of one kind, the fastest that has so many, on cores of their own if
 * there are enough; or else none. Returns what falls short, or NULL.
 */
const char *cores_choose(const struct topology *topology, size_t count, cores_claim *claim,
                         struct cpus *chosen);
/* Holds the CPU against every other `boot` on this host, until this one ends. */
bool cores_claim_on_host(uint32_t cpu);
