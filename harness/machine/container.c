#include "harness/machine/container.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/machine/fact.h"
#include "harness/worker/protocol.h"
#include "harness/worker/surroundings.h"
#include "results/meta.h"
#include "util/file.h"
#include "util/strings.h"
#include "util/text.h"

static bool is_gvisor(const struct result *result)
{
    return meta_is(result, "kernel.build", GVISOR_BUILD) ||
           g_str_has_suffix(meta_get(result, "kernel.release"), GVISOR_RELEASE_END);
}

static char *container_kind(const char *kernel_release)
{
    if (strstr(kernel_release, "Microsoft") || strstr(kernel_release, "WSL"))
        return g_strdup("wsl");
    if (access("/.dockerenv", F_OK) == 0)
        return g_strdup("docker");
    if (access("/run/.containerenv", F_OK) == 0)
        return g_strdup("podman");
    return file_read_setting("/run/systemd/container");
}

static char *time_namespace_offsets(void)
{
    struct stat status;
    if (stat("/proc/self/ns/time", &status) != 0 || status.st_ino == INITIAL_TIME_NAMESPACE)
        return g_strdup("");
    g_autofree char *table = file_read_setting("/proc/self/timens_offsets");
    char *text = NULL;
    g_auto(auto_strings) cells = {0};
    strings_split(&cells, table, " \n");
    for (size_t i = 0; i + 2 < cells.count; i += 3) {
        double seconds = 0, nanoseconds = 0;
        if (text_to_double(cells.items[i + 1], &seconds) &&
            text_to_double(cells.items[i + 2], &nanoseconds))
            text_add(&text, ", ", "%s %+.15g s", cells.items[i], seconds + nanoseconds / 1e9);
    }
    return text ? text : g_strdup("offsets unknown");
}

/* The kernel fixes the inodes of the initial namespaces, and numbers all others from above them. */
static char *own_namespaces(void)
{
    static const struct {
        const char *name;
        ino_t initial;
    } kinds[] = {{"user", 0xeffffffdU}, {"pid", 0xeffffffcU}};
    g_autofree char *names = NULL;
    struct stat status;
    if (stat("/proc/self/ns/mnt", &status) != 0)
        return g_strdup("");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const bool found = stat(text_of("/proc/self/ns/%s", kinds[i].name), &status) == 0;
        if (found ? status.st_ino < kinds[i].initial : errno != ENOENT)
            return g_strdup("");
        if (found && status.st_ino != kinds[i].initial)
            text_add(&names, " ", "%s", kinds[i].name);
    }
    return g_strdup(names ?: "none");
}

void container_record(struct result *result)
{
    const char *sandbox = is_gvisor(result) ? "gvisor" : "";
    meta_set(result, "machine.sandbox", "%s", sandbox);
    fact_record(result, "container",
                *sandbox ? g_strdup(sandbox) : container_kind(meta_get(result, "kernel.release")));
    fact_record(result, "process.namespaces", *sandbox ? g_strdup("") : own_namespaces());
    fact_record(result, "process.timens", time_namespace_offsets());
}
