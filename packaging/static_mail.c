/*
 * Linked into the portable tarball's decode-mail only, in place of the parts of GMime that it never
 * uses and that would need GnuPG, GIO (Debian has no static libmount), libidn2 and the resolver.
 */
#include <netdb.h>
#include <stddef.h>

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
