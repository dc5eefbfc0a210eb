#include "harness/preload.h"

#include "harness/worker/handshake.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/text.h"

bool preload_read(const char *file, const char *name, struct preload *preload)
{
    if (g_file_test(file, G_FILE_TEST_EXISTS) && !file_is_regular(file))
        return fail("preload: %s is not a regular file", file);
    const char *sha256 = file_sha256(file);
    if (!sha256)
        return fail("preload: %s", fail_message());
    /* A wrapper may change the folder, and the loader searches for a name without a slash. */
    g_autofree char *folder = g_get_current_dir();
    const char *path = g_path_is_absolute(file) ? file : text_of("%s/%s", folder, file);
    *preload = (struct preload){text_intern(path), name, sha256};
    return strlen(path) < WIRE_PATH_SIZE || fail("preload: the path of %s is too long", name);
}

void preload_record(const struct preload *preload, struct result *result)
{
    if (preload->path)
        meta_set(result, text_of("condition.preload=%s.sha256", preload->name), "%s",
                 preload->sha256);
}
