/* A trace of any length in bounded room: the least and the most of each column, over runs of rows
 * that double in length whenever the room is full. No peak is lost. */
#ifndef BS_REPORT_DIGEST_H
#define BS_REPORT_DIGEST_H

#include "report/page.h"
#include "report/trace.h"

enum { BS_DIGEST_RUNS = 4096 };

typedef struct {
    float low[BS_TRACE_COLUMNS], high[BS_TRACE_COLUMNS];
} DigestRun;

/* Starts as {0}. */
typedef struct {
    DigestRun runs[BS_DIGEST_RUNS];
    size_t count, rows;
    unsigned doublings;
} Digest;

void bs_digest_add(Digest *digest, const TraceRow *row);
void bs_digest_write(const Digest *digest, Page *page);

#endif
