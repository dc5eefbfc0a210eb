#include "results/import/perf_command.h"

#include <math.h>

#include "util/strings.h"
#include "util/text.h"

/* The value of the option at **word, in any of getopt's spellings, or NULL. Moves on to it. */
static const char *take_option(const char *const **word, const char *letter, const char *name)
{
    const char *text = **word;
    if (g_str_equal(text, letter) || g_str_equal(text, name))
        return (*word)[1] ? *++*word : "";
    if (text_starts_with(text, name) && text[strlen(name)] == '=')
        return text + strlen(name) + 1;
    return text_starts_with(text, letter) ? text + strlen(letter) : NULL;
}

static bool is_one_cpu(const char *list)
{
    return list && text_to_uint64(list, &(uint64_t){0});
}

static bool has_one_bit(const char *mask)
{
    char *end;
    const uint64_t bits = g_ascii_strtoull(mask, &end, 16);
    return !*end && bits && !(bits & (bits - 1));
}

static bool ends_command(const char *word)
{
    return strchr(";|&", *word) || g_str_has_suffix(word, ";");
}

/* Passes over the words before "bench". The last launcher decides where perf runs. */
static bool take_launchers(const char *const **word)
{
    bool is_on_one_cpu = false, in_numactl = false;
    for (; **word && !g_str_equal(**word, "bench"); ++*word) {
        const char *list = in_numactl ? take_option(word, "-C", "--physcpubind") : NULL;
        if (list) {
            is_on_one_cpu = is_one_cpu(list);
        } else if (g_str_has_suffix(**word, "taskset") && (*word)[1]) {
            ++*word;
            list = take_option(word, "-c", "--cpu-list");
            is_on_one_cpu = list ? is_one_cpu(list) : has_one_bit(**word);
        }
        in_numactl |= g_str_has_suffix(**word, "numactl");
        is_on_one_cpu &= !ends_command(**word);
    }
    return is_on_one_cpu;
}

static void take_argument(const char *const **word, struct perf_command *command)
{
    const char *value;
    if ((value = take_option(word, "-f", "--format")))
        command->is_simple = g_str_equal(value, "simple");
    else if ((value = take_option(word, "-l", "--loop")))
        command->loops = text_to_double(value, &command->loops) ? command->loops : NAN;
    else if (g_str_equal(**word, "-T") || g_str_equal(**word, "--threaded"))
        command->is_threaded = true;
    else if (***word == '-')
        command->has_other_options = true;
    else if (!command->benchmark)
        *(command->suite ? &command->benchmark : &command->suite) = text_intern(**word);
}

struct perf_command perf_command_parse(const char *text)
{
    struct perf_command command = {0};
    const char *bench = text ? strstr(text, " bench ") : NULL;
    if (!bench || strstr(bench + 1, " bench "))
        return command;
    g_autofree char *line = g_strndup(text, bench - text + strcspn(bench, ";|&>"));
    g_auto(auto_strings) words = {0};
    strings_split(&words, line, " \t");
    const char *const *word = strings_vector(&words);
    command.is_on_one_cpu = take_launchers(&word);
    while (*word && *++word)
        take_argument(&word, &command);
    return command;
}
