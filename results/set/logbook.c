#include "results/set/logbook.h"

#include <sys/stat.h>

#include "results/meta.h"
#include "results/set/dating.h"
#include "results/set/version.h"
#include "results/setting.h"
#include "results/store/traces.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/text.h"

/* What is known of a found folder. */
struct shelf {
    struct traces traces;
    const char *damage;
    struct result *result; /* if it is one, and sound */
    struct dating dating;
    double first, last; /* the times of the nights here and below; NAN without dates */
    bool has_nights;
    bool has_lapses; /* below it */
    size_t night;    /* one more than the index of the night that its numbered results join */
    /* Of the folders in it that have nights. */
    size_t latest_by_name;
    bool names_unordered;
    double modified;
};

struct shelves {
    struct logbook *book;
    const struct found_folder *folders;
    struct shelf *items;
    size_t count;
    enum night_order order;
};

static const char *name_below_root(const struct shelves *shelves, size_t at)
{
    const char *name = shelves->folders[at].path + strlen(shelves->folders->path);
    return text_intern(at ? name + strspn(name, "/") : ".");
}

static struct shelf *parent_of(const struct shelves *shelves, size_t at)
{
    return &shelves->items[shelves->folders[at].parent];
}

/* The set never grows beyond its first size, so the results keep their addresses. */
static void read_shelf(struct shelves *shelves, size_t at)
{
    const struct found_folder *folder = &shelves->folders[at];
    struct shelf *shelf = &shelves->items[at];
    struct set *set = &shelves->book->set;
    *shelf = (struct shelf){.damage = folder->damage, .first = NAN, .last = NAN};
    if (!shelf->damage &&
        (!traces_read(folder, &shelf->traces) ||
         (folder->is_result && !store_load(folder->path, LOAD_META, &set->results[set->count]))))
        shelf->damage = text_intern(fail_message());
    if (folder->is_result && !shelf->damage) {
        shelf->result = &set->results[set->count++];
        shelf->dating = dating_of(shelf->result, name_below_root(shelves, at));
        shelves->book->by_name &= isnan(shelf->dating.time);
    }
}

static void check_dates(struct shelves *shelves)
{
    g_autofree struct dating **all = g_new(struct dating *, shelves->count);
    size_t count = 0;
    for (size_t at = 0; at < shelves->count; at++)
        if (shelves->items[at].result)
            all[count++] = &shelves->items[at].dating;
    dating_cross_check(all, count);
}

/* Why a result has no place in the order, or NULL. */
static const char *lack_of(const struct shelves *shelves, const struct shelf *shelf)
{
    if (shelves->order == ORDER_KERNEL)
        return *meta_get(shelf->result, "kernel.release") ? NULL : "it names no kernel";
    return shelves->book->by_name ? NULL : shelf->dating.doubt;
}

/* As `boot` numbers them: from 1, in a folder of their own. Build numbers mostly run higher. */
static bool is_repeat(const struct shelves *shelves, size_t at)
{
    const size_t parent = shelves->folders[at].parent;
    const char *name = file_base_name(shelves->folders[at].path);
    uint64_t number;
    return parent && *name != '0' && text_to_uint64(name, &number) &&
           number <= 2 * shelves->folders[parent].names.count;
}

static bool joins_night(const struct night *night, const struct shelf *shelf)
{
    return !(fabs(shelf->dating.time - night->time) >= NIGHT_SECONDS) &&
           setting_same_but_for_label(logbook_result(night), shelf->result);
}

static bool is_in_host_folder(const struct shelves *shelves, size_t at)
{
    const struct result *result = shelves->items[at].result;
    while (at && !meta_is(result, "host", file_base_name(shelves->folders[at].path)))
        at = shelves->folders[at].parent;
    return at;
}

static void add_to_night(struct shelves *shelves, size_t at)
{
    struct logbook *book = shelves->book;
    const struct result *result = shelves->items[at].result;
    struct shelf *parent = parent_of(shelves, at);
    const bool repeat = is_repeat(shelves, at);
    struct night *night = repeat && parent->night ? &book->nights[parent->night - 1] : NULL;
    if (night && joins_night(night, &shelves->items[at])) {
        night->name = name_below_root(shelves, shelves->folders[at].parent);
    } else {
        night = APPEND(book->nights, book->night_count);
        const bool is_boot = repeat && *meta_get(result, "boot.number");
        *night = (struct night){
            .name = name_below_root(shelves, is_boot ? shelves->folders[at].parent : at),
            .time = shelves->items[at].dating.time,
            .in_host_folder = is_in_host_folder(shelves, at)};
        parent->night = repeat ? book->night_count : parent->night;
    }
    *APPEND(night->runs.results, night->runs.count) = result;
    for (struct shelf *shelf = &shelves->items[at];;
         shelf = parent_of(shelves, at), at = shelves->folders[at].parent) {
        shelf->has_nights = true;
        shelf->first = fmin(shelf->first, night->time);
        shelf->last = fmax(shelf->last, night->time);
        if (!at)
            return;
    }
}

static double modified_at(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0
               ? (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec
               : INFINITY;
}

/* Folders come in the order of their names. */
static void survey_names(struct shelves *shelves)
{
    for (size_t at = 1; at < shelves->count; at++) {
        struct shelf *parent = parent_of(shelves, at);
        if (!shelves->items[at].has_nights)
            continue;
        parent->names_unordered |=
            parent->latest_by_name &&
            shelves->items[at].first < shelves->items[parent->latest_by_name].last;
        parent->latest_by_name = at;
        parent->modified = fmax(parent->modified, modified_at(shelves->folders[at].path));
    }
}

static bool is_named_like_night(const struct found_folder *folder)
{
    return strpbrk(file_base_name(folder->path), G_CSET_DIGITS);
}

/*
 * A folder without a date is as old as the results beside it, if those are of one night. Else it is
 * the latest if its name or its last change says so. A name counts if it is like theirs and they
 * follow their dates, and only one with a day in it is sure to go on doing that: v6.13 comes after
 * v6.13-rc7.
 */
static bool is_latest(const struct shelves *shelves, size_t at)
{
    while (at && !parent_of(shelves, at)->has_nights)
        at = shelves->folders[at].parent;
    const struct shelf *parent = parent_of(shelves, at);
    if (!at || !parent->latest_by_name)
        return !(shelves->items->last - parent->last >= NIGHT_SECONDS);
    if (parent != shelves->items && parent->last - parent->first < NIGHT_SECONDS)
        return shelves->items->last - parent->last < NIGHT_SECONDS;
    const char *path = shelves->folders[at].path;
    const bool has_order = !parent->names_unordered && is_named_like_night(&shelves->folders[at]);
    if (has_order && strverscmp(path, shelves->folders[parent->latest_by_name].path) >= 0)
        return true;
    return !(has_order && !isnan(dating_named_day(file_base_name(path)))) &&
           modified_at(path) >= parent->modified;
}

/* Beside results, any folder was meant to hold one, but for a page or a hidden folder. */
static bool is_attempt(const struct shelves *shelves, size_t at)
{
    const struct found_folder *folder = &shelves->folders[at];
    const struct shelf *parent = parent_of(shelves, at);
    const bool is_aside =
        *file_base_name(folder->path) == '.' || (strings_contain(&folder->names, "index.html") &&
                                                 strings_contain(&folder->names, "report.md"));
    return parent->has_nights && !parent->result && (!is_aside || is_named_like_night(folder));
}

static struct lapse lapse_of(const struct shelves *shelves, size_t at)
{
    const struct shelf *shelf = &shelves->items[at];
    if (shelf->damage)
        return (struct lapse){LAPSE_DAMAGED, .why = shelf->damage};
    if (shelf->result)
        return (struct lapse){meta_is_imported(shelf->result) ? LAPSE_IMPORT : LAPSE_UNPLACED,
                              .why = lack_of(shelves, shelf)};
    if (shelf->has_nights)
        return (struct lapse){0};
    if (shelf->traces.verify_failure)
        return (struct lapse){LAPSE_VERIFY, .why = shelf->traces.verify_failure};
    const bool unfinished = !shelf->has_lapses && is_attempt(shelves, at);
    return (struct lapse){LAPSE_FAILED, .why = shelf->traces.failure
                                                   ?: unfinished ? "its folder holds no result"
                                                                 : NULL};
}

static void find_lapses(struct shelves *shelves)
{
    struct logbook *book = shelves->book;
    survey_names(shelves);
    for (size_t at = shelves->count; at-- > 1;)
        parent_of(shelves, at)->has_lapses |=
            shelves->items[at].has_lapses || lapse_of(shelves, at).why;
    for (size_t at = 0; at < shelves->count; at++) {
        const struct lapse lapse = lapse_of(shelves, at);
        if (lapse.why)
            *APPEND(book->lapses, book->lapse_count) = (struct lapse){
                lapse.kind, name_below_root(shelves, at), lapse.why, is_latest(shelves, at)};
    }
}

/* A result has the traces of its folder and of those above it. */
static void find_nights(struct shelves *shelves)
{
    for (size_t at = 0; at < shelves->count; at++) {
        struct shelf *shelf = &shelves->items[at];
        if (!shelf->result || lack_of(shelves, shelf))
            continue;
        shelf->result->traces = shelf->traces;
        for (size_t above = at; above; above = shelves->folders[above].parent)
            traces_merge(&shelf->result->traces, &parent_of(shelves, above)->traces);
        add_to_night(shelves, at);
    }
}

static int by_date(const void *left, const void *right)
{
    const struct night *a = left, *b = right;
    const double first = fmax(a->time, -INFINITY), second = fmax(b->time, -INFINITY);
    return (first > second) - (first < second) ?: strverscmp(a->name, b->name);
}

static int by_kernel(const void *left, const void *right)
{
    return version_compare(meta_get(logbook_result(left), "kernel.release"),
                           meta_get(logbook_result(right), "kernel.release"))
               ?: by_date(left, right);
}

static size_t shared_folders(const char *a, const char *b)
{
    size_t count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

const struct night *logbook_night_before(const struct logbook *book, const struct lapse *lapse)
{
    g_auto(auto_strings) folders = {0};
    strings_split(&folders, lapse->name, "/");
    const struct night *nearest = NULL;
    size_t most = 0;
    for (const struct night *night = book->nights; night < book->nights + book->night_count;
         night++) {
        const size_t nearness = strings_contain(&folders, meta_get(logbook_result(night), "host"))
                                    ? SIZE_MAX
                                    : shared_folders(night->name, lapse->name);
        nearest = nearness >= most ? night : nearest;
        most = MAX(most, nearness);
    }
    return nearest;
}

bool logbook_fail_empty(const struct logbook *book, const char *path)
{
    return book->lapse_count
               ? fail("no usable result in %s: %s: %s", path, book->lapses->name, book->lapses->why)
               : find_no_result(path);
}

bool logbook_load(struct logbook *book, const char *path, enum night_order order)
{
    g_auto(auto_found) found = {.tolerant = true};
    if (!find_folders(path, &found))
        return false;
    g_autofree struct shelf *items = g_new(struct shelf, found.count);
    struct shelves shelves = {book, found.items, items, found.count, order};
    book->set.results = g_new(struct result, found.count);
    book->by_name = order == ORDER_DATE;
    for (size_t at = 0; at < found.count; at++)
        read_shelf(&shelves, at);
    check_dates(&shelves);
    find_nights(&shelves);
    find_lapses(&shelves);
    if (!book->night_count)
        return logbook_fail_empty(book, path);
    qsort(book->nights, book->night_count, sizeof *book->nights,
          order == ORDER_KERNEL ? by_kernel : by_date);
    return true;
}

void logbook_free(struct logbook *book)
{
    for (size_t i = 0; i < book->night_count; i++)
        g_free(book->nights[i].runs.results);
    g_free(book->nights);
    g_free(book->lapses);
    set_free(&book->set);
    *book = (struct logbook){0};
}
