#include "runners/cli/command.h"

const struct command *const commands[] = {
    &run_command,
    &list_command,
    &report_command,
    &compare_command,
    &history_command,
    &doctor_command,
    &verify_command,
    &inspect_command,
    &summarize_command,
    &import_command,
    &boot_command,
    &plan_command,
    NULL,
};
