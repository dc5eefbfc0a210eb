#include "util/lines.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "util/fail.h"
#include "util/file.h"

#define UTF8_MARK "\xef\xbb\xbf"

enum { UTF16_BIG_MARK = 0xfeff, UTF16_LITTLE_MARK = 0xfffe, LONE_SURROGATE = 0xd800 };

struct source {
    FILE *file;
    const char *name;
    char block[BUFSIZ + 1], *at, *end; /* what is read and not yet taken; *end is NUL */
    bool utf16, big_endian;
    uint64_t size;  /* in bytes, so far */
    GString *units; /* the line so far: bytes, or UTF-16 in this machine's byte order */
    size_t number;
    lines_handler *handle;
    void *context;
};

static bool has_byte(struct source *source)
{
    if (source->at == source->end) {
        source->at = source->block;
        source->end = source->block + fread(source->block, 1, BUFSIZ, source->file);
        *source->end = '\0';
    }
    return source->at < source->end;
}

static int next_byte(struct source *source)
{
    return has_byte(source) ? (unsigned char)*source->at++ : EOF;
}

static void read_utf16_mark(struct source *source)
{
    const unsigned char *first = (const unsigned char *)source->block;
    const int mark = has_byte(source) ? first[0] << 8 | first[1] : 0;
    source->big_endian = mark == UTF16_BIG_MARK;
    source->utf16 = source->big_endian || mark == UTF16_LITTLE_MARK;
    source->at += source->utf16 ? 2 : 0;
}

/* Half a unit of UTF-16 at the end of the file becomes one that cannot be decoded. */
static int next_unit(struct source *source)
{
    const int first = next_byte(source);
    if (first == EOF)
        return EOF;
    source->size += source->utf16 ? 2 : 1;
    if (!source->utf16)
        return first;
    const int second = next_byte(source);
    if (second == EOF)
        return LONE_SURROGATE;
    return source->big_endian ? first << 8 | second : second << 8 | first;
}

/* For speed, UTF-8 is taken in runs, which end before a line end or NUL, or with the block. */
static bool extend_line(struct source *source, int unit)
{
    if (source->utf16) {
        g_string_append_len(source->units, (const char *)&(gunichar2){(gunichar2)unit},
                            sizeof(gunichar2));
    } else {
        const size_t rest = strcspn(source->at, "\r\n");
        g_string_append_len(source->units, source->at - 1, (gssize)rest + 1);
        source->at += rest;
        source->size += rest;
    }
    return source->units->len <= LINE_LIMIT * (source->utf16 ? sizeof(gunichar2) : 1) ||
           fail("%s:%zu: the line is longer than the limit of %d MiB", source->name, source->number,
                LINE_LIMIT >> 20);
}

static bool end_line(struct source *source, bool ended)
{
    GString *units = source->units;
    g_autofree char *decoded = NULL;
    if (source->utf16 &&
        !(decoded = g_utf16_to_utf8((void *)units->str, (glong)units->len / 2, NULL, NULL, NULL)))
        return fail("%s:%zu: broken UTF-16", source->name, source->number);
    if (source->number == 1 && g_str_has_prefix(units->str, UTF8_MARK))
        g_string_erase(units, 0, sizeof UTF8_MARK - 1);
    char *text = decoded ?: units->str;
    struct input_line line = {text, strlen(text), source->number++, ended};
    const bool handled = source->handle(&line, source->context);
    g_string_truncate(units, 0);
    return handled;
}

bool lines_read_stream(FILE *file, const char *name, uint64_t limit, lines_handler *handle,
                       void *context)
{
    g_autoptr(GString) units = g_string_new("");
    struct source source = {file, name, .units = units, .number = 1, handle, context};
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && (uint64_t)status.st_size > limit)
        source.size = status.st_size;
    read_utf16_mark(&source);
    for (int unit, last = 0; source.size <= limit && (unit = next_unit(&source)) != EOF;
         last = unit) {
        if (!unit)
            return fail("%s:%zu: a NUL byte: the file is damaged, or is not text", name,
                        source.number);
        if (unit == '\n' && last == '\r')
            continue;
        if (!(unit == '\n' || unit == '\r' ? end_line(&source, true) : extend_line(&source, unit)))
            return false;
    }
    if (ferror(file))
        return fail_errno("cannot read %s", name);
    if (source.size > limit)
        return fail("%s is larger than the limit of %" PRIu64 " MiB", name, limit >> 20);
    return !units->len || end_line(&source, false);
}

bool lines_read(const char *path, uint64_t limit, lines_handler *handle, void *context)
{
    g_autoptr(FILE) file = fopen(path, "re");
    return file ? lines_read_stream(file, path, limit, handle, context)
                : fail_errno("cannot read %s", path);
}
