#include "report/report.h"

#include "report/document.h"

bool report_print_text(FILE *out, const struct result *result)
{
    struct document doc = {0};
    struct table *table = doc_table(&doc);
    table_column(table, ALIGN_LEFT, "case");
    table_column(table, ALIGN_LEFT, "path");
    table_column(table, ALIGN_NUMBER, "ns");
    table_column(table, ALIGN_NUMBER, "cycles");
    table_column(table, ALIGN_LEFT, "entry");
    for (size_t i = 0; i < result->row_count; i++) {
        const struct row *row = &result->rows[i];
        table_cell(table, "%s", row->key.case_name);
        table_cell(table, "%s", row->key.path);
        table_estimate(table, row->figures.ns);
        table_estimate(table, row->figures.cycles);
        table_cell(table, "%s", row->status == STATUS_OK ? entry_names[row->entry] : row->reason);
    }
    render_text(out, &doc);
    doc_free(&doc);
    return true;
}
