#include "util/memory.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "util/fail.h"

static int status_when_exhausted = EXIT_TROUBLE;

static _Noreturn void exit_exhausted(void)
{
    static const char message[] = "vdsobench: out of memory\n";
    TEMP_FAILURE_RETRY(write(STDERR_FILENO, message, sizeof message - 1));
    _exit(status_when_exhausted);
}

static void on_glib_error(const char *domain, GLogLevelFlags level, const char *text, void *unused)
{
    (void)domain, (void)level, (void)text, (void)unused;
    exit_exhausted();
}

static void on_crash(int number)
{
    if (errno == ENOMEM)
        exit_exhausted();
    raise(number);
}

/*
 * GLib logs a failed allocation as an error. When the message cannot be allocated either, it aborts
 * or recurses until the stack overflows, depending on its version; so on_crash() has its own stack.
 */
void memory_exit_when_exhausted(int status)
{
    static char stack[64 << 10];
    status_when_exhausted = status;
    const struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGABRT, &action, NULL);
    sigaction(SIGSEGV, &action, NULL);
}

void *memory_require(void *pointer)
{
    if (!pointer)
        exit_exhausted();
    return pointer;
}

void *memory_grow(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0)
        items = g_realloc_n(items, count ? 2 * count : 1, size);
    memset((char *)items + count * size, 0, size);
    return items;
}
