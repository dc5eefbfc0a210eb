#include "runners/qemu/boot.h"

#include <sys/mman.h>
#include <unistd.h>

#include "harness/progress.h"
#include "results/meta.h"
#include "results/mitigations/catalogue.h"
#include "results/setting.h"
#include "results/store/read.h"
#include "results/store/write.h"
#include "runners/qemu/bundle.h"
#include "runners/qemu/console.h"
#include "runners/qemu/protocol.h"
#include "runners/qemu/vcpus.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/interrupt.h"
#include "util/notify.h"
#include "util/process.h"
#include "util/text.h"

/* Like fail(), where the guest is at fault. Any other failure is the host's. */
#define blame_guest(boot, ...) ((boot)->outcome = BOOT_GUEST_FAILED, fail(__VA_ARGS__))

static bool start_qemu(const struct boot *boot, struct strings *words, pid_t *pid)
{
    const struct guest *guest = boot->guest;
    const int console = fileno(boot->console);
    struct process process = {
        .search_path = true,
        .redirects = {{STDIN_FILENO, PROCESS_DEV_NULL},
                      {STDOUT_FILENO, console},
                      {STDERR_FILENO, console}},
        .redirect_count = 3,
    };
    if (guest->vcpus)
        return vcpus_start_pinned(guest->vcpus, &process, words, boot->timeout_s, pid);
    process.argv = strings_vector(words);
    return process_start(&process, pid);
}

static bool run_qemu(struct boot *boot, FILE *channel)
{
    const struct guest *guest = boot->guest;
    g_auto(auto_strings) words = {0};
    guest_command_line(guest, file_path_of(boot->initramfs), file_path_of(channel), &words);
    pid_t pid;
    if (!start_qemu(boot, &words, &pid))
        return guest_lacks_qemu(guest);
    int status = -1;
    if (process_wait(pid, words.items[0], boot->timeout_s, &status))
        return status == 0 || fail("%s %s", words.items[0], process_describe(status));
    return status != -1 &&
           blame_guest(boot, "the guest hung, or needs a longer --timeout: %s", fail_message());
}

static bool read_answer(struct boot *boot, FILE *channel)
{
    const size_t size = guest_channel_size(boot->guest);
    char *memory = mmap(NULL, size, PROT_READ, MAP_SHARED, fileno(channel), 0);
    if (memory == MAP_FAILED)
        return fail_errno("cannot read the guest's answer");
    const bool read = (bundle_is_present(memory, size) ||
                       blame_guest(boot, "the guest stopped without a result")) &&
                      (bundle_read(boot->answer, memory, size) ||
                       blame_guest(boot, "the guest's answer is damaged: %s", fail_message()));
    munmap(memory, size);
    return read;
}

static bool get_answer(struct boot *boot)
{
    g_autoptr(FILE) channel = file_shared();
    if (!channel || !(boot->console = file_shared()))
        return false;
    if (ftruncate(fileno(channel), (off_t)guest_channel_size(boot->guest)) != 0)
        return fail_errno("cannot make room for the guest's answer");
    if (!run_qemu(boot, channel) || !read_answer(boot, channel))
        return false;
    const char *trouble = bundle_text(boot->answer, ANSWER_TROUBLE);
    if (*trouble)
        return blame_guest(boot, "in the guest, %s", trouble);
    g_autofree char *console = console_read(boot->console);
    return !console_panic(console) || blame_guest(boot, "the guest panicked after it had measured");
}

static bool write_files(struct boot *boot, const char *folder)
{
    for (struct bundle_entry entry = {0}; bundle_next(boot->answer, &entry);) {
        if (!g_str_has_prefix(entry.name, ANSWER_FILE))
            continue;
        const char *name = entry.name + strlen(ANSWER_FILE);
        if (!*name || *name == '.' || strchr(name, '/'))
            return blame_guest(boot, "the guest sent a file named '%s'", name);
        if (!file_write(text_of("%s/%s", folder, name), entry.data, entry.size))
            return false;
    }
    return true;
}

/*
 * An option may hold a path, a disk's id or a secret. So a long value gives way to a few digits of
 * its hash, which tell two apart and are too few to test a guess.
 */
static const char *fit_to_publish(const char *option)
{
    enum { LONGEST_SWITCH = 4 };
    const size_t name = strspn(option, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-");
    const size_t kept = option[name] == '=' ? name + 1 : option[name] ? 0 : name;
    return strlen(option + kept) <= LONGEST_SWITCH
               ? option
               : text_of("%.*s#%04x", (int)kept, option, g_str_hash(option + kept) % 0xfff1);
}

/* The guest records only the options that it knows to bear on cost, but any of the user's may. */
static void add_appended(struct result *result, const char *append)
{
    g_auto(auto_strings) words = {0}, known = {0}, shown = {0};
    strings_split(&words, append, " \t\n");
    strings_split(&known, meta_get(result, "kernel.options"), " ");
    for (size_t i = 0; i < words.count; i++)
        strings_add(&shown,
                    strings_contain(&known, words.items[i]) || catalogue_lists(words.items[i])
                        ? words.items[i]
                        : fit_to_publish(words.items[i]));
    g_autofree char *appended = strings_join(&shown, " ");
    g_auto(auto_strings) own = setting_words_beyond(meta_get(result, "kernel.options"), appended);
    if (*appended)
        strings_add(&own, appended);
    g_autofree char *options = strings_join(&own, " ");
    meta_set(result, "kernel.options", "%s", options);
}

/* The host adds these, since --programs may name a build that knows nothing of them. */
static void add_meta(struct boot *boot)
{
    struct result *result = &boot->result;
    for (const struct meta_entry *entry = boot->meta; entry->key; entry++)
        meta_set(result, entry->key, "%s", entry->value);
    if (boot->guest->append)
        add_appended(result, boot->guest->append);
    if (boot->guest->exact) {
        meta_set(result, "boot.cpu_model", "%s", guest_cpu_model(boot->guest));
        meta_set(result, "boot.qemu", "%s", boot->guest->qemu_version);
    }
    if (boot->guest->vcpus)
        vcpus_record(boot->guest->vcpus, result);
    g_autofree char *findings = NULL;
    for (struct bundle_entry entry = {0}; bundle_next(boot->answer, &entry);)
        if (g_str_equal(entry.name, ANSWER_FINDING))
            text_add(&findings, " ", "%s", entry.data);
    if (findings)
        meta_set(result, BOOT_FINDINGS, "%s", findings);
}

/* The result must load and name its accelerator, so that emulated times are marked as such. */
static bool unpack_result(const char *folder, void *context)
{
    struct boot *boot = context;
    const char *accel = accel_names[boot->guest->accel];
    if (!write_files(boot, folder))
        return false;
    if (!store_load(folder, LOAD_COUNTERS, &boot->result))
        return blame_guest(boot, "the guest's result is unusable: %s", fail_message());
    if (!meta_is(&boot->result, "guest", accel))
        return fail("the guest's result does not say that it ran under %s", accel);
    add_meta(boot);
    return store_write_meta(&boot->result, folder);
}

bool boot_once(struct boot *boot)
{
    const double start = harness_seconds();
    boot->outcome = BOOT_HOST_FAILED;
    boot->answer = bundle_new();
    const bool answered = get_answer(boot);
    boot->seconds = harness_seconds() - start;
    if (answered && folder_write(boot->target, unpack_result, boot)) {
        boot->outcome = BOOT_STORED;
        return true;
    }
    if (!interrupt_came())
        return fail("%s: %s", boot->name, fail_message());
    boot->outcome = BOOT_INTERRUPTED;
    return fail("interrupted in %s", boot->name);
}

const char *boot_log_of(const char *target)
{
    return text_of("%s" BOOT_LOG_SUFFIX, target);
}

/* Only if nobody has changed it. */
static bool remove_log(const char *log)
{
    if (!console_is_own(log))
        return true;
    if (unlink(log) != 0)
        return fail_errno("cannot remove %s", log);
    notify("removed %s, which an earlier attempt left", log);
    return true;
}

bool boot_save_log(const struct boot *boot, const char *log)
{
    if (boot->outcome == BOOT_INTERRUPTED)
        return false;
    g_autofree char *cause = g_strdup(fail_message()), *text = console_read(boot->console);
    g_autofree char *folder = g_path_get_dirname(log);
    const char *panic = console_panic(text);
    if (panic)
        text_append(&cause, " (%s)", panic);
    const bool saved = folder_make(folder) && remove_log(log) && console_save(log, text, cause);
    if (saved)
        fail_set(false, "%s; the console log is %s", cause, log);
    else
        fail_set(false, "%s; %s", cause, fail_message());
    /* Where init answered, the cause lies elsewhere or is known. */
    if (panic || !bundle_next(boot->answer, &(struct bundle_entry){0}))
        console_show_end(text);
    return saved;
}

/* The log of an earlier attempt stays until this one has an outcome to put in its place. */
bool boot_or_log(struct boot *boot)
{
    if (boot_once(boot))
        return remove_log(boot_log_of(boot->target));
    boot_save_log(boot, boot_log_of(boot->target));
    return false;
}

void boot_free(struct boot *boot)
{
    if (boot->console)
        fclose(boot->console);
    if (boot->answer)
        g_string_free(boot->answer, TRUE);
    result_free(&boot->result);
}
