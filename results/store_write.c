/* Writing a result's files. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "results/csv_read.h"
#include "results/csv_write.h"
#include "results/store.h"
#include "util/fail.h"
#include "util/files.h"

typedef void file_printer(struct csv_writer *writer, const struct result *result);

static void print_items(struct csv_writer *writer, struct columns columns, const void *items,
                        size_t count, size_t size)
{
    csv_put_names(writer, columns);
    csv_end_line(writer);
    for (size_t i = 0; i < count; i++) {
        csv_put_cells(writer, columns, (const char *)items + i * size);
        csv_end_line(writer);
    }
}

/* `format` is required and goes last, which exposes a file that was cut at a line end. */
static void print_meta(struct csv_writer *writer, const struct result *result)
{
    csv_put_names(writer, meta_columns);
    csv_end_line(writer);
    for (size_t i = 0; i < result->meta_count; i++) {
        if (equal(result->meta[i].key, "format"))
            continue;
        csv_put_cells(writer, meta_columns, &result->meta[i]);
        csv_end_line(writer);
    }
    csv_put_text(writer, "format");
    csv_put_figure(writer, RESULT_FORMAT);
    csv_end_line(writer);
}

static void print_summary(struct csv_writer *writer, const struct result *result)
{
    print_items(writer, summary_columns, result->rows, result->row_count, sizeof(struct row));
}

static void print_counters(struct csv_writer *writer, const struct result *result)
{
    const struct columns key = {summary_columns.items, KEY_COLUMNS};
    csv_put_names(writer, key);
    csv_put_names(writer, counter_columns);
    csv_end_line(writer);
    for (size_t i = 0; i < result->counter_count; i++) {
        csv_put_cells(writer, key, &result->rows[result->counters[i].row]);
        csv_put_cells(writer, counter_columns, &result->counters[i]);
        csv_end_line(writer);
    }
}

static void print_rows(struct csv_writer *writer, const struct result *result)
{
    csv_put_text(writer, "row");
    csv_put_names(writer, row_columns);
    csv_end_line(writer);
    for (size_t i = 0; i < result->row_count; i++) {
        csv_put_figure(writer, (double)i);
        csv_put_cells(writer, row_columns, &result->rows[i]);
        csv_end_line(writer);
    }
}

static void print_samples(struct csv_writer *writer, const struct result *result)
{
    print_items(writer, sample_columns, result->samples, result->sample_count,
                sizeof(struct sample));
}

static void print_latencies(struct csv_writer *writer, const struct result *result)
{
    print_items(writer, latency_columns, result->latencies, result->latency_count,
                sizeof(struct latency));
}

static bool write_file(const struct result *result, const char *folder, const char *name,
                       file_printer *print)
{
    char *path = path_join(folder, name);
    struct csv_writer writer = {.file = create_file(path)};
    if (writer.file)
        print(&writer, result);
    const bool written = writer.file && close_file(writer.file, path);
    free(path);
    return written;
}

/* Nothing may be written that the reader would refuse. */
static bool meta_fits(const struct result *result)
{
    for (size_t i = 0; i < result->meta_count; i++) {
        char *visible = printable(result->meta[i].value);
        const size_t length = strlen(visible);
        free(visible);
        if (length >= FIELD_LIMIT)
            return fail("%s is longer than the limit of %d KiB", result->meta[i].key,
                        FIELD_LIMIT >> 10);
    }
    return true;
}

bool result_write(struct result *result, const char *folder)
{
    const bool measured = !equal(meta_get(result, "method"), "imported");
    meta_set(result, "format", "%d", RESULT_FORMAT);
    meta_set(result, "rows", "%zu", result->row_count);
    if (measured) {
        meta_set(result, "samples", "%zu", result->sample_count);
        meta_set(result, "latencies", "%zu", result->latency_count);
        meta_set(result, "counters", "%zu", result->counter_count);
    }
    if (!meta_fits(result) || !write_file(result, folder, "meta.csv", print_meta) ||
        !write_file(result, folder, "summary.csv", print_summary))
        return false;
    return !measured || (write_file(result, folder, "counters.csv", print_counters) &&
                         write_file(result, folder, "rows.csv", print_rows) &&
                         write_file(result, folder, "samples.csv", print_samples) &&
                         write_file(result, folder, "latencies.csv", print_latencies));
}

bool result_replace_summary(const struct result *result, const char *folder)
{
    char *name = xasprintf(".vdsobench-partial-%ld.csv", (long)getpid());
    char *temporary = path_join(folder, name);
    char *target = path_join(folder, "summary.csv");
    struct stat old;
    const bool replaced =
        write_file(result, folder, name, print_summary) &&
        (stat(target, &old) != 0 || chmod(temporary, old.st_mode & 0777) == 0 ||
         fail_errno("cannot give %s the mode of %s", temporary, target)) &&
        (rename(temporary, target) == 0 || fail_errno("cannot replace %s", target));
    if (!replaced && is_file(temporary) && unlink(temporary) != 0)
        notify("cannot remove %s", temporary);
    free(target);
    free(temporary);
    free(name);
    return replaced;
}
