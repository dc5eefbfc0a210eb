/* What decode-mail prints, a record a line: its kind, the line's number in the mail, a space, text.
 */
#pragma once

enum mail_record {
    MAIL_PART = 'p',    /* a part starts; the text is its file name, if it has one */
    MAIL_LINE = 'l',    /* a decoded line */
    MAIL_CUT = 'c',     /* the same, where the mail ends without ending it */
    MAIL_SKIPPED = 's', /* the text says what is not read, and why */
};
