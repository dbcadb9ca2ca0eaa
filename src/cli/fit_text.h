/* A fit's result as text, on standard output. */
#ifndef BS_CLI_FIT_TEXT_H
#define BS_CLI_FIT_TEXT_H

#include "report/fit_result.h"

/* `path` is where the preset was written. */
void bs_fit_print(const FitResult *result, const char *path);

#endif
