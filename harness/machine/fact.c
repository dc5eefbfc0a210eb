#include "harness/machine/fact.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "results/meta.h"

void fact_record(struct result *result, const char *key, char *value)
{
    meta_set(result, key, "%s", g_strstrip(value));
    free(value);
}

char *fact_either(char *preferred, char *fallback)
{
    const bool usable = *preferred != '\0';
    free(usable ? fallback : preferred);
    return usable ? preferred : fallback;
}

void fact_ask_in_child(void (*ask)(void *answer), void *answer)
{
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    const pid_t child = vfork();
    if (child == 0) {
        ask(answer);
        _exit(EXIT_SUCCESS);
    }
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
}
