#include "report/render/plot_svg.h"

#include "report/render/seal.h"
#include "report/render/xml.h"
#include "util/file.h"

static void put_element(FILE *out, const char *name, const char *text)
{
    fprintf(out, "<%s>", name);
    xml_put(out, text);
    fprintf(out, "</%s>", name);
}

/* The titles after the first name gnuplot's clauses, and a browser would show them as tips. */
bool plot_svg_describe(const char *path, const struct plot *plot)
{
    g_autofree char *svg = file_read(path, SEAL_LARGEST_FILE, NULL);
    FILE *out = svg ? file_create(path) : NULL;
    if (!out)
        return false;
    g_autoptr(GRegex) own = g_regex_new("<(title|desc)>[^<]*</\\1>", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) pieces = g_regex_split(own, svg, 0);
    /* Between the pieces of the SVG stand the names of the elements that were cut out. */
    for (size_t i = 0; pieces[i]; i++) {
        if (i % 2 == 0)
            fputs(pieces[i], out);
        else if (i == 1)
            put_element(out, "title", plot->title);
        else if (i == 3)
            put_element(out, "desc", plot_description(plot));
    }
    return file_close(out, path);
}
