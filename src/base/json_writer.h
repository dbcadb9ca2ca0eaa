/* Writes indented JSON to a stream as it goes. A failed write shows in the stream's error flag.
 *
 * Every value takes a `key`: its name inside an object, and NULL inside an array or at the top.
 *
 *     JsonWriter json = {.stream = stdout};
 *     bs_json_begin_object(&json, NULL);
 *     bs_json_write_number(&json, "dt", dt);
 *     bs_json_end_object(&json);
 */
#ifndef BS_BASE_JSON_WRITER_H
#define BS_BASE_JSON_WRITER_H

#include "base/error.h"

#include <stdio.h>

/* Starts as {.stream = stream}. A newline follows the outermost value. */
typedef struct {
    FILE *stream;
    int depth;
    bool has_items; /* whether the innermost open object or array has any yet */
} JsonWriter;

void bs_json_begin_object(JsonWriter *json, const char *key);
void bs_json_end_object(JsonWriter *json);
void bs_json_begin_array(JsonWriter *json, const char *key);
void bs_json_end_array(JsonWriter *json);

/* NULL is written as null. Bytes that are not valid UTF-8 become U+FFFD. */
void bs_json_write_string(JsonWriter *json, const char *key, const char *text);

/* With enough digits to read back exactly. Infinities and NaN are written as null. */
void bs_json_write_number(JsonWriter *json, const char *key, double value);

/* An array of numbers on one line. */
void bs_json_write_numbers(JsonWriter *json, const char *key, const double *values, size_t count);

void bs_json_write_count(JsonWriter *json, const char *key, size_t value);
void bs_json_write_bool(JsonWriter *json, const char *key, bool value);
void bs_json_write_null(JsonWriter *json, const char *key);

/* Under the key "warnings". NULL stands for none. */
void bs_json_write_warnings(JsonWriter *json, const Warnings *warnings);

enum { BS_JSON_ESCAPE_SIZE = sizeof "\\u0000" };

/* How one byte is written inside a JSON string. Returns `piece`. */
const char *bs_json_escape(char byte, char piece[BS_JSON_ESCAPE_SIZE]);

#endif
