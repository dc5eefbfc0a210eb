#include "results/import/mail.h"

#include <unistd.h>

#include "results/import/importer.h"
#include "util/companion.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/lines.h"
#include "util/process.h"
#include "util/text.h"

enum { DECODED_LIMIT = 128 << 20 };

/* A line of vdsotest has the form of a field too. */
static bool is_field(const char *line)
{
    const size_t name = strspn(line, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.");
    return name && line[name] == ':' && !importer_starts_as_row(line);
}

/* Whether the lines from `first` to an empty one are a header, with one of these fields. */
static bool header_has(const struct strings *lines, size_t first, const char *const *fields)
{
    bool found = false;
    for (size_t i = first; i < lines->count && *lines->items[i]; i++) {
        const char *line = lines->items[i];
        if (!is_field(line) && (i == first || !g_ascii_isspace(*line)))
            return false;
        for (const char *const *field = fields; *field; field++)
            found |= g_ascii_strncasecmp(line, *field, strlen(*field)) == 0;
    }
    return found;
}

static bool is_separator(const struct strings *lines, size_t index)
{
    static const char *const fields[] = {"From:", "Content-", NULL};
    return text_starts_with(lines->items[index], "From ") && header_has(lines, index + 1, fields);
}

static size_t first_text(const struct strings *lines)
{
    size_t index = 0;
    while (index < lines->count && !*lines->items[index])
        index++;
    return index;
}

bool mail_is_declared(const struct strings *lines)
{
    static const char *const fields[] = {"Content-Type:", "Content-Transfer-Encoding:", NULL};
    const size_t first = first_text(lines);
    return first < lines->count && (is_separator(lines, first) || header_has(lines, first, fields));
}

/* git format-patch leaves "From " as it is in a body, where it would start the next message. */
static bool write_mail(const struct strings *lines, size_t first, bool ended, FILE *file)
{
    for (size_t i = first; i < lines->count; i++) {
        const bool misleads = text_starts_with(lines->items[i], "From ") && !is_separator(lines, i);
        fprintf(file, "%s%s%s", misleads ? " " : "", lines->items[i],
                ended || i + 1 < lines->count ? "\n" : "");
    }
    return (fflush(file) == 0 && !ferror(file)) || fail_errno("cannot pass it on");
}

static bool run_decoder(FILE *mail, FILE *records)
{
    g_autofree char *program = companion_find("decode-mail");
    const struct process decoder = {
        .argv = (const char *const[]){program, NULL},
        .redirects = {{STDIN_FILENO, fileno(mail)}, {STDOUT_FILENO, fileno(records)}},
        .redirect_count = 2,
    };
    pid_t pid;
    int status;
    return program && process_start(&decoder, &pid) && process_wait(pid, program, 0, &status) &&
           (!status || fail("%s %s", program, process_describe(status))) &&
           (fseek(records, 0, SEEK_SET) == 0 || fail_errno("cannot read it back"));
}

struct receiver {
    mail_handler *handle;
    void *context;
    size_t skipped_lines;
};

static bool take_record(struct input_line *record, void *context)
{
    const struct receiver *receiver = context;
    char *text = record->text + (record->length > 0);
    const size_t line = strtoull(text, &text, 10) + receiver->skipped_lines;
    return receiver->handle((enum mail_record)record->text[0], line, text + (*text == ' '),
                            receiver->context);
}

bool mail_decode(const struct strings *lines, bool ended, const char *name, mail_handler *handle,
                 void *context)
{
    struct receiver receiver = {handle, context, first_text(lines)};
    g_autoptr(FILE) mail = tmpfile();
    g_autoptr(FILE) records = tmpfile();
    const bool decoded = ((mail && records) || fail_errno("cannot make a temporary file")) &&
                         write_mail(lines, receiver.skipped_lines, ended, mail) &&
                         run_decoder(mail, records);
    return (decoded || fail("cannot decode the mail %s: %s", name, fail_message())) &&
           lines_read_stream(records, name, DECODED_LIMIT, take_record, &receiver);
}
