#include "results/store/write.h"
#include <sys/stat.h>
#include <unistd.h>

#include "results/columns.h"
#include "results/csv/read.h"
#include "results/csv/write.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/notify.h"
#include "util/text.h"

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
        if (g_str_equal(result->meta[i].key, "format"))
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
    csv_put_names(writer, key_columns);
    csv_put_names(writer, counter_columns);
    csv_end_line(writer);
    for (size_t i = 0; i < result->counter_count; i++) {
        csv_put_cells(writer, key_columns, &result->rows[result->counters[i].row]);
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
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct csv_writer writer = {.file = file_create(path)};
    if (writer.file)
        print(&writer, result);
    return writer.file && file_close(writer.file, path);
}

/* The reader refuses a longer field, so such a result could not be opened. */
static bool meta_fits(const struct result *result)
{
    for (size_t i = 0; i < result->meta_count; i++) {
        g_autofree char *visible = text_printable(result->meta[i].value);
        if (strlen(visible) >= FIELD_LIMIT)
            return fail("%s is longer than the limit of %d KiB", result->meta[i].key,
                        FIELD_LIMIT >> 10);
    }
    return true;
}

bool store_write(struct result *result, const char *folder)
{
    const bool measured = !g_str_equal(meta_get(result, "method"), "imported");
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

bool store_replace_summary(const struct result *result, const char *folder)
{
    g_autofree char *name = g_strdup_printf(".vdsobench-partial-%ld.csv", (long)getpid());
    g_autofree char *temporary = g_build_filename(folder, name, NULL);
    g_autofree char *target = g_build_filename(folder, "summary.csv", NULL);
    struct stat old;
    const bool replaced =
        write_file(result, folder, name, print_summary) &&
        (stat(target, &old) != 0 || chmod(temporary, old.st_mode & 0777) == 0 ||
         fail_errno("cannot give %s the mode of %s", temporary, target)) &&
        (rename(temporary, target) == 0 || fail_errno("cannot replace %s", target));
    if (!replaced && file_is_regular(temporary) && unlink(temporary) != 0)
        notify("cannot remove %s", temporary);

    return replaced;
}
