#include "runners/cli/help.h"

#include "report/render/plain.h"
#include "util/text.h"

enum { HELP_WIDTH = 80, OPTION_HELP_COLUMN = 26, EXAMPLE_COLUMN = 6 };

const struct option_spec help_option = {"help", 'h', OPTION_FLAG, .help = "show this help"};

/* Wraps `text` from `column` on. `label` stands left of its first line. */
static void print_wrapped(FILE *out, const char *label, int column, const char *text)
{
    g_autofree char *first = g_strdup_printf("%-*s", column, label);
    g_autofree char *later = g_strnfill(column, ' ');
    plain_put_wrapped(out, &(struct plain_style){.width = HELP_WIDTH}, text,
                      (struct wrapping){first, later, "", "", ""});
}

char *help_of_option(const struct option_spec *spec)
{
    g_autofree char *choices = spec->choices ? text_join(spec->choices, ", ") : NULL;
    return choices ? g_strdup_printf("%s; one of: %s", spec->help, choices) : g_strdup(spec->help);
}

static void print_option(FILE *out, const struct option_spec *spec)
{
    g_autofree char *help = help_of_option(spec);
    g_autofree char *label =
        spec->letter ? g_strdup_printf("  -%c,", spec->letter) : g_strdup("     ");
    text_append(&label, " --%s %s", spec->name, spec->value_name ?: "");
    if (strlen(label) >= OPTION_HELP_COLUMN) {
        fprintf(out, "%s\n", label);
        *label = '\0';
    }
    print_wrapped(out, label, OPTION_HELP_COLUMN, help);
}

void help_print(FILE *out, const struct command *command)
{
    fprintf(out, "Usage: vdsobench %s [OPTION]...%s%s\n\n", command->name,
            *command->operands ? " " : "", command->operands);
    g_auto(GStrv) paragraphs = g_strsplit(command->description, "\n", 0);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        print_wrapped(out, "", 0, *paragraph);
        fputc('\n', out);
    }
    fputs("Options:\n", out);
    for (const struct option_spec *spec = command->options; spec->name; spec++)
        print_option(out, spec);
    print_option(out, &help_option);
    fputs("\nExamples:\n", out);
    for (const struct example *example = command->examples; example->command; example++) {
        fprintf(out, "  %s\n", example->command);
        print_wrapped(out, "", EXAMPLE_COLUMN, example->purpose);
    }
}
