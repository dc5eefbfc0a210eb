#include "results/import/shell.h"

#include "results/import/importer.h"
#include "util/text.h"

enum { COMMAND_LENGTH = 500 };

/* With which the prompts of many zsh themes end. */
static const char ARROW[] = "\u276f";

/* The length of "$", "box:~#", "[me@box dir]$" or "me@box ~ %" at the start of `text`, or 0. */
static size_t prompt_length(const char *text)
{
    const size_t word = strcspn(text, " ");
    if (word >= strlen(ARROW) && text_starts_with(text + word - strlen(ARROW), ARROW))
        return word;
    size_t length = *text == '[' ? strcspn(text, "]") : strcspn(text, " $#%");
    length += text[length] == ']';
    const bool has_folder =
        text[length] == ' ' && text[length + 1] && strchr("~/", text[length + 1]);
    if (has_folder)
        length += 1 + strcspn(text + length + 1, " $#%");
    const bool is_elaborate =
        has_folder || memchr(text, '@', length) || *text == '~' || *text == '/';
    length += is_elaborate && text[length] == ' ';
    const char sign = text[length];
    const bool is_sign =
        sign == '$' || (sign == '#' && length) || (sign == '%' && (is_elaborate || !length));
    const bool has_command = is_sign && (text[length + 1] == ' ' ||
                                         text_starts_with(text + length + 1, "./") || is_elaborate);
    return has_command ? length + 1 : 0;
}

static const char *host_of(const char *prompt, size_t length)
{
    const char *at = memchr(prompt, '@', length), *host = at ? at + 1 : prompt + (*prompt == '[');
    /* bash-5.1$ names the shell. */
    if (text_starts_with(host, "bash-") || text_starts_with(host, "sh-") || !g_ascii_isalnum(*host))
        return "";
    return text_of("%.*s", (int)strcspn(host, " :]~/$#%"), host);
}

/* Without a prompt, or after a "#" that could start a heading. */
static bool is_plainly_command(const char *text, bool after_hash)
{
    static const char *const starts[] = {"./",
                                         "../",
                                         "taskset ",
                                         "numactl ",
                                         "chrt ",
                                         "sudo ",
                                         "ssh ",
                                         "perf bench ",
                                         "perf stat ",
                                         "lat_syscall -",
                                         "lat_syscall null",
                                         "uname -",
                                         "cat /",
                                         NULL};
    static const char *const roots[] = {"/",
                                        "echo ",
                                        "cd ",
                                        "for ",
                                        "dmesg",
                                        "lscpu",
                                        "uptime",
                                        "reboot",
                                        "grep ",
                                        "sysctl ",
                                        "modprobe ",
                                        "lat_syscall ",
                                        "vdsotest -",
                                        "vdsotest-",
                                        "vdsotest clock",
                                        "vdsotest get",
                                        NULL};
    bool found = false;
    for (const char *const *start = starts; *start; start++)
        found |= text_starts_with(text, *start);
    for (const char *const *start = roots; after_hash && *start; start++)
        found |= text_starts_with(text, *start) &&
                 (!g_str_equal(*start, "for ") || strstr(text, "; do"));
    return found && !g_str_has_suffix(text, ":") && !g_str_has_suffix(text, ".");
}

/* "ssh board" of a command that runs the tool elsewhere than at its prompt, or NULL. */
static const char *remote_of(const char *command, const char *tool)
{
    const char *start = strstr(command, "ssh ") ?: strstr(command, "adb ");
    if (!start || start > tool)
        return NULL;
    while (tool > start && tool[-1] != ' ')
        tool--;
    g_autofree char *remote = g_strndup(start, tool - start);
    return text_intern(g_strstrip(remote));
}

bool shell_parse(const char *text, struct shell_line *line)
{
    if (strnlen(text, COMMAND_LENGTH) == COMMAND_LENGTH)
        return false;
    const size_t prompt = prompt_length(text);
    const bool after_hash = text_starts_with(text, "# ");
    const char *start = text + (after_hash ? 1 : prompt);
    start += strspn(start, " `");
    if (!prompt && !is_plainly_command(start, after_hash))
        return false;
    const char *comment = strstr(start, " # ");
    g_autofree char *command =
        g_strndup(start, comment ? (size_t)(comment - start) : strlen(start));
    const char *tool = importer_find_command(g_strstrip(g_strdelimit(command, "`", ' ')));
    *line = (struct shell_line){
        .command = text_intern(command),
        .host = (tool ? remote_of(command, tool) : NULL)
                    ?: prompt ? host_of(text, prompt)
                              : "",
        .comment = text_intern(comment ? comment + strlen(" # ") : ""),
        .runs_tool = tool != NULL,
    };
    return true;
}
