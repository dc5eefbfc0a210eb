/* Pinned threads. */
#pragma once

#include <pthread.h>
#include <stdint.h>

pthread_t thread_start(void *(*work)(void *), void *argument);
/* Pins the calling thread, and checks that it runs there. */
void thread_pin(uint32_t cpu);
uint32_t thread_cpu(void);
