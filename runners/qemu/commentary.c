#include "runners/qemu/commentary.h"

#include "report/names.h"
#include "report/number.h"
#include "results/meta.h"
#include "runners/qemu/bundle.h"
#include "runners/qemu/console.h"
#include "runners/qemu/protocol.h"
#include "util/file.h"
#include "util/notify.h"
#include "util/text.h"

const char *commentary_accel(const struct guest *guest)
{
    if (guest->exact)
        return "under software emulation, counting instructions";
    return guest->accel == ACCEL_KVM ? "under KVM"
                                     : "under software emulation, where times mean nothing";
}

const char *commentary_kernel(const struct guest *guest)
{
    return text_of("%s%s", file_base_name(guest->kernel),
                   names_around(" with ", guest->append ?: "", ""));
}

static int merit(const struct row *row)
{
    if (!row_has_cost(row))
        return 0;
    if (row_has(row, TRAIT_NO_CALL))
        return 1;
    return row_has(row, TRAIT_MINIMAL)
               ? 3 + row_is_by(row, "syscall") + row_has(row, TRAIT_HEADLINE)
               : 2;
}

/* That of the minimal system call, or else of the first call that has one. */
static const char *cost_in(const struct result *result)
{
    const struct row *best = NULL;
    size_t measured = 0;
    EACH_ROW (row, result) {
        measured += row->status == STATUS_OK;
        if (merit(row) > (best ? merit(best) : 0))
            best = row;
    }
    if (!best)
        return names_count(measured, "row");
    return text_of("%s %s", names_row(&best->key),
                   row_is_real(best) ? text_of("%s ns", number_brief(row_cost(best)).text)
                                     : names_instructions(row_cost(best), ""));
}

const char *commentary_line(const struct boot *boot, const char *subject)
{
    g_auto(auto_strings) commands = {0};
    strings_split(&commands, meta_get(&boot->result, BOOT_FINDINGS), " ");
    const char *findings = commands.count ? names_list(&commands, commands.count) : "";
    return text_of("%s, %.0f s, %s%s", subject ?: file_base_name(boot->guest->kernel),
                   boot->seconds, cost_in(&boot->result),
                   names_around("; ", findings, " exited with 1"));
}

static bool is_news(struct strings *said, const char *text)
{
    const size_t before = said->count;
    return strings_add_once(said, text) == before;
}

void commentary_pass_on(const struct boot *boot, const char *prefix, struct strings *said)
{
    g_auto(auto_strings) lines = {0};
    for (struct bundle_entry entry = {0}; bundle_next(boot->answer, &entry);)
        if (g_str_equal(entry.name, ANSWER_MESSAGES))
            strings_split(&lines, entry.data, "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (is_news(said, lines.items[i]))
            console_print(stderr, prefix, lines.items[i]);
    const char *slow = meta_slow_clocksource(&boot->result);
    if (slow && is_news(said, slow))
        notify("%s: the guest is on the slow path: with the clocksource %s, precise clocks enter "
               "the kernel",
               boot->name, slow);
}
