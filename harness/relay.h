/*
 * A running wrapper, with the channel to the worker in it: the driver's side of
 * harness/worker/handshake.h. A wrapper that is slow to start stays for later workers.
 */
#pragma once

#include "harness/topology.h"
#include "harness/worker/handshake.h"
#include "harness/wrappers.h"
#include "util/keeper.h"

struct relay_request {
    struct wrapper *wrapper; /* NULL starts the worker itself, for the sake of the order */
    const char *program;
    const struct topology *topology; /* NULL if workers are not pinned */
    uint32_t cpu;
    bool several_cpus; /* the worker has threads to pin elsewhere */
};

struct relay {
    struct relay_request request;
    struct keeper keeper;
    int socket, progress, messages;
    struct wire_greeting greeting;
    double start_s; /* how long the greeting took; 0 once a worker has used the relay */
    bool is_ready;  /* it has greeted, and awaits an order */
};

/* What became of the wrapper. */
struct relay_outcome {
    const char *trouble;   /* NULL, or what it did wrong */
    bool is_meant;         /* the trouble is what it was asked to do, and would come again */
    int status;            /* the worker's wait status, as far as the wrapper passed it on */
    const char *last_line; /* of standard error, if the worker did not finish; may be empty */
    double set_up_s;       /* time that later workers will not need */
};

/*
 * Gives a relay that is ready, or else NULL and the outcome. Without a trouble, the driver itself
 * failed or was interrupted.
 */
struct relay *relay_open(const struct relay_request *request, struct relay_outcome *outcome);
/* Whether the next order should make it stay. */
bool relay_should_stay(const struct relay *relay);
/* For each poll of a wait: false once the wrapper has ended. */
bool relay_tend(struct relay *relay);
/* After the worker's last reply: waits for the wrapper to end, or to greet again if it stays. */
struct relay_outcome relay_finish(struct relay *relay, bool worker_is_done);
/* Keeps a wrapper that stays. Of any other, no process is left. */
void relay_release(struct relay *relay);
/* Lets the wrappers that stayed finish. */
void relay_close_all(void);
