#include "harness/profile/syntax.h"

#include "util/fail.h"
#include "util/file.h"
#include "util/lines.h"
#include "util/memory.h"
#include "util/text.h"

#define DIGITS "0123456789"

/* Jansson's integers are signed, so a number that may not fit is handed to it as a string. */
enum { LONG_NUMBER = 19 };

/* The length of the string, number or single character at `text`. */
static size_t token_length(const char *text)
{
    if (*text != '"')
        return strspn(text, DIGITS "+-.eE") ?: 1;
    size_t length = 1;
    while (text[length] && text[length] != '"')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == '"');
}

static bool take_line(struct input_line *line, void *text)
{
    for (const char *at = line->text; *at;) {
        const size_t length = token_length(at);
        const char *quote = length >= LONG_NUMBER && strspn(at, DIGITS) == length ? "\"" : "";
        g_string_append(text, quote);
        g_string_append_len(text, at, (gssize)length);
        g_string_append(text, quote);
        at += length;
    }
    g_string_append_c(text, '\n');
    return true;
}

static const char *other_format(const char *text)
{
    if (!*text)
        return "empty";
    if (strstr(text, "pseudo filter code"))
        return "libseccomp's pseudo filter code";
    return strstr(text, "defaultAction:") ? "YAML" : NULL;
}

/* What a profile that was copied from a page may have in it, by its first character. */
static const char *stray_text(char first)
{
    if (first == '/' || first == '#')
        return "a comment, which JSON does not allow";
    return first == '`' || first == '~' ? "a code fence, which is no part of the profile" : NULL;
}

static void refuse_start(const char *path, const char *text, const char *start)
{
    const char *format = other_format(start);
    int line = 1;
    for (; text < start; text++)
        line += *text == '\n';
    if (!format && stray_text(*start))
        fail_set(false, "%s:%d: invalid JSON: %s", path, line, stray_text(*start));
    else
        fail_set(false, "%s is %s; give a profile as JSON, or as seccomp_export_bpf() writes it",
                 path, format ?: text_of("no JSON object, as line %d does not start with {", line));
}

json_t *syntax_parse(const char *path, char *bytes, size_t size)
{
    g_autoptr(GString) text = g_string_new("");
    g_autoptr(FILE) file = size ? memory_require(fmemopen(bytes, size, "r")) : NULL;
    if (file && !lines_read_stream(file, path, size, take_line, text))
        return NULL;
    const char *start = text->str + strspn(text->str, " \t\n");
    if (*start != '{') {
        refuse_start(path, text->str, start);
        return NULL;
    }
    json_error_t error;
    json_t *root = json_loads(text->str, JSON_REJECT_DUPLICATES, &error);
    if (root)
        return root;
    /* Jansson quotes the token at which it stopped. */
    const char *near = strstr(error.text, " near '");
    const char *stray = near ? stray_text(near[strlen(" near '")]) : NULL;
    fail_set(false, "%s:%d: invalid JSON: %s", path, error.line, stray ?: error.text);
    return NULL;
}

static json_t *find(json_t *object, const char *key)
{
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) if (g_ascii_strcasecmp(name, key) == 0) return value;
    return NULL;
}

json_t *syntax_get(json_t *object, const char *key)
{
    json_t *value = find(object, key);
    return json_is_null(value) ? NULL : value;
}

const char *syntax_text(json_t *object, const char *key)
{
    return json_string_value(syntax_get(object, key)) ?: "";
}

static bool to_number(const json_t *value, uint64_t *number)
{
    if (json_string_length(value) >= LONG_NUMBER)
        return text_to_uint64(json_string_value(value), number);
    *number = (uint64_t)json_integer_value(value);
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

uint64_t syntax_number(json_t *object, const char *key)
{
    uint64_t number;
    return to_number(syntax_get(object, key), &number) ? number : 0;
}

bool syntax_list_has(json_t *texts, const char *text)
{
    for (size_t i = 0; i < json_array_size(texts); i++)
        if (g_strcmp0(json_string_value(json_array_get(texts, i)), text) == 0)
            return true;
    return false;
}

static const char *number_wanted(const json_t *value, unsigned most)
{
    const bool is_quoted = json_is_string(value) && json_string_length(value) < LONG_NUMBER;
    return text_of("a whole number from 0 to %s%s", most ? text_of("%u", most) : "2^64 - 1",
                   is_quoted             ? ", without quotes"
                   : json_is_real(value) ? ", without a point or an exponent"
                                         : "");
}

/* NULL, or what the value should have been. */
static const char *mismatch(const json_t *value, const struct syntax_key *key)
{
    if (key->type == SYNTAX_NUMBER)
        return to_number(value, &(uint64_t){0}) ? NULL : number_wanted(value, key->most);
    bool all_text = json_is_array(value);
    for (size_t i = 0; i < json_array_size(value); i++)
        all_text &= json_is_string(json_array_get(value, i));
    const struct {
        bool fits;
        const char *wanted;
    } types[] = {
        [SYNTAX_ANY] = {true, NULL},
        [SYNTAX_TEXT] = {json_is_string(value), "a string"},
        [SYNTAX_TEXTS] = {all_text, "a list of strings"},
        [SYNTAX_LIST] = {json_is_array(value), "a list"},
        [SYNTAX_OBJECT] = {json_is_object(value), "an object"},
    };
    return types[key->type].fits ? NULL : types[key->type].wanted;
}

/* Whether so many letters added, dropped, changed or swapped make one word of the other. */
static bool is_within(const char *a, const char *b, size_t edits)
{
    for (; *a && g_ascii_tolower(*a) == g_ascii_tolower(*b); a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= edits;
    return edits-- && (is_within(a + 1, b, edits) || is_within(a, b + 1, edits) ||
                       is_within(a + 1, b + 1, edits) ||
                       (a[0] == b[1] && a[1] == b[0] && is_within(a + 2, b + 2, edits)));
}

/* The known key that `name` is, or else most resembles: by its spelling, or by its start. */
static const struct syntax_key *nearest_key(const struct syntax_key *keys, const char *name)
{
    enum { MOST_EDITS = 2, LETTERS_PER_EDIT = 3, SAME_START = 3 };
    for (size_t edits = 0; edits <= MOST_EDITS; edits++)
        for (const struct syntax_key *key = keys; key->name; key++)
            if (edits <= MAX(strlen(key->name) / LETTERS_PER_EDIT, 1) &&
                is_within(name, key->name, edits))
                return key;
    for (const struct syntax_key *key = keys; key->name; key++)
        if (g_ascii_strncasecmp(name, key->name, SAME_START) == 0)
            return key;
    return NULL;
}

static bool check_key(json_t *object, const char *name, const struct syntax_key *key)
{
    if (g_ascii_strcasecmp(name, key->name) != 0)
        return fail("unknown key '%s', which a runtime would ignore: is it %s?", name, key->name);
    if (json_object_get(object, name) != find(object, name))
        return fail("%s is given twice", key->name);
    const json_t *value = syntax_get(object, name);
    const char *wanted = value ? mismatch(value, key) : NULL;
    return !wanted || fail("%s must be %s", name, wanted);
}

bool syntax_check(json_t *object, const struct syntax_key *keys, struct strings *ignored)
{
    enum { MOST_IGNORED = 100 };
    if (!json_is_object(object))
        return fail("it must be an object");
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value)
    {
        const struct syntax_key *key = nearest_key(keys, name);
        if (!key && strings_add_once(ignored, name) >= MOST_IGNORED)
            return fail("there are more than %d unknown keys", MOST_IGNORED);
        if (key && key->type != SYNTAX_ANY && !check_key(object, name, key))
            return false;
    }
    for (const struct syntax_key *key = keys; key->name; key++)
        if (key->is_required && !syntax_get(object, key->name))
            return fail("%s is missing", key->name);
    return true;
}
