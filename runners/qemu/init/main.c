/* The guest's first process: runs the job, answers the host and ends the machine. */
#include <errno.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/klog.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/random.h>
#include <sys/reboot.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "runners/qemu/bundle.h"
#include "runners/qemu/protocol.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/notify.h"
#include "util/process.h"
#include "util/text.h"

#define CLOCKSOURCE "/sys/devices/system/clocksource/clocksource0/current_clocksource"
#define PCI_DEVICES "/sys/bus/pci/devices"
#define IVSHMEM_ID "pci:v00001AF4d00001110"

enum { FILE_LIMIT = 1 << 30, SET_CONSOLE_LEVEL = 8, ERRORS_ONLY = 4, SETTLE_TENTHS = 50 };

/* The job always has the first step, and may ask for the others. */
static const struct guest_step {
    const char *command, *options;
    const char *output; /* the entry of the answer that receives its standard output */
} steps[] = {
    {"run", "-o " GUEST_RESULT, ANSWER_OUTPUT},
    {"doctor", "--format json", ANSWER_FILE "doctor.json"},
    {"verify", "", ANSWER_FILE "verify.ktap"},
};

static bool mount_at(const char *path, const char *type)
{
    return mount(type, path, type, 0, NULL) == 0 || fail_errno("cannot mount %s", path);
}

/* The run records what these show. A kernel may lack either. */
static void mount_extras(void)
{
    mount_at("/sys/kernel/security", "securityfs");
    mount_at("/sys/kernel/tracing", "tracefs");
}

/* The kernel then gives it 127.0.0.1. Without networking, the rows that need it say so. */
static void raise_loopback(void)
{
    const int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return;
    ioctl(fd, SIOCSIFFLAGS, &(struct ifreq){.ifr_name = "lo", .ifr_flags = IFF_UP});
    close(fd);
}

static bool enter_job(GString *job)
{
    size_t size;
    g_autofree char *bytes = file_read(JOB_FILE, FILE_LIMIT, &size);
    if (!bytes ||
        !(bundle_read(job, bytes, size) || fail("the job cannot be read: %s", fail_message())))
        return false;
    for (struct bundle_entry entry = {0}; bundle_next(job, &entry);)
        if (g_str_equal(entry.name, JOB_VARIABLE) && putenv((char *)entry.data) != 0)
            return fail_errno("cannot set %s", entry.data);
    const char *folder = bundle_text(job, JOB_FOLDER);
    return chdir(folder) == 0 || fail_errno("cannot enter %s", folder);
}

/*
 * Waits for two changes that come just after boot: vDSO getrandom makes system calls until the
 * generator is seeded, and x86 changes its clocksource once it has calibrated the TSC.
 */
static bool settle(void)
{
    char byte;
    if (getrandom(&byte, sizeof byte, 0) < 0 && errno != ENOSYS)
        return fail_errno("cannot wait for the random number generator");
    for (int i = 0; i < SETTLE_TENTHS; i++) {
        g_autofree char *clocksource = file_read_setting(CLOCKSOURCE);
        if (!g_str_equal(clocksource, "tsc-early"))
            break;
        usleep(100000);
    }
    /* Serial output would stall the measurement. A panic raises the level again. */
    klogctl(SET_CONSOLE_LEVEL, NULL, ERRORS_ONLY);
    return true;
}

/*
 * The kernel adds an offset to the wall clock to get the monotonic one, and its nanoseconds carry
 * in a share of each second that the moment of the boot decides. With the two clocks in step they
 * carry only at its start, so a read takes the same instructions in every boot.
 */
static bool align_clocks(void)
{
    enum { SECOND_NS = 1000000000, LAG_NS = 2000000 };
    struct timespec wall, monotonic;
    clock_gettime(CLOCK_REALTIME, &wall);
    clock_gettime(CLOCK_MONOTONIC, &monotonic);
    wall.tv_nsec = (monotonic.tv_nsec + SECOND_NS - LAG_NS) % SECOND_NS;
    return clock_settime(CLOCK_REALTIME, &wall) == 0 || fail_errno("cannot set the clock");
}

/*
 * A task that wakes its partner is preempted by it or not, as their past has it, and the two ways
 * differ by a quarter of a switch. Under this policy, which every worker inherits, it never is.
 */
static bool forgo_preemption(void)
{
    return sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0}) == 0 ||
           fail_errno("cannot set the scheduling policy");
}

static bool add_file(GString *answer, const char *name, const char *path)
{
    size_t size;
    g_autofree char *bytes = file_read(path, FILE_LIMIT, &size);
    if (bytes)
        bundle_add(answer, name, bytes, size);
    return bytes;
}

/* Fails unless the step exited with 0 or 1. Then all that it printed goes to the console. */
static bool add_outcome(const struct guest_step *step, int status, FILE *output, FILE *errors,
                        GString *answer)
{
    g_autofree char *text = file_read(file_path_of(errors), FILE_LIMIT, NULL);
    if (!text)
        return false;
    if (!WIFEXITED(status) || WEXITSTATUS(status) > EXIT_FINDING) {
        g_autofree char *printed = file_read(file_path_of(output), FILE_LIMIT, NULL);
        fprintf(stderr, "%s%s", printed ?: "", text);
        const char *reason = text_last_line(g_strstrip(text));
        return fail("%s %s%s%s", step->command, process_describe(status), *reason ? ": " : "",
                    reason);
    }
    bundle_add_text(answer, ANSWER_MESSAGES, text);
    if (status != 0)
        bundle_add_text(answer, ANSWER_FINDING, step->command);
    return true;
}

static bool take_step(const struct guest_step *step, const GString *job, GString *answer)
{
    g_auto(auto_strings) words = {0};
    strings_add(&words, bundle_text(job, JOB_DRIVER));
    strings_add(&words, step->command);
    strings_split(&words, step->options, " ");
    for (struct bundle_entry entry = {0}; step == &steps[0] && bundle_next(job, &entry);)
        if (g_str_equal(entry.name, JOB_ARGUMENT))
            strings_add(&words, entry.data);
    notify("starting %s", step->command);
    tcdrain(STDERR_FILENO);
    g_autoptr(FILE) output = file_shared(), errors = file_shared();
    int status;
    return output && errors &&
           process_run(strings_vector(&words), NULL, fileno(output), fileno(errors), 0, &status) &&
           add_outcome(step, status, output, errors, answer) &&
           add_file(answer, step->output, file_path_of(output));
}

static bool add_result(GString *answer)
{
    g_auto(auto_strings) names = {0};
    bool added = folder_list(GUEST_RESULT, &names);
    for (size_t i = 0; added && i < names.count; i++)
        added = add_file(answer, text_of(ANSWER_FILE "%s", names.items[i]),
                         text_of(GUEST_RESULT "/%s", names.items[i]));
    return added;
}

static bool do_job(GString *job, GString *answer)
{
    bool done = enter_job(job) && settle() &&
                (!*bundle_text(job, JOB_COUNTS) || (align_clocks() && forgo_preemption())) &&
                take_step(&steps[0], job, answer);
    for (struct bundle_entry entry = {0}; bundle_next(job, &entry);)
        for (size_t i = 1; done && i < G_N_ELEMENTS(steps); i++)
            if (g_str_equal(entry.name, JOB_CHECK) && g_str_equal(entry.data, steps[i].command))
                done = take_step(&steps[i], job, answer);
    return done && add_result(answer);
}

/* Enables the ivshmem device, and gives the path of its memory. */
static const char *find_channel(void)
{
    g_auto(auto_strings) devices = {0};
    if (folder_list(PCI_DEVICES, &devices))
        fail_set(false, "there is no ivshmem device; the kernel needs CONFIG_PCI");
    for (size_t i = 0; i < devices.count; i++) {
        const char *device = text_of(PCI_DEVICES "/%s", devices.items[i]);
        g_autofree char *id = file_read_setting("%s/modalias", device);
        if (g_str_has_prefix(id, IVSHMEM_ID) && file_write(text_of("%s/enable", device), "1", 1))
            return text_of("%s/resource2", device);
    }
    return NULL;
}

/* Device memory takes aligned accesses only. NULL has set fail_message(). */
static volatile uint64_t *map_channel(size_t *size)
{
    const char *path = find_channel();
    if (!path)
        return NULL;
    g_autoptr(FILE) file = fopen(path, "r+e");
    struct stat status;
    void *memory = MAP_FAILED;
    if (file && fstat(fileno(file), &status) == 0)
        memory =
            mmap(NULL, *size = (size_t)status.st_size, PROT_WRITE, MAP_SHARED, fileno(file), 0);
    return memory != MAP_FAILED || fail_errno("cannot map %s", path) ? memory : NULL;
}

static bool work(void)
{
    mount_extras();
    raise_loopback();
    size_t room = 0;
    volatile uint64_t *channel = map_channel(&room);
    if (!channel)
        return false;
    g_autoptr(GString) job = bundle_new(), answer = bundle_new();
    if (!do_job(job, answer) ||
        !(answer->len <= room ||
          fail("the result's %zu bytes are too many to send: raise --memory", answer->len))) {
        notify("%s", fail_message());
        g_string_free(answer, TRUE);
        bundle_add_text(answer = bundle_new(), ANSWER_TROUBLE, fail_message());
    }
    bundle_seal(answer);
    const uint64_t *words = (const void *)answer->str;
    for (size_t i = 0; i < answer->len / sizeof *words; i++)
        channel[i] = words[i];
    return true;
}

int main(void)
{
    if (getpid() != 1 || !file_is_regular(JOB_FILE)) {
        notify("this is the first process of a guest; `vdsobench boot` starts it");
        return EXIT_TROUBLE;
    }
    if (!mount_at("/proc", "proc") || !mount_at("/sys", "sysfs") || !work())
        notify("the guest has no way to answer: %s", fail_message());
    tcdrain(STDERR_FILENO);
    /* QEMU ends on a reboot, which unlike a power-off needs no firmware. */
    reboot(RB_AUTOBOOT);
    return EXIT_TROUBLE;
}
