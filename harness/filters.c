#include "harness/filters.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/socket.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/text.h"

/* The verdict depends on nothing, so kernels from 5.11 cache it and never run the program. */
bool filter_make_allow(struct sock_fprog *filter)
{
    static struct sock_filter code[] = {BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    *filter = (struct sock_fprog){G_N_ELEMENTS(code), code};
    return true;
}

/* Loading an argument is enough to defeat that cache, for every call on every ABI. */
bool filter_make_args(struct sock_fprog *filter)
{
    static struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    *filter = (struct sock_fprog){G_N_ELEMENTS(code), code};
    return true;
}

/* What administers the machine. perf_event_open is spared, since the counters need it. */
/* clang-format off */
static const char *const denied_calls[] = {
    /* The kernel and the hardware. */
    "acct", "bpf", "delete_module", "finit_module", "init_module", "ioperm", "iopl",
    "kexec_file_load", "kexec_load", "reboot", "syslog", "vhangup",
    /* File systems. */
    "fsconfig", "fsmount", "fsopen", "fspick", "mount", "mount_setattr", "move_mount",
    "open_by_handle_at", "open_tree", "pivot_root", "quotactl", "umount2",
    /* Memory and io_uring. */
    "mbind", "migrate_pages", "move_pages", "set_mempolicy", "swapoff", "swapon", "userfaultfd",
    "io_uring_enter", "io_uring_register", "io_uring_setup",
    /* Namespaces, and the host's name, time and keys. */
    "clone3", "kcmp", "setns", "unshare", "setdomainname", "sethostname", "clock_settime",
    "clock_settime64", "settimeofday", "add_key", "keyctl", "request_key", NULL,
};
/* clang-format on */

/* Allowed with some arguments only, as container runtimes do. */
static const struct {
    const char *name;
    struct scmp_arg_cmp test;
} restricted_calls[] = {
    {"personality", {0, SCMP_CMP_EQ, 0, 0}},
    {"socket", {0, SCMP_CMP_NE, AF_VSOCK, 0}},
    {"clone",
     {0, SCMP_CMP_MASKED_EQ, CLONE_NEWNS | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET, 0}},
};

static int allow_calls_of(scmp_filter_ctx context, uint32_t architecture)
{
    enum { NUMBER_LIMIT = 600 };
    int error = 0;
    for (int number = 0; number < NUMBER_LIMIT && !error; number++) {
        g_autofree char *name = seccomp_syscall_resolve_num_arch(architecture, number);
        if (!name || text_index(denied_calls, name) >= 0)
            continue;
        const struct scmp_arg_cmp *test = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(restricted_calls); i++)
            if (g_str_equal(restricted_calls[i].name, name))
                test = &restricted_calls[i].test;
        error = seccomp_rule_add_array(context, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(name),
                                       test != NULL, test);
    }
    return error;
}

static int add_container_rules(scmp_filter_ctx context)
{
    const bool has_i386 = seccomp_arch_native() == SCMP_ARCH_X86_64;
    int error = has_i386 ? seccomp_arch_add(context, SCMP_ARCH_X86) : 0;
    error = error ? error : allow_calls_of(context, SCMP_ARCH_NATIVE);
    return error || !has_i386 ? error : allow_calls_of(context, SCMP_ARCH_X86);
}

void *filter_start(uint32_t default_action)
{
    /*
     * libseccomp would otherwise find its level by calling seccomp(), which a sandbox may kill for.
     * This one, of Linux 4.14, has the actions that log and that kill the process.
     */
    enum { API_LEVEL = 3 };
    seccomp_api_set(API_LEVEL);
    return memory_require(seccomp_init(default_action));
}

bool filter_export(void *context, GByteArray *code)
{
    const int fd = file_in_memory();
    if (fd < 0)
        return false;
    guint8 block[BUFSIZ];
    errno = -seccomp_export_bpf(context, fd);
    ssize_t size = errno ? -1 : 0;
    for (off_t at = 0; size >= 0 && (size = pread(fd, block, sizeof block, at)) > 0; at += size)
        g_byte_array_append(code, block, (guint)size);
    const bool exported = size == 0 || fail_errno("libseccomp cannot export the filter");
    close(fd);
    return exported;
}

bool filter_make_container(struct sock_fprog *filter)
{
    static GByteArray *code;
    if (!code) {
        g_autoptr(GByteArray) made = g_byte_array_new();
        scmp_filter_ctx context = filter_start(SCMP_ACT_ERRNO(ENOSYS));
        errno = -add_container_rules(context);
        if ((errno == 0 || fail_errno("libseccomp cannot build the container filter")) &&
            filter_export(context, made))
            code = g_steal_pointer(&made);
        seccomp_release(context);
    }
    if (code)
        *filter = (struct sock_fprog){(unsigned short)(code->len / sizeof *filter->filter),
                                      (struct sock_filter *)code->data};
    return code;
}
