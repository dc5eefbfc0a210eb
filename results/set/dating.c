#include "results/set/dating.h"

#include <glib.h>

#include "results/meta.h"
#include "util/text.h"

/* A clock that was never set counts from 1970. A day's name holds in any time zone. */
enum { YEAR_2000 = 946684800, NAME_REACH = DAY_SECONDS + 2 * 3600 };

static double seconds_of(const char *text)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, utc);
    return date ? (double)g_date_time_to_unix(date) : NAN;
}

double dating_named_day(const char *folder)
{
    static GRegex *day;
    day = day ?: g_regex_new(".*(?<!\\d)(2\\d{3}(-?)\\d\\d\\2\\d\\d)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *text =
        g_regex_match(day, folder, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return text ? seconds_of(text_of("%sT12:00:00Z", text)) : NAN;
}

struct dating dating_of(const struct result *result, const char *folder)
{
    const char *date = meta_get(result, "date");
    const double time = seconds_of(date);
    if (time >= YEAR_2000)
        return (struct dating){time, dating_named_day(folder), date, NULL};
    const char *fault =
        isnan(time) ? "is not like 2026-01-31T12:00:00Z" : "is from a clock that was not set";
    return (struct dating){NAN, NAN, date,
                           *date ? text_of("its date '%.40s' %s", date, fault) : "it has no date"};
}

static bool follows_name(const struct dating *dating)
{
    return fabs(dating->time - dating->named) < NAME_REACH;
}

/* A result may come late. It contradicts its name once it changes places with a punctual one. */
static bool contradicts_name(const struct dating *own, struct dating *const *all, size_t count)
{
    for (size_t i = 0; i < count && !follows_name(own); i++)
        if (follows_name(all[i]) && (own->named - all[i]->named) * (own->time - all[i]->time) < 0)
            return true;
    return false;
}

void dating_cross_check(struct dating *const *all, size_t count)
{
    const double tomorrow = (double)g_get_real_time() / G_USEC_PER_SEC + DAY_SECONDS;
    long for_present = 0, for_names = 0;
    for (size_t i = 0; i < count; i++) {
        for_present += (all[i]->time <= tomorrow) - (all[i]->time > tomorrow);
        for_names += isnan(all[i]->named) ? 0 : follows_name(all[i]) ? 1 : -1;
    }
    for (size_t i = 0; i < count; i++) {
        if (for_names >= 0 && contradicts_name(all[i], all, count))
            all[i]->doubt = text_of("its date %.40s contradicts its folder's name", all[i]->date);
        else if (for_present >= 0 && all[i]->time > tomorrow)
            all[i]->doubt = text_of("its date %.40s lies in the future", all[i]->date);
    }
}
