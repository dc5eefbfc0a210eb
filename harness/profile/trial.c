#include "harness/profile/trial.h"

#include <linux/seccomp.h>
#include <seccomp.h>

#include "harness/group.h"
#include "harness/profile/names.h"
#include "harness/profile/profile.h"
#include "results/meta.h"
#include "util/notify.h"
#include "util/text.h"

struct findings {
    struct session_group *group;
    enum status status;
    struct strings needed; /* the worker's own calls that are denied */
    bool any_need_is_met;
    uint32_t arch;
};

void profile_record(const struct session *session)
{
    for (size_t i = 0; i < session->condition_count; i++) {
        const struct condition *condition = &session->conditions[i];
        const struct profile *profile = condition->profile;
        const char *key = profile ? text_of("condition.%s.sha256", condition->profile_part) : NULL;
        if (!key || *meta_get(session->result, key))
            continue;
        meta_set(session->result, key, "%s", profile->sha256);
        meta_set(session->result, text_of("condition.%s.instructions", condition->profile_part),
                 "%u", profile->program.len);
        for (size_t note = 0; note < profile->notes.count; note++)
            notify("%s: %s", condition->profile_part, profile->notes.items[note]);
    }
}

static const char *verdict_text(uint32_t verdict)
{
    const int error = (int)(verdict & SECCOMP_RET_DATA);
    switch (verdict & SECCOMP_RET_ACTION_FULL) {
    case SECCOMP_RET_ERRNO:
        return text_of("errno %d, %s", error, error ? strerror(error) : "a false success");
    case SECCOMP_RET_TRAP:
        return "trap";
    default:
        return "kill";
    }
}

/* Such as "getppid (kill)". */
static const char *denial_text(const struct sock_fprog *program, const struct wire_trial *trial)
{
    g_autofree char *name = seccomp_syscall_resolve_num_arch(trial->arch, (int)trial->number);
    const struct profile_arch *arch = profile_arch_of(trial->arch);
    const bool is_foreign = arch && arch->token != seccomp_arch_native();
    return text_of("%s%s%s (%s)", name ?: text_of("system call %u", trial->number),
                   is_foreign ? " on " : "", is_foreign ? arch->word : "",
                   verdict_text(program->filter[trial->instruction].k));
}

/* What the probe saw without the profile does not hold for a call that is denied. */
static void give_up_row(const struct findings *findings, uint32_t at, const char *reason)
{
    struct row *row = &findings->group->session->result->rows[at];
    row_set_status(row, findings->status, REASON_CONDITION, reason);
    row->entry = ENTRY_UNKNOWN;
    row_forget_readings(row);
}

static void take_need(struct findings *findings, const struct wire_trial *trial, const char *denial)
{
    if (trial->purpose == TRIAL_COUNTING) {
        findings->group->uncounted = denial;
    } else if (denial) {
        strings_add_once(&findings->needed, denial);
        findings->arch = trial->arch;
    } else {
        findings->any_need_is_met = true;
    }
}

static const char *purpose_text(enum trial_purpose purpose)
{
    if (purpose == TRIAL_LOADING)
        return ", which loading the plug-in needs";
    return purpose == TRIAL_SET_UP ? ", which the set-up needs" : "";
}

static bool receive_trial(void *context, const struct reply *reply)
{
    struct findings *findings = context;
    const struct session_group *group = findings->group;
    const struct sock_fprog *program = &group->condition->filter;
    const struct wire_trial *trial = reply->items;
    if (trial->instruction >= program->len ||
        (reply->row != NO_ROW && !group_has_row(group, reply->row)))
        return false;
    const char *denial = trial->outcome == TRIAL_PASSED   ? NULL
                         : trial->outcome == TRIAL_DENIED ? denial_text(program, trial)
                                                          : "a call that could not be named";
    if (reply->row == NO_ROW)
        take_need(findings, trial, denial);
    else if (denial && findings->any_need_is_met)
        give_up_row(findings, reply->row,
                    text_of("the profile denies %s%s", denial, purpose_text(trial->purpose)));
    return true;
}

static const char *needs_text(const struct findings *findings)
{
    const struct profile_arch *arch = profile_arch_of(findings->arch);
    if (!findings->any_need_is_met && arch && arch->token != seccomp_arch_native())
        return text_of("the profile denies every call of this worker, such as %s: does it lack "
                       "%s?",
                       findings->needed.items[0], arch->constant);
    g_autofree char *list = strings_join(&findings->needed, ", ");
    return text_of("the profile denies what the worker itself needs: %s", list);
}

bool profile_try_rows(struct session_group *group, enum status status)
{
    struct findings findings = {.group = group, .status = status};
    struct launch launch = group_launch(group, JOB_TRIAL, 0, receive_trial);
    launch.context = &findings;
    launch.streams = true;
    EACH_OK_ROW (row, group)
        group_add_row(group, &launch, row, 0, 0);
    const bool ok = group_run(group, &launch);
    EACH_OK_ROW (row, group)
        if (findings.needed.count)
            give_up_row(&findings, row, needs_text(&findings));
    strings_free(&findings.needed);
    return ok;
}
