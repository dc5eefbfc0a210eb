#include "harness/worker/threads.h"

#include <errno.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/worker/channel.h"
#include "harness/worker/witness.h"

pthread_t start_thread(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    errno = pthread_create(&thread, NULL, work, argument);
    require(errno == 0, "start a thread");
    return thread;
}

/* By system call: libc's and the vDSO's answers are under test. */
uint32_t current_cpu(void)
{
    unsigned cpu = 0;
    require(syscall(SYS_getcpu, &cpu, NULL, NULL) == 0, "ask for the current CPU");
    return cpu;
}

void pin_thread(uint32_t cpu)
{
    const size_t size = CPU_ALLOC_SIZE(cpu + 1);
    cpu_set_t *set = map_memory(1, size);
    CPU_SET_S(cpu, size, set);
    require(sched_setaffinity(0, size, set) == 0, "pin a thread");
    if (current_cpu() != cpu)
        give_up(REPLY_FAULT, NO_ROW, "a thread pinned to CPU %u runs elsewhere", (unsigned)cpu);
}

static sem_t spinning;

static void *spin(void *cpu)
{
    pin_thread((uint32_t)(uintptr_t)cpu);
    require(sem_post(&spinning) == 0, "signal a thread");
    for (;;)
        no_op_stream(NULL, UINT16_MAX);
    return NULL;
}

void keep_busy(uint32_t cpu)
{
    require(sem_init(&spinning, 0, 0) == 0, "make a semaphore");
    start_thread(spin, (void *)(uintptr_t)cpu);
    while (sem_wait(&spinning) != 0)
        require(errno == EINTR, "wait for a thread");
}
