/* The energy trace: its columns, and writing it as CSV. */
#ifndef BS_REPORT_TRACE_H
#define BS_REPORT_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { BS_ROW_RATE = 1000 }; /* rows a second */

typedef struct {
    double time;          /* s */
    double energy;        /* J above equilibrium, with mallets in play and their contact */
    double dissipated;    /* J lost so far */
    double work;          /* J brought in so far */
    double balance;       /* J: energy + dissipated - work - energy at time 0 */
    double max_stretch;   /* largest |l - L0| / L0 over bead-to-bead springs */
    double contact_force; /* N, the largest since the last row */
    double dropped;       /* J of `dissipated` that was left behind at a change of engine */
    double constrained;   /* J of `dissipated` taken by position-based links and obstacles */
    double radiated;      /* J of `dissipated` that has left as sound */
} TraceRow;

typedef struct {
    const char *name;
    const char *unit; /* empty for a ratio */
    size_t offset;    /* within TraceRow */
    bool is_energy;   /* otherwise it holds a maximum */
} TraceColumn;

/* The number of columns, and the indices of some. */
enum {
    BS_TRACE_COLUMNS = sizeof(TraceRow) / sizeof(double),
    BS_TRACE_TIME = 0,
    BS_TRACE_ENERGY = 1,
    BS_TRACE_CONSTRAINED = offsetof(TraceRow, constrained) / sizeof(double),
};

extern const TraceColumn bs_trace_columns[BS_TRACE_COLUMNS];

double bs_trace_get(const TraceRow *row, size_t column);
void bs_trace_set(TraceRow *row, size_t column, double value);

/* The column `constrained` is written only if asked for. A failed write shows in the stream's error
 * flag. */
void bs_trace_write_header(FILE *stream, bool constrained);
void bs_trace_write_row(FILE *stream, const TraceRow *row, bool constrained);

#endif
