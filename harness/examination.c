#include "harness/examination.h"

#include "harness/group.h"

static bool receive(void *context, const struct reply *reply)
{
    const struct session_group *group = context;
    const struct wire_examination *found = reply->items;
    if (!group_has_row(group, reply->row))
        return false;
    /* An emulator's times mean nothing, and a CPU-time clock that ticks coarsely reads 0. */
    const bool timed = !group->session->emulated && found->multiply_ns > 0;
    group->session->result->rows[reply->row].examined = (struct examined){
        found->offset_s,
        timed ? found->call_ns : 0,
        timed ? found->call_ns / found->multiply_ns : 0,
    };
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

bool examination_make(struct session *session)
{
    for (size_t i = 0; i < session->group_count; i++) {
        struct session_group *group = &session->groups[i];
        if (!has_reference(group))
            continue;
        struct launch launch = group_launch(group, JOB_EXAMINE, 0, receive);
        EACH_OK_ROW (row, group)
            if (is_examined(session, row))
                group_add_row(group, &launch, row, 0, 0);
        if (!group_run(group, &launch))
            return false;
    }
    return true;
}
