/* JSON as the runtimes read it, which are written in Go. False and NULL set fail_message(). */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "util/strings.h"

enum syntax_type {
    SYNTAX_ANY,
    SYNTAX_TEXT,
    SYNTAX_NUMBER,
    SYNTAX_TEXTS,
    SYNTAX_LIST,
    SYNTAX_OBJECT
};

struct syntax_key {
    const char *name; /* NULL ends a table */
    enum syntax_type type;
    bool is_required;
    unsigned most; /* of a number, for a message; 0 if it may fill 64 bits */
};

/* The object in a file's bytes, in any encoding that util/lines.h reads. */
json_t *syntax_parse(const char *path, char *bytes, size_t size);

/*
 * Checks that `object` is one, and the types of its keys. An unknown key is an error if it looks
 * like a known one, and else joins `ignored`.
 */
bool syntax_check(json_t *object, const struct syntax_key *keys, struct strings *ignored);

/* The key's value, whatever the case of its letters. Absent or null is NULL, with no message. */
json_t *syntax_get(json_t *object, const char *key);
/* Of a checked object; absent is "" and 0. */
const char *syntax_text(json_t *object, const char *key);
uint64_t syntax_number(json_t *object, const char *key);
bool syntax_list_has(json_t *texts, const char *text);
