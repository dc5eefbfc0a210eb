#include "harness/worker/channel.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct worker_plan plan;

/* Skips the exit handlers of preloaded libraries, whose system calls a filter may deny. */
void worker_exit(int status)
{
    for (;;)
        syscall(SYS_exit_group, status);
}

/* Reads PLAN_FD or writes REPLY_FD, until all `size` bytes have passed. */
static bool transfer(int fd, void *buffer, size_t size)
{
    for (size_t done = 0; done < size;) {
        char *rest = (char *)buffer + done;
        const ssize_t moved =
            fd == PLAN_FD ? read(fd, rest, size - done) : write(fd, rest, size - done);
        if (moved == 0 || (moved < 0 && errno != EINTR))
            return false;
        done += moved > 0 ? (size_t)moved : 0;
    }
    return true;
}

void channel_reply(enum reply_kind kind, uint32_t row, const void *payload, size_t size)
{
    struct wire_reply head = {PROTOCOL_MAGIC, kind, row, (uint32_t)size};
    if (!transfer(REPLY_FD, &head, sizeof head) || !transfer(REPLY_FD, (void *)payload, size))
        worker_exit(2);
}

/* Only the first thread speaks, so that two replies do not mix. */
void worker_give_up(enum reply_kind kind, uint32_t row, const char *format, ...)
{
    static atomic_flag given_up = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&given_up))
        pause();
    char text[WIRE_TEXT_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    channel_reply(kind, row, text, sizeof text);
    worker_exit(2);
}

void worker_require(bool succeeded, const char *what)
{
    if (!succeeded)
        worker_give_up(REPLY_FAULT, NO_ROW, "cannot %s: %s", what, strerror(errno));
}

void *worker_map(size_t count, size_t size)
{
    if (count == 0)
        return NULL;
    errno = ENOMEM;
    worker_require(count <= SIZE_MAX / size, "map memory");
    void *memory = mmap(NULL, count * size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    worker_require(memory != MAP_FAILED, "map memory");
    return memory;
}

static void *receive_array(size_t count, size_t size)
{
    void *items = worker_map(count, size);
    worker_require(transfer(PLAN_FD, items, count * size), "read the plan");
    return items;
}

bool channel_receive_plan(void)
{
    const struct wire_plan *head = &plan.head;
    if (!transfer(PLAN_FD, &plan.head, sizeof plan.head) || head->magic != PROTOCOL_MAGIC)
        return false;
    if (head->version != PROTOCOL_VERSION || head->job >= JOB_LIMIT)
        worker_give_up(REPLY_FAULT, NO_ROW, "it speaks protocol %d and the driver %u: rebuild it",
                       PROTOCOL_VERSION, (unsigned)head->version);
    plan.rows = receive_array(head->row_count, sizeof *plan.rows);
    plan.cpus = receive_array(head->thread_count, sizeof *plan.cpus);
    plan.busy_cpus = receive_array(head->busy_count, sizeof *plan.busy_cpus);
    plan.filter = receive_array(head->filter_length, sizeof *plan.filter);
    plan.events = receive_array(head->event_count, sizeof *plan.events);
    uint32_t plugin_size;
    worker_require(transfer(PLAN_FD, &plugin_size, sizeof plugin_size), "read the plan");
    plan.plugin = receive_array(plugin_size, 1);
    plan.progress =
        mmap(NULL, sizeof *plan.progress, PROT_READ | PROT_WRITE, MAP_SHARED, PROGRESS_FD, 0);
    worker_require(plan.progress != MAP_FAILED, "map the progress page");
    return true;
}
