#include "results/csv/read.h"

#include <csv.h>

#include "results/csv/write.h"
#include "util/fail.h"
#include "util/lines.h"
#include "util/memory.h"
#include "util/text.h"

enum { HEADER_SEARCH_LINES = 100, IGNORED = -1 };

/* What one line would mean as the header, with one delimiter. */
struct header {
    struct columns columns;
    char delimiter;
    size_t line;
    int *column_of; /* for each field, an index into `columns`, or IGNORED */
    size_t field_count;
    size_t matches;
    const char *missing, *repeated;
};

struct reader {
    const char *path;
    csv_handler *handle;
    void *context;
    struct header header; /* the best so far, until `in_data` */
    bool in_data;
    struct csv_parser parser;
    struct csv_record record;
    GStringChunk *texts; /* of the record so far */
    size_t fields;       /* likewise */
    char empty[1];
    bool in_record, has_content, line_ended, failed;
};

/* libcsv would trim tabs too, which may be the delimiter. */
static int is_blank(unsigned char c)
{
    return c == ' ';
}

static void start_parser(struct csv_parser *parser, char delimiter, unsigned char options)
{
    if (csv_init(parser, options | CSV_APPEND_NULL) != 0)
        memory_require(NULL);
    csv_set_delim(parser, (unsigned char)delimiter);
    csv_set_space_func(parser, is_blank);
    csv_set_blk_size(parser, 4 << 10);
}

static bool header_has(const struct header *header, int column)
{
    for (size_t i = 0; i < header->field_count; i++)
        if (header->column_of[i] == column)
            return true;
    return false;
}

static void on_header_field(void *field, G_GNUC_UNUSED size_t length, void *context)
{
    struct header *header = context;
    const char *name = g_strdelimit(text_lower(g_strstrip(field)), " -", '_');
    int column = IGNORED;
    /* The search starts where the column usually stands. */
    for (size_t i = 0; i < header->columns.count && column == IGNORED; i++) {
        const size_t at = (header->field_count + i) % header->columns.count;
        if (g_str_equal(header->columns.items[at].name, name))
            column = (int)at;
    }
    if (column != IGNORED && !header->repeated) {
        if (header_has(header, column))
            header->repeated = header->columns.items[column].name;
        else
            header->matches++;
    }
    *APPEND(header->column_of, header->field_count) = column;
}

static struct header parse_header(const struct input_line *line, struct columns columns,
                                  char delimiter)
{
    struct header header = {.columns = columns, .delimiter = delimiter, .line = line->number};
    struct csv_parser parser;
    start_parser(&parser, delimiter, 0);
    csv_parse(&parser, line->text, line->length, on_header_field, NULL, &header);
    csv_fini(&parser, on_header_field, NULL, &header);
    csv_free(&parser);
    for (size_t i = 0; i < columns.count && !header.missing; i++)
        if (columns.items[i].required && !header_has(&header, (int)i))
            header.missing = columns.items[i].name;
    return header;
}

static bool no_header(const struct reader *reader)
{
    const struct header *best = &reader->header;
    if (best->matches)
        return fail("%s:%zu: the header has no column \"%s\"", reader->path, best->line,
                    best->missing);
    return fail("%s:1: no header with the column \"%s\": the file is empty, or of another kind",
                reader->path, best->columns.items[0].name);
}

/* The header is the first line that names every required column; what is above it is a title. */
static bool seek_header(struct reader *reader, const struct input_line *line)
{
    for (const char *delimiter = ",;\t|"; *delimiter && !reader->in_data; delimiter++) {
        struct header header = parse_header(line, reader->record.columns, *delimiter);
        reader->in_data = header.matches && !header.missing;
        const bool is_best = reader->in_data || header.matches > reader->header.matches;
        free(is_best ? reader->header.column_of : header.column_of);
        if (is_best)
            reader->header = header;
    }
    if (!reader->in_data)
        return line->number < HEADER_SEARCH_LINES || no_header(reader);
    start_parser(&reader->parser, reader->header.delimiter, CSV_STRICT | CSV_REPALL_NL);
    return !reader->header.repeated || fail("%s:%zu: the header has the column \"%s\" twice",
                                            reader->path, line->number, reader->header.repeated);
}

static bool take_field(struct reader *reader, const char *text, size_t length)
{
    const struct header *header = &reader->header;
    const size_t field = reader->fields++;
    const int column = field < header->field_count ? header->column_of[field] : IGNORED;
    reader->has_content |= length > 0;
    reader->record.open_end =
        reader->line_ended || column == IGNORED ? NULL : &header->columns.items[column];
    if (length > FIELD_LIMIT)
        return fail("a field is longer than the limit of %d KiB", FIELD_LIMIT >> 10);
    if (length && field >= header->field_count)
        return fail("more fields than the header's %zu: is a '%c' in a value not quoted?",
                    header->field_count, header->delimiter);
    if (column == IGNORED)
        return true;
    reader->record.cells[column] = reader->empty;
    if (!length)
        return true;
    const struct column *spec = &header->columns.items[column];
    if (!csv_is_number(spec) && !g_utf8_validate(text, -1, NULL))
        return fail("%s is not UTF-8: save the file as \"CSV UTF-8\"", spec->name);
    const bool guarded = text[0] == '\'' && csv_needs_guard(text + 1);
    reader->record.cells[column] =
        g_string_chunk_insert_len(reader->texts, text + guarded, (gssize)length - guarded);
    return true;
}

static void on_field(void *field, size_t length, void *context)
{
    struct reader *reader = context;
    reader->failed = reader->failed || !take_field(reader, field, length);
}

static bool take_record(struct reader *reader)
{
    if (reader->fields < reader->header.field_count)
        return fail("only %zu of the header's %zu fields: the line is cut short, or is not data",
                    reader->fields, reader->header.field_count);
    return reader->handle(&reader->record, reader->context);
}

static void on_record(G_GNUC_UNUSED int line_end, void *context)
{
    struct reader *reader = context;
    reader->failed = reader->failed || (reader->has_content && !take_record(reader));
    g_string_chunk_clear(reader->texts);
    reader->fields = 0;
    reader->in_record = reader->has_content = false;
}

static bool parse_line(struct reader *reader, struct input_line *line)
{
    if (!reader->in_record)
        reader->record.line = line->number;
    reader->in_record = true;
    reader->line_ended = line->ended;
    line->text[line->length] = '\n';
    csv_parse(&reader->parser, line->text, line->length + 1, on_field, on_record, reader);
    if (reader->failed)
        return false;
    const int error = csv_error(&reader->parser);
    if (error == CSV_EPARSE)
        return fail("a stray \" in a field: quote the whole field, and double the \" inside");
    if (error)
        return fail("%s", csv_strerror(error));
    return !reader->in_record || csv_get_buffer_size(&reader->parser) <= LINE_LIMIT ||
           fail("a quoted field is longer than the limit of %d KiB, or is never closed",
                FIELD_LIMIT >> 10);
}

static bool on_line(struct input_line *line, void *context)
{
    struct reader *reader = context;
    if (!reader->in_data)
        return seek_header(reader, line);
    return parse_line(reader, line) ||
           fail("%s:%zu: %s", reader->path, reader->record.line, fail_message());
}

static bool finish(const struct reader *reader)
{
    if (!reader->in_data)
        return no_header(reader);
    if (reader->in_record)
        return fail("%s:%zu: a quoted field is never closed: the file is cut short", reader->path,
                    reader->record.line);
    const struct decimal_mark *decimal = &reader->record.decimal;
    const char usual = reader->header.delimiter == ';' ? ',' : '.';
    if (decimal->mark && decimal->mark != usual && !decimal->proven)
        return fail("%s:%zu: '%c' may mark decimals or thousands: write decimals with '%c', and "
                    "no thousands separators",
                    reader->path, decimal->line, decimal->mark, usual);
    return true;
}

bool csv_read(const char *path, uint64_t limit, struct columns columns, csv_handler *handle,
              void *context)
{
    g_autofree char **cells = g_new(char *, columns.count);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(BUFSIZ);
    struct reader reader = {path,
                            handle,
                            context,
                            .header.columns = columns,
                            .record = {.columns = columns, .cells = cells},
                            .texts = texts};
    for (size_t i = 0; i < columns.count; i++)
        cells[i] = reader.empty;
    const bool read = lines_read(path, limit, on_line, &reader) && finish(&reader);
    csv_free(&reader.parser);
    free(reader.header.column_of);
    return read;
}
