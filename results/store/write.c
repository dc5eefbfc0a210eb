#include "results/store/write.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "results/columns.h"
#include "results/csv/read.h"
#include "results/csv/write.h"
#include "results/meta.h"
#include "results/stats/replay.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/stage.h"
#include "util/text.h"

struct csv_file {
    const char *name;
    struct columns columns;
    const void *items;
    size_t count, size;
    /* Optional: columns before those, whose cells the items do not hold. */
    struct columns leading;
    void (*put_leading)(struct csv_writer *writer, const struct result *result, size_t index);
};

static void put_counter_key(struct csv_writer *writer, const struct result *result, size_t index)
{
    csv_put_cells(writer, key_columns, &result->rows[result->counters[index].row]);
}

static void put_offset_key(struct csv_writer *writer, const struct result *result, size_t index)
{
    csv_put_cells(writer, key_columns, &result->rows[result->offsets[index].row]);
}

static void put_index(struct csv_writer *writer, G_GNUC_UNUSED const struct result *result,
                      size_t index)
{
    csv_put_figure(writer, (double)index);
}

static bool write_file(const struct result *result, const char *folder, struct csv_file file)
{
    g_autofree char *path = g_build_filename(folder, file.name, NULL);
    struct csv_writer writer = {.file = file_create(path)};
    if (!writer.file)
        return false;
    csv_put_names(&writer, file.leading);
    csv_put_names(&writer, file.columns);
    csv_end_line(&writer);
    for (size_t i = 0; i < file.count; i++) {
        if (file.put_leading)
            file.put_leading(&writer, result, i);
        csv_put_cells(&writer, file.columns, (const char *)file.items + i * file.size);
        csv_end_line(&writer);
    }
    return file_close(writer.file, path);
}

#define ITEMS(array, length) .items = (array), .count = (length), .size = sizeof *(array)

static bool write_summary(const struct result *result, const char *folder)
{
    const struct csv_file file = {"summary.csv", summary_columns,
                                  ITEMS(result->rows, result->row_count)};
    return write_file(result, folder, file);
}

static bool write_offsets(const struct result *result, const char *folder)
{
    const struct csv_file file = {"offsets.csv", offset_columns,
                                  ITEMS(result->offsets, result->offset_count), key_columns,
                                  put_offset_key};
    return !result->offset_count || write_file(result, folder, file);
}

static bool write_samples(const struct result *result, const char *folder)
{
    if (result->spool_errno || fseek(result->spool, 0, SEEK_SET) != 0)
        return fail("cannot write the samples: %s; --no-samples needs no room for them",
                    g_strerror(result->spool_errno ?: errno));
    g_autofree char *path = g_build_filename(folder, "samples.csv", NULL);
    struct csv_writer writer = {.file = file_create(path)};
    if (!writer.file)
        return false;
    csv_put_names(&writer, sample_columns);
    csv_put_text(&writer, "counted");
    csv_end_line(&writer);
    g_autofree struct replay *replays = g_new0(struct replay, result->row_count);
    size_t count = 0;
    for (struct sample sample; fread(&sample, sizeof sample, 1, result->spool) == 1; count++) {
        csv_put_cells(&writer, sample_columns, &sample);
        csv_put_text(&writer,
                     replay_counted(&replays[sample.row], result->dataset, &sample) ? "1" : "0");
        csv_end_line(&writer);
    }
    return file_close(writer.file, path) &&
           (count == result->sample_count || fail("cannot read the samples back"));
}

static bool write_measurements(const struct result *result, const char *folder)
{
    const struct columns row_number = {sample_columns.items, 1};
    const struct csv_file files[] = {
        {"counters.csv", counter_columns, ITEMS(result->counters, result->counter_count),
         key_columns, put_counter_key},
        {"rows.csv", row_columns, ITEMS(result->rows, result->row_count), row_number, put_index},
        {"latencies.csv", latency_columns, ITEMS(result->latencies, result->latency_count)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (!write_file(result, folder, files[i]))
            return false;
    return write_offsets(result, folder) && (!result->spool || write_samples(result, folder));
}

/* `format` is required and goes last, which exposes a file that was cut at a line end. */
bool store_write_meta(const struct result *result, const char *folder)
{
    g_autofree struct meta_entry *entries = NULL;
    size_t count = 0;
    for (size_t i = 0; i < result->meta_count; i++) {
        const struct meta_entry *entry = &result->meta[i];
        g_autofree char *visible = text_printable(entry->value);
        /* The reader refuses a longer field, so such a result could not be opened. */
        if (strlen(visible) >= FIELD_LIMIT)
            return fail("%s is longer than the limit of %d KiB", entry->key, FIELD_LIMIT >> 10);
        if (!g_str_equal(entry->key, "format"))
            *APPEND(entries, count) = *entry;
    }
    *APPEND(entries, count) = (struct meta_entry){"format", meta_get(result, "format")};
    return write_file(result, folder,
                      (struct csv_file){"meta.csv", meta_columns, ITEMS(entries, count)});
}

bool store_write(struct result *result, const char *folder)
{
    const bool measured = !meta_is_imported(result);
    meta_set(result, "format", "%d", RESULT_FORMAT);
    meta_set(result, "rows", "%zu", result->row_count);
    if (measured) {
        meta_set(result, "samples", "%zu", result->spool ? result->sample_count : 0);
        meta_set(result, "latencies", "%zu", result->latency_count);
        meta_set(result, "counters", "%zu", result->counter_count);
    }
    if (result->offset_count)
        meta_set(result, "offsets", "%zu", result->offset_count);
    return store_write_meta(result, folder) && write_summary(result, folder) &&
           (!measured || write_measurements(result, folder));
}

/* Release 1.0 staged a summary in a file that is named after its process. */
static void clear_old_leftovers(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!text_starts_with(name, STAGE_PREFIX))
            continue;
        const pid_t pid = (pid_t)strtol(name + strlen(STAGE_PREFIX), NULL, 10);
        if (pid > 0 && g_str_equal(name, text_of(STAGE_PREFIX "%d.csv", pid)) &&
            kill(pid, 0) != 0 && errno == ESRCH)
            unlink(text_of("%s/%s", folder, name));
    }
}

bool store_replace_summary(const struct result *result, const char *folder)
{
    clear_old_leftovers(folder);
    g_auto(auto_stage) stage = {0};
    return stage_open(&stage, folder, "summary") && write_summary(result, stage.files) &&
           stage_move(&stage, "summary.csv", folder);
}
