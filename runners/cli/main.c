/* Picks the command, and turns its outcome into a message and an exit status. */
#include <errno.h>
#include <signal.h>

#include "runners/cli/help.h"
#include "runners/cli/options.h"
#include "runners/qemu/bisect.h"
#include "util/interrupt.h"
#include "util/memory.h"
#include "util/notify.h"
#include "util/streams.h"
#include "util/text.h"

static void print_overview(FILE *out)
{
    fputs("Usage: vdsobench COMMAND [OPTION]...\n\n"
          "Measures what a call costs through libc, the vDSO and the system call, and\n"
          "proves whether it entered the kernel.\n\nCommands:\n",
          out);
    for (size_t i = 0; commands[i]; i++)
        fprintf(out, "  %-11s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`vdsobench COMMAND --help` shows options and examples; --version, the version.\n"
          "Exit status: 0 fine, 1 a finding, 2 the job could not be done, 3 inconclusive.\n",
          out);
}

/* NULL if there is none. */
static const struct command *command_named(const char *name)
{
    size_t i = 0;
    while (commands[i] && !g_str_equal(commands[i]->name, name))
        i++;
    return commands[i];
}

static const struct command *find_command(const char *name)
{
    const struct command *command = command_named(name);
    if (command)
        return command;
    g_autofree char *valid = NULL;
    for (size_t i = 0; commands[i]; i++)
        text_add(&valid, ", ", "%s", commands[i]->name);
    fail_set(false, "unknown command '%s'; choose from: %s", name, valid);
    return NULL;
}

static enum exit_status dispatch(int argc, char **argv)
{
    const bool wants_help = text_index((const char *[]){"help", "--help", "-h", NULL}, *argv) >= 0;
    if (g_str_equal(*argv, "--version")) {
        puts("vdsobench " VDSOBENCH_VERSION);
        return EXIT_FINE;
    }
    if (wants_help && argc == 1) {
        print_overview(stdout);
        return EXIT_FINE;
    }
    const struct command *command = find_command(argv[wants_help]);
    if (!command)
        return EXIT_TROUBLE;
    g_auto(auto_strings) operands = {0};
    if (!wants_help)
        return options_parse(command, argc, argv, &operands) ? command->run(&operands)
                                                             : EXIT_TROUBLE;
    help_print(stdout, command);
    return EXIT_FINE;
}

/*
 * A reader that leaves early is no failure, and the command keeps its status. One that stopped for
 * it has no verdict, and dies of SIGPIPE as any filter does.
 */
static enum exit_status finish_output(enum exit_status status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    if (streams_reader_left()) {
        if (status == EXIT_TROUBLE && fail_cause() == EPIPE && signal(SIGPIPE, SIG_DFL) != SIG_ERR)
            raise(SIGPIPE);
        return status;
    }
    if (status != EXIT_TROUBLE)
        fail_set(true, "cannot write to standard output");
    return EXIT_TROUBLE;
}

/* It comes first, since setting up makes system calls too. */
static bool is_admitted(const char *name)
{
    const struct command *command = command_named(name);
    return !command || sandbox_admits(command->uses);
}

/* The message goes first: asking the sandbox takes a child, which it may kill for. */
static void explain_trouble(void)
{
    const bool refused = fail_cause() == EPERM || fail_cause() == ENOSYS;
    notify("%s", fail_message());
    const char *denial =
        refused ? sandbox_denial(USE_FILES | USE_STORING | USE_REPLACING, BY_ERROR) : NULL;
    if (denial)
        notify("%s", denial);
}

int main(int argc, char **argv)
{
    const int trouble = bisect_is_among(argv) ? EXIT_BISECT_STOP : EXIT_TROUBLE;
    if (argc > 1 && !is_admitted(argv[1])) {
        notify("%s", fail_message());
        return trouble;
    }
    streams_guard();
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_TROUBLE;
    }
    memory_exit_when_exhausted(trouble);
    /* An inherited SIG_IGN would discard the exit status of every child. */
    signal(SIGCHLD, SIG_DFL);
    const enum exit_status status = finish_output(dispatch(argc - 1, argv + 1));
    if (status == EXIT_TROUBLE)
        explain_trouble();
    interrupt_pass_on();
    return status == EXIT_TROUBLE ? trouble : (int)status;
}
