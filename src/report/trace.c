#include "report/trace.h"

#include <string.h>

const TraceColumn bs_trace_columns[BS_TRACE_COLUMNS] = {
    [BS_TRACE_TIME] = {"time", "s", offsetof(TraceRow, time), false},
    [BS_TRACE_ENERGY] = {"energy", "J", offsetof(TraceRow, energy), true},
    {"dissipated", "J", offsetof(TraceRow, dissipated), true},
    {"work", "J", offsetof(TraceRow, work), true},
    {"balance", "J", offsetof(TraceRow, balance), true},
    {"max_stretch", "", offsetof(TraceRow, max_stretch), false},
    {"contact_force", "N", offsetof(TraceRow, contact_force), false},
    {"dropped", "J", offsetof(TraceRow, dropped), true},
    {"constrained", "J", offsetof(TraceRow, constrained), true},
    {"radiated", "J", offsetof(TraceRow, radiated), true},
};

double bs_trace_get(const TraceRow *row, size_t column)
{
    double value;
    memcpy(&value, (const char *)row + bs_trace_columns[column].offset, sizeof value);
    return value;
}

void bs_trace_set(TraceRow *row, size_t column, double value)
{
    memcpy((char *)row + bs_trace_columns[column].offset, &value, sizeof value);
}

static char mark_after(size_t column)
{
    return column + 1 < BS_TRACE_COLUMNS ? ',' : '\n';
}

void bs_trace_write_header(FILE *stream, bool constrained)
{
    for (size_t column = 0; column < BS_TRACE_COLUMNS; column++) {
        if (constrained || column != BS_TRACE_CONSTRAINED) {
            fprintf(stream, "%s%c", bs_trace_columns[column].name, mark_after(column));
        }
    }
}

void bs_trace_write_row(FILE *stream, const TraceRow *row, bool constrained)
{
    for (size_t column = 0; column < BS_TRACE_COLUMNS; column++) {
        if (constrained || column != BS_TRACE_CONSTRAINED) {
            fprintf(stream, "%.17g%c", bs_trace_get(row, column), mark_after(column));
        }
    }
}
