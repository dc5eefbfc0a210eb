#include "harness/examination.h"

#include "harness/group.h"

enum { TIMED_CALLS = 256 };

static bool receive(void *context, const struct reply *reply)
{
    const struct session_group *group = context;
    const struct wire_examination *found = reply->items;
    if (!group_has_row(group, reply->row))
        return false;
    struct examined *examined = &group->session->result->rows[reply->row].examined;
    examined->offset_s += found->offset_s;
    /* A CPU-time clock that ticks coarsely reads 0. */
    if (found->multiply_ns > 0) {
        examined->call_ns = found->call_ns;
        examined->multiplies = found->call_ns / found->multiply_ns;
    }
    return true;
}

/* The worker reads the kernel's clocks by system call, which a sandbox may kill for. */
static bool has_reference(const struct session_group *group)
{
    EACH_OK_ROW (row, group)
        if (group->session->rows[row].path == PATH_SYSCALL &&
            row_has(&group->session->result->rows[row], TRAIT_PRECISE_TIME | TRAIT_HEADLINE))
            return true;
    return false;
}

static bool is_examined(const struct session *session, uint32_t row)
{
    const uint32_t flags = session->result->rows[row].traits.flags;
    return session->rows[row].path != PATH_SYSCALL && flags & TRAITS_OF_SERVICE &&
           !(flags & (TRAIT_RANDOM | TRAIT_KERNEL_ONLY));
}

/* A sandbox may deny one clock that the look needs. That costs the look, and fails no row. */
static bool look(struct session_group *group, uint32_t calls)
{
    struct ending ending = {.row = NO_ROW};
    uint32_t first = group->first_row;
    do {
        struct launch launch = group_launch(group, JOB_EXAMINE, 0, receive);
        launch.streams = true;
        EACH_OK_ROW (row, group)
            if (row >= first && is_examined(group->session, row))
                group_add_row(group, &launch, row, 0, calls);
        g_autofree struct wire_row *rows = launch.rows;
        if (!rows)
            return true;
        if (!launch_worker(&launch, &ending))
            return false;
        first = MAX(first, ending.row) + 1;
    } while (ending.kind != ENDED_WELL && ending.row != NO_ROW);
    return true;
}

bool examination_make(struct session *session)
{
    for (size_t i = 0; i < session->group_count; i++) {
        struct session_group *group = &session->groups[i];
        /* An emulator's times mean nothing. */
        if (has_reference(group) &&
            !(look(group, 0) && (session->emulated || look(group, TIMED_CALLS))))
            return false;
    }
    return true;
}
