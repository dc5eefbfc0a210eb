#include "runners/qemu/boots.h"

#include <sys/mman.h>
#include <unistd.h>

#include "results/meta.h"
#include "results/store/read.h"
#include "results/store/write.h"
#include "runners/qemu/bundle.h"
#include "runners/qemu/console.h"
#include "runners/qemu/initramfs.h"
#include "runners/qemu/protocol.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/interrupt.h"
#include "util/notify.h"
#include "util/process.h"
#include "util/stage.h"
#include "util/text.h"
#include "util/tree.h"

#define LOG_SUFFIX ".console.log"

struct boot {
    const struct guest *guest;
    const char *folder;
    unsigned number, count;
    const char *target;
    FILE *initramfs, *channel, *console;
    GString *answer;
    const char *slow_clocksource; /* of the result, or NULL */
};

static bool run_qemu(const struct boot *boot)
{
    const struct guest *guest = boot->guest;
    g_auto(auto_strings) words = {0};
    guest_command_line(guest, file_path_of(boot->initramfs), file_path_of(boot->channel), &words);
    int status = -1;
    const int console = fileno(boot->console);
    if (process_run(strings_vector(&words), NULL, console, console, guest->timeout_s, &status))
        return status == 0 || fail("%s %s", words.items[0], process_describe(status));
    if (status != -1 && WIFSIGNALED(status))
        return fail("the guest hung, or needs a longer --timeout: %s", fail_message());
    return guest->qemu
               ? false
               : fail("%s; Debian's package is %s", fail_message(), guest->architecture->package);
}

static bool read_answer(struct boot *boot)
{
    const size_t size = guest_channel_size(boot->guest);
    char *memory = mmap(NULL, size, PROT_READ, MAP_SHARED, fileno(boot->channel), 0);
    if (memory == MAP_FAILED)
        return fail_errno("cannot read the guest's answer");
    const bool read =
        (bundle_is_present(memory, size) || fail("the guest stopped without a result")) &&
        (bundle_read(boot->answer, memory, size) ||
         fail("the guest's answer is damaged: %s", fail_message()));
    munmap(memory, size);
    return read;
}

static bool get_answer(struct boot *boot)
{
    if (ftruncate(fileno(boot->channel), (off_t)guest_channel_size(boot->guest)) != 0)
        return fail_errno("cannot make room for the guest's answer");
    if (!run_qemu(boot) || !read_answer(boot))
        return false;
    const char *trouble = bundle_text(boot->answer, ANSWER_TROUBLE);
    if (*trouble)
        return fail("in the guest, %s", trouble);
    g_autofree char *console = console_read(boot->console);
    return !console_panic(console) || fail("the guest panicked after it had measured");
}

static bool write_files(const GString *answer, const char *folder)
{
    for (struct bundle_entry entry = {0}; bundle_next(answer, &entry);) {
        if (!g_str_has_prefix(entry.name, ANSWER_FILE))
            continue;
        const char *name = entry.name + strlen(ANSWER_FILE);
        if (!*name || *name == '.' || strchr(name, '/'))
            return fail("the guest sent a file named '%s'", name);
        if (!file_write(text_of("%s/%s", folder, name), entry.data, entry.size))
            return false;
    }
    return true;
}

/*
 * The result must load and name its accelerator, so that emulated times are marked as such. The
 * host numbers it, since --programs may name a build that knows nothing of that.
 */
static bool unpack_result(const char *folder, void *context)
{
    struct boot *boot = context;
    if (!write_files(boot->answer, folder))
        return false;
    struct result result;
    if (!store_load(folder, LOAD_COUNTERS, &result))
        return fail("the guest's result is unusable: %s", fail_message());
    boot->slow_clocksource = meta_slow_clocksource(&result);
    meta_set(&result, "boot.number", "%u", boot->number);
    meta_set(&result, "boot.count", "%u", boot->count);
    if (boot->guest->exact) {
        meta_set(&result, "boot.cpu_model", "%s", guest_cpu_model(boot->guest));
        meta_set(&result, "boot.qemu", "%s", boot->guest->qemu_version);
    }
    const char *accel = accel_names[boot->guest->accel];
    const bool stored = (meta_is(&result, "guest", accel) ||
                         fail("the guest's result does not say that it ran under %s", accel)) &&
                        store_write_meta(&result, folder);
    result_free(&result);
    return stored;
}

static enum exit_status print_answer(const struct boot *boot)
{
    enum exit_status status = EXIT_FINE;
    console_print(stdout, "", bundle_text(boot->answer, ANSWER_OUTPUT));
    fflush(stdout);
    for (struct bundle_entry entry = {0}; bundle_next(boot->answer, &entry);) {
        if (g_str_equal(entry.name, ANSWER_MESSAGES))
            console_print(stderr, "guest: ", entry.data);
        if (g_str_equal(entry.name, ANSWER_FINDING)) {
            notify("boot %u: %s exited with 1", boot->number, entry.data);
            status = EXIT_FINDING;
        }
    }
    if (boot->slow_clocksource)
        notify("boot %u: the guest is on the slow path: with the clocksource %s, precise clocks "
               "enter the kernel",
               boot->number, boot->slow_clocksource);
    notify("the result is in %s", boot->target);
    return status;
}

static const char *log_of(const char *target)
{
    return text_of("%s" LOG_SUFFIX, target);
}

/* The log of an earlier attempt stays until this one has an outcome to put in its place. */
static bool remove_earlier_log(const struct boot *boot)
{
    const char *log = log_of(boot->target);
    if (!console_is_own(log))
        return true;
    if (unlink(log) != 0)
        return fail_errno("cannot remove %s", log);
    notify("removed %s, which an earlier attempt left", log);
    return true;
}

/* Logs the console with the cause in fail_message(), and adds the log's name to that. */
static void keep_console(const struct boot *boot)
{
    g_autofree char *cause = g_strdup_printf("boot %u: %s", boot->number, fail_message());
    g_autofree char *text = console_read(boot->console);
    const char *panic = console_panic(text), *log = log_of(boot->target);
    if (panic)
        text_append(&cause, " (%s)", panic);
    if (folder_make(boot->folder) && remove_earlier_log(boot) && console_save(log, text, cause))
        fail_set(false, "%s; the console log is %s", cause, log);
    else
        fail_set(false, "%s; %s", cause, fail_message());
    /* Where init answered, the cause lies elsewhere or is known. */
    if (panic || !bundle_next(boot->answer, &(struct bundle_entry){0}))
        console_show_end(text);
}

static enum exit_status boot_once(struct boot *boot)
{
    if (boot->channel && boot->console && get_answer(boot) &&
        folder_write(boot->target, unpack_result, boot))
        return remove_earlier_log(boot) ? print_answer(boot) : EXIT_TROUBLE;
    if (interrupt_came())
        fail_set(false, "interrupted in boot %u", boot->number);
    else
        keep_console(boot);
    return EXIT_TROUBLE;
}

static const char *target_in(const char *folder, unsigned number)
{
    return text_of("%s%s%u", folder, g_str_has_suffix(folder, "/") ? "" : "/", number);
}

/* Whether the folder holds nothing but the log of a first boot that failed. Stages do not count. */
static bool is_failed_attempt(const char *folder)
{
    const char *log = log_of(target_in(folder, 1));
    g_auto(auto_strings) names = {0};
    if (!console_is_own(log) || !tree_list(folder, true, &names))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++)
        count += !text_starts_with(names.items[i], STAGE_PREFIX);
    return count == 1;
}

static bool check_folder(const char *folder)
{
    return folder_write(is_failed_attempt(folder) ? target_in(folder, 1) : folder, NULL, NULL);
}

enum exit_status boots_run(const struct guest *guest, unsigned count, const char *folder)
{
    g_autoptr(FILE) initramfs = file_shared();
    const bool ready =
        interrupt_catch() && initramfs && initramfs_write(guest, initramfs) && check_folder(folder);
    enum exit_status worst = ready ? EXIT_FINE : EXIT_TROUBLE;
    for (unsigned number = 1; number <= count && worst != EXIT_TROUBLE; number++) {
        notify("boot %u of %u: %s under %s", number, count, file_base_name(guest->kernel),
               guest->accel == ACCEL_KVM ? "KVM" : "software emulation, where times mean nothing");
        g_autoptr(FILE) channel = file_shared(), console = file_shared();
        g_autoptr(GString) answer = bundle_new();
        struct boot boot = {guest,     folder,  number,  count,  target_in(folder, number),
                            initramfs, channel, console, answer, NULL};
        const enum exit_status status = boot_once(&boot);
        worst = MAX(worst, status);
    }
    return worst;
}
