/* The page of a fit: the recording and the fitted sound side by side, and what the fit found. */
#ifndef BS_REPORT_PAGE_FIT_PAGE_H
#define BS_REPORT_PAGE_FIT_PAGE_H

#include "report/fit_result.h"

#include <stdio.h>

/* A failed write shows in the stream's error flag. */
bool bs_fit_page_write(const FitResult *result, FILE *stream, Error *error);

#endif
