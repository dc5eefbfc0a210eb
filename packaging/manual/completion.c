/* The table behind the bash completion; completion.bash describes its lines. */
#include <stdlib.h>

#include "packaging/manual/manual.h"

static const char *value_kind(const struct option_spec *spec)
{
    if (spec->kind == OPTION_FLAG)
        return "flag";
    if (spec->choices)
        return "choice";
    if (spec->value_name && equal(spec->value_name, "DIR"))
        return "directory";
    return spec->value_name && equal(spec->value_name, "FILE") ? "file" : "text";
}

static void put_option(FILE *out, const char *command, const struct option_spec *spec)
{
    char *choices = spec->choices ? names_join(spec->choices, " ") : xstrdup("");
    fprintf(out, "%s --%s %s %s\n", command, spec->name, value_kind(spec), choices);
    if (spec->letter)
        fprintf(out, "%s -%c %s %s\n", command, spec->letter, value_kind(spec), choices);
    free(choices);
}

void write_completion_table(FILE *out)
{
    fputs("_vdsobench_table() {\n    echo '\n", out);
    for (const struct command *const *each = commands; *each; each++) {
        const struct command *command = *each;
        fprintf(out, "%s operand %s\n", command->name, command->max_operands ? "file" : "none");
        for (const struct option_spec *spec = command->options; spec->name; spec++)
            put_option(out, command->name, spec);
        put_option(out, command->name, &(struct option_spec){"help", 'h', .kind = OPTION_FLAG});
    }
    fputs("'\n}\n", out);
}
