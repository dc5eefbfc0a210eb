#include "harness/worker/threads.h"

#include <errno.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/worker/channel.h"
#include "harness/worker/surroundings.h"

pthread_t thread_start(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    errno = pthread_create(&thread, NULL, work, argument);
    worker_require(errno == 0, "start a thread");
    return thread;
}

/* By system call: libc's and the vDSO's answers are under test. */
static uint32_t current_cpu(void)
{
    unsigned cpu = 0;
    worker_require(syscall(SYS_getcpu, &cpu, NULL, NULL) == 0, "ask getcpu for the current CPU");
    return cpu;
}

void thread_require_cpu(uint32_t wanted)
{
    if (plan.head.pinned && !surroundings.is_gvisor && current_cpu() != wanted)
        worker_give_up(REPLY_DISTURBED, NO_ROW, "the worker was moved off CPU %u",
                       (unsigned)wanted);
}

uint32_t thread_pin(uint32_t cpu)
{
    if (!plan.head.pinned)
        return current_cpu();
    /* The driver has pinned the whole sandbox. */
    if (surroundings.is_gvisor)
        return cpu;
    const size_t size = CPU_ALLOC_SIZE(cpu + 1);
    cpu_set_t *set = worker_map(1, size);
    CPU_SET_S(cpu, size, set);
    worker_require(sched_setaffinity(0, size, set) == 0, "pin a thread by sched_setaffinity");
    thread_require_cpu(cpu);
    return cpu;
}
