/* A document as a folder of files. */
#pragma once

#include "report/document.h"

/*
 * Writes index.html, report.md and each plot with its script and data. `folder` is made if need be.
 * An unedited earlier report in it is replaced, and no other file. False has set fail_message().
 */
bool render_folder(const struct document *doc, const char *folder);
