#include "util/lines.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "util/fail.h"

enum encoding { UTF8, UTF16_LITTLE, UTF16_BIG };
enum { BLOCK_SIZE = 16 << 10, LONE_SURROGATE = 0xd800 };

struct source {
    FILE *file;
    const char *name;
    enum encoding encoding;
    uint64_t total, limit; /* in bytes */
    GString *units;        /* the line so far: bytes, or UTF-16 in this machine's byte order */
    size_t number;
    lines_handler *handle;
    void *context;
    size_t next, filled;
    char block[BLOCK_SIZE + 1]; /* with a terminator */
};

static bool refill(struct source *source)
{
    source->next = 0;
    source->filled = fread(source->block, 1, BLOCK_SIZE, source->file);
    source->block[source->filled] = '\0';
    source->total += source->filled;
    return source->filled > 0 && source->total <= source->limit;
}

static int next_byte(struct source *source)
{
    return source->next < source->filled || refill(source) ? (uint8_t)source->block[source->next++]
                                                           : EOF;
}

static void read_byte_order_mark(struct source *source)
{
    static const char *const marks[] = {
        [UTF8] = "\xef\xbb\xbf", [UTF16_LITTLE] = "\xff\xfe", [UTF16_BIG] = "\xfe\xff"};
    refill(source);
    for (enum encoding encoding = 0; encoding < G_N_ELEMENTS(marks); encoding++) {
        if (g_str_has_prefix(source->block, marks[encoding])) {
            source->encoding = encoding;
            source->next = strlen(marks[encoding]);
        }
    }
}

/* Half a unit of UTF-16 at the end of the file becomes one that cannot be decoded. */
static int next_unit(struct source *source)
{
    const int first = next_byte(source);
    if (source->encoding == UTF8 || first == EOF)
        return first;
    const int second = next_byte(source);
    if (second == EOF)
        return LONE_SURROGATE;
    return source->encoding == UTF16_BIG ? first << 8 | second : second << 8 | first;
}

/* For speed, UTF-8 is taken up to the next line end, NUL byte or end of the block. */
static bool extend_line(struct source *source, gunichar2 unit)
{
    if (source->encoding == UTF8) {
        const char *start = source->block + source->next - 1;
        const size_t length = strcspn(start, "\r\n");
        g_string_append_len(source->units, start, (gssize)length);
        source->next += length - 1;
    } else {
        g_string_append_len(source->units, (const char *)&unit, sizeof unit);
    }
    return source->units->len <= LINE_LIMIT * (source->encoding == UTF8 ? 1 : sizeof unit) ||
           fail("%s:%zu: the line is longer than the limit of %d MiB", source->name, source->number,
                LINE_LIMIT >> 20);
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

    for (int unit, previous = 0; (unit = next_unit(source)) != EOF; previous = unit) {
        if (!unit)
            return fail("%s:%zu: a NUL byte: the file is damaged, or is not text", source->name,
                        source->number);
        if (unit == '\n' && previous == '\r')
            continue;
        if (!(unit == '\n' || unit == '\r' ? end_line(source, true)
                                           : extend_line(source, (gunichar2)unit)))
            return false;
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
    struct source source = {file,
                            name,
                            .limit = limit,
                            .units = units,
                            .number = 1,
                            .handle = handle,
                            .context = context};
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && (uint64_t)status.st_size > limit)
        return too_large(&source);
    read_byte_order_mark(&source);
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
