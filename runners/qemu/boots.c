#include "runners/qemu/boots.h"

#include "report/names.h"
#include "results/meta.h"
#include "runners/qemu/bundle.h"
#include "runners/qemu/commentary.h"
#include "runners/qemu/console.h"
#include "runners/qemu/initramfs.h"
#include "runners/qemu/protocol.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/interrupt.h"
#include "util/notify.h"
#include "util/stage.h"
#include "util/text.h"
#include "util/tree.h"

struct boots {
    const struct guest *guest;
    FILE *initramfs;
    const char *folder;
    unsigned count;
    struct strings said;
};

static const char *target_in(const char *folder, unsigned number)
{
    return text_of("%s%s%u", folder, g_str_has_suffix(folder, "/") ? "" : "/", number);
}

static void print_table(const struct boot *boot)
{
    console_print(stdout, "", bundle_text(boot->answer, ANSWER_OUTPUT));
    fflush(stdout);
    for (struct bundle_entry entry = {0}; bundle_next(boot->answer, &entry);)
        if (g_str_equal(entry.name, ANSWER_FINDING))
            notify("%s: %s exited with 1", boot->name, entry.data);
}

static enum exit_status take_boot(struct boots *boots, unsigned number)
{
    const struct meta_entry meta[] = {
        {"boot.number", text_of("%u", number)}, {"boot.count", text_of("%u", boots->count)}, {0}};
    g_auto(auto_boot) boot = {.guest = boots->guest,
                              .initramfs = boots->initramfs,
                              .target = target_in(boots->folder, number),
                              .name = text_of("boot %u", number),
                              .meta = meta,
                              .timeout_s = boots->guest->timeout_s};
    if (!boot_or_log(&boot))
        return EXIT_TROUBLE;
    if (boots->count == 1)
        print_table(&boot);
    else
        notify("%s of %u: %s", boot.name, boots->count, commentary_line(&boot, NULL));
    commentary_pass_on(&boot, "guest: ", &boots->said);
    return *meta_get(&boot.result, BOOT_FINDINGS) ? EXIT_FINDING : EXIT_FINE;
}

/* Whether the folder holds nothing but the log of a first boot that failed. Stages do not count. */
static bool is_failed_attempt(const char *folder)
{
    const char *log = boot_log_of(target_in(folder, 1));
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
    if (!interrupt_catch() || !initramfs || !initramfs_write(guest, initramfs, NULL) ||
        !check_folder(folder))
        return EXIT_TROUBLE;
    notify("%s of %s %s", names_count(count, "boot"), file_base_name(guest->kernel),
           commentary_accel(guest));
    struct boots boots = {guest, initramfs, folder, count, {0}};
    enum exit_status worst = EXIT_FINE;
    for (unsigned number = 1; number <= count && worst != EXIT_TROUBLE; number++) {
        const enum exit_status status = take_boot(&boots, number);
        worst = MAX(worst, status);
    }
    strings_free(&boots.said);
    if (worst != EXIT_TROUBLE && count == 1)
        notify("the result is in %s", target_in(folder, 1));
    else if (worst != EXIT_TROUBLE)
        notify("the results are in %s", folder);
    return worst;
}
