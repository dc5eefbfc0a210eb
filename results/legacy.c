#include "results/legacy.h"

#include <fnmatch.h>
#include <string.h>

#include "results/clocking.h"
#include "results/meta.h"
#include "results/stats/added.h"
#include "util/text.h"

#define PRECISE (TRAIT_PRECISE_TIME | TRAIT_READS_CLOCKSOURCE)
#define MINIMAL (TRAIT_MINIMAL | TRAIT_KERNEL_ONLY)

/* A case has the traits of every pattern that matches. Newer cases store their own. */
static const struct {
    const char *pattern;
    uint32_t flags;
} cases[] = {
    {"clock-gettime*-@(monotonic|realtime|aux?|*-alarm)", PRECISE},
    {"clock-gettime*-@(monotonic-raw|boottime|tai)", PRECISE | TRAIT_LATE_IN_VDSO},
    {"clock-gettime*-coarse", TRAIT_COARSE_TIME},
    {"clock-gettime*-cputime", TRAIT_PRECISE_TIME | TRAIT_ASKS_SCHEDULER},
    {"clock-gettime?(64)-monotonic?(-coarse)", TRAIT_CLASSIC},
    {"clock-gettime-monotonic?(-coarse)", TRAIT_HEADLINE},
    {"clock-getres*", TRAIT_RESOLUTION},
    {"clock-*-@(cputime|alarm)", TRAIT_KERNEL_ONLY},
    {"clock-*-aux?", TRAIT_OPTIONAL},
    {"clock-*64-*", TRAIT_TIME64},
    {"clock-gettime*-@(realtime*|tai|aux?)", TRAIT_SETTABLE},
    {"gettimeofday", PRECISE | TRAIT_SETTABLE},
    {"time", TRAIT_SECONDS | TRAIT_SETTABLE},
    {"getcpu", TRAIT_LOCATION | TRAIT_HEADLINE},
    {"sched-getcpu", TRAIT_LOCATION},
    {"@(getrandom-*|arc4random)", TRAIT_RANDOM},
    {"getrandom-16", TRAIT_HEADLINE},
    {"getpid", MINIMAL | TRAIT_CLASSIC},
    {"getppid", MINIMAL | TRAIT_CLASSIC | TRAIT_HEADLINE},
    {"invalid-syscall", MINIMAL},
    {"empty-loop", TRAIT_NO_CALL},
};

/* The reasons of unavailable rows as 1.0 worded them; the first that matches holds. */
static const struct {
    const char *pattern;
    enum reason code;
} reasons[] = {
    {"* failed: *", REASON_CALL_ERROR},
    {"this process has no vDSO", REASON_NO_VDSO},
    {"the vDSO has no *", REASON_NO_SYMBOL},
    {"@(this architecture has no|the inline path is|only x86-64 workers|* switched off in) *",
     REASON_NO_PATH},
    {"this libc has no *", REASON_NOT_IN_LIBC},
    {"* @(ALARM|AUX) clock*", REASON_NOT_IN_KERNEL},
    {"* vDSO's getrandom*", REASON_SET_UP},
    {"@(there are more threads|the threads themselves|hwloc shows no) *", REASON_PLACEMENT},
    {"*@(seccomp|SSBD|STIBP|time namespace|rseq)*", REASON_CONDITION},
    {"not tested", REASON_NOT_TESTED},
};

/* A pattern with several stars takes more than linear time, and 1.0 wrote no longer text. */
static bool matches(const char *pattern, const char *text)
{
    enum { LONGEST_TEXT = 255 };
    return strlen(text) <= LONGEST_TEXT && fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static struct traits match_case(const char *name)
{
    static const char sized[] = "getrandom-";
    struct traits traits = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (matches(cases[i].pattern, name))
            traits.flags |= cases[i].flags;
    traits.suite = traits.flags ? SUITE_CALLS : SUITE_UNKNOWN;
    uint64_t bytes;
    if (g_str_has_prefix(name, sized) && text_to_uint64(name + strlen(sized), &bytes))
        traits.bytes = (uint32_t)bytes;
    return traits;
}

/* A fleet asks for the same hundred names millions of times, so each answer is kept. */
static struct traits traits_of_case(const char *name)
{
    static GMutex mutex;
    static GHashTable *answers;
    g_mutex_lock(&mutex);
    answers = answers ?: g_hash_table_new(g_str_hash, g_str_equal);
    struct traits *answer = g_hash_table_lookup(answers, name);
    if (!answer) {
        answer = g_new(struct traits, 1);
        *answer = match_case(name);
        g_hash_table_insert(answers, g_strdup(name), answer);
    }
    g_mutex_unlock(&mutex);
    return *answer;
}

static struct traits traits_of(const struct key *key)
{
    struct traits traits = traits_of_case(key->on[AXIS_CASE]);
    /* musl's time() reads the precise clock. */
    if ((traits.flags & TRAIT_SECONDS) && g_str_equal(key->on[AXIS_PATH], "libc") &&
        g_str_equal(key->on[AXIS_WORKER], "musl"))
        traits.flags |= TRAIT_READS_CLOCKSOURCE;
    return traits;
}

static enum reason reason_of(const struct row *row)
{
    if (row->status != STATUS_UNAVAILABLE)
        return row->status == STATUS_OK ? REASON_NONE : REASON_WORKER_FAULT;
    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++)
        if (matches(reasons[i].pattern, row->reason))
            return reasons[i].code;
    return REASON_UNKNOWN;
}

void legacy_complete(struct row *row)
{
    const struct traits stored = row->traits, known = traits_of(&row->key);
    row->traits = (struct traits){stored.suite ?: known.suite, stored.crossing,
                                  stored.flags ?: known.flags, stored.bytes ?: known.bytes};
    if (stored.suite == SUITE_UNKNOWN)
        row_set_entry(row, row->entry);
    if (!row->revision && !isnan(row->figures.ns.value) && row->quality != QUALITY_IMPORTED)
        row->revision = 1;
    if (row->reason_code == REASON_UNKNOWN)
        row->reason_code = reason_of(row);
}

/* Its percent is of cycles where there are any. Unlike `summarize`, it stored no errors. */
void legacy_reconcile_added(struct result *result, const struct keys *keys)
{
    EACH_ROW (row, result) {
        struct added *added = &row->figures.added;
        if (row->revision != 1 || !estimate_has_interval(added->pct) || !isnan(added->pct.error))
            continue;
        const size_t at =
            keys_find(keys, key_with(row->key, AXIS_CONDITION, key_usual_on(AXIS_CONDITION)));
        const struct row *plain = at < keys->count ? &result->rows[at] : NULL;
        if (!row_is_timed(plain) || !(plain->figures.ns.value > 0))
            continue;
        added_set(added,
                  clocking_pairs_in_cycles(result, row, plain)
                      ? added->pct
                      : estimate_scaled(added->ns, 100 / plain->figures.ns.value),
                  &plain->figures);
    }
}

const char *legacy_case_of_vdsotest(const char *name, const char *path)
{
    return g_str_equal(name, "getcpu") && g_str_equal(path, "libc") ? "sched-getcpu" : name;
}

static bool has_row(const struct result *result, const struct key *key)
{
    for (size_t i = 0; i < result->row_count; i++)
        if (key_equal(&result->rows[i].key, key))
            return true;
    return false;
}

/* A text that has a line under each name tells the two calls apart itself. */
void legacy_rename_imported(struct result *result)
{
    if (!meta_is_imported(result) || !strstr(meta_get(result, "import.source"), "vdsotest"))
        return;
    for (size_t i = 0; i < result->row_count; i++) {
        struct row *row = &result->rows[i];
        const char *name = legacy_case_of_vdsotest(row->key.on[AXIS_CASE], row->key.on[AXIS_PATH]);
        const struct key key = key_with(row->key, AXIS_CASE, text_intern(name));
        if (!key_equal(&key, &row->key) && !has_row(result, &key)) {
            row->key = key;
            row->traits = traits_of(&key);
        }
    }
}
