#include "report/rows.h"

#include <ctype.h>
#include <gsl/gsl_statistics_double.h>
#include <stdio.h>
#include <stdlib.h>

#include "util/text.h"

const char *const usual_paths[USUAL_PATHS] = {"libc", "vdso", "syscall"};

static const char *const headline_cases[] = {PRECISE_CLOCK,  COARSE_CLOCK, "getcpu",
                                             "getrandom-16", "getppid",    NULL};

/* They do next to nothing in the kernel. */
static const char *const entry_calls[][2] = {
    {"getppid", "syscall"},         {"getppid", "libc"}, {"getpid", "syscall"}, {"getpid", "libc"},
    {"invalid-syscall", "syscall"},
};

static int by_key(const void *a, const void *b)
{
    return memcmp(&(*(const struct row *const *)a)->key, &(*(const struct row *const *)b)->key,
                  sizeof(struct key));
}

/* Highest for `plain,native,auto,1`. */
static int plainness(const struct row *row)
{
    const struct key *key = &row->key;
    return 16 * row_is_timed(row) + 8 * g_str_equal(key->on[AXIS_CONDITION], "plain") +
           4 * (key_threads(key) == 1) + 2 * g_str_equal(key->on[AXIS_WORKER], "native") +
           g_str_equal(key->on[AXIS_CPU], "auto");
}

/* The median over the rows. */
static double clock_speed(const struct result *result)
{
    double *speeds = g_malloc0_n(result->row_count + 1, sizeof *speeds);
    size_t count = 0;
    for (const struct row *row = result->rows; row < result->rows + result->row_count; row++)
        if (row_is_real(row) && row->figures.cycles.value > 0 && row->figures.ns.value > 0)
            speeds[count++] = row->figures.cycles.value / row->figures.ns.value;
    const double median = count ? gsl_stats_median(speeds, 1, count) : NAN;
    free(speeds);
    return median;
}

void run_init(struct run *run, const struct result *result)
{
    *run = (struct run){.result = result, .usual = key_usual("", ""), .ghz = clock_speed(result)};
    run->sorted = g_new0(const struct row *, result->row_count + 1);
    int best = -1;
    for (const struct row *row = result->rows; row < result->rows + result->row_count; row++) {
        run->sorted[row - result->rows] = row;
        if (plainness(row) > best) {
            best = plainness(row);
            run->usual = row->key;
        }
        run->timed += row_is_timed(row);
        run->noisy += row_is_timed(row) && row->quality == QUALITY_NOISY;
    }
    qsort(run->sorted, result->row_count, sizeof(const struct row *), by_key);
}

void run_free(struct run *run)
{
    free(run->name);
    free(run->sorted);
}

const struct row *run_find(const struct run *run, struct key key)
{
    return result_find_row(run->result, &key);
}

const struct row *run_timed(const struct run *run, const char *case_name, const char *path)
{
    struct key key = run->usual;
    key.on[AXIS_CASE] = (char *)case_name;
    key.on[AXIS_PATH] = (char *)path;
    const struct row *row = run_find(run, key);
    return row_is_timed(row) ? row : NULL;
}

bool entry_call(size_t choice, const char **case_name, const char **path)
{
    if (choice >= G_N_ELEMENTS(entry_calls))
        return false;
    *case_name = entry_calls[choice][0];
    *path = entry_calls[choice][1];
    return true;
}

const struct row *run_entry_row(const struct run *run)
{
    const struct row *row = NULL;
    for (size_t i = 0; !row && i < G_N_ELEMENTS(entry_calls); i++)
        row = run_timed(run, entry_calls[i][0], entry_calls[i][1]);
    return row;
}

struct key key_from(struct key key, enum axis axis, const struct key *other)
{
    return key_with(key, axis, other->on[axis]);
}

bool is_usual(const struct run *run, struct key key)
{
    key = key_from(key_from(key, AXIS_CASE, &run->usual), AXIS_PATH, &run->usual);
    return key_equal(&key, &run->usual);
}

bool is_headline(const struct key *key)
{
    return text_index(headline_cases, key->on[AXIS_CASE]) >= 0;
}

struct keys keys_selection(const struct keys *keys, size_t limit)
{
    struct keys chosen = {0};
    for (int any = keys->count <= limit; any < 2 && !chosen.count; any++)
        for (size_t i = 0; i < keys->count && chosen.count < limit; i++)
            if (any || is_headline(&keys->items[i]))
                keys_add(&chosen, keys->items[i]);
    return chosen;
}

struct words words_of(const char *format, ...)
{
    struct words words;
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    snprintf(words.text, sizeof words.text, "%s", text);
    free(text);
    return words;
}

struct words axis_words(const struct key *key, enum axis axis)
{
    if (axis == AXIS_THREADS)
        return words_of("%u thread%s", key_threads(key), key_threads(key) == 1 ? "" : "s");
    if (axis == AXIS_CPU)
        return words_of("%s%s", isdigit((unsigned char)*key->on[AXIS_CPU]) ? "CPU " : "",
                        key->on[AXIS_CPU]);
    return words_of("%s", axis == AXIS_WORKER      ? key->on[AXIS_WORKER]
                          : axis == AXIS_CONDITION ? key->on[AXIS_CONDITION]
                          : axis == AXIS_PATH      ? key->on[AXIS_PATH]
                                                   : key->on[AXIS_CASE]);
}

struct words variant_words(const struct key *key, enum axis omitted)
{
    const struct key plain = key_usual(key->on[AXIS_CASE], key->on[AXIS_PATH]);
    struct words words = {""};
    for (enum axis axis = AXIS_CONDITION; axis <= AXIS_THREADS; axis++) {
        const struct key varied = key_from(plain, axis, key);
        if (axis != omitted && !key_equal(&varied, &plain))
            words =
                words_of("%s%s%s", words.text, *words.text ? ", " : "", axis_words(key, axis).text);
    }
    return words;
}

struct words row_words(const struct key *key, enum axis omitted)
{
    const struct words variant = variant_words(key, omitted);
    return words_of("%s by %s%s%s%s", key->on[AXIS_CASE], key->on[AXIS_PATH],
                    *variant.text ? " (" : "", variant.text, *variant.text ? ")" : "");
}
