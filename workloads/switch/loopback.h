/* A TCP connection of this process with itself, on 127.0.0.1. */
#pragma once

#include "workloads/workload.h"

/*
 * Both ends send at once, and leave no TIME_WAIT socket when they are closed. The caller closes
 * those that are not -1, even after an obstacle. Nothing listens once this has returned.
 */
struct obstacle loopback_connect(int *client, int *server);
