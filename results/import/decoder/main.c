/*
 * decode-mail: a mail or an mbox on standard input becomes the records of records.h. It is a
 * program of its own so that the driver does not load GMime's libraries at every start.
 */
#include <gmime/gmime.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "results/import/decoder/records.h"

struct mailbox {
    const char *text;
    size_t size;
    size_t offset, line; /* a place in the text, which only moves on */
};

static size_t line_at(struct mailbox *mailbox, gint64 offset)
{
    for (; (gint64)mailbox->offset < offset && mailbox->offset < mailbox->size; mailbox->offset++)
        mailbox->line += mailbox->text[mailbox->offset] == '\n';
    return mailbox->line;
}

static void put_record(enum mail_record kind, size_t line, const char *text)
{
    g_autofree char *flat = g_strdelimit(g_strdup(text), "\r\n", ' ');
    printf("%c%zu %s\n", kind, line, flat);
}

/* The decoded line so far, and the line of the mail on which it starts. */
struct open_line {
    GString *text;
    size_t number;
    bool after_return;
};

/* Prints the lines that `decoded` completes, and empties it. */
static void put_lines(struct open_line *line, GMimeStream *decoded, size_t number)
{
    GByteArray *bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(decoded));
    for (size_t i = 0; i < bytes->len; i++) {
        const char byte = (char)bytes->data[i];
        line->number = line->text->len ? line->number : number;
        if (byte != '\r' && byte != '\n') {
            g_string_append_c(line->text, byte ?: '?');
        } else if (byte == '\r' || !line->after_return) {
            put_record(MAIL_LINE, line->number, line->text->str);
            g_string_truncate(line->text, 0);
        }
        line->after_return = byte == '\r';
    }
    g_byte_array_set_size(bytes, 0);
    g_mime_stream_reset(decoded);
}

/* The filters get one line of the mail at a time, so that each decoded line keeps its number. */
static void put_text(struct mailbox *mailbox, GMimeDataWrapper *content, GMimeFilter *charset)
{
    const GMimeStream *source = g_mime_data_wrapper_get_stream(content);
    GMimeStream *decoded = g_mime_stream_mem_new(), *filters = g_mime_stream_filter_new(decoded);
    GMimeFilter *transfer =
        g_mime_filter_basic_new(g_mime_data_wrapper_get_encoding(content), FALSE);
    g_mime_stream_filter_add(GMIME_STREAM_FILTER(filters), transfer);
    if (charset)
        g_mime_stream_filter_add(GMIME_STREAM_FILTER(filters), charset);
    struct open_line line = {g_string_new(""), 0, false};
    for (gint64 at = source->bound_start, length; at < source->bound_end; at += length) {
        const char *start = mailbox->text + at, *end = memchr(start, '\n', source->bound_end - at);
        length = end ? end + 1 - start : source->bound_end - at;
        g_mime_stream_write(filters, start, length);
        put_lines(&line, decoded, line_at(mailbox, at));
    }
    g_mime_stream_flush(filters);
    put_lines(&line, decoded, mailbox->line);
    if (line.text->len)
        put_record(source->bound_end == (gint64)mailbox->size ? MAIL_CUT : MAIL_LINE, line.number,
                   line.text->str);
    g_string_free(line.text, TRUE);
    g_object_unref(transfer);
    g_object_unref(filters);
    g_object_unref(decoded);
}

static void put_skipped(size_t line, const char *what, const char *name)
{
    g_autofree char *text =
        g_strdup_printf("%s %s: save it as plain text in UTF-8, and import that", what, name);
    put_record(MAIL_SKIPPED, line, text);
}

static bool is_of_type(GMimeObject *object, const char *type, const char *subtype)
{
    return g_mime_content_type_is_type(g_mime_object_get_content_type(object), type, subtype);
}

static void put_part(struct mailbox *mailbox, GMimeObject *part)
{
    GMimeDataWrapper *content = g_mime_part_get_content(GMIME_PART(part));
    g_autofree char *type = g_mime_content_type_get_mime_type(g_mime_object_get_content_type(part));
    if (!content || g_str_has_suffix(type, "-signature") ||
        is_of_type(part, "application", "pgp-keys"))
        return;
    const size_t line = line_at(mailbox, g_mime_data_wrapper_get_stream(content)->bound_start);
    if (!is_of_type(part, "text", "*") || is_of_type(part, "text", "html")) {
        put_skipped(line, "a part of type", type);
        return;
    }
    const char *charset = g_mime_object_get_content_type_parameter(part, "charset");
    GMimeFilter *converter = charset ? g_mime_filter_charset_new(charset, "UTF-8") : NULL;
    if (charset && !converter) {
        put_skipped(line, "a part in the unknown charset", charset);
        return;
    }
    put_record(MAIL_PART, line, g_mime_part_get_filename(GMIME_PART(part)) ?: "");
    put_text(mailbox, content, converter);
    g_clear_object(&converter);
}

/* Alternatives say the same, and the plainest comes first. */
static void put_object(struct mailbox *mailbox, GMimeObject *object)
{
    if (GMIME_IS_PART(object)) {
        put_part(mailbox, object);
    } else if (GMIME_IS_MESSAGE_PART(object)) {
        GMimeMessage *inner = g_mime_message_part_get_message(GMIME_MESSAGE_PART(object));
        put_object(mailbox, inner ? g_mime_message_get_mime_part(inner) : NULL);
    } else if (GMIME_IS_MULTIPART(object)) {
        const int count = g_mime_multipart_get_count(GMIME_MULTIPART(object));
        const bool are_alike = is_of_type(object, "multipart", "alternative");
        if (!count)
            put_skipped(mailbox->line, "a multipart body", "that lacks its declared boundary");
        for (int i = 0; i < (are_alike ? MIN(count, 1) : count); i++)
            put_object(mailbox, g_mime_multipart_get_part(GMIME_MULTIPART(object), i));
    }
}

static void put_messages(struct mailbox *mailbox, GMimeParser *parser)
{
    while (!g_mime_parser_eos(parser)) {
        const size_t line = line_at(mailbox, g_mime_parser_tell(parser));
        GMimeMessage *message = g_mime_parser_construct_message(parser, NULL);
        if (!message) {
            put_skipped(line, "the rest of the mail,", "whose header is damaged");
            return;
        }
        put_object(mailbox, g_mime_message_get_mime_part(message));
        g_object_unref(message);
    }
}

int main(void)
{
    g_autoptr(GMappedFile) input = g_mapped_file_new_from_fd(STDIN_FILENO, FALSE, NULL);
    if (!input || !g_mapped_file_get_length(input)) {
        fputs("decode-mail is run by vdsobench import, with a file as standard input\n", stderr);
        return 2;
    }
    struct mailbox mailbox = {g_mapped_file_get_contents(input), g_mapped_file_get_length(input), 0,
                              1};
    g_mime_init();
    GMimeStream *stream = g_mime_stream_mem_new_with_buffer(mailbox.text, mailbox.size);
    GMimeParser *parser = g_mime_parser_new_with_stream(stream);
    if (mailbox.size > strlen("From ") && memcmp(mailbox.text, "From ", strlen("From ")) == 0)
        g_mime_parser_set_format(parser, GMIME_FORMAT_MBOX);
    put_messages(&mailbox, parser);
    g_object_unref(parser);
    g_object_unref(stream);
    g_mime_shutdown();
    return fflush(stdout) == 0 && !ferror(stdout) ? 0 : 2;
}
