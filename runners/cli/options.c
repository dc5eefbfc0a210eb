#include "runners/cli/options.h"

#include <getopt.h>

#include "runners/cli/help.h"
#include "util/text.h"

enum { OPERAND = 1, FIRST_LONG_OPTION = 256, MAX_OPTIONS = 32 };

static bool set_choice(const struct option_spec *spec, const char *value, int *field)
{
    *field = text_index(spec->choices, value);
    if (*field >= 0)
        return true;
    g_autofree char *choices = text_join(spec->choices, ", ");
    return fail("unknown --%s '%s'; choose from: %s", spec->name, value, choices);
}

static bool set_list(const struct option_spec *spec, const char *value, struct strings *field)
{
    const size_t before = field->count;
    strings_split(field, value, ",");
    return field->count > before || fail("--%s needs at least one value", spec->name);
}

static bool set_option(const struct option_spec *spec, const char *value, void *settings)
{
    void *field = (char *)settings + spec->offset;
    double *number = field;
    uint64_t *integer = field;
    switch (spec->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        return true;
    case OPTION_TEXT:
        *(const char **)field = value;
        return true;
    case OPTION_LIST:
        return set_list(spec, value, field);
    case OPTION_NUMBER:
        return (text_to_double(value, number) && *number >= spec->min && *number <= spec->max) ||
               fail("--%s takes a number from %.15g to %.15g, not '%s'", spec->name, spec->min,
                    spec->max, value);
    case OPTION_INTEGER:
        return (text_to_uint64(value, integer) && (double)*integer >= spec->min &&
                (double)*integer <= spec->max) ||
               fail("--%s takes a whole number from %.0f to %.0f, not '%s'", spec->name, spec->min,
                    spec->max, value);
    case OPTION_CHOICE:
        return set_choice(spec, value, field);
    }
    return false;
}

static bool reject_option(const struct command *command, const char *word)
{
    g_autofree char *valid = NULL;
    for (const struct option_spec *spec = command->options; spec->name; spec++)
        text_append(&valid, "--%s, ", spec->name);
    return fail("unknown option '%s' for %s; choose from: %s--help", word, command->name,
                valid ?: "");
}

struct getopt_tables {
    struct option longs[MAX_OPTIONS + 2];
    char letters[2 * MAX_OPTIONS + 4];
};

static void fill_getopt_tables(const struct command *command, struct getopt_tables *tables)
{
    char *letter = stpcpy(tables->letters, "-:h");
    tables->longs[0] = (struct option){"help", no_argument, NULL, 'h'};
    for (int i = 0; i < MAX_OPTIONS && command->options[i].name; i++) {
        const struct option_spec *spec = &command->options[i];
        const bool has_value = spec->kind != OPTION_FLAG;
        tables->longs[i + 1] = (struct option){spec->name, has_value, NULL, FIRST_LONG_OPTION + i};
        if (spec->letter)
            letter += sprintf(letter, "%c%s", spec->letter, has_value ? ":" : "");
    }
}

/* Abbreviations are refused: a script that used one would break when an option is added. */
static const struct option_spec *find_spec(const struct command *command, int code,
                                           const char *word)
{
    if (code >= FIRST_LONG_OPTION) {
        const struct option_spec *spec = &command->options[code - FIRST_LONG_OPTION];
        return g_str_has_prefix(word + strlen("--"), spec->name) ? spec : NULL;
    }
    for (const struct option_spec *spec = command->options; spec->name; spec++)
        if (spec->letter == code)
            return spec;
    return NULL;
}

static bool add_operand(const struct command *command, const char *word, struct strings *operands)
{
    if (!operands || operands->count >= command->max_operands)
        return fail("unexpected argument '%s'; see vdsobench %s --help", word, command->name);
    strings_add(operands, word);
    return true;
}

static bool take(const struct command *command, int code, const char *word, void *settings,
                 struct strings *operands)
{
    if (code == 'h') {
        help_print(stdout, command);
        exit(fflush(stdout) == 0 ? EXIT_FINE : EXIT_TROUBLE);
    }
    if (code == OPERAND)
        return add_operand(command, optarg, operands);
    if (code == ':')
        return fail("%s needs a value", word);
    const struct option_spec *spec = find_spec(command, code, word);
    return spec ? set_option(spec, optarg, settings) : reject_option(command, word);
}

bool options_parse(const struct command *command, int argc, char **argv, void *settings,
                   struct strings *operands)
{
    struct getopt_tables tables = {0};
    fill_getopt_tables(command, &tables);
    optind = 0;
    for (;;) {
        const char *word = argv[optind ? optind : 1];
        const int code = getopt_long(argc, argv, tables.letters, tables.longs, NULL);
        if (code == -1)
            break;
        if (!take(command, code, word, settings, operands))
            return false;
    }
    for (int i = optind; i < argc; i++)
        if (!add_operand(command, argv[i], operands))
            return false;
    return (operands ? operands->count : 0) >= command->min_operands ||
           fail("%s needs %s; see vdsobench %s --help", command->name, command->operands,
                command->name);
}
