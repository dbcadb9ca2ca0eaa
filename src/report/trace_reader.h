/* Reads a trace row by row, even one that a spreadsheet has saved: see csv_reader.h. Columns may
 * come in any order and letter case, among others, and numbers may have decimal commas.
 * Failures are BS_BAD_INPUT and name the file and line. */
#ifndef BS_REPORT_TRACE_READER_H
#define BS_REPORT_TRACE_READER_H

#include "base/error.h"
#include "report/trace.h"

typedef struct TraceReader TraceReader;

/* Opens `path`, which must outlive the reader, and reads the header, where only `time` is
 * required. Returns NULL with `error` set on failure. */
TraceReader *bs_trace_reader_create(const char *path, Error *error);
void bs_trace_reader_destroy(TraceReader *reader);

/* Whether the file has that one of bs_trace_columns. */
bool bs_trace_reader_has(const TraceReader *reader, size_t column);

/* The names of the file's other columns, ending with NULL. Their cells are not read. */
const char *const *bs_trace_reader_extras(const TraceReader *reader);

/* Reads a row, with 0 for each column that the file lacks, or clears `found` at the end. */
bool bs_trace_reader_next(TraceReader *reader, TraceRow *row, bool *found, Error *error);

#endif
