#include "runners/qemu/boots.h"

#include <sys/mman.h>
#include <unistd.h>

#include "results/meta.h"
#include "results/store/read.h"
#include "runners/qemu/bundle.h"
#include "runners/qemu/initramfs.h"
#include "runners/qemu/protocol.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/interrupt.h"
#include "util/notify.h"
#include "util/process.h"
#include "util/text.h"

enum { CONSOLE_LIMIT = 1 << 30, CONSOLE_LINES_SHOWN = 30 };

struct boot {
    const struct guest *guest;
    unsigned number;
    const char *target;
    FILE *initramfs, *channel, *console;
    GString *answer;
};

/* The console's text, without the carriage returns of a serial line. */
static char *read_console(const struct boot *boot)
{
    size_t size, kept = 0;
    char *text =
        boot->console ? file_read(file_path_of(boot->console), CONSOLE_LIMIT, &size) : NULL;
    if (!text)
        return g_strdup("");
    for (size_t i = 0; i < size; i++)
        if (text[i] != '\r' && text[i] != '\0')
            text[kept++] = text[i];
    text[kept] = '\0';
    return text;
}

/* Prints a guest's text with its control characters made visible. */
static void print_lines(FILE *out, const char *prefix, const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strndup(text, length), *visible = text_printable(line);
        /* That path exists only inside the guest. */
        if (!g_str_has_suffix(line, GUEST_RESULT))
            fprintf(out, "%s%s\n", prefix, visible);
        text += length + (text[length] == '\n');
    }
}

static const char *last_lines(const char *text, int count)
{
    const char *start = text + strlen(text);
    while (start > text && (start[-1] != '\n' || count-- > 0))
        start--;
    return start;
}

/* Saves the console, and adds its panic to fail_message(). Shows it unless init gave a reason. */
static void keep_console(const struct boot *boot, const char *folder)
{
    g_autofree char *cause = g_strdup(fail_message()), *text = read_console(boot);
    if (!*bundle_text(boot->answer, ANSWER_TROUBLE))
        print_lines(stderr, "  | ", last_lines(text, CONSOLE_LINES_SHOWN));
    const char *panic = strstr(text, "Kernel panic");
    if (panic)
        text_append(&cause, " (%.*s)", (int)strcspn(panic, "\n"), panic);
    const char *log = text_of("%s.console.log", boot->target);
    if (*text && folder_make(folder) && file_write(log, text, strlen(text)))
        text_append(&cause, "; the console log is %s", log);
    else if (*text)
        text_append(&cause, "; %s", fail_message());
    fail_set(false, "boot %u: %s", boot->number, cause);
}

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
    return !*trouble || fail("in the guest, %s", trouble);
}

/* The result must load and name its accelerator, so that emulated times are marked as such. */
static bool unpack_result(const char *folder, void *context)
{
    const struct boot *boot = context;
    for (struct bundle_entry entry = {0}; bundle_next(boot->answer, &entry);) {
        if (!g_str_has_prefix(entry.name, ANSWER_FILE))
            continue;
        const char *name = entry.name + strlen(ANSWER_FILE);
        if (!*name || *name == '.' || strchr(name, '/'))
            return fail("the guest sent a file named '%s'", name);
        if (!file_write(text_of("%s/%s", folder, name), entry.data, entry.size))
            return false;
    }
    struct result result;
    if (!store_load(folder, LOAD_COUNTERS, &result))
        return fail("the guest's result is unusable: %s", fail_message());
    const char *accel = accel_names[boot->guest->accel];
    const bool is_marked = meta_is(&result, "guest", accel);
    result_free(&result);
    return is_marked || fail("the guest's result does not say that it ran under %s", accel);
}

static enum exit_status print_answer(const struct boot *boot)
{
    enum exit_status status = EXIT_FINE;
    print_lines(stdout, "", bundle_text(boot->answer, ANSWER_OUTPUT));
    fflush(stdout);
    for (struct bundle_entry entry = {0}; bundle_next(boot->answer, &entry);) {
        if (g_str_equal(entry.name, ANSWER_MESSAGES))
            print_lines(stderr, "guest: ", entry.data);
        if (g_str_equal(entry.name, ANSWER_FINDING)) {
            notify("boot %u: %s exited with 1", boot->number, entry.data);
            status = EXIT_FINDING;
        }
    }
    notify("the result is in %s", boot->target);
    return status;
}

static enum exit_status boot_once(struct boot *boot, const char *folder)
{
    const bool answered = boot->channel && boot->console && get_answer(boot);
    if (answered && folder_write(boot->target, unpack_result, boot))
        return print_answer(boot);
    if (interrupt_came())
        fail_set(false, "interrupted in boot %u", boot->number);
    else if (!answered)
        keep_console(boot, folder);
    return EXIT_TROUBLE;
}

enum exit_status boots_run(const struct guest *guest, unsigned count, const char *folder)
{
    g_autoptr(FILE) initramfs = file_shared();
    const bool ready = interrupt_catch() && initramfs && initramfs_write(guest, initramfs) &&
                       folder_write(folder, NULL, NULL);
    enum exit_status worst = ready ? EXIT_FINE : EXIT_TROUBLE;
    for (unsigned number = 1; number <= count && worst != EXIT_TROUBLE; number++) {
        notify("boot %u of %u: %s under %s", number, count, file_base_name(guest->kernel),
               guest->accel == ACCEL_KVM ? "KVM" : "software emulation, where times mean nothing");
        const char *target =
            text_of("%s%s%u", folder, g_str_has_suffix(folder, "/") ? "" : "/", number);
        g_autoptr(FILE) channel = file_shared(), console = file_shared();
        g_autoptr(GString) answer = bundle_new();
        struct boot boot = {guest, number, target, initramfs, channel, console, answer};
        const enum exit_status status = boot_once(&boot, folder);
        worst = MAX(worst, status);
    }
    return worst;
}
