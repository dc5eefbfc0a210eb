#include "results/store/read.h"

#include <unistd.h>

#include "results/columns.h"
#include "results/csv/cells.h"
#include "results/legacy.h"
#include "results/meta.h"
#include "results/store/sound.h"
#include "results/summary.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/text.h"

#define TABLE_LIMIT (UINT64_C(64) << 20)
#define RAW_LIMIT (UINT64_C(8) << 30)

struct loader {
    struct result *result;
    struct keys keys;   /* of result->rows */
    size_t *row_lines;  /* on which each row stands */
    const char *method; /* these two as meta.csv has them */
    double revision;
    /* Of the file being read: */
    const struct file_kind *kind;
    GHashTable *first_line; /* from what must be unique to the line that had it */
    size_t records, last_line;
    uint32_t last_process;
};

struct file_kind {
    const char *name;
    const char *count_key; /* in meta.csv; NULL for meta.csv itself */
    uint64_t limit;
    /* The file's columns are the first `leading_count` of `leading`, then `columns`. */
    const struct columns *leading, *columns;
    size_t leading_count;
    bool (*take)(struct loader *loader, struct csv_record *record);
};

static bool is_new(struct loader *loader, const struct csv_record *record, const char *what,
                   const char *identity)
{
    const size_t line = GPOINTER_TO_SIZE(g_hash_table_lookup(loader->first_line, identity));
    g_hash_table_insert(loader->first_line, g_strdup(identity), GSIZE_TO_POINTER(record->line));
    return !line || fail("a duplicate of the %s on line %zu", what, line);
}

static bool cut_short(void)
{
    return fail("the last line has no line end, so the file may be cut short; if it is whole, "
                "add one");
}

static bool take_format(struct csv_record *record, char *value)
{
    double version;
    if (!csv_take_number(record, "format", value, &version))
        return false;
    if (version > RESULT_FORMAT)
        return fail("the result has format %g, and this vdsobench reads format %d: use a newer one",
                    version, RESULT_FORMAT);
    return version == RESULT_FORMAT ||
           fail("format is \"%.40s\": expected %d", value, RESULT_FORMAT);
}

/* Undoes what a spreadsheet or an editor does to the values that are numbers or keywords. */
static char *restored(const char *key, char *value)
{
    static const char *const numbers[] = {"duration_s",    "timer.hz",        "timer.cost_ns",
                                          "timer.step_ns", "cycles.multiply", NULL};
    static const char *const keywords[] = {"method", "emulated", "guest", "cycles.source", NULL};
    char *comma = strchr(value, ',');
    if (comma && text_index(numbers, key) >= 0)
        *comma = '.';
    return text_index(keywords, key) >= 0 ? text_lower(g_strstrip(value)) : value;
}

static bool take_meta(struct loader *loader, struct csv_record *record)
{
    char *key = g_strstrip(record->cells[0]), *value = record->cells[1];
    if (!*key)
        return fail("key is empty");
    /* A worker's name and a condition's value are a file's, and keep their case. */
    const bool names_file = g_str_has_prefix(key, "worker.") ||
                            (g_str_has_prefix(key, "condition.") && strchr(key, '='));
    text_lower(names_file ? strrchr(key, '.') : key);
    if (!is_new(loader, record, "key", key))
        return false;
    if (!(g_str_equal(key, "format") ? take_format(record, value)
                                     : !record->open_end || cut_short()))
        return false;
    *APPEND(loader->result->meta, loader->result->meta_count) =
        (struct meta_entry){text_intern(key), text_intern(restored(key, value))};
    return true;
}

/* Appends the row whose cells start at `first`. */
static struct row *take_row(struct loader *loader, struct csv_record *record, size_t first)
{
    struct result *result = loader->result;
    size_t index = result->row_count;
    struct row *row = APPEND(result->rows, result->row_count);
    row_forget_figures(row);
    if (!csv_take_cells(record, first, record->columns.count - first, row))
        return NULL;
    if (!row->revision && !isnan(row->figures.ns.value) && !isnan(loader->revision))
        row->revision = meta_revision(result);
    legacy_complete(row);
    *APPEND(loader->row_lines, index) = record->line;
    const size_t known_at = keys_add(&loader->keys, row->key);
    const bool sound = (*row->key.on[AXIS_WORKER] || fail("worker is empty")) &&
                       (key_threads(&row->key) || fail("threads is 0")) &&
                       (known_at + 1 == index ||
                        fail("a duplicate of the row on line %zu", loader->row_lines[known_at]));
    return sound && sound_readings(row) ? row : NULL;
}

static bool take_summary_row(struct loader *loader, struct csv_record *record)
{
    const struct row *row = take_row(loader, record, 0);
    return row && sound_row(row, loader->method, loader->revision);
}

static bool take_numbered_row(struct loader *loader, struct csv_record *record)
{
    struct sample numbered;
    if (!csv_take_cells(record, 0, 1, &numbered) || !take_row(loader, record, 1))
        return false;
    return numbered.row == loader->records - 1 ||
           fail("row is %u where %zu is due: sort the file by that column", numbered.row,
                loader->records - 1);
}

/* Finds the row that the line's first cells name. */
static bool take_key(const struct loader *loader, struct csv_record *record, uint32_t *row)
{
    struct row named;
    if (!csv_take_cells(record, 0, key_columns.count, &named))
        return false;
    *row = (uint32_t)keys_find(&loader->keys, named.key);
    return *row < loader->keys.count || fail("summary.csv has no such row");
}

static bool take_counter(struct loader *loader, struct csv_record *record)
{
    struct counter *counter = APPEND(loader->result->counters, loader->result->counter_count);
    if (!take_key(loader, record, &counter->row) ||
        !csv_take_cells(record, AXIS_COUNT, counter_columns.count, counter))
        return false;
    g_autofree char *identity =
        g_strdup_printf("%u %d %s", counter->row, (int)counter->scope, counter->event);
    return is_new(loader, record, "counter", identity);
}

static bool take_offset(struct loader *loader, struct csv_record *record)
{
    struct offset *offset = APPEND(loader->result->offsets, loader->result->offset_count);
    if (!take_key(loader, record, &offset->row) ||
        !csv_take_cells(record, AXIS_COUNT, offset_columns.count, offset))
        return false;
    g_autofree char *identity =
        g_strdup_printf("%u %u %u", offset->row, MIN(offset->cpu, offset->other_cpu),
                        MAX(offset->cpu, offset->other_cpu));
    return sound_offset(offset, &loader->result->rows[offset->row]) &&
           is_new(loader, record, "pair", identity);
}

static bool is_row(const struct loader *loader, uint32_t row)
{
    return row < loader->result->row_count || fail("rows.csv has no row %u", row);
}

static bool is_in_order(struct loader *loader, const struct sample *sample)
{
    const uint32_t last = loader->last_process;
    loader->last_process = sample->process;
    return sample->process >= last ||
           fail("process %u comes after %u: sort the file by process, cpu and start_us",
                sample->process, last);
}

static bool take_sample(struct loader *loader, struct csv_record *record)
{
    struct sample sample = {.taken_ns = NAN};
    const bool sound = csv_take_cells(record, 0, sample_columns.count, &sample) &&
                       is_row(loader, sample.row) && (sample.calls || fail("calls is 0")) &&
                       (!isnan(sample.elapsed_ns) || fail("elapsed_ns is empty")) &&
                       is_in_order(loader, &sample);
    sample.work_ns = fmax(sample.work_ns, 0);
    if (sound)
        summary_add(loader->result, &sample);
    return sound;
}

static bool take_latency(struct loader *loader, struct csv_record *record)
{
    struct latency *latency = APPEND(loader->result->latencies, loader->result->latency_count);
    return csv_take_cells(record, 0, latency_columns.count, latency) &&
           is_row(loader, latency->row) && (!isnan(latency->ns) || fail("ns is empty"));
}

/* clang-format off */
static const struct file_kind
    meta_file = {"meta.csv", NULL, TABLE_LIMIT, NULL, &meta_columns, 0, take_meta},
    summary_file = {"summary.csv", "rows", TABLE_LIMIT, NULL, &summary_columns, 0, take_summary_row},
    counters_file = {"counters.csv", "counters", TABLE_LIMIT,
                     &summary_columns, &counter_columns, AXIS_COUNT, take_counter},
    offsets_file = {"offsets.csv", "offsets", TABLE_LIMIT,
                    &summary_columns, &offset_columns, AXIS_COUNT, take_offset},
    rows_file = {"rows.csv", "rows", TABLE_LIMIT, &sample_columns, &row_columns, 1, take_numbered_row},
    samples_file = {"samples.csv", "samples", RAW_LIMIT, NULL, &sample_columns, 0, take_sample},
    latencies_file = {"latencies.csv", "latencies", RAW_LIMIT, NULL, &latency_columns, 0, take_latency};
/* clang-format on */

static bool on_record(struct csv_record *record, void *context)
{
    struct loader *loader = context;
    const struct column *last = record->open_end;
    /* No word is a prefix of another, so a last cell that parses as one was not cut. */
    if (loader->kind != &meta_file && last &&
        (last->kind != COLUMN_WORD || !*record->cells[last - record->columns.items]))
        return cut_short();
    loader->records++;
    loader->last_line = record->line;
    return loader->kind->take(loader, record);
}

static bool finish_meta(struct result *result)
{
    meta_index(result);
    if (!*meta_get(result, "format"))
        return fail(
            "the file ends without the key \"format\": it is cut short, or of another kind");
    return sound_meta(result);
}

static bool is_complete(const struct loader *loader)
{
    const struct file_kind *kind = loader->kind;
    if (kind == &meta_file)
        return finish_meta(loader->result);
    const char *declared = meta_get(loader->result, kind->count_key);
    const double count = meta_number(loader->result, kind->count_key);
    if (*declared && count != (double)loader->records)
        return fail("%zu data lines, but meta.csv says %s is %.40s: %s", loader->records,
                    kind->count_key, declared,
                    count > (double)loader->records ? "the file is cut short, or lines were removed"
                                                    : "one of the two was changed");
    return loader->result->row_count || fail("the result has no rows");
}

static bool load_file(struct loader *loader, const struct file_kind *kind)
{
    const size_t count = kind->leading_count + kind->columns->count;
    g_autofree struct column *columns = g_new(struct column, count);
    for (size_t i = 0; i < count; i++)
        columns[i] = i < kind->leading_count ? kind->leading->items[i]
                                             : kind->columns->items[i - kind->leading_count];
    g_autoptr(GHashTable) first_line = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    loader->first_line = first_line;
    loader->kind = kind;
    loader->records = 0;
    loader->last_line = 1;
    g_autofree char *path = g_build_filename(loader->result->folder, kind->name, NULL);
    /* Opening a pipe would wait for ever. */
    return (file_is_regular(path) || access(path, F_OK) != 0 ||
            fail("%s is not a regular file", path)) &&
           csv_read(path, kind->limit, (struct columns){columns, count}, on_record, loader) &&
           (is_complete(loader) || fail("%s:%zu: %s", path, loader->last_line, fail_message()));
}

static bool has_file(const struct loader *loader, const struct file_kind *kind)
{
    g_autofree char *path = g_build_filename(loader->result->folder, kind->name, NULL);
    return access(path, F_OK) == 0;
}

static bool load_if_there(struct loader *loader, const struct file_kind *kind)
{
    return !has_file(loader, kind) || load_file(loader, kind);
}

static bool load_raw(struct loader *loader)
{
    if (meta_is_imported(loader->result))
        return fail("%s was imported, and has no raw files", loader->result->folder);
    if (!has_file(loader, &samples_file))
        return fail("%s has no samples.csv, so its summary cannot be rebuilt; 'run --no-samples' "
                    "stores none",
                    loader->result->folder);
    if (!load_file(loader, &rows_file) || !load_file(loader, &samples_file))
        return false;
    const bool expected = meta_number(loader->result, latencies_file.count_key) > 0;
    return !(expected || has_file(loader, &latencies_file)) || load_file(loader, &latencies_file);
}

static bool load_summary(struct loader *loader, bool counters)
{
    if (!has_file(loader, &summary_file) && has_file(loader, &samples_file))
        return fail("%s has no summary.csv: 'vdsobench summarize' rebuilds it",
                    loader->result->folder);
    return load_file(loader, &summary_file) &&
           (!counters ||
            (load_if_there(loader, &counters_file) && load_if_there(loader, &offsets_file)));
}

bool store_load_rows(struct result *result, enum result_parts parts)
{
    struct loader loader = {.result = result,
                            .method = meta_get(result, "method"),
                            .revision = meta_number(result, "method.revision")};
    const bool loaded =
        parts == LOAD_RAW ? load_raw(&loader) : load_summary(&loader, parts == LOAD_COUNTERS);
    if (loaded)
        legacy_reconcile_added(result, &loader.keys);
    keys_free(&loader.keys);
    g_free(loader.row_lines);
    if (loaded)
        legacy_rename_imported(result);
    return loaded;
}

bool store_load(const char *folder, enum result_parts parts, struct result *result)
{
    *result = (struct result){.folder = text_intern(folder)};
    const bool loaded = load_file(&(struct loader){.result = result}, &meta_file) &&
                        (parts == LOAD_META || store_load_rows(result, parts));
    if (!loaded)
        result_free(result);
    return loaded;
}
