#include "report/render/html.h"

#include <stdint.h>

#include "report/render/html_table.h"
#include "report/render/plot_script.h"
#include "report/render/xml.h"
#include "util/file.h"

enum { LARGEST_PLOT = 64 << 20 };

/* Builds a file of the source tree into the program, as a string. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name                    \
            ":\n.incbin \"" path "\"\n.byte 0\n.popsection");                                      \
    extern const char name[] /* NOLINT(bugprone-macro-parentheses) */

EMBED(page_style, "report/render/page.css");
EMBED(filter_script, "report/render/filter.js");
EMBED(page_script, "report/render/page.js");

static void put_element(FILE *out, const char *tag, enum mark mark, const char *text)
{
    fprintf(out, "<%s", tag);
    if (mark != MARK_NONE)
        fprintf(out, " class=\"%s\"", html_table_mark_class(mark));
    fputc('>', out);
    xml_put(out, text);
    fprintf(out, "</%s>\n", tag);
}

static void put_base64(FILE *out, const char *data)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)data, strlen(data));
    fputs(encoded, out);
}

static void put_table(FILE *out, const struct table *table)
{
    if (table->folded) {
        fputs("<details>", out);
        put_element(out, "summary", MARK_NONE, table->folded);
    }
    html_table(out, table);
    fputs(table->folded ? "</details>\n" : "", out);
}

/* As an image, an SVG can neither run a script nor clash with another's ids. */
static bool put_image(FILE *out, const struct plot *plot, const char *folder, bool is_narrow)
{
    g_autofree char *path = g_strdup_printf("%s/%s.svg", folder, plot_script_stem(plot, is_narrow));
    g_autofree char *svg = file_read(path, LARGEST_PLOT, NULL);
    if (!svg)
        return false;
    fputs("\"data:image/svg+xml;base64,", out);
    put_base64(out, svg);
    fputc('"', out);
    return true;
}

/* In a narrower window, the wide rendition's smallest labels would be under 10 px. */
static bool put_plot(FILE *out, const struct plot *plot, const char *folder)
{
    fputs("<figure><picture><source media=\"screen and (max-width: 884px)\" srcset=", out);
    if (!put_image(out, plot, folder, true))
        return false;
    fputs(">\n<img alt=\"", out);
    xml_put(out, plot_description(plot));
    fputs("\" src=", out);
    if (!put_image(out, plot, folder, false))
        return false;
    fputs("></picture>\n", out);
    put_element(out, "figcaption", MARK_NONE, plot->caption);
    fputs("</figure>\n", out);
    return true;
}

static void put_attachment(FILE *out, const struct block *block)
{
    fputs("<p><a download=\"", out);
    xml_put(out, block->text);
    fputs("\" href=\"data:text/csv;charset=utf-8;base64,", out);
    put_base64(out, block->csv);
    fputs("\">Download ", out);
    xml_put(out, block->text);
    fputs("</a></p>\n", out);
}

static bool put_block(FILE *out, const struct document *doc, size_t index, const char *folder)
{
    const struct block *block = &doc->blocks[index];
    const bool first = !document_block_continues(doc, index, -1),
               last = !document_block_continues(doc, index, 1);
    switch (block->kind) {
    case BLOCK_HEADING:
        fprintf(out, "<h2 id=\"section-%zu\">", index);
        xml_put(out, block->text);
        fputs("</h2>\n", out);
        break;
    case BLOCK_SUBHEADING:
    case BLOCK_PARAGRAPH:
        put_element(out, block->kind == BLOCK_PARAGRAPH ? "p" : "h3", block->mark, block->text);
        break;
    case BLOCK_ITEM:
    case BLOCK_NOTE:
        fputs(!first ? "" : block->kind == BLOCK_NOTE ? "<ul class=\"notes\">\n" : "<ul>\n", out);
        put_element(out, "li", block->mark, block->text);
        fputs(last ? "</ul>\n" : "", out);
        break;
    case BLOCK_CODE:
        fputs(first ? "<pre><code>" : "", out);
        xml_put(out, block->text);
        fputs(last ? "</code></pre>\n" : "\n", out);
        break;
    case BLOCK_TABLE:
        put_table(out, block->table);
        break;
    case BLOCK_PLOT:
        return put_plot(out, block->plot, folder);
    case BLOCK_ATTACHMENT:
        put_attachment(out, block);
        break;
    }
    return true;
}

static void put_contents(FILE *out, const struct document *doc)
{
    fputs("<nav>\n", out);
    for (size_t i = 0; i < doc->block_count; i++) {
        if (doc->blocks[i].kind != BLOCK_HEADING)
            continue;
        fprintf(out, "<a href=\"#section-%zu\">", i);
        xml_put(out, doc->blocks[i].text);
        fputs("</a>\n", out);
    }
    fputs("</nav>\n", out);
}

bool render_html(FILE *out, const struct document *doc, const char *folder)
{
    const char *title = doc->title ?: "vdsobench";
    fputs("<!DOCTYPE html>\n" HTML_GENERATOR_MARK "\n<html lang=\"en\">\n<head>\n"
          "<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n",
          out);
    put_element(out, "title", MARK_NONE, title);
    fprintf(out, "<style>\n%s</style>\n</head>\n<body>\n<main>\n", page_style);
    put_element(out, "h1", MARK_NONE, title);
    put_contents(out, doc);
    fputs("<noscript><p class=\"faint\">Large tables scroll in their frames.</p>"
          "</noscript>\n",
          out);
    for (size_t i = 0; i < doc->block_count; i++)
        if (document_block_has_content(&doc->blocks[i]) && !put_block(out, doc, i, folder))
            return false;
    fprintf(out, "</main>\n<script>\n%s%s</script>\n</body>\n</html>\n", filter_script,
            page_script);
    return true;
}
