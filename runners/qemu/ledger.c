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
#include "util/stage.h"
#include "util/text.h"

#define ID "experiment"

enum { LARGEST_RECORD = 1 << 20, DIFFERENCES_NAMED = 6 };

const char *ledger_series(const struct ledger *ledger, const char *series)
{
    g_autofree char *path = g_build_filename(ledger->folder, series, NULL);
    return text_intern(path);
}

static const char *record_of(const struct ledger *ledger)
{
    return ledger_series(ledger, EXPERIMENT_RECORD);
}

const char *ledger_boot(const struct ledger *ledger, const char *series, unsigned number)
{
    return text_of("%s/%u", ledger_series(ledger, series), number);
}

bool ledger_list(const struct ledger *ledger, const char *series, struct strings *names)
{
    const char *folder = ledger_series(ledger, series);
    return !folder_exists(folder) || folder_list(folder, names);
}

const char *ledger_path_aside(const struct ledger *ledger, const char *series, const char *name)
{
    const char *path = NULL;
    for (unsigned attempt = 1; !path || access(path, F_OK) == 0; attempt++)
        path = text_of("%s/%s-%s%s", ledger_series(ledger, EXPERIMENT_ASIDE), series,
                       attempt > 1 ? text_of("try%u-", attempt) : "", name);
    return path;
}

const char *ledger_set_aside(const struct ledger *ledger, const char *series, const char *name)
{
    const char *from = text_of("%s/%s", ledger_series(ledger, series), name);
    const char *to = ledger_path_aside(ledger, series, name);
    const bool moved = folder_make(ledger_series(ledger, EXPERIMENT_ASIDE)) &&
                       (rename(from, to) == 0 || fail_errno("cannot move %s to %s", from, to));
    return moved ? text_of("moved %s to %s", from, to) : NULL;
}

bool ledger_list_aside(const struct ledger *ledger, struct strings *paths)
{
    g_auto(auto_strings) names = {0};
    const bool listed = ledger_list(ledger, EXPERIMENT_ASIDE, &names);
    for (size_t i = 0; i < names.count; i++)
        strings_add_printf(paths, "%s/%s", ledger_series(ledger, EXPERIMENT_ASIDE), names.items[i]);
    return listed;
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
    const char *path = record_of(ledger);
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

/* Adds every entry of every series: its name to `names`, and its series' to `series`. */
static bool list_entries(const struct ledger *ledger, struct strings *series, struct strings *names)
{
    g_auto(auto_strings) folders = {0};
    bool listed = folder_list(ledger->folder, &folders);
    for (size_t i = 0; listed && i < folders.count; i++) {
        const char *folder = folders.items[i];
        listed = g_str_equal(folder, EXPERIMENT_ASIDE) || ledger_list(ledger, folder, names);
        while (series->count < names->count)
            strings_add(series, folder);
    }
    return listed;
}

/* Where no boot has finished, a mistake in the command can be mended in the same folder. */
static bool start_afresh(struct ledger *ledger, const struct strings *design,
                         const struct strings *differences)
{
    g_auto(auto_strings) series = {0}, names = {0};
    if (!list_entries(ledger, &series, &names))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (!g_str_has_suffix(names.items[i], BOOT_LOG_SUFFIX))
            return fail("%s holds another experiment, which differs in %s: repeat its command, or "
                        "name a new folder",
                        ledger->folder, names_short_list(differences, DIFFERENCES_NAMED));
    for (size_t i = 0; i < names.count; i++)
        if (!ledger_set_aside(ledger, series.items[i], names.items[i]))
            return false;
    return write_record(ledger, design);
}

static bool resume(struct ledger *ledger, const struct strings *design)
{
    g_auto(auto_strings) differences = {0};
    return read_record(ledger, design, &differences) &&
           (!differences.count || start_afresh(ledger, design, &differences));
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
    if (file_is_regular(record_of(ledger)))
        return resume(ledger, design);
    return folder_write(folder, NULL, NULL) && write_record(ledger, design);
}

void ledger_close(struct ledger *ledger)
{
    if (ledger->lock >= 0)
        close(ledger->lock);
    ledger->lock = -1;
}
