#include "harness/machine/auditing.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/netlink.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/machine/fact.h"
#include "harness/machine/parse.h"
#include "results/meta.h"
#include "util/file.h"
#include "util/text.h"

enum { REPLY_TIMEOUT_MS = 2000 };

/* What the first rule for new tasks does. It alone decides if it has no condition. */
enum task_rule { NO_TASK_RULE, TASKS_ALWAYS, TASKS_NEVER, TASKS_BY_CONDITION };

struct audit_state {
    bool complete, enabled;
    uint32_t call_rules;
    enum task_rule task_rule;
};

/* A rule's strings are cut off. */
struct audit_reply {
    struct nlmsghdr head;
    union {
        struct audit_status status;
        struct audit_rule_data rule;
    };
};

static bool request(int fd, uint16_t type)
{
    const struct nlmsghdr head = {sizeof head, type, .nlmsg_flags = NLM_F_REQUEST};
    return write(fd, &head, sizeof head) == sizeof head;
}

static bool receive(int fd, uint16_t type, struct audit_reply *reply)
{
    *reply = (struct audit_reply){0};
    return poll(&(struct pollfd){fd, POLLIN, 0}, 1, REPLY_TIMEOUT_MS) == 1 &&
           read(fd, reply, sizeof *reply) > 0 && reply->head.nlmsg_type == type;
}

static void add_rule(struct audit_state *state, const struct audit_rule_data *rule)
{
    const uint32_t list = rule->flags & ~(uint32_t)AUDIT_FILTER_PREPEND;
    state->call_rules += list == AUDIT_FILTER_EXIT;
    if (list == AUDIT_FILTER_TASK && state->task_rule == NO_TASK_RULE)
        state->task_rule = rule->field_count             ? TASKS_BY_CONDITION
                           : rule->action == AUDIT_NEVER ? TASKS_NEVER
                                                         : TASKS_ALWAYS;
}

/* The two questions of `auditctl -s` and `auditctl -l`; neither changes or logs anything. */
static void ask_kernel(void *answer)
{
    struct audit_state *state = answer;
    struct audit_reply reply;
    const int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_AUDIT);
    if (fd < 0 || !request(fd, AUDIT_GET) || !receive(fd, AUDIT_GET, &reply) ||
        !request(fd, AUDIT_LIST_RULES))
        return;
    state->enabled = reply.status.enabled;
    while (receive(fd, AUDIT_LIST_RULES, &reply))
        add_rule(state, &reply.rule);
    state->complete = reply.head.nlmsg_type == NLMSG_DONE;
}

/* The kernel would refuse anyone else, and a seccomp filter might kill for the socket. */
static bool may_ask(const struct result *result)
{
    g_autofree char *status = file_read_setting("/proc/self/status");
    g_autofree char *capabilities = parse_field(status, "CapEff");
    return g_ascii_strtoull(capabilities, NULL, 16) >> CAP_AUDIT_CONTROL & 1 &&
           meta_is(result, "process.namespaces", "none") &&
           meta_is(result, "process.seccomp", "none");
}

/* The options audit=0 and audit=1 that the kernel booted with. Any other word means 1. */
struct audit_options {
    bool off, on;
};

static struct audit_options boot_options(const struct result *result)
{
    struct audit_options options = {0};
    g_auto(auto_strings) values = parse_option_values(meta_get(result, "kernel.options"), "audit");
    for (size_t i = 0; i < values.count; i++) {
        const bool off = g_str_equal(values.items[i], "0") || !strcasecmp(values.items[i], "off");
        *(off ? &options.off : &options.on) = true;
    }
    return options;
}

static bool is_compiled_out(void)
{
    return access("/proc/self/status", F_OK) == 0 && access("/proc/self/loginuid", F_OK) != 0 &&
           errno == ENOENT;
}

/*
 * Once audit has been on, a new task gets a context unless a rule says otherwise, even after audit
 * is turned off again. The kernel does not tell whether it ever was on.
 */
static const char *has_context(const struct audit_state *state, struct audit_options options)
{
    if (state->task_rule == TASKS_NEVER)
        return "no";
    return state->task_rule != TASKS_BY_CONDITION && (state->enabled || options.on) ? "yes" : "";
}

void auditing_record(struct result *result)
{
    const struct audit_options options = boot_options(result);
    struct audit_state state = {0};
    if ((options.off && !options.on) || is_compiled_out()) {
        meta_set(result, "kernel.audit", "off");
        meta_set(result, "process.audit", "no");
    } else if (may_ask(result)) {
        fact_ask_in_child(ask_kernel, &state);
    }
    if (!state.complete)
        return;
    meta_set(result, "kernel.audit", "%s", state.enabled ? "on" : "off");
    meta_set(result, "kernel.audit_rules", "%u", state.call_rules);
    meta_set(result, "process.audit", "%s", has_context(&state, options));
}
