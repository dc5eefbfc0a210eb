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

static bool set_option(const struct option_spec *spec, const char *value)
{
    double *number = spec->value;
    uint64_t *integer = spec->value;
    switch (spec->kind) {
    case OPTION_FLAG:
        *(bool *)spec->value = true;
        return true;
    case OPTION_TEXT:
        *(const char **)spec->value = value;
        return true;
    case OPTION_LIST:
        return set_list(spec, value, spec->value);
    case OPTION_TEXTS:
        strings_add(spec->value, value);
        return true;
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
        return set_choice(spec, value, spec->value);
    }
    return false;
}

/* Abbreviations are refused: a script that used one would break when an option is added. */
static bool take_option(const struct command *command, int code, const char *word)
{
    g_autofree char *valid = g_strdup("");
    for (const struct option_spec *spec = command->options; spec->name; spec++) {
        const bool is_long = code == FIRST_LONG_OPTION + (spec - command->options);
        if (is_long ? g_str_has_prefix(word + strlen("--"), spec->name) : code == spec->letter)
            return set_option(spec, optarg);
        text_append(&valid, "--%s, ", spec->name);
    }
    return fail("unknown option '%s' for %s; choose from: %s--help", word, command->name, valid);
}

static bool add_operand(const struct command *command, const char *word, struct strings *operands)
{
    strings_add(operands, word);
    return operands->count <= command->max_operands ||
           fail("unexpected argument '%s'; see vdsobench %s --help", word, command->name);
}

static bool take(const struct command *command, int code, const char *word,
                 struct strings *operands)
{
    if (code == 'h') {
        help_print(stdout, command);
        exit(fflush(stdout) == 0 ? EXIT_FINE : EXIT_TROUBLE);
    }
    if (code == ':')
        return fail("%s needs a value", word);
    return code == OPERAND ? add_operand(command, word, operands)
                           : take_option(command, code, word);
}

bool options_parse(const struct command *command, int argc, char **argv, struct strings *operands)
{
    struct option longs[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    g_autofree char *letters = g_strdup("-:h");
    for (int i = 0; i < MAX_OPTIONS && command->options[i].name; i++) {
        const struct option_spec *spec = &command->options[i];
        const bool has_value = spec->kind != OPTION_FLAG;
        longs[i + 1] = (struct option){spec->name, has_value, NULL, FIRST_LONG_OPTION + i};
        if (spec->letter)
            text_append(&letters, "%c%s", spec->letter, has_value ? ":" : "");
    }
    optind = 0;
    for (int at = 1, code; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;
         at = optind)
        if (!take(command, code, argv[at], operands))
            return false;
    for (int i = optind; i < argc; i++)
        if (!add_operand(command, argv[i], operands))
            return false;
    return operands->count >= command->min_operands ||
           fail("%s needs %s; see vdsobench %s --help", command->name, command->operands,
                command->name);
}
