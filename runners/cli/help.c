/* Prints a command's table as its --help. */
#include <stdlib.h>

#include "runners/cli/command.h"
#include "util/text.h"

enum { HELP_WIDTH = 80, OPTION_HELP_COLUMN = 26 };

/* Continues a line that has reached column `indent`. */
static void print_wrapped(FILE *out, const char *text, int indent)
{
    int column = indent;
    while (*text) {
        const int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > HELP_WIDTH)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        column += fprintf(out, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n')
            column = fprintf(out, "\n\n%*s", indent, "") - 2;
        text += strspn(text, " \n");
    }
    fputc('\n', out);
}

static void print_option(FILE *out, const struct option_spec *spec)
{
    int column = spec->letter ? fprintf(out, "  -%c, ", spec->letter) : fprintf(out, "      ");
    column += fprintf(out, "--%s %s", spec->name, spec->value_name ? spec->value_name : "");
    if (column >= OPTION_HELP_COLUMN) {
        fputc('\n', out);
        column = 0;
    }
    fprintf(out, "%*s", OPTION_HELP_COLUMN - column, "");
    char *help = g_strdup(spec->help);
    if (spec->choices) {
        char *choices = text_join(spec->choices, ", ");
        text_append(&help, "; one of: %s", choices);
        free(choices);
    }
    print_wrapped(out, help, OPTION_HELP_COLUMN);
    free(help);
}

void print_command_help(FILE *out, const struct command *command)
{
    fprintf(out, "Usage: vdsobench %s [OPTION]...%s%s\n\n", command->name,
            *command->operands ? " " : "", command->operands);
    print_wrapped(out, command->description, 0);
    fputs("\nOptions:\n", out);
    for (const struct option_spec *spec = command->options; spec->name; spec++)
        print_option(out, spec);
    print_option(out, &(struct option_spec){"help", 'h', .help = "show this help"});
    fputs("\nExamples:\n", out);
    for (const struct example *example = command->examples; example->command; example++) {
        fprintf(out, "  %s\n      ", example->command);
        print_wrapped(out, example->purpose, (int)strlen("      "));
    }
}
