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
    return key_compare(&(*(const struct row *const *)a)->key,
                       &(*(const struct row *const *)b)->key);
}

/* Highest for `plain,native,auto,1`. */
static int plainness(const struct row *row)
{
    const struct row_key *key = &row->key;
    return 16 * is_timed(row) + 8 * equal(key->condition, "plain") + 4 * (key->threads == 1) +
           2 * equal(key->worker, "native") + equal(key->cpu, "auto");
}

/* The median over the rows. */
static double clock_speed(const struct result *result)
{
    double *speeds = xcalloc(result->row_count + 1, sizeof *speeds);
    size_t count = 0;
    for (const struct row *row = result->rows; row < result->rows + result->row_count; row++)
        if (is_real(row) && row->figures.cycles.value > 0 && row->figures.ns.value > 0)
            speeds[count++] = row->figures.cycles.value / row->figures.ns.value;
    const double median = count ? gsl_stats_median(speeds, 1, count) : NAN;
    free(speeds);
    return median;
}

void run_init(struct run *run, const struct result *result)
{
    *run = (struct run){.result = result, .usual = default_key("", ""), .ghz = clock_speed(result)};
    run->sorted = xcalloc(result->row_count + 1, sizeof(const struct row *));
    int best = -1;
    for (const struct row *row = result->rows; row < result->rows + result->row_count; row++) {
        run->sorted[row - result->rows] = row;
        if (plainness(row) > best) {
            best = plainness(row);
            run->usual = row->key;
        }
        run->timed += is_timed(row);
        run->noisy += is_timed(row) && row->quality == QUALITY_NOISY;
    }
    qsort(run->sorted, result->row_count, sizeof(const struct row *), by_key);
}

void run_free(struct run *run)
{
    free(run->name);
    free(run->sorted);
}

const struct row *run_find(const struct run *run, struct row_key key)
{
    const struct row *wanted = &(struct row){.key = key};
    const struct row **found =
        bsearch(&wanted, run->sorted, run->result->row_count, sizeof(const struct row *), by_key);
    return found ? *found : NULL;
}

const struct row *run_timed(const struct run *run, const char *case_name, const char *path)
{
    struct row_key key = run->usual;
    key.case_name = (char *)case_name;
    key.path = (char *)path;
    const struct row *row = run_find(run, key);
    return is_timed(row) ? row : NULL;
}

bool entry_call(size_t choice, const char **case_name, const char **path)
{
    if (choice >= COUNT_OF(entry_calls))
        return false;
    *case_name = entry_calls[choice][0];
    *path = entry_calls[choice][1];
    return true;
}

const struct row *run_entry_row(const struct run *run)
{
    const struct row *row = NULL;
    for (size_t i = 0; !row && i < COUNT_OF(entry_calls); i++)
        row = run_timed(run, entry_calls[i][0], entry_calls[i][1]);
    return row;
}

struct row_key key_with(struct row_key key, enum axis axis, const struct row_key *other)
{
    return (struct row_key){
        (axis == AXIS_CASE ? other : &key)->case_name,
        (axis == AXIS_PATH ? other : &key)->path,
        (axis == AXIS_CONDITION ? other : &key)->condition,
        (axis == AXIS_WORKER ? other : &key)->worker,
        (axis == AXIS_CPU ? other : &key)->cpu,
        (axis == AXIS_THREADS ? other : &key)->threads,
    };
}

bool is_usual(const struct run *run, struct row_key key)
{
    key = key_with(key_with(key, AXIS_CASE, &run->usual), AXIS_PATH, &run->usual);
    return key_compare(&key, &run->usual) == 0;
}

bool is_headline(const struct row_key *key)
{
    return name_index(headline_cases, key->case_name) >= 0;
}

void keys_add(struct keys *keys, struct row_key key)
{
    char *text = xasprintf("%s\n%s\n%s\n%s\n%s\n%u", key.case_name, key.path, key.condition,
                           key.worker, key.cpu, key.threads);
    if (text_map_add(&keys->seen, text, &(size_t){0}))
        *APPEND(keys->items, keys->count) = key;
    free(text);
}

void keys_free(struct keys *keys)
{
    free(keys->items);
    text_map_free(&keys->seen);
    *keys = (struct keys){0};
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
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    snprintf(words.text, sizeof words.text, "%s", text);
    free(text);
    return words;
}

struct words axis_words(const struct row_key *key, enum axis axis)
{
    if (axis == AXIS_THREADS)
        return words_of("%u thread%s", key->threads, key->threads == 1 ? "" : "s");
    if (axis == AXIS_CPU)
        return words_of("%s%s", isdigit((unsigned char)*key->cpu) ? "CPU " : "", key->cpu);
    return words_of("%s", axis == AXIS_WORKER      ? key->worker
                          : axis == AXIS_CONDITION ? key->condition
                          : axis == AXIS_PATH      ? key->path
                                                   : key->case_name);
}

struct words variant_words(const struct row_key *key, enum axis omitted)
{
    const struct row_key plain = default_key(key->case_name, key->path);
    struct words words = {""};
    for (enum axis axis = AXIS_CONDITION; axis <= AXIS_THREADS; axis++) {
        const struct row_key varied = key_with(plain, axis, key);
        if (axis != omitted && key_compare(&varied, &plain) != 0)
            words =
                words_of("%s%s%s", words.text, *words.text ? ", " : "", axis_words(key, axis).text);
    }
    return words;
}

struct words row_words(const struct row_key *key, enum axis omitted)
{
    const struct words variant = variant_words(key, omitted);
    return words_of("%s by %s%s%s%s", key->case_name, key->path, *variant.text ? " (" : "",
                    variant.text, *variant.text ? ")" : "");
}
