#include "util/lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "util/fail.h"

enum encoding { BYTES, UTF16_LITTLE, UTF16_BIG };
enum { BLOCK_SIZE = 16 << 10, FIRST_ROOM = 1 << 10, LONGEST_CHARACTER = 4, BROKEN_CHARACTER = -2 };

struct source {
    FILE *file;
    const char *name;
    enum encoding encoding;
    uint64_t total, limit;
    size_t next, filled;
    uint8_t block[BLOCK_SIZE];
};

static bool refill(struct source *source)
{
    source->next = 0;
    source->filled = fread(source->block, 1, BLOCK_SIZE, source->file);
    source->total += source->filled;
    return source->filled > 0 && source->total <= source->limit;
}

static inline int next_byte(struct source *source)
{
    return source->next < source->filled || refill(source) ? source->block[source->next++] : EOF;
}

static int next_utf16_unit(struct source *source)
{
    const int first = next_byte(source);
    if (first == EOF)
        return EOF;
    const int second = next_byte(source);
    if (second == EOF)
        return BROKEN_CHARACTER;
    return source->encoding == UTF16_BIG ? first << 8 | second : second << 8 | first;
}

/* By hand, because iconv loads its converters at run time, which a static driver cannot. */
static int next_utf16(struct source *source)
{
    const int high = next_utf16_unit(source);
    if (high < 0xd800 || high > 0xdfff)
        return high;
    const int low = next_utf16_unit(source);
    if (high > 0xdbff || low < 0xdc00 || low > 0xdfff)
        return BROKEN_CHARACTER;
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

static size_t encode_utf8(int character, char *bytes)
{
    const size_t length = character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(0xff00 >> length | character);
    return length;
}

static void skip_byte_order_mark(struct source *source)
{
    static const char *const marks[] = {
        [BYTES] = "\xef\xbb\xbf", [UTF16_LITTLE] = "\xff\xfe", [UTF16_BIG] = "\xfe\xff"};
    if (!refill(source))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        const size_t length = strlen(marks[i]);
        if (source->filled >= length && memcmp(source->block, marks[i], length) == 0) {
            source->encoding = (enum encoding)i;
            source->next = length;
        }
    }
}

static bool too_large(const struct source *source)
{
    return fail("%s is larger than the limit of %" PRIu64 " MiB", source->name,
                source->limit >> 20);
}

static bool hand_over(struct line *line, bool ended, line_handler *handle, void *context)
{
    line->text[line->length] = '\0';
    line->ended = ended;
    struct line copy = *line;
    line->length = 0;
    line->number++;
    return handle(&copy, context);
}

static bool split_lines(struct source *source, struct line *line, line_handler *handle,
                        void *context)
{
    const bool wide = source->encoding != BYTES;
    size_t room = FIRST_ROOM;
    for (int c, previous = 0; (c = wide ? next_utf16(source) : next_byte(source)) != EOF;
         previous = c) {
        if (c <= 0)
            return fail("%s:%zu: %s", source->name, line->number,
                        c ? "broken UTF-16" : "a NUL byte: the file is damaged, or is not text");
        if (line->length >= room)
            line->text = g_realloc_n(line->text, (room *= 2) + LONGEST_CHARACTER, 1);
        if (c == '\n' || c == '\r') {
            if (!(c == '\n' && previous == '\r') && !hand_over(line, true, handle, context))
                return false;
        } else if (line->length >= LINE_LIMIT) {
            return fail("%s:%zu: the line is longer than the limit of %d MiB", source->name,
                        line->number, LINE_LIMIT >> 20);
        } else if (wide && c >= 0x80) {
            line->length += encode_utf8(c, line->text + line->length);
        } else {
            line->text[line->length++] = (char)c;
        }
    }
    if (ferror(source->file))
        return fail_errno("cannot read %s", source->name);
    if (source->total > source->limit)
        return too_large(source);
    return !line->length || hand_over(line, false, handle, context);
}

bool read_stream_lines(FILE *file, const char *name, uint64_t limit, line_handler *handle,
                       void *context)
{
    struct source source = {.file = file, .name = name, .limit = limit};
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && (uint64_t)status.st_size > limit)
        return too_large(&source);
    skip_byte_order_mark(&source);
    struct line line = {.text = g_malloc0_n(FIRST_ROOM + LONGEST_CHARACTER, 1), .number = 1};
    const bool read = split_lines(&source, &line, handle, context);
    free(line.text);
    return read;
}

bool read_lines(const char *path, uint64_t limit, line_handler *handle, void *context)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return fail_errno("cannot read %s", path);
    const bool read = read_stream_lines(file, path, limit, handle, context);
    fclose(file);
    return read;
}
