#include "harness/steal.h"

#include <glib.h>
#include <math.h>
#include <unistd.h>

#include "util/text.h"

double steal_seconds(const char *text, hwloc_const_bitmap_t cpus)
{
    enum { STEAL_FIELD = 8 };
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    double sum = NAN;
    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, "cpu"))
            continue;
        g_auto(GStrv) fields = g_strsplit(*line + strlen("cpu"), " ", 0);
        uint64_t cpu, ticks;
        if (g_strv_length(fields) > STEAL_FIELD && text_to_uint64(*fields, &cpu) &&
            hwloc_bitmap_isset(cpus, (unsigned)cpu) && text_to_uint64(fields[STEAL_FIELD], &ticks))
            sum = fmax(sum, 0) + (double)ticks;
    }
    return sum / (double)sysconf(_SC_CLK_TCK);
}
