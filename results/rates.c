#include "results/rates.h"

#include <errno.h>
#include <math.h>

#include "results/perf_run.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/notify.h"
#include "util/text.h"

#define PERF_COMMAND                                                                               \
    "perf stat -e raw_syscalls:sys_enter,context-switches,page-faults -p PID -o FILE sleep 10"

const char *const rate_names[] = {"syscalls", "switches", "faults", "vmexits", NULL};

#define CPUS "cpus"

static const double HIGHEST_RATE = 1e9;
static const struct rates no_rates = {{NAN, NAN, NAN, NAN}, NAN};

/* The first source of a rate that has a count gives it. The others count the same crossings. */
static const struct source {
    enum rate rate;
    enum perf_counter first, last; /* added up */
} sources[] = {
    {RATE_SYSCALLS, COUNTER_SYS_ENTER, COUNTER_SYS_ENTER},
    {RATE_SYSCALLS, COUNTER_SYS_EXIT, COUNTER_SYS_EXIT},
    {RATE_SYSCALLS, COUNTER_ONE_CALL, COUNTER_ONE_CALL},
    {RATE_SWITCHES, COUNTER_SWITCHES, COUNTER_SWITCHES},
    {RATE_SWITCHES, COUNTER_SCHED_SWITCH, COUNTER_SCHED_SWITCH},
    {RATE_FAULTS, COUNTER_FAULTS, COUNTER_FAULTS},
    {RATE_FAULTS, COUNTER_MINOR_FAULTS, COUNTER_MAJOR_FAULTS},
    {RATE_VMEXITS, COUNTER_KVM_EXIT, COUNTER_KVM_EXIT},
};

static bool any_above_zero(const struct rates *rates)
{
    for (int rate = 0; rate < RATES; rate++)
        if (rates->per_s[rate] > 0)
            return true;
    return false;
}

/* Why a total is not the number of crossings, or NULL. Only a fault is counted in user mode. */
static const char *objection(const struct source *source, enum perf_scope scope,
                             const struct perf_total *total)
{
    if (source->first == COUNTER_ONE_CALL)
        return "counts one system call, and raw_syscalls:sys_enter all of them";
    if (scope == COUNTS_USER && source->rate != RATE_FAULTS)
        return "counts in user mode only, which misses these events (run perf as root, without :u)";
    if (scope == COUNTS_PARTIAL || (scope == COUNTS_KERNEL && source->rate == RATE_FAULTS))
        return "may count only some of them (leave out its modifiers)";
    if (total->lost || !total->counted)
        return "was not counted or is not supported (did the process run?)";
    return NULL;
}

/* The source's count. Or NAN, with *why set if the run has any of its events. */
static double count_of(const struct perf_run *run, const struct source *source,
                       enum perf_scope scope, const char **why)
{
    double count = 0;
    const char *present = NULL;
    for (enum perf_counter counter = source->first; counter <= source->last; counter++) {
        const struct perf_total *total = &run->totals[counter][scope];
        const char *against = total->event ? objection(source, scope, total) : NULL;
        if (against) {
            *why = *why ?: text_of("%s %s", total->event, against);
            return NAN;
        }
        present = present ?: total->event;
        count += total->event ? total->count : NAN;
    }
    if (present && isnan(count))
        *why = *why ?: text_of("%s counts only some of them (use page-faults)", present);
    return count;
}

/* A rate, or NAN. *remark is what the user should know about it, or NULL. */
static double rate_of(const struct perf_run *run, enum rate rate, const char **remark)
{
    const char *why = NULL;
    for (enum perf_scope scope = 0; scope < PERF_SCOPES; scope++)
        for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
            const double count =
                sources[i].rate == rate ? count_of(run, &sources[i], scope, &why) : NAN;
            if (isnan(count))
                continue;
            *remark = scope == COUNTS_USER ? "faults in kernel mode are left out by :u" : NULL;
            return count / run->seconds;
        }
    *remark = why ? text_of("no rate of %s: %s", rate_names[rate], why) : NULL;
    return NAN;
}

static bool read_perf_stat(FILE *file, const char *name, struct rates *rates)
{
    struct perf_run run;
    if (!perf_run_read(file, name, &run))
        return false;
    g_auto(auto_strings) remarks = {0};
    for (enum rate rate = 0; rate < RATES; rate++) {
        const char *remark;
        rates->per_s[rate] = rate_of(&run, rate, &remark);
        if (rates->per_s[rate] > HIGHEST_RATE)
            return fail("%s gives %.3g %s a second, above the limit of %.0f", name,
                        rates->per_s[rate], rate_names[rate], HIGHEST_RATE);
        if (remark)
            strings_add(&remarks, remark);
    }
    if (!any_above_zero(rates)) {
        g_autofree char *causes = strings_join(&remarks, "; ");
        return fail("%s counts no system call, context switch, page fault or VM exit; %s%suse: %s",
                    name, causes, *causes ? "; " : "", PERF_COMMAND);
    }
    for (size_t i = 0; i < remarks.count; i++)
        notify("%s: %s", name, remarks.items[i]);
    return true;
}

/* A number, which may end in k, M or G. A small m could mean a thousandth. */
static bool read_amount(const char *text, double *amount)
{
    static const char suffixes[] = "kKMG";
    static const double factors[] = {1e3, 1e3, 1e6, 1e9};
    const size_t length = strlen(text);
    const char *suffix = length ? strchr(suffixes, text[length - 1]) : NULL;
    g_autofree char *number = g_strndup(text, length - (suffix != NULL));
    if (!text_to_double(g_strchomp(number), amount))
        return false;
    *amount *= suffix ? factors[suffix - suffixes] : 1;
    return !signbit(*amount) && *amount <= HIGHEST_RATE;
}

static bool read_pair(char *pair, struct rates *rates)
{
    char *value = pair, *name = g_strchomp(strsep(&value, "="));
    if (!value)
        return fail("--rate: '%s' is not NAME=N; a comma divides rates, so write numbers as "
                    "200000, 200k or 1.5M",
                    name);
    const int rate = text_index(rate_names, text_lower(name));
    if (rate < 0 && !g_str_equal(name, CPUS)) {
        g_autofree char *choices = text_join(rate_names, ", ");
        return fail("--rate: unknown name '%s'; the names are %s, " CPUS, name, choices);
    }
    double *amount = rate < 0 ? &rates->cpus : &rates->per_s[rate];
    if (!isnan(*amount))
        return fail("--rate: %s is given twice", name);
    return read_amount(g_strchug(value), amount) ||
           fail("--rate: %s takes a number from 0 to %.0f, such as 200000, 200k or 1.5M, not '%s'",
                name, HIGHEST_RATE, value);
}

static bool read_pairs(const char *text, struct rates *rates)
{
    g_auto(auto_strings) pairs = {0};
    strings_split(&pairs, text, ",");
    for (size_t i = 0; i < pairs.count; i++)
        if (!read_pair(pairs.items[i], rates))
            return false;
    return any_above_zero(rates) || rates->cpus > 0 ||
           fail("--rate: at least one rate must be above 0");
}

static bool refuse(const char *text)
{
    return fail("--rate takes a number from 1 to %.0f, rates such as syscalls=200k,faults=10k, or "
                "an existing file from perf stat, not '%s'",
                HIGHEST_RATE, text);
}

bool rates_parse(const char *text, struct rates *rates)
{
    *rates = no_rates;
    double number;
    if (text_to_double(text, &number) || read_amount(text, &number)) {
        rates->per_s[RATE_SYSCALLS] = number;
        return (number >= 1 && number <= HIGHEST_RATE) || refuse(text);
    }
    if (g_str_equal(text, "-"))
        return read_perf_stat(stdin, "standard input", rates);
    g_autoptr(FILE) file = fopen(text, "re");
    if (file)
        return read_perf_stat(file, text, rates);
    /* A path may hold "=" too, but no name of a rate holds a slash. */
    if (text[strcspn(text, "=/")] == '=')
        return read_pairs(text, rates);
    return errno == ENOENT ? refuse(text) : fail_errno("cannot read %s", text);
}

bool rates_merge(const struct strings *texts, struct rates *rates)
{
    *rates = no_rates;
    for (size_t i = 0; i < texts->count; i++) {
        struct rates more;
        if (!rates_parse(texts->items[i], &more))
            return false;
        for (enum rate rate = 0; rate < RATES; rate++)
            rates->per_s[rate] = isnan(more.per_s[rate]) ? rates->per_s[rate] : more.per_s[rate];
        rates->cpus = isnan(more.cpus) ? rates->cpus : more.cpus;
    }
    return isnan(rates->cpus) || (rates->cpus > 0 && rates->per_s[RATE_SWITCHES] > 0) ||
           fail("--rate: " CPUS " gives the CPU time between two switches, so both it and "
                "switches must be above 0");
}
