/*
 * Linked into the portable tarball's decode-mail only, in place of the parts of GMime that it never
 * uses and that would need GnuPG, GIO (Debian has no static libmount), libidn2 and the resolver.
 */
#include <errno.h>
#include <glib.h>
#include <iconv.h>
#include <netdb.h>
#include <stdbool.h>
#include <stdint.h>
#include <strings.h>

/* They take arguments that they need not look at, and return a type, a pointer or a status. */
#define ABSENT(name, answer)                                                                       \
    long name(void);                                                                               \
    long name(void)                                                                                \
    {                                                                                              \
        return answer;                                                                             \
    }

ABSENT(g_mime_gpg_context_get_type, 0)
ABSENT(g_mime_gpg_context_new, 0)
ABSENT(g_mime_pkcs7_context_get_type, 0)
ABSENT(g_mime_pkcs7_context_new, 0)
ABSENT(g_mime_stream_gio_get_type, 0)
ABSENT(gpgme_check_version_internal, 0)
ABSENT(idn2_to_ascii_8z, -1)
ABSENT(idn2_to_unicode_8z8z, -1)
ABSENT(idn2_free, 0)
ABSENT(__wrap_getaddrinfo, EAI_FAIL)

/*
 * For all but its built-in charsets, glibc would load the host's iconv modules, and with them a
 * second libc, which crashes unless it is the same release. Latin-1 needs no table, and is kept.
 */
static char latin1;

iconv_t __real_iconv_open(const char *to, const char *from);
iconv_t __wrap_iconv_open(const char *to, const char *from);
size_t __real_iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left);
size_t __wrap_iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left);
int __real_iconv_close(iconv_t converter);
int __wrap_iconv_close(iconv_t converter);

iconv_t __wrap_iconv_open(const char *to, const char *from)
{
    const bool to_utf8 = strcasecmp(to, "UTF-8") == 0;
    if (to_utf8 && strcasecmp(from, "ISO-8859-1") == 0)
        return &latin1;
    if (to_utf8 && (strcasecmp(from, "UTF-8") == 0 || strcasecmp(from, "US-ASCII") == 0))
        return __real_iconv_open(to, from);
    errno = EINVAL;
    return (iconv_t)-1;
}

size_t __wrap_iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left)
{
    if (converter != &latin1)
        return __real_iconv(converter, in, in_left, out, out_left);
    for (; in && *in && *in_left; ++*in, --*in_left) {
        const size_t length = g_unichar_to_utf8((uint8_t) * *in, NULL);
        if (length > *out_left) {
            errno = E2BIG;
            return (size_t)-1;
        }
        *out += g_unichar_to_utf8((uint8_t) * *in, *out);
        *out_left -= length;
    }
    return 0;
}

int __wrap_iconv_close(iconv_t converter)
{
    return converter == &latin1 ? 0 : __real_iconv_close(converter);
}
