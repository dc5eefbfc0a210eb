#include "runners/qemu/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "report/names.h"
#include "results/store/find.h"
#include "runners/qemu/boot.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/notify.h"
#include "util/stage.h"
#include "util/text.h"

#define ID "experiment"

enum { LARGEST_RECORD = 1 << 20, DIFFERENCES_NAMED = 6 };

const char *const ledger_sides[SIDES] = {"base", "new"};

static const char *path_in(const struct ledger *ledger, const char *name)
{
    g_autofree char *path = g_build_filename(ledger->folder, name, NULL);
    return text_intern(path);
}

const char *ledger_side(const struct ledger *ledger, int side)
{
    return path_in(ledger, ledger_sides[side]);
}

const char *ledger_boot(const struct ledger *ledger, int side, unsigned number)
{
    return text_of("%s/%u", ledger_side(ledger, side), number);
}

static const char *free_name_aside(const struct ledger *ledger, int side, const char *name)
{
    const char *path = NULL;
    for (unsigned attempt = 1; !path || access(path, F_OK) == 0; attempt++)
        path = path_in(ledger, text_of(EXPERIMENT_ASIDE "/%s-%s%s", ledger_sides[side],
                                       attempt > 1 ? text_of("try%u-", attempt) : "", name));
    return path;
}

const char *ledger_log(const struct ledger *ledger, int side, unsigned number, bool counts)
{
    const char *name = text_of("%u" BOOT_LOG_SUFFIX, number);
    const char *own = text_of("%s/%s", ledger_side(ledger, side), name);
    return counts && access(own, F_OK) != 0 ? own : free_name_aside(ledger, side, name);
}

static bool list_if_present(const char *folder, struct strings *names)
{
    return !folder_exists(folder) || folder_list(folder, names);
}

bool ledger_list_aside(const struct ledger *ledger, struct strings *paths)
{
    g_auto(auto_strings) names = {0};
    const char *aside = path_in(ledger, EXPERIMENT_ASIDE);
    const bool listed = list_if_present(aside, &names);
    for (size_t i = 0; i < names.count; i++)
        strings_add_printf(paths, "%s/%s", aside, names.items[i]);
    return listed;
}

static const char *set_aside(const struct ledger *ledger, int side, const char *name)
{
    const char *from = text_of("%s/%s", ledger_side(ledger, side), name);
    const char *to = free_name_aside(ledger, side, name);
    const bool moved = folder_make(path_in(ledger, EXPERIMENT_ASIDE)) &&
                       (rename(from, to) == 0 || fail_errno("cannot move %s to %s", from, to));
    return moved ? text_of("moved %s to %s", from, to) : NULL;
}

static bool is_boot(const char *name)
{
    return !name[strspn(name, G_CSET_DIGITS)];
}

/* A boot that were paired with one of hours later would take the drift for a difference. */
static bool count_pairs(struct ledger *ledger, const struct strings names[SIDES])
{
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < names[side].count; i++) {
            const char *name = names[side].items[i];
            const bool is_paired = strings_contain(&names[!side], name);
            ledger->pairs += side == BASE && is_boot(name) && is_paired;
            if (!is_boot(name) || is_paired)
                continue;
            const char *moved = set_aside(ledger, side, name);
            if (!moved)
                return false;
            notify("%s: the two boots of a pair must follow each other", moved);
        }
    }
    return true;
}

static const char *value_in(const struct strings *lines, const char *name)
{
    for (size_t i = 0; i < lines->count; i++)
        if (text_starts_with(lines->items[i], text_of("%s\t", name)))
            return lines->items[i] + strlen(name) + 1;
    return NULL;
}

/* A value that holds a '#' ends in a digest, which would tell a reader nothing. */
static const char *former_value(const char *value)
{
    const int shown = value ? (int)strcspn(value, "#") : 0;
    return shown ? text_of(" (it was %.*s%s)", shown, value, value[shown] ? "..." : "") : "";
}

static void add_differences(struct strings *differences, const struct strings *lines,
                            const struct strings *others, const struct strings *recorded)
{
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i], *name = text_of("%.*s", (int)strcspn(line, "\t"), line);
        if (!strings_contain(others, line) && !g_str_equal(name, ID))
            strings_add_once(differences,
                             text_of("%s%s", name, former_value(value_in(recorded, name))));
    }
}

/* Sets the id if the record is of this design, and else lists what differs. */
static bool read_record(struct ledger *ledger, const struct strings *design,
                        struct strings *differences)
{
    const char *path = path_in(ledger, EXPERIMENT_RECORD);
    g_autofree char *text = file_read(path, LARGEST_RECORD, NULL);
    if (!text)
        return false;
    g_auto(auto_strings) recorded = {0};
    strings_split(&recorded, text, "\n");
    add_differences(differences, design, &recorded, &recorded);
    add_differences(differences, &recorded, design, &recorded);
    ledger->id = text_intern(value_in(&recorded, ID));
    return ledger->id || fail("%s is not the record of an experiment", path);
}

static bool write_record(struct ledger *ledger, const struct strings *design)
{
    ledger->id = text_of("%08x%08x", g_random_int(), g_random_int());
    g_autofree char *lines = strings_join(design, "\n");
    g_autofree char *text = g_strdup_printf(ID "\t%s\n%s\n", ledger->id, lines);
    g_auto(auto_stage) stage = {0};
    return stage_open(&stage, ledger->folder, NULL) &&
           file_write(text_of("%s/" EXPERIMENT_RECORD, stage.files), text, strlen(text)) &&
           stage_move(&stage, EXPERIMENT_RECORD, ledger->folder);
}

/* Where no boot has finished, a mistake in the command can be mended in the same folder. */
static bool start_afresh(struct ledger *ledger, const struct strings *design,
                         const struct strings names[SIDES], const struct strings *differences)
{
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < names[side].count; i++)
            if (!g_str_has_suffix(names[side].items[i], BOOT_LOG_SUFFIX))
                return fail("%s holds another experiment, which differs in %s: repeat its "
                            "command, or name a new folder",
                            ledger->folder, names_short_list(differences, DIFFERENCES_NAMED));
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < names[side].count; i++)
            if (!set_aside(ledger, side, names[side].items[i]))
                return false;
    return write_record(ledger, design);
}

static bool resume(struct ledger *ledger, const struct strings *design)
{
    g_auto(auto_strings) differences = {0}, base = {0}, new = {0};
    if (!read_record(ledger, design, &differences) ||
        !list_if_present(ledger_side(ledger, BASE), &base) ||
        !list_if_present(ledger_side(ledger, NEW), &new))
        return false;
    const struct strings names[SIDES] = {base, new};
    return differences.count ? start_afresh(ledger, design, names, &differences)
                             : count_pairs(ledger, names);
}

/* The lock goes with the process, however that ends. */
static bool lock_folder(struct ledger *ledger)
{
    ledger->lock = open(ledger->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (ledger->lock >= 0 && flock(ledger->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    return errno == EWOULDBLOCK ? fail("another vdsobench is writing %s", ledger->folder)
                                : fail_errno("cannot lock %s", ledger->folder);
}

bool ledger_open(struct ledger *ledger, const char *folder, const struct strings *design)
{
    ledger->folder = folder;
    if (!folder_make(folder) || !lock_folder(ledger))
        return false;
    if (file_is_regular(path_in(ledger, EXPERIMENT_RECORD)))
        return resume(ledger, design);
    return folder_write(folder, NULL, NULL) && write_record(ledger, design);
}

void ledger_close(struct ledger *ledger)
{
    if (ledger->lock >= 0)
        close(ledger->lock);
    ledger->lock = -1;
}
