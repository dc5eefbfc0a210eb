/* Has decode-mail decode a mail or an mbox, as its headers declare. */
#pragma once

#include "results/import/decoder/records.h"
#include "util/strings.h"

/* Whether the lines start with an mbox's separator, or with a header that has a field of MIME. */
bool mail_is_declared(const struct strings *lines);

/* May change `text`. Returns false, with fail_message() set, to stop. */
typedef bool mail_handler(enum mail_record kind, size_t line, char *text, void *context);

/* `ended` says whether the last line has a line end. `name` is for messages. */
bool mail_decode(const struct strings *lines, bool ended, const char *name, mail_handler *handle,
                 void *context);
