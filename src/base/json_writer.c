#include "base/json_writer.h"

#include "base/units.h"

#include <assert.h>
#include <math.h>
#include <stdint.h>

/* The length of the character of two to four bytes at `text`, or 0 if it is malformed, longer
 * than it need be, a surrogate or beyond Unicode. */
static size_t sequence_length(const unsigned char *text)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (text[0] < 0xC0 || text[0] >= 0xF8) {
        return 0;
    }
    const size_t length = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    uint32_t code = text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= smallest[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

const char *bs_json_escape(char byte, char piece[BS_JSON_ESCAPE_SIZE])
{
    if (byte == '"' || byte == '\\' || byte == '\n' || byte == '\t') {
        snprintf(piece, BS_JSON_ESCAPE_SIZE, "\\%c",
                 byte == '\n'   ? 'n'
                 : byte == '\t' ? 't'
                                : byte);
    } else if ((unsigned char)byte < ' ') {
        snprintf(piece, BS_JSON_ESCAPE_SIZE, "\\u%04x", (unsigned char)byte);
    } else {
        piece[0] = byte;
        piece[1] = '\0';
    }
    return piece;
}

static void put_string(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        const size_t length = sequence_length(c);
        if (length > 0) {
            fwrite(c, 1, length, stream);
        } else if (*c < 0x80) {
            char piece[BS_JSON_ESCAPE_SIZE];
            fputs(bs_json_escape((char)*c, piece), stream);
        } else {
            fputs("\\ufffd", stream);
        }
        c += length > 0 ? length : 1;
    }
    fputc('"', stream);
}

static void put_number(FILE *stream, double value)
{
    char text[BS_NUMBER_TEXT_SIZE];
    fputs(isfinite(value) ? bs_units_format(value, text) : "null", stream);
}

static void new_line(const JsonWriter *json)
{
    fprintf(json->stream, "\n%*s", 2 * json->depth, "");
}

static void begin_value(JsonWriter *json, const char *key)
{
    if (json->depth > 0) {
        fputs(json->has_items ? "," : "", json->stream);
        new_line(json);
    }
    if (key) {
        put_string(json->stream, key);
        fputs(": ", json->stream);
    }
}

static void end_value(JsonWriter *json)
{
    json->has_items = true;
    if (json->depth == 0) {
        fputc('\n', json->stream);
    }
}

static void begin_group(JsonWriter *json, const char *key, char bracket)
{
    begin_value(json, key);
    fputc(bracket, json->stream);
    json->depth++;
    json->has_items = false;
}

static void end_group(JsonWriter *json, char bracket)
{
    assert(json->depth > 0);
    json->depth--;
    if (json->has_items) {
        new_line(json);
    }
    fputc(bracket, json->stream);
    end_value(json);
}

static void write_word(JsonWriter *json, const char *key, const char *word)
{
    begin_value(json, key);
    fputs(word, json->stream);
    end_value(json);
}

void bs_json_begin_object(JsonWriter *json, const char *key)
{
    begin_group(json, key, '{');
}

void bs_json_end_object(JsonWriter *json)
{
    end_group(json, '}');
}

void bs_json_begin_array(JsonWriter *json, const char *key)
{
    begin_group(json, key, '[');
}

void bs_json_end_array(JsonWriter *json)
{
    end_group(json, ']');
}

void bs_json_write_string(JsonWriter *json, const char *key, const char *text)
{
    if (!text) {
        bs_json_write_null(json, key);
        return;
    }
    begin_value(json, key);
    put_string(json->stream, text);
    end_value(json);
}

void bs_json_write_number(JsonWriter *json, const char *key, double value)
{
    begin_value(json, key);
    put_number(json->stream, value);
    end_value(json);
}

void bs_json_write_numbers(JsonWriter *json, const char *key, const double *values, size_t count)
{
    begin_value(json, key);
    fputc('[', json->stream);
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? ", " : "", json->stream);
        put_number(json->stream, values[i]);
    }
    fputc(']', json->stream);
    end_value(json);
}

void bs_json_write_count(JsonWriter *json, const char *key, size_t value)
{
    begin_value(json, key);
    fprintf(json->stream, "%zu", value);
    end_value(json);
}

void bs_json_write_bool(JsonWriter *json, const char *key, bool value)
{
    write_word(json, key, value ? "true" : "false");
}

void bs_json_write_null(JsonWriter *json, const char *key)
{
    write_word(json, key, "null");
}

void bs_json_write_warnings(JsonWriter *json, const Warnings *warnings)
{
    bs_json_begin_array(json, "warnings");
    for (size_t w = 0; warnings && w < warnings->count; w++) {
        bs_json_write_string(json, NULL, warnings->messages[w]);
    }
    bs_json_end_array(json);
}
