/* Pinned threads. */
#pragma once

#include <pthread.h>
#include <stdint.h>

pthread_t thread_start(void *(*work)(void *), void *argument);
/* Pins the calling thread, and checks that it runs there. */
void thread_pin(uint32_t cpu);
/* Gives up as disturbed unless the calling thread runs on that CPU. */
void thread_require_cpu(uint32_t wanted);
