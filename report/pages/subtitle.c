#include "report/pages/subtitle.h"

#include "report/names.h"
#include "results/meta.h"
#include "results/setting.h"
#include "util/text.h"

enum { MOST_SETTINGS = 3, MOST_CREDITS = 12, MOST_CREDITED = 6 };

/* A model's name may end in its nominal clock speed, which is not the one that it ran at. */
const char *subtitle_cpu(const struct result *result)
{
    const char *asked = meta_get(result, "boot.cpu_model"), *model = meta_get(result, "cpu.model");
    if (*asked)
        return text_of("QEMU CPU %s", asked);
    const char *speed = strstr(model, " @ ");
    return speed ? text_of("%.*s", (int)(speed - model), model) : model;
}

static const char *host_kind_of(const struct result *result)
{
    const char *hypervisor = meta_get(result, "hypervisor");
    if (meta_is_emulated(result) || g_str_equal(hypervisor, "none"))
        return "";
    return names_around("", hypervisor, " guest");
}

static const char *sandbox_of(const struct result *result)
{
    return names_around("in ", meta_get(result, "machine.sandbox"), "");
}

static const char *kernel_of(const struct result *result)
{
    return names_around("Linux ", meta_get(result, "kernel.release"), "");
}

/* That of its first worker, which need not be the driver's. */
static const char *libc_of(const struct result *result)
{
    for (size_t i = 0; i < result->meta_count; i++)
        if (g_pattern_match_simple("worker.*.libc", result->meta[i].key))
            return result->meta[i].value;
    return meta_get(result, "libc");
}

static const char *options_of(const struct result *result)
{
    return meta_is_imported(result) ? ""
                                    : names_or(setting_chosen_options(result), "no boot options");
}

static const char *clocksource_of(const struct result *result)
{
    return names_around("clocksource ", meta_get(result, "clocksource.before"), "");
}

static const char *method_of(const struct result *result)
{
    if (meta_is_exact(result))
        return text_of("instructions counted by QEMU%s",
                       names_around(" ", meta_get(result, "boot.qemu"), ""));
    if (meta_is_imported(result))
        return text_of("imported%s", names_around(" from ", meta_get(result, "import.source"), ""));
    return meta_is_traced(result) ? "traced" : "";
}

enum fact { CPU, HOST_KIND, SANDBOX, KERNEL, LIBC, OPTIONS, CLOCKSOURCE, METHOD, FACTS };

static const struct {
    const char *(*of)(const struct result *result);
    const char *plural;
    const char *unknown;    /* said where a result lacks it */
    bool only_apart;        /* it is left out if all share it */
    bool may_be_unrecorded; /* so that its absence says nothing */
} facts[FACTS] = {
    [CPU] = {subtitle_cpu, "CPU models", .unknown = "unknown CPU"},
    [HOST_KIND] = {host_kind_of, "hypervisors", .unknown = ""},
    [SANDBOX] = {sandbox_of, "sandboxes", .unknown = ""},
    [KERNEL] = {kernel_of, "kernels", .unknown = "unknown kernel"},
    [LIBC] = {libc_of, "libcs", "", false, true},
    [OPTIONS] = {options_of, "sets of boot options", "", true, true},
    [CLOCKSOURCE] = {clocksource_of, "clocksources", "", true, true},
    [METHOD] = {method_of, "methods", .unknown = ""},
};

static const char *value_of(const struct result *result, enum fact fact)
{
    return names_or(facts[fact].of(result), facts[fact].unknown);
}

/* Its distinct values, sorted; "" is one of them. */
static struct strings values_of(struct subset results, enum fact fact)
{
    struct strings values = {0};
    for (size_t i = 0; i < results.count; i++)
        strings_add_once(&values, value_of(results.results[i], fact));
    strings_sort(&values);
    return values;
}

/* `other` without its first word, if that is the first word of `text` too. */
static const char *beyond_shared_word(const char *text, const char *other)
{
    const size_t word = strcspn(text, " ") + 1;
    return text[word - 1] && strncmp(text, other, word) == 0 ? other + word : other;
}

/* "Linux 6.1", "Linux 6.1 or 6.12", "5 kernels (Linux 6.1 to 6.12)", "partly KVM guest". */
static const char *words_of(struct subset results, enum fact fact)
{
    g_auto(auto_strings) values = values_of(results, fact);
    if (values.count <= 1)
        return values.count ? text_intern(values.items[0]) : "";
    const size_t lacking = !*values.items[0], count = values.count - lacking;
    if (lacking && facts[fact].may_be_unrecorded)
        return "";
    const char *partly = lacking ? "partly " : "";
    const char *first = values.items[lacking], *last = values.items[values.count - 1];
    const char *end = fact == CPU ? last : beyond_shared_word(first, last);
    if (count == 1 || (count == 2 && fact != OPTIONS))
        return text_of("%s%s%s", partly, first, names_around(" or ", count > 1 ? end : "", ""));
    return text_of("%s%zu %s%s", partly, count, facts[fact].plural,
                   fact == KERNEL && end != last ? text_of(" (%s to %s)", first, end) : "");
}

static bool is_uniform(struct subset results, enum fact fact)
{
    for (size_t i = 1; i < results.count; i++)
        if (!g_str_equal(value_of(results.results[i], fact), value_of(results.results[0], fact)))
            return false;
    return true;
}

static bool is_shared(const struct subtitle_source *sources, size_t count, enum fact fact)
{
    g_auto(auto_strings) first = values_of(sources->results, fact);
    bool shared = true;
    for (size_t i = 1; shared && i < count; i++) {
        g_auto(auto_strings) own = values_of(sources[i].results, fact);
        shared = own.count == first.count;
        for (size_t value = 0; shared && value < own.count; value++)
            shared = g_str_equal(own.items[value], first.items[value]);
    }
    return shared;
}

static void add_words(char **line, const char *words)
{
    if (*words)
        text_add(line, ", ", "%s", words);
}

/* The boot options of its first result that some other source lacks. */
static const char *own_options(const struct subtitle_source *sources, size_t count, size_t index)
{
    if (meta_is_imported(sources[index].results.results[0]))
        return "";
    const char *all = setting_chosen_options(sources[index].results.results[0]);
    g_auto(auto_strings) own = {0};
    bool others_have_more = false;
    for (size_t i = 0; i < count; i++) {
        if (!sources[i].results.count || meta_is_imported(sources[i].results.results[0]))
            continue;
        const char *theirs = setting_chosen_options(sources[i].results.results[0]);
        g_auto(auto_strings) beyond = setting_words_beyond(all, theirs),
                             lacked = setting_words_beyond(theirs, all);
        others_have_more |= lacked.count > 0;
        for (size_t word = 0; word < beyond.count; word++)
            strings_add_once(&own, beyond.items[word]);
    }
    g_autofree char *list = strings_join(&own, " ");
    if (*list)
        return text_of("booted with %s", list);
    return others_have_more ? "booted without the others' options" : "";
}

/* Where no fact tells them apart: "they differ in microcode and mds", or "". */
static const char *other_differences(const struct subtitle_source *sources, size_t count)
{
    g_auto(auto_strings) names = {0};
    for (size_t i = 1; sources->results.count && i < count; i++) {
        if (!sources[i].results.count)
            continue;
        const struct setting_changes changes =
            setting_changes(sources->results.results[0], sources[i].results.results[0]);
        for (size_t change = 0; change < changes.count; change++)
            if (!changes.items[change].follows)
                strings_add_once(&names, changes.items[change].name);
        g_free(changes.items);
    }
    return names_around("they differ in ", names_short_list(&names, MOST_SETTINGS), "");
}

static const char *own_words(const struct subtitle_source *sources, size_t count, size_t index,
                             enum fact fact)
{
    const struct subset results = sources[index].results;
    return fact == OPTIONS && results.count && is_uniform(results, fact)
               ? own_options(sources, count, index)
               : words_of(results, fact);
}

/* The source's name if all its results have the credit, and else the names of those that do. */
static bool add_credited(struct strings *names, const struct subtitle_source *source,
                         const char *credit)
{
    g_auto(auto_strings) own = {0};
    for (size_t i = 0; i < source->results.count; i++) {
        const struct result *result = source->results.results[i];
        if (g_str_equal(meta_get(result, "credit"), credit))
            strings_add(&own, result->name ?: names_or(meta_get(result, "label"), "an import"));
    }
    const bool of_all = own.count == source->results.count;
    for (size_t i = 0; i < own.count; i++)
        strings_add_once(names, of_all ? source->name : own.items[i]);
    return of_all;
}

/* "Source of a and b: ...", without the names where it holds for all. */
static const char *credit_line(const struct subtitle_source *sources, size_t count,
                               const char *credit)
{
    g_auto(auto_strings) names = {0};
    bool of_all = true;
    for (size_t i = 0; i < count; i++)
        of_all &= add_credited(&names, &sources[i], credit);
    return text_of("Source%s: %s",
                   of_all ? "" : text_of(" of %s", names_short_list(&names, MOST_CREDITED)),
                   credit);
}

static void add_credits(struct plot *plot, const struct subtitle_source *sources, size_t count)
{
    g_auto(auto_strings) credits = {0};
    for (const struct subtitle_source *source = sources; source != sources + count; source++)
        for (size_t i = 0; i < source->results.count; i++)
            if (*meta_get(source->results.results[i], "credit"))
                strings_add_once(&credits, meta_get(source->results.results[i], "credit"));
    for (size_t i = 0; i < MIN(credits.count, MOST_CREDITS); i++)
        strings_add(&plot->credits, credit_line(sources, count, credits.items[i]));
    if (credits.count > MOST_CREDITS)
        strings_add_printf(&plot->credits, "and %s",
                           names_count(credits.count - MOST_CREDITS, "more source"));
}

void subtitle_add(struct plot *plot, const struct subtitle_source *sources, size_t count)
{
    g_autofree char *shared = NULL;
    bool apart[FACTS], any_apart = false, all_single = true;
    for (enum fact fact = 0; fact < FACTS; fact++) {
        any_apart |= apart[fact] = !is_shared(sources, count, fact);
        if (!apart[fact] && !(facts[fact].only_apart && is_uniform(sources->results, fact)))
            add_words(&shared, words_of(sources->results, fact));
        all_single &= is_uniform(sources->results, fact);
    }
    if (shared)
        strings_add(&plot->subtitle, shared);
    g_autofree char *names = NULL;
    for (size_t i = 0; i < count; i++) {
        g_autofree char *own = NULL;
        for (enum fact fact = 0; fact < FACTS; fact++)
            add_words(&own, apart[fact] ? own_words(sources, count, i, fact) : "");
        if (any_apart)
            strings_add_printf(&plot->subtitle, "%s%s", sources[i].name,
                               names_around(": ", own ?: "", ""));
        else
            text_add(&names, "; ", "%s", sources[i].name);
    }
    if (names)
        strings_add_printf(
            &plot->subtitle, "%s%s", names,
            names_around("; ", all_single ? other_differences(sources, count) : "", ""));
    add_credits(plot, sources, count);
}

void subtitle_add_pooled(struct plot *plot, struct subset results, const char *nouns)
{
    g_autofree char *line = NULL;
    for (enum fact fact = 0; fact < FACTS; fact++)
        if (!facts[fact].only_apart || !is_uniform(results, fact))
            add_words(&line, words_of(results, fact));
    strings_add_printf(&plot->subtitle, "%s%s", names_around("", nouns, ": "), line ?: "");
    add_credits(plot, &(struct subtitle_source){"", results}, 1);
}

void subtitle_add_one(struct plot *plot, const struct result *result, const char *worker,
                      const char *more)
{
    g_autofree char *line = NULL;
    for (enum fact fact = 0; fact < FACTS; fact++) {
        const char *value = value_of(result, fact);
        if (fact == LIBC)
            value = worker ? names_or(meta_of_worker(result, worker, "libc"), value) : "";
        /* Such a clocksource decides what the clocks cost. */
        if (!facts[fact].only_apart || (fact == CLOCKSOURCE && meta_slow_clocksource(result)))
            add_words(&line, value);
    }
    add_words(&line, more);
    strings_add(&plot->subtitle, line);
    add_credits(plot, &(struct subtitle_source){"", {&result, 1}}, 1);
}
