#include "util/lines.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "util/fail.h"

enum encoding { UTF8, UTF16_LITTLE, UTF16_BIG };
enum { LONE_SURROGATE = 0xd800 };

struct source {
    FILE *file;
    const char *name;
    enum encoding encoding;
    uint64_t total, limit; /* in bytes */
    GString *units;        /* the line so far: bytes, or UTF-16 in this machine's byte order */
    size_t number;
    lines_handler *handle;
    void *context;
};

static inline int next_byte(struct source *source)
{
    const int byte = getc_unlocked(source->file);
    source->total += byte != EOF;
    return source->total > source->limit ? EOF : byte;
}

/* Bytes that only start like a mark stay in the line. */
static enum encoding read_byte_order_mark(struct source *source)
{
    static const char *const marks[] = {
        [UTF8] = "\xef\xbb\xbf", [UTF16_LITTLE] = "\xff\xfe", [UTF16_BIG] = "\xfe\xff"};
    GString *start = source->units;
    for (enum encoding encoding = 0; encoding < G_N_ELEMENTS(marks) && !start->len; encoding++) {
        int byte;
        while ((byte = getc_unlocked(source->file)) == (uint8_t)marks[encoding][start->len]) {
            source->total++;
            if (g_str_equal(g_string_append_c(start, (char)byte)->str, marks[encoding])) {
                g_string_truncate(start, 0);
                return encoding;
            }
        }
        ungetc(byte, source->file);
    }
    return UTF8;
}

/* Half a unit of UTF-16 at the end of the file becomes one that cannot be decoded. */
static inline int next_unit(struct source *source)
{
    const int first = next_byte(source);
    if (source->encoding == UTF8 || first == EOF)
        return first;
    const int second = next_byte(source);
    if (second == EOF)
        return LONE_SURROGATE;
    return source->encoding == UTF16_BIG ? first << 8 | second : second << 8 | first;
}

static bool end_line(struct source *source, bool ended)
{
    struct input_line line = {source->units->str, source->units->len, source->number++, ended};
    g_autofree char *decoded = NULL;
    if (source->encoding != UTF8) {
        decoded = g_utf16_to_utf8((void *)line.text, (glong)line.length / 2, NULL, NULL, NULL);
        if (!decoded)
            return fail("%s:%zu: broken UTF-16", source->name, line.number);
        line.text = decoded;
        line.length = strlen(decoded);
    }
    const bool handled = source->handle(&line, source->context);
    g_string_truncate(source->units, 0);
    return handled;
}

static bool too_large(const struct source *source)
{
    return fail("%s is larger than the limit of %" PRIu64 " MiB", source->name,
                source->limit >> 20);
}

static bool split_lines(struct source *source)
{
    const size_t unit_size = source->encoding == UTF8 ? 1 : 2;
    for (int unit, previous = 0; (unit = next_unit(source)) != EOF; previous = unit) {
        if (!unit)
            return fail("%s:%zu: a NUL byte: the file is damaged, or is not text", source->name,
                        source->number);
        if (unit == '\n' || unit == '\r') {
            if (!(unit == '\n' && previous == '\r') && !end_line(source, true))
                return false;
        } else if (source->units->len >= LINE_LIMIT * unit_size) {
            return fail("%s:%zu: the line is longer than the limit of %d MiB", source->name,
                        source->number, LINE_LIMIT >> 20);
        } else if (unit_size == 1) {
            g_string_append_c(source->units, (char)unit);
        } else {
            g_string_append_len(source->units, (const char *)&(gunichar2){(gunichar2)unit}, 2);
        }
    }
    if (ferror(source->file))
        return fail_errno("cannot read %s", source->name);
    if (source->total > source->limit)
        return too_large(source);
    return !source->units->len || end_line(source, false);
}

bool lines_read_stream(FILE *file, const char *name, uint64_t limit, lines_handler *handle,
                       void *context)
{
    g_autoptr(GString) units = g_string_new("");
    struct source source = {file, name, UTF8, 0, limit, units, 1, handle, context};
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && (uint64_t)status.st_size > limit)
        return too_large(&source);
    source.encoding = read_byte_order_mark(&source);
    return split_lines(&source);
}

bool lines_read(const char *path, uint64_t limit, lines_handler *handle, void *context)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return fail_errno("cannot read %s", path);
    const bool read = lines_read_stream(file, path, limit, handle, context);
    fclose(file);
    return read;
}
