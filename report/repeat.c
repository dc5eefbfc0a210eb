#include "report/repeat.h"

#include "report/names.h"
#include "results/meta.h"
#include "results/setting.h"
#include "util/text.h"

#define RUN "vdsobench run"
#define METHOD " --method exact"

static const char *option(const char *name, const char *value)
{
    g_autofree char *word = text_shell_word(value);
    return *value ? text_of(" %s %s", name, word) : "";
}

/* Without the method, which `boot --exact` chooses itself. */
static const char *run_options(const char *command)
{
    const char *options = command + strlen(RUN), *method = g_strrstr(options, METHOD);
    return method ? text_of("%.*s%s", (int)(method - options), options, method + strlen(METHOD))
                  : options;
}

const char *repeat_command(const struct result *result, const char *folder)
{
    const char *command = meta_get(result, "command");
    if (!meta_is_exact(result) || !text_starts_with(command, RUN))
        return command;
    return text_of("vdsobench boot --exact%s%s%s -o %s%s",
                   option("--kernel", text_of("vmlinuz-%s", meta_get(result, "kernel.release"))),
                   option("--cpu-model", meta_get(result, "boot.cpu_model")),
                   option("--append", setting_chosen_options(result)), folder,
                   names_around(" --", run_options(command), ""));
}
