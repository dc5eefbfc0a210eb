#include "results/store/traces.h"

#include <fnmatch.h>
#include <jansson.h>

#include "results/ktap.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/lines.h"
#include "util/text.h"

enum { LARGEST_NOTE = 16 << 20, LARGEST_LOG = 1 << 30, LONGEST_REASON = 300 };

static bool append_line(struct input_line *line, void *text)
{
    g_string_append_c(g_string_append(text, line->text), '\n');
    return true;
}

/* NULL has set fail_message(). */
static char *read_text(const char *path)
{
    GString *text = g_string_new("");
    return g_string_free(text, !lines_read(path, LARGEST_NOTE, append_line, text));
}

static const char *first_line(const char *text)
{
    text += strspn(text, " \t\n");
    return text_of("%.*s", (int)MIN(strcspn(text, "\n"), LONGEST_REASON), text);
}

static bool read_failure(const char *path, struct traces *traces)
{
    g_autofree char *text = read_text(path);
    traces->failure = text ? first_line(text) : NULL;
    return text;
}

/* `boot` ends the log with the cause. Release 1.0 did not, so the kernel's panic stands in. */
static bool find_cause(struct input_line *line, void *cause)
{
    static const char own[] = "vdsobench: boot ";
    const char *found = text_starts_with(line->text, own) ? line->text + strlen("vdsobench: ")
                                                          : strstr(line->text, "Kernel panic");
    if (found)
        *(const char **)cause = first_line(found);
    return true;
}

/* The log is the evidence, even where a serial line has garbled the cause. */
static bool read_console(const char *path, struct traces *traces)
{
    const char *cause = "only its log is left";
    (void)lines_read(path, LARGEST_LOG, find_cause, &cause);
    traces->failure = text_of("%s; see %s", cause, file_base_name(path));
    return true;
}

static bool read_verification(const char *path, struct traces *traces)
{
    struct ktap_tally tally = {0};
    g_autofree char *text = read_text(path), *failure = text ? ktap_failure(text, &tally) : NULL;
    traces->verified = true;
    traces->checks_passed = (uint32_t)tally.passed;
    traces->verify_failure = text_intern(failure);
    return text;
}

static bool is_text(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(json_string_value(json_object_get(object, key)), text) == 0;
}

static bool take_diagnosis(const json_t *root, const char *path, struct traces *traces)
{
    const json_t *findings = json_object_get(root, "findings");
    g_autofree char *faults = NULL;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        const char *id = json_string_value(json_object_get(finding, "id"));
        if (id && is_text(finding, "severity", "fault") && strlen(faults ?: "") < LONGEST_REASON)
            text_add(&faults, " ", "%.40s", id);
    }
    const bool slow = is_text(root, "verdict", "slow");
    if (!slow && !is_text(root, "verdict", "fast") && !is_text(root, "verdict", "unknown"))
        return fail("%s has no verdict: it is not what 'doctor --format json' prints", path);
    traces->diagnosed = true;
    traces->faults = text_intern(faults ?: slow ? "slow" : NULL);
    return slow || !faults || fail("%s reports a fault, but its verdict is not slow", path);
}

static bool read_diagnosis(const char *path, struct traces *traces)
{
    g_autofree char *text = read_text(path);
    if (!text)
        return false;
    json_error_t error;
    json_t *root = json_loads(text, 0, &error);
    if (!root)
        return fail("%s:%d: the JSON is damaged or cut short: %s", path, error.line, error.text);
    const bool taken = take_diagnosis(root, path, traces);
    json_decref(root);
    return taken;
}

static const struct {
    const char *pattern;
    bool (*read)(const char *path, struct traces *traces);
} kinds[] = {
    {"failed.txt", read_failure},
    {"+([0-9]).console.log", read_console},
    {"verify.ktap", read_verification},
    {"doctor.json", read_diagnosis},
};

bool traces_read(const struct found_folder *folder, struct traces *traces)
{
    for (size_t i = 0; i < folder->names.count; i++) {
        for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
            if (fnmatch(kinds[kind].pattern, folder->names.items[i], FNM_EXTMATCH) != 0)
                continue;
            g_autofree char *path = g_build_filename(folder->path, folder->names.items[i], NULL);
            /* Opening a pipe would wait for ever. */
            if (!file_is_regular(path))
                return fail("%s is not a regular file", path);
            if (!kinds[kind].read(path, traces))
                return false;
        }
    }
    return true;
}

bool traces_are_all(const struct found_folder *folder)
{
    const struct strings *names = &folder->names;
    return names->count ==
           (size_t)strings_contain(names, "doctor.json") + strings_contain(names, "verify.ktap");
}

void traces_merge(struct traces *traces, const struct traces *more)
{
    traces->failure = traces->failure ?: more->failure;
    traces->verify_failure = traces->verify_failure ?: more->verify_failure;
    traces->checks_passed = traces->verified ? traces->checks_passed : more->checks_passed;
    traces->verified |= more->verified;
    traces->diagnosed |= more->diagnosed;
    g_auto(auto_strings) ids = {0};
    strings_split(&ids, more->faults ?: "", " ");
    for (size_t i = 0; i < ids.count; i++)
        if (!traces_have_fault(traces, ids.items[i]))
            traces->faults =
                text_of("%s%s%s", traces->faults ?: "", traces->faults ? " " : "", ids.items[i]);
}

bool traces_have_fault(const struct traces *traces, const char *id)
{
    g_auto(auto_strings) ids = {0};
    strings_split(&ids, traces->faults ?: "", " ");
    return strings_contain(&ids, id);
}
