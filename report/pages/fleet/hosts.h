/* A fleet by groups of hosts, so that hundreds fit on a screen. */
#pragma once

#include "report/document.h"
#include "report/pages/compare/words.h"
#include "report/pages/fleet/groups.h"

void hosts_add_findings(struct document *doc, const struct compare_view *view,
                        size_t longest_host_list);
/* What changed on the machines, with `most` changes at most. */
void hosts_add_changes(struct document *doc, const struct comparison *comparison, size_t most);
void hosts_add_table(struct document *doc, const struct compare_view *view,
                     const struct host_groups *groups);
