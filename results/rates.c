#include "results/rates.h"

#include <math.h>

#include "util/fail.h"
#include "util/text.h"

const char *const rate_names[] = {"syscalls", "switches", "faults", "vmexits", NULL};

bool rates_parse(const char *text, struct rates *rates)
{
    *rates = (struct rates){{NAN, NAN, NAN, NAN}};
    return text_to_double(text, &rates->per_s[RATE_SYSCALLS]) || fail("--rate needs a number");
}
