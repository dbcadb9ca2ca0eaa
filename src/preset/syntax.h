/* JSON as people write it, to JSON as a strict parser needs it. cJSON knows no comments or
 * trailing commas, and can say neither what is wrong nor exactly where. */
#ifndef BS_PRESET_SYNTAX_H
#define BS_PRESET_SYNTAX_H

#include "base/error.h"

/* The count of values bounds the memory that a parsed document takes, at about 100 bytes each. No
 * key takes a longer list or a larger object, so those are refused before the work of parsing. */
enum {
    BS_MAX_JSON_DEPTH = 64,
    BS_MAX_JSON_VALUES = 8000000,
    BS_MAX_JSON_ITEMS = 1000000,
    BS_MAX_JSON_KEYS = 10000
};

/* Checks UTF-8 `text` and returns it as strict JSON to free(). Comments, trailing commas, true,
 * false and null in any case, and numbers such as +1 and .5 are accepted. On failure returns
 * NULL; bad syntax gives "line:column: cause", both counted from 1 and in characters. */
char *bs_syntax_make_strict(const char *text, Error *error);

#endif
