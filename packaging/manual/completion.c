#include "packaging/manual/completion.h"

#include "harness/conditions.h"
#include "harness/suites.h"
#include "harness/workers.h"
#include "runners/cli/help.h"
#include "util/text.h"
#include "workloads/registry.h"

/* Lists take globs and combinations too, so their names are not among the option's choices. */
static char *known_values(const struct option_spec *spec)
{
    if (spec->choices)
        return text_join(spec->choices, " ");
    if (g_str_equal(spec->name, "path"))
        return text_join(path_names, " ");
    if (g_str_equal(spec->name, "suite"))
        return suites_words(" ");
    if (g_str_equal(spec->name, "worker"))
        return text_join(worker_names, " ");
    char *names = NULL;
    for (size_t i = 0; g_str_equal(spec->name, "case") && registry_case(i); i++)
        text_append(&names, "%s ", registry_case(i)->name);
    for (size_t i = 0; g_str_equal(spec->name, "condition") && condition_kinds[i].name; i++)
        text_append(&names, "%s%s ", condition_kinds[i].name,
                    condition_kinds[i].placeholder ? "=" : "");
    return names;
}

static const char *value_kind(const struct option_spec *spec)
{
    if (spec->kind == OPTION_FLAG)
        return "flag";
    if (spec->value_name && g_str_equal(spec->value_name, "DIR"))
        return "directory";
    return spec->value_name && g_str_has_prefix(spec->value_name, "FILE") ? "file" : "text";
}

static void put_option(FILE *out, const char *command, const struct option_spec *spec)
{
    g_autofree char *choices = known_values(spec);
    const char *kind = choices ? "choice" : value_kind(spec);
    fprintf(out, "%s --%s %s %s\n", command, spec->name, kind, choices ? choices : "");
    if (spec->letter)
        fprintf(out, "%s -%c %s %s\n", command, spec->letter, kind, choices ? choices : "");
}

void completion_write(FILE *out)
{
    fputs("_vdsobench_table() {\n    echo '\n", out);
    for (const struct command *const *each = commands; *each; each++) {
        const struct command *command = *each;
        fprintf(out, "%s operand %s\n", command->name, command->max_operands ? "file" : "none");
        for (const struct option_spec *spec = command->options; spec->name; spec++)
            put_option(out, command->name, spec);
        put_option(out, command->name, &help_option);
    }
    fputs("'\n}\n", out);
}
