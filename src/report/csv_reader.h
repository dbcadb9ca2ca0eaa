/* Reads a table row by row, as spreadsheets save it: UTF-8 or UTF-16, with or without a byte-order
 * mark, any line ending, quoted cells, and commas, semicolons or tabs between them. */
#ifndef BS_REPORT_CSV_READER_H
#define BS_REPORT_CSV_READER_H

#include "base/error.h"

enum { BS_CSV_MAX_CELLS = 1024, BS_CSV_MAX_ROW_BYTES = 1 << 16 };

typedef struct CsvReader CsvReader;

typedef struct {
    size_t line;        /* where the row starts, from 1 */
    size_t count;       /* up to the last cell that is not empty; 0 at the end of the file */
    char *const *cells; /* unquoted and trimmed; valid, and writable, until the next row is read */
} CsvRow;

/* Opens `path`, which must outlive the reader and may be a pipe; "-" is standard input.
 * Returns NULL with `error` set on failure. */
CsvReader *bs_csv_reader_create(const char *path, Error *error);
void bs_csv_reader_destroy(CsvReader *reader);

/* The same for the file's text, which must outlive the reader too. */
CsvReader *bs_csv_reader_of_text(const char *path, char *text, Error *error);

/* Reads the next row that has anything in it. The first such row decides the separator.
 * Fails with BS_BAD_INPUT, naming the file and line. */
bool bs_csv_reader_next(CsvReader *reader, CsvRow *row, Error *error);

/* The last row was a title or a note above the table, so the next decides the separator. */
void bs_csv_reader_pass_over(CsvReader *reader);

#endif
