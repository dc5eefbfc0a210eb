#include "harness/profile/profile.h"

#include "harness/profile/bpf.h"
#include "harness/profile/rules.h"
#include "harness/profile/syntax.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/text.h"

enum { LARGEST_FILE = 1 << 20 };

/* The profiles that profile_of() has read, by path. */
static GHashTable *known;

/* Every instruction's opcode has a zero byte, which text has only in UTF-16. */
static bool is_text(const char *bytes, size_t size)
{
    return strlen(bytes) == size || text_starts_with(bytes, "\xff\xfe") ||
           text_starts_with(bytes, "\xfe\xff") || *bytes == '{';
}

static bool take_json(const char *path, char *bytes, size_t size, struct profile *profile)
{
    json_t *root = syntax_parse(path, bytes, size);
    if (!root)
        return false;
    const bool compiled = rules_compile(root, &profile->program, &profile->notes);
    json_decref(root);
    return compiled || fail("%s: %s", path, fail_message());
}

bool profile_read(const char *path, struct profile *profile)
{
    *profile = (struct profile){0};
    size_t size;
    g_autofree char *bytes = file_read(path, LARGEST_FILE, &size);
    if (!bytes)
        return false;
    profile->sha256 = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, size);
    profile->is_json = is_text(bytes, size);
    if (profile->is_json)
        return take_json(path, bytes, size, profile);
    return bpf_take(bytes, size, &profile->program) || fail("%s: %s", path, fail_message());
}

void profile_free(struct profile *profile)
{
    g_free(profile->program.filter);
    g_free(profile->sha256);
    strings_free(&profile->notes);
}

const struct profile *profile_of(const char *path)
{
    known = known ?: g_hash_table_new(g_str_hash, g_str_equal);
    struct profile *profile = g_hash_table_lookup(known, path);
    if (profile)
        return profile;
    struct profile read;
    if (!profile_read(path, &read)) {
        profile_free(&read);
        return NULL;
    }
    profile = g_new(struct profile, 1);
    *profile = read;
    g_hash_table_insert(known, g_strdup(path), profile);
    return profile;
}

bool profile_was_bpf(const char *path)
{
    const struct profile *profile = known ? g_hash_table_lookup(known, path) : NULL;
    return profile && !profile->is_json;
}
