/* Pinned threads. */
#pragma once

#include <pthread.h>
#include <stdint.h>

pthread_t thread_start(void *(*work)(void *), void *argument);
/* Pins the calling thread, if the plan is pinned, and gives the CPU that it then runs on. */
uint32_t thread_pin(uint32_t cpu);
/* Gives up as disturbed if the plan is pinned and the calling thread does not run on that CPU. */
void thread_require_cpu(uint32_t wanted);
