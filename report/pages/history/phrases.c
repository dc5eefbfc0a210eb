#include "report/pages/history/phrases.h"

#include "report/names.h"
#include "report/pages/compare/instructions.h"
#include "report/pages/compare/words.h"
#include "results/meta.h"
#include "util/text.h"

enum { ROWS_NAMED = 3, SETTINGS_NAMED = 3, LONGEST_VALUE = 32 };

const char *phrases_machine(const struct timeline *timeline)
{
    const struct result *result = logbook_result(timeline->nights[timeline->count - 1]);
    const char *emulated = meta_get(result, "boot.cpu_model");
    const char *cpu = *emulated ? text_of("QEMU CPU %s, %s", emulated, meta_get(result, "arch"))
                                : names_or(meta_get(result, "cpu.model"), "An unrecorded CPU");
    const char *kind = meta_is_exact(result)                ? ", in instructions"
                       : meta_is_emulated(result)           ? ", emulated"
                       : meta_is(result, "method", "fixed") ? ", by the fixed method"
                                                            : "";
    if (*timeline->host)
        return text_of("%s (%s)%s", timeline->host, cpu, kind);
    return text_of("%s%s%s", cpu, timeline->runners ? ", on changing machines" : "", kind);
}

static const char *format_time(const struct night *night, const char *format)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc((gint64)night->time);
    g_autofree char *text = time ? g_date_time_format(time, format) : NULL;
    return text_intern(text ?: "");
}

static bool shares_day(const struct timeline *timeline, size_t night, size_t other)
{
    return other < timeline->count &&
           format_time(timeline->nights[night], "%F") == format_time(timeline->nights[other], "%F");
}

const char *phrases_when(const struct history *history, const struct timeline *timeline,
                         size_t night)
{
    const struct night *own = timeline->nights[night], *first = timeline->nights[0],
                       *last = timeline->nights[timeline->count - 1];
    if (history->order != ORDER_DATE || history->book.by_name)
        return text_of("result %s", own->name);
    const bool other_year = format_time(first, "%Y") != format_time(last, "%Y");
    const bool timed =
        shares_day(timeline, night, night - 1) || shares_day(timeline, night, night + 1);
    return text_of("%s%s", format_time(own, other_year ? "%-d %B %Y" : "%-d %B"),
                   timed ? format_time(own, " at %H:%M UTC") : "");
}

const char *phrases_rough_percent(double percent)
{
    const int decimals = fabs(percent) < 1 ? 2 : fabs(percent) < 100;
    return text_intern(isnan(percent) ? "" : text_of("%+.*f%%", decimals, percent));
}

static bool is_exact(const struct row_step *step)
{
    return step->unit == UNIT_INSTRUCTIONS && step->change.error == 0;
}

const char *phrases_change(const struct row_step *step)
{
    if (isnan(step->base))
        return "";
    if (is_exact(step))
        return text_of("%s (%s%%)", names_instructions(estimate_bare(step->change.value), "+"),
                       instructions_percent(step->percent.value));
    if (isnan(step->percent.value))
        return text_of("%s %s", number_difference(step->change).text, names_unit(step->unit));
    return text_of("%s%s%%", step->by_mean ? "mean " : "", number_difference(step->percent).text);
}

static const char *levels_of(const struct row_step *step)
{
    if (isnan(step->base))
        return "";
    const double sides[] = {step->base, step->new};
    const char *texts[G_N_ELEMENTS(sides)];
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        texts[i] = text_intern(
            (is_exact(step) ? number_count(estimate_bare(sides[i]), "") : number_plain(sides[i]))
                .text);
    /* Stalls came or went with the step, if the mean's interval is clear of twice the change. */
    const bool stalls = !step->by_mean && !step->by_entry &&
                        fabs(step->mean_percent.value) - estimate_half_width(step->mean_percent) >
                            2 * fabs(step->percent.value);
    return text_of(
        "%s → %s %s%s", texts[0], texts[1], names_unit(step->unit),
        stalls ? text_of(", and its mean %s%%", number_difference(step->mean_percent).text) : "");
}

static const char *event_of(const struct row_step *step)
{
    static const char *const events[VERDICT_COUNT] = {[VERDICT_FALLBACK] = "enters the kernel",
                                                      [VERDICT_FASTER] = "stays in user space",
                                                      [VERDICT_MISSING] = "was not run",
                                                      [VERDICT_NEW] = "is measured"};
    if (step->verdict == VERDICT_LOST)
        return text_of(" %s%s",
                       step->unmeasured->status == STATUS_FAILED ? "fails" : "is unavailable",
                       names_around(" (", step->unmeasured->reason, ")"));
    if (step->verdict == VERDICT_COARSER)
        return text_of(" advances by %.8g ns in place of %.8g ns", step->new_step_ns,
                       step->base_step_ns);
    if (step->by_entry || isnan(step->base))
        return text_of(" %s%s", events[step->verdict],
                       names_around(", ", phrases_change(step), ""));
    return text_of(", %s", phrases_change(step));
}

/* A sentence has no room for long values; `compare` shows them. */
static const char *setting_words(struct setting_change change)
{
    const char *from = names_or(setting_brief(change.key, change.base), "(none)"),
               *to = names_or(setting_brief(change.key, change.new), "(none)");
    if (g_str_equal(change.key, "kernel.release") ||
        (!change.is_list && MAX(strlen(from), strlen(to)) <= LONGEST_VALUE))
        return text_of("%s %s → %s", change.name, from, to);
    change.is_list = true;
    return change.aspect == ASPECT_OPTIONS ? text_of("other %s", words_setting(&change))
                                           : text_of("a change of %s", change.name);
}

/* Another release comes first, and stands for its build and its configuration. */
static const char *settings_between(const struct result *before, const struct result *after)
{
    const struct setting_changes changes = setting_changes(before, after);
    g_auto(auto_strings) names = {0};
    for (size_t i = 0; i < changes.count; i++)
        if (g_str_equal(changes.items[i].key, "kernel.release"))
            strings_add(&names, setting_words(changes.items[i]));
    const bool released = names.count;
    for (size_t i = 0; i < changes.count; i++)
        if (!changes.items[i].follows && !(released && changes.items[i].aspect == ASPECT_KERNEL))
            strings_add(&names, setting_words(changes.items[i]));
    g_free(changes.items);
    return names.count ? names_short_list(&names, SETTINGS_NAMED)
                       : "no recorded change to the machine";
}

/* A familiar call speaks for the others, unless one of them moved far more. */
const struct row_step *phrases_lead(const struct row_step *first, const struct row_step *end)
{
    for (const struct row_step *step = first; step < end; step++)
        if (row_has(step->row, TRAIT_HEADLINE) && row_is_by(step->row, "libc") &&
            !(fabs(step->percent.value) < fabs(first->percent.value) / 2))
            return step;
    return first;
}

static const char *others_of(const struct row_step *first, const struct row_step *end,
                             const struct row_step *lead)
{
    g_auto(auto_strings) names = {0};
    double least = NAN, most = NAN;
    for (const struct row_step *step = first; step < end; step++) {
        if (step == lead)
            continue;
        strings_add(&names, names_row(&step->row->key));
        least = fmin(least, step->percent.value);
        most = fmax(most, step->percent.value);
    }
    if (!names.count)
        return "";
    const char *ends[] = {phrases_rough_percent(least), phrases_rough_percent(most)};
    const char *range = ends[0] == ends[1] ? ends[0] : text_of("%s to %s", ends[0], ends[1]);
    return text_of(" With it%s: %s.", names_around(", by ", range, ""),
                   names_short_list(&names, ROWS_NAMED));
}

static const char *place_of(const struct history *history, const struct timeline *timeline,
                            const struct row_step *step)
{
    g_autofree char *text = g_strdup(levels_of(step));
    if (history->order == ORDER_DATE && !history->book.by_name)
        text_add(&text, "; ", "first in %s", timeline->nights[step->night]->name);
    if (!step->gradual && step->first_after - step->last_before > 1)
        text_add(&text, "; ", "the last sure result before it is %s",
                 timeline->nights[step->last_before]->name);
    if (step->unconfirmed)
        text_add(&text, "; ", "too recent to be a level");
    return names_around(" (", text, ")");
}

/* No one night's change is to blame for a gradual step. */
static const char *occasion_of(const struct history *history, const struct timeline *timeline,
                               const struct row_step *step)
{
    const char *from = phrases_when(history, timeline, step->night);
    if (step->gradual)
        return text_of("gradually, from %s to %s", from,
                       phrases_when(history, timeline, step->first_after));
    return text_of("from %s, with %s", from,
                   settings_between(logbook_result(timeline->nights[step->last_before]),
                                    logbook_result(timeline->nights[step->first_after])));
}

const char *phrases_finding(const struct history *history, const struct timeline *timeline,
                            const struct row_step *first, const struct row_step *end)
{
    const struct row_step *lead = phrases_lead(first, end);
    const char *verdict = verdict_name(lead->verdict);
    return text_of("%c%s: %s%s %s%s.%s", g_ascii_toupper(*verdict), verdict + 1,
                   names_row(&lead->row->key), event_of(lead), occasion_of(history, timeline, lead),
                   place_of(history, timeline, lead), others_of(first, end, lead));
}

const char *phrases_break(const struct history *history, const struct timeline *timeline,
                          const struct history_break *at)
{
    const struct result *before = logbook_result(timeline->nights[at->night - 1]),
                        *after = logbook_result(timeline->nights[at->night]);
    const char *change =
        g_str_equal(at->key, "method.revision")
            ? text_of("the method's revision %u → %u", meta_revision(before), meta_revision(after))
            : setting_between(before, after, at->key);
    return text_of("New levels from %s, with %s. Costs are not compared across that.",
                   phrases_when(history, timeline, at->night), change);
}

const char *phrases_lack(const struct machine_history *machine)
{
    static const char *const lacks[] = {
        [NEWEST_LACKS_NOTHING] = "",
        [NEWEST_LACKS_EARLIER] = "it is the first result of this machine and method, so nothing "
                                 "comes before it; the next one will be judged",
        [NEWEST_LACKS_LEVEL] = "the results before it were not measured alike, so its costs have "
                               "no level to be judged against; the next one will have",
        [NEWEST_LACKS_BOOTS] = "it is unfinished: it has fewer boots than 'boot' was to make"};
    if (machine->newest.lack == NEWEST_LACKS_SERIES)
        return text_of("the machine runs two configurations side by side (%s), and each would be "
                       "judged against the other; give each a folder and a 'history' of its own",
                       machine->newest.configurations);
    return lacks[machine->newest.lack];
}
