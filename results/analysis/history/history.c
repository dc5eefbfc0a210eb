#include "results/analysis/history/history.h"

#include "results/set/ahead.h"
#include "results/set/dating.h"
#include "results/set/turns.h"
#include "util/memory.h"
#include "util/text.h"

/* How many nights, and days, the others go on before a machine's presence changes. */
enum { NIGHTS_TO_ABSENT = 3, NIGHTS_TO_RETIRED = 14 };

/* The history owns the results that its nights show as constant. */
static bool load_rows(const struct night *night)
{
    for (size_t i = 0; i < night->runs.count; i++) {
        struct result *result = (struct result *)night->runs.results[i];
        if (!result->row_count && !store_load_rows(result, LOAD_SUMMARY))
            return false;
    }
    return true;
}

static void drop_rows(const struct night *night)
{
    for (size_t i = 0; i < night->runs.count; i++)
        result_drop_rows((struct result *)night->runs.results[i]);
}

/* The earlier night that has one of its runs, or NULL. `seen` maps fingerprints to nights. */
static const struct night *original_of(const struct night *night, GHashTable *seen)
{
    for (size_t i = 0; i < night->runs.count; i++) {
        const uint64_t print = side_fingerprint(night->runs.results[i]);
        const struct night *earlier = g_hash_table_lookup(seen, &print);
        if (earlier && earlier != night)
            return earlier;
        uint64_t *key = g_new(uint64_t, 1);
        *key = print;
        g_hash_table_insert(seen, key, (void *)night);
    }
    return NULL;
}

/* A copy, or a night whose summary is damaged, leaves the timeline and becomes a lapse. */
static void read_nights(struct logbook *book, struct machine_history *machine,
                        struct trends *trends)
{
    struct timeline *timeline = machine->timeline;
    g_autofree struct subset *groups = g_new(struct subset, timeline->count);
    const struct partition all = {groups, timeline->count};
    for (size_t i = 0; i < all.count; i++)
        groups[i] = timeline->nights[i]->runs;
    g_auto(auto_ahead) ahead = {.partition = &all};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    timeline->count = 0;
    for (size_t i = 0; i < all.count; i++) {
        const struct night *night = timeline->nights[i];
        ahead_take(&ahead);
        const struct night *original = NULL;
        if (!load_rows(night))
            *APPEND(book->lapses, book->lapse_count) =
                (struct lapse){LAPSE_DAMAGED, night->name, text_intern(fail_message()),
                               machine->presence == PRESENT && i + 1 == all.count};
        else if ((original = original_of(night, seen)))
            *APPEND(book->lapses, book->lapse_count) = (struct lapse){
                LAPSE_COPY, night->name, text_of("it is a copy of %s", original->name), false};
        else
            trends_add(trends, timeline->nights[timeline->count++] = night);
        drop_rows(night);
    }
}

static size_t count_positive(const long *balances, size_t count)
{
    size_t positive = 0;
    for (size_t i = 0; i < count; i++)
        positive += balances[i] > 0;
    return positive;
}

/* Each time that a row was timed counts for or against its night, and the row. */
static void count_disturbed(struct machine_history *machine, const struct trends *trends)
{
    g_autofree long *nights = g_new0(long, trends->night_count),
                    *rows = g_new0(long, trends->row_count);
    for (size_t night = 0; night < trends->night_count; night++) {
        for (size_t row = 0; row < trends->row_count; row++) {
            const struct side_row *seen = &trends_at(trends, night, row)->seen;
            const long lack = trends_has_figure(trends, night, row)
                                  ? -1
                                  : seen->ok && seen->quality != QUALITY_EMULATED;
            nights[night] += lack;
            rows[row] += lack;
        }
    }
    machine->disturbed_nights = count_positive(nights, trends->night_count);
    machine->disturbed_rows = count_positive(rows, trends->row_count);
}

static void search_span(struct machine_history *machine, const struct trends *trends,
                        struct night_span span, const struct rules *gate)
{
    struct row_levels *levels = trends_find_levels(trends, span, gate);
    row_steps_add_costs(&machine->steps, trends, levels, gate);
    for (size_t row = 0; row < trends->row_count; row++)
        course_extend(&machine->courses[row], trends, row, &levels[row].of[TYPICAL]);
    trends_free_levels(trends, levels);
}

static void find_steps(struct machine_history *machine, const struct trends *trends,
                       const struct rules *gate)
{
    machine->courses = g_new0(struct course, machine->row_count = trends->row_count);
    for (size_t row = 0; row < trends->row_count; row++)
        machine->courses[row].row = trends->rows[row];
    row_steps_add_standings(&machine->steps, trends);
    for (struct night_span span = {0, 1}; span.to <= trends->night_count; span.to++) {
        const char *key = span.to < trends->night_count ? trends_break(trends, span.to) : NULL;
        if (key)
            *APPEND(machine->breaks, machine->break_count) = (struct history_break){span.to, key};
        if (key || span.to == trends->night_count) {
            search_span(machine, trends, span, gate);
            span.from = span.to;
        }
    }
}

static bool examine(struct history *history, struct machine_history *machine, size_t judged)
{
    g_auto(auto_trends) trends = {0};
    read_nights(&history->book, machine, &trends);
    if (!trends.night_count) {
        machine->presence = RETIRED;
        return true;
    }
    const char *configurations = turns_find(machine->timeline, history->order);
    if (configurations) {
        machine->newest = (struct newest){.lack = NEWEST_LACKS_SERIES,
                                          .configurations = configurations,
                                          .verdict = VERDICT_INCONCLUSIVE};
        return true;
    }
    const struct result *first = trends_result(&trends, 0);
    const struct newest_rules rules = {
        history->options,
        {pair_threshold_pct(&history->options, first, first) / 100, history->options.floor_ns,
         .rows_judged = MAX(trends.row_count, 1) * history->timelines.count},
        judged};
    count_disturbed(machine, &trends);
    find_steps(machine, &trends, &rules.gate);
    if (trends.night_count > 1 && !(load_rows(trends.nights[trends.night_count - 1].night) &&
                                    load_rows(trends.nights[newest_reference(&trends)].night)))
        return false;
    machine->newest = newest_judge(&trends, &rules, &machine->steps);
    row_steps_sort(&machine->steps);
    return true;
}

/* The most nights that another machine has had since this one's last, and no more than the days. */
static size_t nights_missed(const struct timelines *timelines, const struct timeline *own)
{
    const struct night *last = own->nights[own->count - 1];
    size_t most = 0;
    for (const struct timeline *other = timelines->items;
         other < timelines->items + timelines->count; other++) {
        size_t later = 0;
        while (later < other->count && other->nights[other->count - 1 - later] > last)
            later++;
        const double days = fabs(other->nights[other->count - 1]->time - last->time) / DAY_SECONDS;
        most = MAX(most, (size_t)fmin((double)later, round(days)));
    }
    return most;
}

/* A machine whose job still runs and fails has not left. */
static enum presence presence_of(const struct history *history, const struct timeline *own)
{
    const struct logbook *book = &history->book;
    const size_t missed = nights_missed(&history->timelines, own);
    if (missed < NIGHTS_TO_ABSENT)
        return PRESENT;
    for (size_t i = 0; i < book->lapse_count; i++)
        if (!verdict_passes(history_lapse_verdict(&book->lapses[i])) &&
            logbook_night_before(book, &book->lapses[i]) == own->nights[own->count - 1])
            return PRESENT;
    return missed < NIGHTS_TO_RETIRED ? ABSENT : RETIRED;
}

enum verdict history_lapse_verdict(const struct lapse *lapse)
{
    if (!lapse->is_latest || lapse->kind == LAPSE_IMPORT)
        return VERDICT_SKIPPED;
    return lapse->kind == LAPSE_VERIFY ? VERDICT_VERIFY_FAILED : VERDICT_MISSING;
}

static bool are_siblings(const char *a, const char *b)
{
    g_autofree char *first = g_path_get_dirname(a), *second = g_path_get_dirname(b);
    return g_str_equal(first, second);
}

/* Neither another machine's result nor a copy makes up for a day that a machine lacks. */
static void keep_later_lapses(struct logbook *book, const struct timeline *timeline)
{
    double last_day = NAN;
    for (size_t i = 0; i < timeline->count; i++)
        last_day = fmax(last_day, dating_named_day(timeline->nights[i]->name));
    for (struct lapse *lapse = book->lapses; lapse < book->lapses + book->lapse_count; lapse++)
        lapse->is_latest |=
            are_siblings(lapse->name, timeline->nights[timeline->count - 1]->name) &&
            dating_named_day(lapse->name) > last_day;
}

static bool conclude(struct history *history, const char *path)
{
    const struct logbook *book = &history->book;
    size_t nights = 0;
    history->verdict = VERDICT_SKIPPED;
    EACH_MACHINE (machine, history) {
        nights += machine->timeline->count;
        if (machine->presence == PRESENT)
            history->verdict = MIN(history->verdict, machine->newest.verdict);
        if (machine->presence == ABSENT && history->options.strict)
            history->verdict = MIN(history->verdict, VERDICT_MISSING);
    }
    for (size_t i = 0; i < book->lapse_count; i++)
        history->verdict = MIN(history->verdict, history_lapse_verdict(&book->lapses[i]));
    return nights || logbook_fail_empty(book, path);
}

bool history_load(struct history *history, const char *path)
{
    if (!logbook_load(&history->book, path, history->order))
        return false;
    history->timelines = timelines_of(&history->book);
    const size_t count = history->timelines.count;
    history->machines = g_new0(struct machine_history, count);
    size_t judged = 0;
    for (size_t i = 0; i < count; i++) {
        struct machine_history *machine = &history->machines[i];
        machine->timeline = &history->timelines.items[i];
        machine->presence = presence_of(history, machine->timeline);
        judged += machine->presence == PRESENT;
    }
    for (size_t i = 0; i < count; i++)
        if (!examine(history, &history->machines[i], judged))
            return false;
    EACH_MACHINE (machine, history)
        if (machine->presence == PRESENT && history->book.lapse_count)
            keep_later_lapses(&history->book, machine->timeline);
    return conclude(history, path);
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->timelines.count; i++) {
        struct machine_history *machine = &history->machines[i];
        for (size_t row = 0; row < machine->row_count; row++)
            g_free(machine->courses[row].points);
        g_free(machine->courses);
        g_free(machine->breaks);
        g_free(machine->steps.items);
        pair_free(&machine->newest.pair);
    }
    g_free(history->machines);
    timelines_free(&history->timelines);
    logbook_free(&history->book);
}
