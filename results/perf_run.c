#include "results/perf_run.h"

#include <math.h>

#include "util/fail.h"
#include "util/lines.h"
#include "util/text.h"

enum { PERF_OUTPUT_LIMIT = 64 << 20 };

/* A lost interval, or a second thread in duration_time, makes a time at least twice as long. */
static const double SAME_TIME = 1.5;

static const char SECOND_RUN[] = "a second run of perf stat starts here; keep one run in the file";

struct reader {
    const char *name;
    struct perf_run *run;
    GHashTable *seen; /* the events, and "EVENT PART", of this interval */
    /* The first one. It waits, since a heading may yet show that the line was a program's. */
    const char *fault;
    bool started, heading, columns, delimited, counts, summary;
    double elapsed, utilized, duration;
    bool duration_of_part;
    size_t intervals;
    double first_stamp, last_stamp, longest_gap;
};

static enum perf_scope scope_of(const char *modifiers)
{
    const bool user = strchr(modifiers, 'u'), kernel = strchr(modifiers, 'k');
    if (*modifiers == '/' || (strchr(modifiers, 'h') && !user && !kernel))
        return COUNTS_PARTIAL;
    return user == kernel ? COUNTS_ALL : user ? COUNTS_USER : COUNTS_KERNEL;
}

/* This and the like return a fault, or NULL. */
static const char *take_stamp(struct reader *reader, double stamp)
{
    if (stamp == reader->last_stamp)
        return NULL;
    if (stamp < reader->last_stamp || (reader->counts && !reader->intervals))
        return SECOND_RUN;
    if (reader->intervals++)
        reader->longest_gap = fmax(reader->longest_gap, stamp - reader->last_stamp);
    else
        reader->first_stamp = stamp;
    reader->last_stamp = stamp;
    g_hash_table_remove_all(reader->seen);
    return NULL;
}

/* Each CPU or thread may repeat it. */
static const char *take_duration(struct reader *reader, const struct perf_line *line)
{
    const double seconds = line->value / 1e9;
    if (line->stamp > 0 || !(seconds > 0))
        return NULL;
    if (reader->duration > 0 && reader->duration != seconds)
        return SECOND_RUN;
    reader->duration = seconds;
    reader->duration_of_part = *line->part;
    return NULL;
}

static const char *add_count(struct reader *reader, const struct perf_line *line)
{
    struct perf_total *total = &reader->run->totals[line->counter][scope_of(line->modifiers)];
    total->event = total->event ?: line->event;
    /* Another name of the same event counts the same things again. */
    if (total->event != line->event)
        return NULL;
    g_autofree char *whole = g_strconcat(line->event, " ", NULL);
    const bool first = g_hash_table_add(reader->seen, g_strdup(line->event));
    if ((!first && (!*line->part || g_hash_table_contains(reader->seen, whole))) ||
        !g_hash_table_add(reader->seen, g_strconcat(whole, line->part, NULL)))
        return text_of("%s is counted a second time; keep one run, and one cgroup, in the file",
                       line->event);
    total->intervals += first && line->stamp > 0;
    total->counted |= !isnan(line->value);
    total->lost |= isnan(line->value) && !line->idle;
    total->count += isnan(line->value) ? 0 : line->value;
    return NULL;
}

static const char *take_count(struct reader *reader, const struct perf_line *line)
{
    /* --summary repeats the intervals' counts, without a stamp. */
    reader->summary |= reader->intervals && line->stamp == 0;
    if (reader->summary || reader->elapsed > 0)
        return reader->summary && line->stamp == 0 ? NULL : SECOND_RUN;
    const char *fault = take_stamp(reader, line->stamp);
    reader->counts = true;
    reader->delimited |= line->delimited;
    return fault ?: (line->counter == COUNTER_DURATION ? take_duration : add_count)(reader, line);
}

static const char *take_heading(struct reader *reader)
{
    if (reader->heading || reader->elapsed > 0 || (reader->delimited && !reader->intervals))
        return SECOND_RUN;
    if (!reader->intervals) {
        /* What came before was the program's own output. */
        *reader->run = (struct perf_run){0};
        *reader =
            (struct reader){reader->name, reader->run, reader->seen, .started = reader->started};
        g_hash_table_remove_all(reader->seen);
    }
    reader->heading = true;
    return NULL;
}

static const char *take(struct reader *reader, const struct perf_line *line)
{
    const bool begun = reader->started || reader->heading || reader->delimited || reader->intervals;
    const double earlier = reader->elapsed;
    switch (line->kind) {
    case PERF_LINE_STARTED:
        reader->started = true;
        return begun ? SECOND_RUN : NULL;
    case PERF_LINE_HEADING:
        return take_heading(reader);
    case PERF_LINE_COLUMNS:
        /* perf repeats it after 25 intervals. */
        reader->columns = true;
        return reader->intervals && reader->intervals < 25 ? SECOND_RUN : NULL;
    case PERF_LINE_ELAPSED:
        reader->elapsed = line->value;
        return earlier > 0 ? SECOND_RUN : NULL;
    case PERF_LINE_UTILIZED:
        reader->utilized = line->value;
        return NULL;
    case PERF_LINE_COUNT:
        return take_count(reader, line);
    case PERF_LINE_GARBLED:
        return text_of("what stands before %s is not a count as perf stat writes it", line->event);
    case PERF_LINE_OTHER:
        break;
    }
    return NULL;
}

static bool take_line(struct input_line *input, void *context)
{
    struct reader *reader = context;
    const struct perf_line line = perf_line_read(input->text);
    const char *fault = take(reader, &line);
    if (fault && !reader->fault)
        reader->fault = text_of("%s:%zu: %s", reader->name, input->number, fault);
    return true;
}

/* The last stamp is the elapsed time only if no interval was cut out. The last may be short. */
static bool time_intervals(const struct reader *reader)
{
    const double first = reader->first_stamp, gap = reader->longest_gap;
    const bool from_start =
        first <= gap * SAME_TIME || (reader->intervals < 3 && (reader->started || reader->columns));
    if (!from_start || gap > first * SAME_TIME)
        return fail("%s: the time stamps do not show even intervals from the start, so some may "
                    "be missing; give the whole file of perf stat -o FILE, with a longer -I",
                    reader->name);
    for (int counter = 0; counter < PERF_COUNTERS; counter++)
        for (int scope = 0; scope < PERF_SCOPES; scope++) {
            const struct perf_total *total = &reader->run->totals[counter][scope];
            if (total->event && total->intervals != reader->intervals)
                return fail("%s: %s is in only %zu of %zu intervals; is the file cut short?",
                            reader->name, total->event, total->intervals, reader->intervals);
        }
    reader->run->seconds = reader->last_stamp;
    return true;
}

/* With -p, perf 6.1 adds duration_time up over the threads, so a total needs a second witness. */
static bool time_by_duration(const struct reader *reader)
{
    const double ratio = reader->duration / reader->utilized;
    if (reader->duration == 0)
        return fail("%s has no elapsed time: %s", reader->name,
                    reader->delimited ? "with -x or -j, add -e duration_time,task-clock or -I 1000"
                                      : "keep perf's line 'seconds time elapsed'");
    if (!reader->duration_of_part && !(ratio < SAME_TIME && ratio > 1 / SAME_TIME))
        return fail("%s: duration_time may not be the elapsed time: some versions of perf "
                    "multiply it by the number of threads, and %s -I 1000, or leave out -x and -j",
                    reader->name,
                    reader->utilized > 0 ? "task-clock disagrees with it; add"
                                         : "no task-clock confirms it; add -e task-clock or");
    reader->run->seconds = reader->duration;
    return true;
}

bool perf_run_read(FILE *file, const char *name, struct perf_run *run)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct reader reader = {name, run, .seen = seen};
    *run = (struct perf_run){0};
    if (!lines_read_stream(file, name, PERF_OUTPUT_LIMIT, take_line, &reader))
        return false;
    if (reader.fault)
        return fail("%s", reader.fault);
    if (reader.intervals)
        return time_intervals(&reader);
    run->seconds = reader.elapsed;
    return run->seconds > 0 || !reader.counts || time_by_duration(&reader);
}
