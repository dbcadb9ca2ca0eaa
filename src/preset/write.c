#include "preset/write.h"

#include "base/json_writer.h"
#include "base/spelling.h"
#include "base/units.h"
#include "preset/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 100, INDENT = 2 };

typedef struct {
    FILE *out; /* NULL to measure only */
    size_t column;
} Writer;

typedef struct {
    const Param *param;
    const void *field;
    bool is_variant; /* an object that starts with its type */
} Value;

/* Progress through the entries of an array or object. Starts as {0}. */
typedef struct {
    size_t count;
    const Param *member;
    const char *key; /* NULL in an array */
    Value value;
} Entry;

static Value member_value(Value parent, const Param *member)
{
    return (Value){.param = member, .field = (const char *)parent.field + member->offset};
}

/* The object that lets `param` be written as {}, or NULL. */
static const Param *empty_form(const Param *param)
{
    BS_FOR_MEMBERS (member, param) {
        if (param->kind == BS_EITHER && empty_form(member)) {
            return member;
        }
        if (param->kind == BS_OBJECT && member->required) {
            return NULL;
        }
    }
    return param->kind == BS_OBJECT ? param : NULL;
}

static bool is_given(Value value);

/* An object counts as given if any member is and no required member is missing. One that was left
 * out still holds its members' defaults. */
static bool members_are_given(Value parent)
{
    bool any = false;
    BS_FOR_MEMBERS (member, parent.param) {
        if (is_given(member_value(parent, member))) {
            any = true;
        } else if (parent.param->kind == BS_OBJECT && member->required && !empty_form(member)) {
            return false;
        }
    }
    return any;
}

static bool is_given(Value value)
{
    switch (value.param->kind) {
    case BS_NUMBER:
        return !isnan(*(const double *)value.field);
    case BS_COUNT:
        return *(const size_t *)value.field != BS_NONE;
    case BS_FLAG:
    case BS_CHOICE:
        return *(const int *)value.field != BS_UNSET;
    case BS_TEXT:
        return *(const char *const *)value.field != NULL;
    case BS_LIST:
        return ((const List *)value.field)->items != NULL;
    case BS_TAGGED:
        return ((const Tagged *)value.field)->type != NULL;
    case BS_TUPLE:
    case BS_OBJECT:
    case BS_EITHER:
        break;
    }
    return members_are_given(value);
}

/* An empty object is written too, where leaving its key out would be an error or select a
 * default. */
static bool is_written(Value value)
{
    const Param *param = value.param;
    return is_given(value) || ((param->required || param->fallback) && empty_form(param));
}

static bool is_braced(const Param *param)
{
    return param->kind == BS_OBJECT || param->kind == BS_TAGGED;
}

/* The shorthand member, if it is all that the object holds; otherwise the object. */
static Value abbreviate(Value object)
{
    const Param *shorthand = bs_table_shorthand(object.param);
    if (!shorthand || is_braced(shorthand) || shorthand->kind == BS_EITHER) {
        return object;
    }
    BS_FOR_MEMBERS (member, object.param) {
        if (is_written(member_value(object, member)) != (member == shorthand)) {
            return object;
        }
    }
    return member_value(object, shorthand);
}

static Value held_alternative(Value either)
{
    BS_FOR_MEMBERS (alternative, either.param) {
        if (is_given(member_value(either, alternative))) {
            return member_value(either, alternative);
        }
    }
    const Param *empty = empty_form(either.param);
    return member_value(either, empty ? empty : either.param->members);
}

/* What is actually written for a value: never a BS_EITHER or a BS_TAGGED. */
static Value resolve(Value value)
{
    if (value.param->kind == BS_OBJECT) {
        return abbreviate(value);
    }
    while (value.param->kind == BS_EITHER) {
        value = held_alternative(value);
    }
    if (value.param->kind == BS_TAGGED) {
        const Tagged *tagged = value.field;
        return (Value){.param = tagged->type, .field = tagged->spec, .is_variant = true};
    }
    return value;
}

static bool next_entry(Value parent, Entry *entry)
{
    static const Param type = {.kind = BS_TEXT};
    const Param *param = parent.param;
    const size_t index = entry->count++;
    if (param->kind == BS_LIST) {
        const List *list = parent.field;
        if (index >= list->count) {
            return false;
        }
        const char *item = (const char *)list->items + index * param->size;
        entry->value = resolve((Value){.param = param->item, .field = item});
        return true;
    }
    if (parent.is_variant && index == 0) {
        entry->key = BS_TYPE_KEY;
        entry->value = (Value){.param = &type, .field = (const void *)&param->key};
        return true;
    }
    while ((entry->member = bs_table_next(param, entry->member)) != NULL) {
        const Value value = member_value(parent, entry->member);
        if (param->kind == BS_TUPLE || is_written(value)) {
            entry->key = param->kind == BS_TUPLE ? NULL : entry->member->key;
            entry->value = resolve(value);
            return true;
        }
    }
    return false;
}

static void put(Writer *writer, const char *text)
{
    writer->column += bs_spelling_width(text, strlen(text));
    if (writer->out) {
        fputs(text, writer->out);
    }
}

/* Bytes that are not UTF-8 are kept, so that a file name in a cache record reads back as it was. */
static void put_quoted(Writer *writer, const char *text)
{
    put(writer, "\"");
    for (const char *c = text; *c; c++) {
        char piece[BS_JSON_ESCAPE_SIZE];
        put(writer, bs_json_escape(*c, piece));
    }
    put(writer, "\"");
}

static void put_key(Writer *writer, const char *key)
{
    if (key) {
        put_quoted(writer, key);
        put(writer, ": ");
    }
}

static void put_scalar(Writer *writer, Value value)
{
    char digits[BS_NUMBER_TEXT_SIZE];
    const ParamKind kind = value.param->kind;
    if (!is_given(value)) {
        put(writer, "null");
    } else if (kind == BS_NUMBER) {
        put(writer, bs_units_format(*(const double *)value.field, digits));
    } else if (kind == BS_COUNT) {
        snprintf(digits, sizeof digits, "%zu", *(const size_t *)value.field);
        put(writer, digits);
    } else if (kind == BS_FLAG) {
        put(writer, *(const Flag *)value.field == BS_YES ? "true" : "false");
    } else if (kind == BS_CHOICE) {
        put_quoted(writer, value.param->choices[*(const int *)value.field].name);
    } else if (value.param->verbatim) {
        put(writer, *(const char *const *)value.field);
    } else {
        put_quoted(writer, *(const char *const *)value.field);
    }
}

static bool is_container(const Param *param)
{
    return is_braced(param) || param->kind == BS_TUPLE || param->kind == BS_LIST;
}

/* Measuring stops once the line is full, so that its cost does not grow with the value. */
static void put_on_one_line(Writer *writer, Value value)
{
    if (!is_container(value.param)) {
        put_scalar(writer, value);
        return;
    }
    put(writer, is_braced(value.param) ? "{" : "[");
    Entry entry = {0};
    while ((writer->out || writer->column < LINE_WIDTH) && next_entry(value, &entry)) {
        put(writer, entry.count > 1 ? ", " : "");
        put_key(writer, entry.key);
        put_on_one_line(writer, entry.value);
    }
    put(writer, is_braced(value.param) ? "}" : "]");
}

/* Leaves a column for the comma. */
static bool fits_on_line(const Writer *writer, Value value)
{
    Writer trial = {.column = writer->column};
    put_on_one_line(&trial, value);
    return trial.column < LINE_WIDTH;
}

static void start_line(Writer *writer, size_t depth)
{
    writer->column = depth * INDENT;
    fprintf(writer->out, "\n%*s", (int)writer->column, "");
}

static void put_line_by_line(Writer *writer, Value value, size_t depth)
{
    put(writer, is_braced(value.param) ? "{" : "[");
    for (Entry entry = {0}; next_entry(value, &entry);) {
        put(writer, entry.count > 1 ? "," : "");
        start_line(writer, depth + 1);
        put_key(writer, entry.key);
        if (!is_container(entry.value.param) || fits_on_line(writer, entry.value)) {
            put_on_one_line(writer, entry.value);
        } else {
            put_line_by_line(writer, entry.value, depth + 1);
        }
    }
    start_line(writer, depth);
    put(writer, is_braced(value.param) ? "}" : "]");
}

void bs_document_write(FILE *out, const Param *root, const void *spec)
{
    Writer writer = {.out = out};
    put_line_by_line(&writer, (Value){.param = root, .field = spec}, 0);
    fputc('\n', out);
}

const char *bs_document_text(const Param *root, const void *spec, Arena *arena)
{
    char *written = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&written, &size);
    if (out) {
        bs_document_write(out, root, spec);
    }
    const bool ok = out && fclose(out) == 0;
    arena->failed = arena->failed || !ok;
    const char *text = bs_arena_print(arena, "%s", ok ? written : "");
    free(written);
    return text;
}
