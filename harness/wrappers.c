#include "harness/wrappers.h"

#include "results/meta.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/text.h"

enum { LONGEST_WRAPPER_NAME = 32 };

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_DIGITS "-_"
#define LEFT_OUT "..."

/* Results are read in lower case, and a name stands beside + in a condition and . in a key. */
static bool check_name(const struct wrappers *earlier, const char *name)
{
    const size_t length = strlen(name);
    if (!g_ascii_islower(*name) || strspn(name, NAME_CHARACTERS) < length ||
        length > LONGEST_WRAPPER_NAME)
        return fail("--under cannot name a condition '%s': start with a letter, and use up to %d "
                    "of a-z, 0-9, - and _",
                    name, LONGEST_WRAPPER_NAME);
    return !wrappers_find(earlier, name, length) || fail("two wrappers are named '%s'", name);
}

/* Each word ends in a NUL, so quotes and spacing count only where they change the words. */
static const char *digest_of(char *const *words)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (; *words; words++)
        g_checksum_update(sum, (const guchar *)*words, (gssize)strlen(*words) + 1);
    return text_intern(g_checksum_get_string(sum));
}

static bool take_command(struct wrapper *wrapper, const char *command)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, &error))
        return fail("--under %s: %s", wrapper->name,
                    error->code == G_SHELL_ERROR_EMPTY_STRING
                        ? "the command is empty"
                        : "the command ends within quotes or after a backslash");
    g_autofree char *program = g_find_program_in_path(*words);
    if (!program)
        return fail("--under %s: cannot find a program '%s' that may be run%s", wrapper->name,
                    *words, strchr(*words, '=') ? "; to set a variable, start with env" : "");
    wrapper->sha256 = digest_of(words);
    strings_add(&wrapper->command, program);
    for (char **word = words + 1; *word; word++)
        strings_add(&wrapper->command, *word);
    return true;
}

static bool add_wrapper(struct wrappers *wrappers, const char *word)
{
    const char *equals = strchr(word, '=');
    if (!equals)
        return fail("--under takes NAME=COMMAND, such as 'traced=strace -f', not '%s'", word);
    const char *name = text_of("%.*s", (int)(equals - word), word);
    if (!check_name(wrappers, name))
        return false;
    struct wrapper *wrapper = APPEND(wrappers->items, wrappers->count);
    *wrapper = (struct wrapper){name, .outline = wrapper_outline(word) + strlen(name) + 1};
    return take_command(wrapper, equals + 1);
}

bool wrappers_parse(const struct strings *words, struct wrappers *wrappers)
{
    for (size_t i = 0; i < words->count; i++)
        if (!add_wrapper(wrappers, words->items[i]))
            return false;
    return true;
}

void wrappers_free(struct wrappers *wrappers)
{
    for (size_t i = 0; i < wrappers->count; i++)
        strings_free(&wrappers->items[i].command);
    g_free(wrappers->items);
    *wrappers = (struct wrappers){0};
}

struct wrapper *wrappers_find(const struct wrappers *wrappers, const char *text, size_t length)
{
    for (size_t i = 0; i < wrappers->count; i++)
        if (strlen(wrappers->items[i].name) == length &&
            text_starts_with(text, wrappers->items[i].name))
            return &wrappers->items[i];
    return NULL;
}

/* Of --name=VALUE and -nVALUE the value goes too, and so do further options after one dash. */
static const char *word_outline(const char *word)
{
    int kept = 0;
    if (text_starts_with(word, "--")) {
        kept = (int)strspn(word, NAME_CHARACTERS);
        kept += word[kept] == '=';
    } else if (*word == '-' && g_ascii_isalpha(word[1])) {
        kept = 2;
    }
    return text_of("%.*s%s", kept, word, kept && !word[kept] ? "" : LEFT_OUT);
}

const char *wrapper_outline(const char *word)
{
    const char *command = strchr(word, '=') + 1, *last = "";
    g_autofree char *outline = g_strndup(word, (size_t)(command - word));
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, NULL))
        return text_intern(outline);
    text_append(&outline, "%s", file_base_name(*words));
    for (char **each = words + 1; *each; each++) {
        const char *shown = word_outline(*each);
        if (!g_str_equal(shown, LEFT_OUT) || !g_str_equal(last, LEFT_OUT))
            text_append(&outline, " %s", shown);
        last = shown;
    }
    return text_intern(outline);
}

void wrappers_record(const struct wrappers *wrappers, struct result *result)
{
    for (size_t i = 0; i < wrappers->count; i++) {
        const struct wrapper *wrapper = &wrappers->items[i];
        meta_set(result, text_of("condition.%s.wrapper", wrapper->name), "%s", wrapper->outline);
        meta_set(result, text_of("condition.%s.wrapper.sha256", wrapper->name), "%s",
                 wrapper->sha256);
    }
}
