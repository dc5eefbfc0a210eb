#include "packaging/manual/pages.h"

#include "runners/cli/help.h"

/* Characters that roff would obey, or set as something that cannot be pasted into a shell. */
static const char *const escapes[128] = {
    ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['"'] = "\\(dq",
    ['~'] = "\\(ti", ['^'] = "\\(ha", ['`'] = "\\(ga",  ['\n'] = "\n.PP\n\\&",
};

static void put_escaped(FILE *out, const char *text)
{
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);
        if (character >= G_N_ELEMENTS(escapes))
            fprintf(out, "\\[u%04X]", character);
        else if (escapes[character])
            fputs(escapes[character], out);
        else
            fputc(*text, out);
    }
}

/* The leading \& keeps a line that starts with a dot from being read as a request. */
static void put_line(FILE *out, const char *text)
{
    fputs("\\&", out);
    put_escaped(out, text);
    fputc('\n', out);
}

static void put_heading(FILE *out, const char *name, const char *summary, const char *date)
{
    fprintf(out, ".TH %s 1 %s \"vdsobench " VDSOBENCH_VERSION "\" \"vdsobench manual\"\n", name,
            date);
    fprintf(out, ".nh\n.ad l\n.SH NAME\n%s \\- ", name);
    put_escaped(out, summary);
    fputs("\n.SH SYNOPSIS\n", out);
}

static void put_option(FILE *out, const struct option_spec *spec)
{
    fputs(".TP\n", out);
    if (spec->letter)
        fprintf(out, "\\fB\\-%c\\fR, ", spec->letter);
    fputs("\\fB\\-\\-", out);
    put_escaped(out, spec->name);
    if (spec->value_name) {
        fputs(" \\fI", out);
        put_escaped(out, spec->value_name);
    }
    fputs("\\fR\n", out);
    g_autofree char *help = help_of_option(spec);
    put_line(out, help);
}

static void put_example(FILE *out, const struct example *example)
{
    fputs(".TP\n\\fB", out);
    put_escaped(out, example->command);
    fputs("\\fR\n", out);
    put_line(out, example->purpose);
}

static void put_exit_status(FILE *out)
{
    fprintf(out,
            ".SH EXIT STATUS\n"
            ".TP\n.B %d\nFine.\n"
            ".TP\n.B %d\nA finding: a regression, a slow path or a failed check.\n"
            ".TP\n.B %d\nThe command could not do its job: usage, input or system.\n"
            ".TP\n.B %d\nInconclusive.\n",
            EXIT_FINE, EXIT_FINDING, EXIT_TROUBLE, EXIT_INCONCLUSIVE);
}

static void put_command_page(FILE *out, const struct command *command, const char *date)
{
    g_autofree char *name = g_strdup_printf("vdsobench-%s", command->name);
    put_heading(out, name, command->summary, date);

    fprintf(out, ".B vdsobench %s\n[\\fIOPTION\\fR]... \\fI", command->name);
    put_escaped(out, command->operands);
    fputs("\\fR\n.SH DESCRIPTION\n", out);
    put_line(out, command->description);
    fputs(".SH OPTIONS\n", out);
    for (const struct option_spec *spec = command->options; spec->name; spec++)
        put_option(out, spec);
    put_option(out, &help_option);
    put_exit_status(out);
    fputs(".SH EXAMPLES\n", out);
    for (const struct example *example = command->examples; example->command; example++)
        put_example(out, example);
    fputs(".SH SEE ALSO\n.BR vdsobench (1)\n", out);
}

static void put_overview_page(FILE *out, const char *date)
{
    put_heading(out, "vdsobench", "measure the cost of entering the Linux kernel", date);
    fputs(".B vdsobench\n\\fICOMMAND\\fR [\\fIOPTION\\fR]...\n.br\n"
          ".B vdsobench\n\\fB\\-\\-help\\fR | \\fB\\-\\-version\\fR\n"
          ".SH DESCRIPTION\n"
          "Measures what a call costs through libc, through the vDSO and as a system call,\n"
          "proves whether it entered the kernel, and says whether a kernel, CPU or mitigation\n"
          "changed it.\nIt needs no root and changes no system setting.\n.PP\n"
          "Data goes to standard output; progress and warnings go to standard error.\n"
          ".SH COMMANDS\n",
          out);
    for (const struct command *const *command = commands; *command; command++) {
        fprintf(out, ".TP\n.BR vdsobench\\-%s (1)\n", (*command)->name);
        put_line(out, (*command)->summary);
    }
    put_exit_status(out);
    fputs(".SH ENVIRONMENT\n"
          ".TP\n.B NO_COLOR\nTurns colour off on a terminal.\n"
          ".TP\n.B LD_PRELOAD\nWorkers inherit it, so a preloaded library is part of what is "
          "measured.\nThe result records it.\n"
          ".SH FILES\nBelow the installation prefix:\n"
          ".TP\n.I share/doc/vdsobench/docs/README.md\nThe index of the guides and the reference.\n"
          ".TP\n.I include/vdsobench.h\nThe header for plug-ins, which time calls of your own.\n"
          ".TP\n.I share/vdsobench/skeleton.c\nA plug-in to copy.\n"
          ".TP\n.I share/vdsobench/reference\nPublished results to set beside your own.\n"
          ".TP\n.I share/vdsobench/reference-bills\nResults that give a bill.\n"
          ".TP\n.I share/vdsobench/ansible\nThe playbook that measures a fleet.\n"
          ".SH EXAMPLES\n",
          out);
    for (const struct command *const *command = commands; *command; command++)
        put_example(out, (*command)->examples);
    fputs(".SH SEE ALSO\n.BR clock_gettime (2),\n.BR getcpu (2),\n.BR getrandom (2),\n"
          ".BR vdso (7)\n",
          out);
}

void pages_write(FILE *out, const struct command *command, const char *date)
{
    if (command)
        put_command_page(out, command, date);
    else
        put_overview_page(out, date);
}
