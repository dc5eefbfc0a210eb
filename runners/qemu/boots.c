#include "runners/qemu/boots.h"
#include <sys/mman.h>
#include <unistd.h>

#include "results/meta.h"
#include "results/store/read.h"
#include "runners/qemu/bundle.h"
#include "runners/qemu/initramfs.h"
#include "runners/qemu/memory_file.h"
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
    const char *initramfs;
    unsigned long long number;
    char *target;
    struct memory_file channel, console;
    struct bundle answer;
};

static bool write_bytes(const char *path, const char *bytes, size_t size)
{
    FILE *file = file_create(path);
    if (!file)
        return false;
    fwrite(bytes, 1, size, file);
    return file_close(file, path);
}

/* The console's text, without the carriage returns of a serial line. */
static char *read_console(const struct boot *boot)
{
    size_t size, kept = 0;
    char *text = file_read(boot->console.path, CONSOLE_LIMIT, &size);
    if (!text)
        return g_strdup("");
    for (size_t i = 0; i < size; i++)
        if (text[i] != '\r' && text[i] != '\0')
            text[kept++] = text[i];
    text[kept] = '\0';
    return text;
}

/* What a guest wrote reaches the terminal without its control characters. */
static void print_lines(FILE *out, const char *prefix, const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, "\n");
        char *line = g_strndup(text, length);
        char *visible = text_printable(line);
        /* Where the guest kept its result would only mislead. */
        if (!g_str_has_suffix(line, GUEST_RESULT))
            fprintf(out, "%s%s\n", prefix, visible);
        free(visible);
        free(line);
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

/* Adds to fail_message() what the console knows. A guest that could answer has said it all. */
static void keep_console(const struct boot *boot, const char *folder)
{
    char *cause = g_strdup(fail_message());
    char *text = read_console(boot);
    if (!*bundle_text(&boot->answer, ANSWER_TROUBLE))
        print_lines(stderr, "  | ", last_lines(text, CONSOLE_LINES_SHOWN));
    const char *panic = strstr(text, "Kernel panic");
    if (panic)
        text_append(&cause, " (%.*s)", (int)strcspn(panic, "\n"), panic);
    char *log = g_strdup_printf("%s.console.log", boot->target);
    if (*text && folder_make(folder) && write_bytes(log, text, strlen(text)))
        text_append(&cause, "; the console log is %s", log);
    else if (*text)
        text_append(&cause, "; %s", fail_message());
    fail_set(false, "boot %llu: %s", boot->number, cause);
    free(log);
    free(text);
    free(cause);
}

static bool run_qemu(const struct boot *boot)
{
    const struct guest *guest = boot->guest;
    struct strings words = {0};
    guest_command_line(guest, boot->initramfs, boot->channel.path, &words);
    int status = -1;
    bool ended = process_run(strings_vector(&words), NULL, boot->console.descriptor,
                             boot->console.descriptor, guest->timeout_s, &status);
    if (ended)
        ended = status == 0 || fail("%s %s", words.items[0], process_describe(status));
    else if (status != -1 && WIFSIGNALED(status))
        fail_set(false, "the guest hung, or needs a longer --timeout: %s", fail_message());
    else if (!guest->qemu)
        fail_set(false, "%s; Debian's package is %s", fail_message(), guest->architecture->package);
    strings_free(&words);
    return ended;
}

static bool read_answer(struct boot *boot)
{
    const size_t size = guest_channel_size(boot->guest);
    char *memory = mmap(NULL, size, PROT_READ, MAP_SHARED, boot->channel.descriptor, 0);
    if (memory == MAP_FAILED)
        return fail_errno("cannot read the guest's answer");
    const bool read =
        (bundle_is_present(memory, size) || fail("the guest stopped without a result")) &&
        (bundle_read(&boot->answer, memory, size) ||
         fail("the guest's answer is damaged: %s", fail_message()));
    munmap(memory, size);
    return read;
}

static bool get_answer(struct boot *boot)
{
    if (!memory_file_open(&boot->channel) || !memory_file_open(&boot->console))
        return false;
    if (ftruncate(boot->channel.descriptor, (off_t)guest_channel_size(boot->guest)) != 0)
        return fail_errno("cannot make room for the guest's answer");
    if (!run_qemu(boot) || !read_answer(boot))
        return false;
    const char *trouble = bundle_text(&boot->answer, ANSWER_TROUBLE);
    return !*trouble || fail("in the guest, %s", trouble);
}

static bool unpack_file(const struct parcel *parcel, const char *folder)
{
    const char *name = parcel->name + strlen(ANSWER_FILE);
    if (!*name || *name == '.' || strchr(name, '/'))
        return fail("the guest sent a file named '%s'", name);
    char *path = g_build_filename(folder, name, NULL);
    const bool written = write_bytes(path, parcel->data, parcel->size);
    free(path);
    return written;
}

/* Emulated times must never pass for real ones, whichever build ran in the guest. */
static bool check_result(const struct boot *boot, const char *folder)
{
    const char *accel = accel_names[boot->guest->accel];
    struct result result = {0};
    const bool sound = (store_load(folder, LOAD_COUNTERS, &result) ||
                        fail("the guest's result is unusable: %s", fail_message())) &&
                       (g_str_equal(meta_get(&result, "guest"), accel) ||
                        fail("the guest's result does not say that it ran under %s", accel));
    result_free(&result);
    return sound;
}

static bool store_result(const struct boot *boot)
{
    struct staged_folder staged;
    bool stored = folder_stage(&staged, boot->target);
    for (struct parcel parcel = {0}; stored && bundle_next(&boot->answer, &parcel);)
        stored =
            !g_str_has_prefix(parcel.name, ANSWER_FILE) || unpack_file(&parcel, staged.temporary);
    stored = stored && check_result(boot, staged.temporary) && folder_publish(&staged);
    folder_discard(&staged);
    return stored;
}

static enum exit_status relay(const struct boot *boot)
{
    enum exit_status status = EXIT_FINE;
    print_lines(stdout, "", bundle_text(&boot->answer, ANSWER_OUTPUT));
    fflush(stdout);
    for (struct parcel parcel = {0}; bundle_next(&boot->answer, &parcel);) {
        if (g_str_equal(parcel.name, ANSWER_MESSAGES))
            print_lines(stderr, "guest: ", parcel.data);
        if (g_str_equal(parcel.name, ANSWER_FINDING)) {
            notify("boot %llu: %s exited with 1", boot->number, parcel.data);
            status = EXIT_FINDING;
        }
    }
    notify("the result is in %s", boot->target);
    return status;
}

static enum exit_status boot_once(struct boot *boot, const char *folder)
{
    enum exit_status status = EXIT_TROUBLE;
    boot->target =
        g_strdup_printf("%s%s%llu", folder, g_str_has_suffix(folder, "/") ? "" : "/", boot->number);
    const bool answered = get_answer(boot);
    if (answered && store_result(boot))
        status = relay(boot);
    else if (interrupt_came())
        fail_set(false, "interrupted in boot %llu", boot->number);
    else if (!answered)
        keep_console(boot, folder);
    free(boot->answer.bytes);
    free(boot->target);
    memory_file_close(&boot->console);
    memory_file_close(&boot->channel);
    return status;
}

/* Finds out before the first boot whether its result could be kept. */
static bool is_usable(const char *folder)
{
    struct staged_folder staged;
    const bool usable = folder_stage(&staged, folder);
    folder_discard(&staged);
    return usable;
}

enum exit_status boots_run(const struct guest *guest, uint64_t count, const char *folder)
{
    struct memory_file initramfs = {0};
    const bool ready = interrupt_catch() && memory_file_open(&initramfs) &&
                       initramfs_write(guest, initramfs.path) && is_usable(folder);
    enum exit_status worst = ready ? EXIT_FINE : EXIT_TROUBLE;
    for (uint64_t number = 1; number <= count && worst != EXIT_TROUBLE; number++) {
        struct boot boot = {.guest = guest, .initramfs = initramfs.path, .number = number};
        notify("boot %llu of %llu: %s under %s", boot.number, (unsigned long long)count,
               file_base_name(guest->kernel),
               guest->accel == ACCEL_KVM ? "KVM" : "software emulation, where times mean nothing");
        const enum exit_status status = boot_once(&boot, folder);
        worst = status > worst ? status : worst;
    }
    memory_file_close(&initramfs);
    return worst;
}
