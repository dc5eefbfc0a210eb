/*
 * Does what auditctl does, as the driver first describes the worker: it adds the rules that the
 * boot option test_audit_rules names. It acts only in a guest of `vdsobench boot`.
 */
#include <linux/audit.h>
#include <linux/netlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/worker/protocol.h"
#include "workloads/workload.h"

const struct family auditing_family = {WORKLOAD_VERSION, .cases = (struct workload_case[]){{0}}};

/* The rule is for one system call, and for one user unless `user` is 0. */
static void add_rule(uint32_t list, uint32_t action, int call, uint32_t user)
{
    struct {
        struct nlmsghdr head;
        struct audit_rule_data rule;
    } message = {{sizeof message, AUDIT_ADD_RULE, .nlmsg_flags = NLM_F_REQUEST},
                 {list, action, .field_count = user != 0, .fields = {AUDIT_UID}, .values = {user},
                  .fieldflags = {AUDIT_EQUAL}}};
    message.rule.mask[AUDIT_WORD(call)] = AUDIT_BIT(call);
    const int fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_AUDIT);
    if (fd < 0 || write(fd, &message, sizeof message) < 0 || close(fd) != 0)
        abort();
}

static __attribute__((constructor)) void add_rules(void)
{
    struct wire_plan plan;
    char options[4096];
    if (!getenv("VDSOBENCH_GUEST") ||
        recv(PLAN_FD, &plan, sizeof plan, MSG_PEEK | MSG_WAITALL) != sizeof plan ||
        plan.job != JOB_DESCRIBE)
        return;
    FILE *file = fopen("/proc/cmdline", "re");
    if (!file || !fgets(options, sizeof options, file) || fclose(file) != 0)
        abort();
    if (strstr(options, "test_audit_rules=calls")) {
        add_rule(AUDIT_FILTER_EXIT, AUDIT_ALWAYS, SYS_acct, 0);
        add_rule(AUDIT_FILTER_EXIT, AUDIT_ALWAYS, SYS_swapon, 0);
    }
    if (strstr(options, "test_audit_rules=never"))
        add_rule(AUDIT_FILTER_TASK, AUDIT_NEVER, 0, 0);
    if (strstr(options, "test_audit_rules=by-user"))
        add_rule(AUDIT_FILTER_TASK, AUDIT_NEVER, 0, 1000);
}
