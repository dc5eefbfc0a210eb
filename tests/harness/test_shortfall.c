/* The cause that the note gives for events that were not counted. */
#include "tests/unit.h"

#include <errno.h>
#include <string.h>

#include "harness/shortfall.h"

static struct event items[] = {
    {"cycles", {.type = PERF_TYPE_HARDWARE, .exclude_kernel = 1}},
    {"cycles", {.type = PERF_TYPE_HARDWARE, .exclude_user = 1}},
    {"faults", {.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS}},
};

#define REFUSED(user, kernel, software)                                                            \
    {                                                                                              \
        {.error = (user)}, {.error = (kernel)},                                                    \
        {                                                                                          \
            .error = (software)                                                                    \
        }                                                                                          \
    }
#define METAL(level)                                                                               \
    {                                                                                              \
        .paranoid = (level), .has_pmu = true                                                       \
    }

static const struct scenario {
    const char *name;
    struct shortfall_host host;
    struct shortfall shortfalls[G_N_ELEMENTS(items)];
    const char *note; /* its start */
} scenarios[] = {
    {"all is counted", METAL("1"), REFUSED(0, 0, 0), ""},
    {"level 2",
     METAL("2"),
     {{0}, {.error = EACCES}, {.user_only = true}},
     "cycles, faults not counted in the kernel: that takes CAP_PERFMON"},
    {"level 3 without Debian's patch",
     METAL("3"),
     {{0}, {.error = EACCES}, {.user_only = true}},
     "cycles, faults not counted in the kernel: that takes CAP_PERFMON"},
    {"Ubuntu's level 4", METAL("4"), REFUSED(EACCES, EACCES, EACCES),
     "cycles, faults not counted: kernel.perf_event_paranoid is 4, at which even CAP_PERFMON"},
    {"SELinux", METAL("2"), REFUSED(EACCES, EACCES, EACCES),
     "cycles, faults not counted: a security module"},
    {"a guest, where no permission would help",
     {.paranoid = "2", .is_guest = true},
     REFUSED(ENOENT, EACCES, 0),
     "cycles not counted: the kernel found no PMU (a VM"},
    {"bare metal without a driver",
     {.paranoid = "1"},
     REFUSED(ENOENT, ENOENT, 0),
     "cycles not counted: the kernel found no PMU that it has a driver for"},
    {"a guest whose PMU lacks the event",
     {.paranoid = "1", .has_pmu = true, .is_guest = true},
     REFUSED(EOPNOTSUPP, EOPNOTSUPP, 0),
     "cycles not counted: the driver of this CPU's PMU"},
    {"another error", METAL("1"), REFUSED(0, 0, EMFILE),
     "faults not counted: perf_event_open: Too many open files"},
};

static void explains(void **state)
{
    const struct scenario *scenario = *state;
    const struct events events = {items, G_N_ELEMENTS(items)};
    char *note = shortfall_explain(&events, scenario->shortfalls, &scenario->host);
    if (!g_str_has_prefix(note, scenario->note) || !*note != !*scenario->note ||
        strstr(note, "; cycles") || strstr(note, "; faults"))
        fail_msg("%s", note);
    free(note);
}

int main(void)
{
    struct CMUnitTest tests[G_N_ELEMENTS(scenarios)];
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++)
        tests[i] = (struct CMUnitTest){scenarios[i].name, explains,
                                       .initial_state = (void *)&scenarios[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
