#include "report/digest.h"

#include <float.h>
#include <math.h>

static DigestRun joined(const DigestRun *a, const DigestRun *b)
{
    DigestRun run;
    for (size_t c = 0; c < BS_TRACE_COLUMNS; c++) {
        run.low[c] = fminf(a->low[c], b->low[c]);
        run.high[c] = fmaxf(a->high[c], b->high[c]);
    }
    return run;
}

void bs_digest_add(Digest *digest, const TraceRow *row)
{
    if (digest->rows >> digest->doublings == BS_DIGEST_RUNS) {
        digest->doublings++;
        digest->count /= 2;
        for (size_t r = 0; r < digest->count; r++) {
            digest->runs[r] = joined(&digest->runs[2 * r], &digest->runs[2 * r + 1]);
        }
    }
    DigestRun run;
    for (size_t c = 0; c < BS_TRACE_COLUMNS; c++) {
        run.low[c] = run.high[c] = (float)fmax(-FLT_MAX, fmin(bs_trace_get(row, c), FLT_MAX));
    }
    const size_t index = digest->rows++ >> digest->doublings;
    digest->runs[index] = index < digest->count ? joined(&digest->runs[index], &run) : run;
    digest->count = index + 1;
}

void bs_digest_write(const Digest *digest, Page *page)
{
    bs_json_begin_array(&page->facts, "columns");
    for (size_t c = 0; c < BS_TRACE_COLUMNS; c++) {
        bs_json_write_string(&page->facts, NULL, bs_trace_columns[c].name);
    }
    bs_json_end_array(&page->facts);
    bs_page_write_array(page, "trace", digest->runs, digest->count * sizeof(DigestRun));
}
