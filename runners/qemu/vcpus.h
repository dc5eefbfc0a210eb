/* Pins a guest's virtual CPUs, each of which is a thread of QEMU, before they first run. */
#pragma once

#include "harness/topology.h"
#include "results/result.h"
#include "util/process.h"
#include "util/strings.h"

/* Zeroed at first. The first boot chooses the CPUs, and all that share this use them. */
struct vcpus {
    bool has_chosen;
    struct cpus on_host; /* by the guest's CPU number; none if it is not pinned */
    const char *note;    /* what falls short, or NULL */
    bool pinned;         /* the last boot was */
};

/*
 * Starts QEMU with `words` as its arguments, and lets the guest run once it is pinned, or cannot
 * be. False has set fail_message(), and left no process.
 */
bool vcpus_start_pinned(struct vcpus *vcpus, struct process *process, struct strings *words,
                        double timeout_s, pid_t *pid);
/* Sets the meta of the last boot's result. */
void vcpus_record(const struct vcpus *vcpus, struct result *result);
