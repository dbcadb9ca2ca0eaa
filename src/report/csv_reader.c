#include "report/csv_reader.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum { UTF8, UTF16_LITTLE, UTF16_BIG } Encoding;

enum { MARK_BYTES = 3 };

struct CsvReader {
    const char *path;
    FILE *stream;
    Encoding encoding;
    unsigned char head[MARK_BYTES]; /* read ahead to find the encoding, since pipes cannot rewind */
    size_t head_count, head_used;
    bool after_return; /* the last character was CR, so an LF now ends no further line */
    bool ended;
    size_t line;    /* of the next character */
    char separator; /* 0 until it is known */
    bool announced;
    char text[BS_CSV_MAX_ROW_BYTES];
    char *cells[BS_CSV_MAX_CELLS];
};

static bool cannot_read(const char *path, Error *error)
{
    return BS_FAIL(error, BS_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
}

/* Without a mark, UTF-16 shows by the zero half of its first character. */
static void detect_encoding(CsvReader *reader)
{
    const unsigned char *head = reader->head;
    reader->head_count = fread(reader->head, 1, MARK_BYTES, reader->stream);
    if (reader->head_count < 2) {
        return;
    }
    if (memcmp(head, "\xEF\xBB\xBF", MARK_BYTES) == 0) {
        reader->head_used = MARK_BYTES;
    } else if (memcmp(head, "\xFF\xFE", 2) == 0 || memcmp(head, "\xFE\xFF", 2) == 0) {
        reader->encoding = head[0] == 0xFF ? UTF16_LITTLE : UTF16_BIG;
        reader->head_used = 2;
    } else if (head[0] == 0 || head[1] == 0) {
        reader->encoding = head[0] == 0 ? UTF16_BIG : UTF16_LITTLE;
    }
}

/* Of the file itself if `text` is NULL. */
static CsvReader *create(const char *path, char *text, Error *error)
{
    CsvReader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    reader->path = path;
    reader->line = 1;
    reader->stream = text                     ? fmemopen(text, strlen(text), "r")
                     : strcmp(path, "-") == 0 ? stdin
                                              : fopen(path, "rbe");
    if (!reader->stream) {
        cannot_read(path, error);
        free(reader);
        return NULL;
    }
    detect_encoding(reader);
    return reader;
}

CsvReader *bs_csv_reader_create(const char *path, Error *error)
{
    return create(path, NULL, error);
}

CsvReader *bs_csv_reader_of_text(const char *path, char *text, Error *error)
{
    return create(path, text, error);
}

void bs_csv_reader_destroy(CsvReader *reader)
{
    if (reader && reader->stream != stdin) {
        fclose(reader->stream);
    }
    free(reader);
}

static int next_byte(CsvReader *reader)
{
    return reader->head_used < reader->head_count ? reader->head[reader->head_used++]
                                                  : getc_unlocked(reader->stream);
}

/* Names and numbers are ASCII, so any other UTF-16 unit may as well be a question mark. */
static int next_unit(CsvReader *reader)
{
    const int first = next_byte(reader);
    if (reader->encoding == UTF8 || first == EOF) {
        return first;
    }
    const int second = next_byte(reader);
    if (second == EOF) {
        return EOF;
    }
    const int unit = reader->encoding == UTF16_BIG ? first * 256 + second : second * 256 + first;
    return unit < 0x80 ? unit : '?';
}

/* Every kind of line ending comes out as one LF. */
static int next_character(CsvReader *reader)
{
    int c = next_unit(reader);
    if (reader->after_return && c == '\n') {
        c = next_unit(reader);
    }
    reader->after_return = c == '\r';
    if (c == '\r' || c == '\n') {
        reader->line++;
        return '\n';
    }
    reader->ended = c == EOF;
    return c;
}

/* Fills `text` up to the next line ending outside quotes. */
static bool read_text(CsvReader *reader, Error *error)
{
    const size_t line = reader->line;
    size_t length = 0;
    bool quoted = false;
    for (int c = next_character(reader); c != EOF && (quoted || c != '\n');
         c = next_character(reader)) {
        if (c == '\0') {
            return BS_FAIL(error, BS_BAD_INPUT, "%s:%zu: this is not text; expected a CSV file",
                           reader->path, line);
        }
        if (length + 1 == sizeof reader->text) {
            break;
        }
        quoted ^= c == '"';
        reader->text[length++] = (char)c;
    }
    reader->text[length] = '\0';
    if (ferror(reader->stream)) {
        return cannot_read(reader->path, error);
    }
    if (quoted) {
        return BS_FAIL(error, BS_BAD_INPUT, "%s:%zu: a quotation mark is never closed",
                       reader->path, line);
    }
    return length + 1 < sizeof reader->text ||
           BS_FAIL(error, BS_BAD_INPUT, "%s:%zu: the row is too long; expected under %zu bytes",
                   reader->path, line, length);
}

static size_t count_unquoted(const char *text, char wanted)
{
    size_t count = 0;
    bool quoted = false;
    for (; *text; text++) {
        quoted ^= *text == '"';
        count += !quoted && *text == wanted;
    }
    return count;
}

static char commonest_separator(const char *text)
{
    char best = ',';
    for (const char *other = ";\t"; *other; other++) {
        if (count_unquoted(text, *other) > count_unquoted(text, best)) {
            best = *other;
        }
    }
    return best;
}

static char *trim(char *start, char *end)
{
    while (end > start && strchr(" \t\n", end[-1])) {
        end--;
    }
    *end = '\0';
    return start + strspn(start, " \t\n");
}

/* Unquotes in place the cell at `*rest`, and moves `*rest` to the next cell, or to NULL. */
static char *take_cell(char **rest, char separator)
{
    char *start = *rest;
    char *from = start;
    char *to = start;
    for (bool quoted = false; *from && (quoted || *from != separator); from++) {
        if (*from != '"') {
            *to++ = *from;
        } else if (quoted && from[1] == '"') {
            *to++ = *from++;
        } else {
            quoted = !quoted;
        }
    }
    *rest = *from ? from + 1 : NULL;
    return trim(start, to);
}

/* Empty cells at the end are left out, however many there are. */
static bool split_text(CsvReader *reader, CsvRow *row, Error *error)
{
    char *rest = reader->text;
    for (size_t index = 0; rest; index++) {
        char *cell = take_cell(&rest, reader->separator);
        if (index < BS_CSV_MAX_CELLS) {
            reader->cells[index] = cell;
        } else if (*cell) {
            return BS_FAIL(error, BS_BAD_INPUT, "%s:%zu: too many columns; expected at most %d",
                           reader->path, row->line, BS_CSV_MAX_CELLS);
        }
        row->count = *cell ? index + 1 : row->count;
    }
    return true;
}

bool bs_csv_reader_next(CsvReader *reader, CsvRow *row, Error *error)
{
    *row = (CsvRow){.cells = reader->cells};
    while (row->count == 0 && !reader->ended) {
        row->line = reader->line;
        if (!read_text(reader, error)) {
            return false;
        }
        const char *text = reader->text;
        if (!reader->separator) {
            if (text[strspn(text, " \t,;\"")] == '\0') {
                continue;
            }
            if (strncasecmp(text, "sep=", 4) == 0) { /* Excel's way of announcing it */
                reader->separator = text[4];
                reader->announced = true;
                continue;
            }
            reader->separator = commonest_separator(text);
        }
        if (!split_text(reader, row, error)) {
            return false;
        }
    }
    return true;
}

void bs_csv_reader_pass_over(CsvReader *reader)
{
    if (!reader->announced) {
        reader->separator = 0;
    }
}
