/*
 * Every form of a count has the same fields: [STAMP] [PART] COUNT [UNIT] EVENT [REST]. JSON is
 * rewritten as CSV, and CSV's separators become tabs, so that one grammar reads all three.
 */
#include "results/perf_line.h"

#include <math.h>

#include "util/text.h"

/* Longer than any line of perf's. It bounds the patterns' backtracking. */
enum { LONGEST_LINE = 1024 };

/* One group for each of enum perf_counter, in its order. */
#define EVENTS                                                                                     \
    "(raw_syscalls:sys_enter)|(raw_syscalls:sys_exit)|(syscalls:sys_\\w+)|"                        \
    "(context-switches|cs)|(sched:sched_switch)|(page-faults|faults)|(minor-faults)|"              \
    "(major-faults)|(kvm:kvm_exit)|(duration_time)"
/* When perf falls back to user mode, it adds "u" to a tracepoint's name without a colon. */
#define MODIFIERS ":[a-zA-Z]+|(?<=enter|exit|switch)u|/[^/]*/[a-zA-Z]*"
/* More fields of CSV; or a PMU, a cgroup and a comment. Prose fits neither. */
#define REST "\\t|(?: \\[\\w+\\])?(?:\\s{2,}+\\S+)?\\s*+(?:[#(]|$)"
/* A CPU; a core, socket or node and its number of CPUs; or a thread as NAME-ID. */
#define PART "CPU\\d+|[SN]\\d+(?:-[A-Z]+\\d+)*\\s+\\d+|\\S.*-\\d+"
/* Counts are whole, so any mark groups digits: by three, in the Indian way, or by four. */
#define DIGITS                                                                                     \
    "\\d+|[1-9]\\d{0,3}(?=(?<mark>[,.' ]|[\\x80-\\xff]{1,3}))"                                     \
    "(?:(?:\\k<mark>\\d{3})+|(?:\\k<mark>\\d\\d)+\\k<mark>\\d{3}|(?:\\k<mark>\\d{4})+)"
#define DECIMAL "\\d+[.,]\\d+"

enum pattern { WIDE_SPACE, MEMBER, SEPARATOR, EVENT, HEAD, STARVED, ELAPSED, UTILIZED, COLUMNS };

static const char *const patterns[] = {
    [WIDE_SPACE] = "\\xc2\\xa0|\\xe2\\x80[\\x89\\xaf]",
    [MEMBER] = "\"([\\w-]+)\" *: *(?|\"([^\"]*)\"|(\\d+(?:[.,]\\d+)?))",
    [SEPARATOR] = "(?:\\d|ed>)([,;|])(?:[a-z]*\\1)?[a-z]",
    [EVENT] = ("(?<=\\d|ed>)\\s++(?:ns\\s++)?(?<event>(?:" EVENTS ")(?<modifiers>" MODIFIERS
               ")?)(?<rest>" REST ")"),
    [HEAD] = ("^(?:(?<stamp>\\d+\\.\\d{9})\\s+|summary\\s+)?+(?:(?<part>" PART ")\\s+)?+"
              "(?<count><not counted>|<not supported>|" DIGITS ")$"),
    /* Enabled but running 0% of the time: its group never got the hardware's counters. */
    [STARVED] = "\\(0[.,]00%\\)|\\t0\\t0[.,\\t]00(?!%)",
    [ELAPSED] = ("^(" DECIMAL ")(?:\\s+\\+-\\s+" DECIMAL ")?\\s+seconds time elapsed"),
    [UTILIZED] = ("^(" DECIMAL ")\\tmsec\\ttask-clock\\b.*\\t(" DECIMAL ")\\tCPUs utilized"),
    [COLUMNS] = "^#\\s+time\\s.*\\scounts\\s",
};

/* Of bytes, since a program's output and a locale's marks need not be UTF-8. */
static const GRegex *compiled(enum pattern pattern)
{
    static GRegex *regexes[G_N_ELEMENTS(patterns)];
    if (!regexes[pattern])
        regexes[pattern] = g_regex_new(patterns[pattern], G_REGEX_RAW, 0, NULL);
    return regexes[pattern];
}

/* NULL without a match. It refers to `text`. */
static GMatchInfo *find(enum pattern pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(compiled(pattern), text, 0, &match) ? g_steal_pointer(&match) : NULL;
}

static bool has(enum pattern pattern, const char *text)
{
    return g_regex_match(compiled(pattern), text, 0, NULL);
}

static const char *field(const GMatchInfo *match, const char *name)
{
    g_autofree char *text = g_match_info_fetch_named(match, name);
    return text_intern(text ?: "");
}

static double decimal(const GMatchInfo *match, int group)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL);
}

/* Not by a JSON parser: perf writes the locale's decimal comma, and leaves out some commas. */
static char *json_as_fields(const char *text)
{
    static const struct {
        const char *key, *before, *after;
    } members[] = {
        {"interval", "", "\t"},      {"cpu", "CPU", "\t"},       {"core", "", " 0\t"},
        {"cache", "", " 0\t"},       {"cluster", "", " 0\t"},    {"die", "", " 0\t"},
        {"socket", "", " 0\t"},      {"node", "", " 0\t"},       {"thread", "", "\t"},
        {"counter-value", "", "\t"}, {"unit", "", "\t"},         {"event", "", "\t"},
        {"event-runtime", "", "\t"}, {"pcnt-running", "", "\t"}, {"metric-value", "", "\t"},
        {"metric-unit", "", ""},
    };
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GMatchInfo) match = find(MEMBER, text);
    for (bool more = match; more; more = g_match_info_next(match, NULL))
        g_hash_table_insert(values, g_match_info_fetch(match, 1), g_match_info_fetch(match, 2));
    char *count = g_hash_table_lookup(values, "counter-value"), *fields = g_strdup("");
    if (count && g_strcmp0(g_hash_table_lookup(values, "unit"), "msec") != 0)
        count[strcspn(count, ".,")] = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        const char *value = g_hash_table_lookup(values, members[i].key);
        if (value)
            text_append(&fields, "%s%s%s", members[i].before, value, members[i].after);
    }
    return fields;
}

/* Without a mail's quoting, with plain spaces, and with tabs between the fields of CSV and JSON. */
static char *as_fields(const char *text)
{
    g_autofree char *plain =
        g_regex_replace_literal(compiled(WIDE_SPACE), text, -1, 0, " ", 0, NULL);
    const char *start = plain ? plain + strspn(plain, " \t>|") : "";
    if (*start == '{')
        return json_as_fields(start);
    g_autoptr(GMatchInfo) match = find(SEPARATOR, start);
    g_autofree char *separator = match ? g_match_info_fetch(match, 1) : NULL;
    return g_strdelimit(g_strdup(start), separator ?: "", '\t');
}

static double count_of(const char *text)
{
    double count = *text == '<' ? NAN : 0;
    for (; *text; text++)
        if (g_ascii_isdigit(*text))
            count = count * 10 + (*text - '0');
    return count;
}

static enum perf_counter counter_of(const GMatchInfo *event)
{
    enum { FIRST_GROUP = 2 };
    int counter = 0, start = -1;
    while (g_match_info_fetch_pos(event, FIRST_GROUP + counter, &start, NULL) && start < 0)
        counter++;
    return (enum perf_counter)counter;
}

static struct perf_line read_count(const char *text, const GMatchInfo *event)
{
    int head_length = 0;
    g_match_info_fetch_pos(event, 0, &head_length, NULL);
    g_autofree char *head_text = g_strndup(text, head_length);
    g_autoptr(GMatchInfo) head = find(HEAD, head_text);
    if (!head)
        return (struct perf_line){PERF_LINE_GARBLED, .event = field(event, "event")};
    const char *modifiers = field(event, "modifiers");
    g_autofree char *count = g_match_info_fetch_named(head, "count");
    return (struct perf_line){
        .kind = PERF_LINE_COUNT,
        .value = count_of(count),
        .counter = counter_of(event),
        .event = field(event, "event"),
        .modifiers = modifiers + (*modifiers == ':'),
        .part = field(head, "part"),
        .stamp = g_ascii_strtod(field(head, "stamp"), NULL),
        .delimited = *field(event, "rest") == '\t',
        .idle = g_str_equal(count, "<not counted>") && !has(STARVED, text + head_length),
    };
}

static enum perf_line_kind kind_of_title(const char *text)
{
    return text_starts_with(text, "# started on ")          ? PERF_LINE_STARTED
           : strstr(text, "Performance counter stats for ") ? PERF_LINE_HEADING
           : has(COLUMNS, text)                             ? PERF_LINE_COLUMNS
                                                            : PERF_LINE_OTHER;
}

struct perf_line perf_line_read(const char *text)
{
    /* perf prints three decimals of it, too few to tell one thread from two below this. */
    static const double least_utilized = 0.003;
    g_autofree char *start = g_strndup(text, LONGEST_LINE), *fields = as_fields(start);
    const enum perf_line_kind title = kind_of_title(fields);
    if (title != PERF_LINE_OTHER)
        return (struct perf_line){.kind = title};
    g_autoptr(GMatchInfo) elapsed = find(ELAPSED, fields), clock = find(UTILIZED, fields),
                          event = find(EVENT, fields);
    if (elapsed)
        return (struct perf_line){PERF_LINE_ELAPSED, .value = decimal(elapsed, 1)};
    if (clock && decimal(clock, 2) >= least_utilized)
        return (struct perf_line){PERF_LINE_UTILIZED,
                                  .value = decimal(clock, 1) / 1e3 / decimal(clock, 2)};
    return event ? read_count(fields, event) : (struct perf_line){.kind = PERF_LINE_OTHER};
}
