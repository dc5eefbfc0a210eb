#include "harness/traps.h"

#include "harness/group.h"

/* Each worker takes the fastest of several loops, in CPU time, and all workers must agree. */
enum { LOOKS = 3, TIMED_READS = 64 };

/* x86 has no other way to hide a trap. arm64's kernel traps the counter for some errata. */
#if defined(__x86_64__) || defined(__i386__)
static const enum crossing crossing_of_trap = CROSSING_VMEXIT;
#else
static const enum crossing crossing_of_trap = CROSSING_FAULT;
#endif

/* A CPU-time clock that ticks coarsely reads 0, and so shows nothing. */
static bool receive(void *is_slow, const struct reply *reply)
{
    const struct wire_examination *found = reply->items;
    *(bool *)is_slow =
        found->multiply_ns > 0 && found->call_ns > MOST_READ_MULTIPLIES * found->multiply_ns;
    return true;
}

static bool examine(struct session_group *group, uint32_t id)
{
    struct launch launch = group_launch(group, JOB_EXAMINE, 0, receive);
    group_add_row(group, &launch, id, 0, TIMED_READS);
    __attribute__((unused)) g_autofree struct wire_row *rows = launch.rows;
    for (int i = 0; i < LOOKS; i++) {
        bool is_slow = false;
        struct ending ending;
        launch.context = &is_slow;
        if (!setback_launch(group->session->setbacks, &launch, &ending))
            return false;
        if (!is_slow)
            return true;
    }
    struct row *row = &group->session->result->rows[id];
    row->traits.crossing = crossing_of_trap;
    row->entry = ENTRY_UNKNOWN;
    return true;
}

/* The only system call that a read can make is the return from a signal handler. */
static bool judge(struct session_group *group, uint32_t id)
{
    struct traits *traits = &group->session->result->rows[id].traits;
    if (traits->crossing == CROSSING_SYSCALL)
        traits->crossing = CROSSING_FAULT;
    /* An emulator's times mean nothing. */
    return traits->crossing > CROSSING_NONE || group->session->emulated || examine(group, id);
}

bool traps_find(struct session *session)
{
    for (size_t i = 0; i < session->group_count; i++) {
        struct session_group *group = &session->groups[i];
        EACH_OK_ROW (id, group) {
            if (row_has(&session->result->rows[id], TRAIT_COUNTER) && !judge(group, id))
                return false;
        }
    }
    return true;
}
