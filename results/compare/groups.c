/* Groups a fleet's hosts by verdict, cause and CPU model. A cause holds no figure of one host. */
#include <stdlib.h>

#include "results/compare/comparison.h"
#include "util/memory.h"
#include "util/strings.h"
#include "util/text.h"

enum { SETTINGS_NAMED = 3 };

/* Names the rows that have the pair's verdict: "getcpu", or "gettimeofday and 5 more cases". */
static char *name_cases(const struct pair *pair, size_t *count)
{
    struct strings cases = {0};
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared_row *row = &pair->rows[i];
        if (row->verdict == pair->verdict && !strings_contain(&cases, row->key->on[AXIS_CASE]))
            strings_add(&cases, row->key->on[AXIS_CASE]);
    }
    const char *const best_known = "clock-gettime-monotonic";
    char *text =
        g_strdup(!cases.count || strings_contain(&cases, best_known) ? best_known : cases.items[0]);
    if (cases.count > 1)
        text_append(&text, " and %zu more case%s", cases.count - 1, cases.count > 2 ? "s" : "");
    *count = cases.count;
    strings_free(&cases);
    return text;
}

static char *say_of_cases(const struct pair *pair, const char *one, const char *several)
{
    size_t count;
    char *text = name_cases(pair, &count);
    text_append(&text, " %s", count == 1 ? one : several);
    return text;
}

/* Which rows pass a margin varies from host to host, so several are named by their kind. */
static char *say_of_costs(const struct pair *pair, const char *one, const char *several)
{
    size_t shifted = 0, kernel = 0, user = 0, cases;
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared_row *row = &pair->rows[i];
        if (row->verdict != pair->verdict)
            continue;
        shifted += row->shares_shift;
        *(enters_kernel(row) ? &kernel : &user) += 1;
    }
    if (shifted)
        return g_strdup_printf("kernel entry%s %s", user ? " and calls in user space" : "",
                               user ? several : one);
    char *text = name_cases(pair, &cases);
    if (cases > 1) {
        free(text);
        text = g_strdup(!user    ? "system calls"
                        : kernel ? "calls of both kinds"
                                 : "calls in user space");
    }
    text_append(&text, " %s", cases == 1 ? one : several);
    return text;
}

static char *say_of_doubt(const struct pair *pair)
{
    static const char *const causes[DOUBT_COUNT] = {
        [DOUBT_NOISY] = "a run was noisy; measure again",
        [DOUBT_FLOORS] = "a run never had its core to itself; measure again",
        [DOUBT_SHARED] = "another task shared the CPU; measure again",
        [DOUBT_STALL] = "rare calls may stall; measure for longer",
        [DOUBT_WIDE] = "a change near the margin; measure for longer, or after another boot",
        [DOUBT_BOOTS] = "a change near the margin; measure more boots",
    };
    enum doubt first = DOUBT_BOOTS;
    for (size_t i = 0; i < pair->row_count; i++)
        if (pair->rows[i].verdict == VERDICT_INCONCLUSIVE && pair->rows[i].timing.doubt < first)
            first = pair->rows[i].timing.doubt;
    return g_strdup(causes[first]);
}

/* The kernel changes everywhere in an upgrade; these changes are what tells hosts apart. */
static bool is_suspect(const struct difference *difference)
{
    return difference->aspect == ASPECT_MITIGATION || difference->aspect == ASPECT_OPTIONS ||
           difference->aspect == ASPECT_PROCESS || g_str_equal(difference->key, "libc") ||
           g_str_equal(difference->key, "cpu.microcode") ||
           g_str_equal(difference->key, "cpu.model");
}

static void add_suspects(char **cause, const struct pair *pair)
{
    const bool is_about_cost = pair->verdict != VERDICT_FALLBACK && pair->verdict != VERDICT_LOST;
    char *names = NULL;
    size_t count = 0;
    bool has_clocksource = false;
    for (size_t i = 0; i < pair->differences.count; i++) {
        const struct difference *item = &pair->differences.items[i];
        if (item->aspect == ASPECT_CLOCKSOURCE && !has_clocksource &&
            !g_str_equal(item->key, "clocksource.available")) {
            text_append(cause, ", %s → %s", item->base, item->new);
            has_clocksource = true;
        } else if (is_suspect(item) && (is_about_cost || item->aspect > ASPECT_MITIGATION ||
                                        item->aspect == ASPECT_OPTIONS)) {
            if (count++ < SETTINGS_NAMED)
                text_append(&names, "%s%s", names ? ", " : "", item->name);
        }
    }
    if (count > SETTINGS_NAMED)
        text_append(&names, " and %zu more", count - SETTINGS_NAMED);
    if (names)
        text_append(cause, "; changed: %s", names);
    free(names);
}

static char *cause_in_rows(const struct pair *pair)
{
    switch (pair->verdict) {
    case VERDICT_FALLBACK:
        return say_of_cases(pair, "falls back", "fall back");
    case VERDICT_LOST:
        return say_of_cases(pair, "is lost", "are lost");
    case VERDICT_SLOWER:
        return say_of_costs(pair, "is slower", "are slower");
    case VERDICT_MISSING:
        return say_of_cases(pair, "was not measured in NEW", "were not measured in NEW");
    case VERDICT_INCONCLUSIVE:
        return say_of_doubt(pair);
    case VERDICT_ACCEPTED:
        return g_strdup("within the accepted costs");
    case VERDICT_FASTER:
        return say_of_costs(pair, "is faster", "are faster");
    case VERDICT_NEW:
        return say_of_cases(pair, "is new", "are new");
    case VERDICT_SKIPPED:
        return g_strdup("unchanged in entry and availability; timing not judged");
    default:
        return g_strdup("unchanged");
    }
}

static char *cause_of(const struct pair *pair)
{
    char *cause = NULL;
    bool explained = false;
    for (size_t i = 0; i < pair->objection_count; i++)
        explained |= pair->objections[i].verdict == pair->verdict;
    if (!explained) {
        cause = cause_in_rows(pair);
        if (pair->verdict <= VERDICT_SLOWER || pair->verdict == VERDICT_ACCEPTED)
            add_suspects(&cause, pair);
    }
    for (size_t i = 0; i < pair->objection_count; i++)
        text_append(&cause, "%s%s", cause ? "; " : "", pair->objections[i].cause);
    return cause;
}

struct member {
    struct host_group group;
    const struct pair *pair;
};

static int group_order(const struct host_group *a, const struct host_group *b)
{
    if (a->verdict != b->verdict)
        return (int)a->verdict - (int)b->verdict;
    const int order = strcmp(a->cause, b->cause);
    return order ? order : strcmp(a->cpu_model, b->cpu_model);
}

static int by_group(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    const int order = group_order(&a->group, &b->group);
    return order ? order : (a->pair > b->pair) - (a->pair < b->pair);
}

void group_hosts(struct comparison *comparison)
{
    struct member *members = g_malloc0_n(comparison->pair_count, sizeof *members);
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct pair *pair = &comparison->pairs[i];
        /* The CPU has no part in a host's absence. */
        const char *model = pair->row_count ? pair_cpu_model(pair) : "";
        members[i] = (struct member){{pair->verdict, cause_of(pair), model, NULL, 0}, pair};
    }
    qsort(members, comparison->pair_count, sizeof *members, by_group);
    struct host_group *group = NULL;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        if (group && group_order(group, &members[i].group) == 0) {
            free(members[i].group.cause);
        } else {
            group = APPEND(comparison->groups, comparison->group_count);
            *group = members[i].group;
        }
        *APPEND(group->pairs, group->count) = members[i].pair;
    }
    free(members);
}
