/* A fit's result as JSON, which the command prints and the page reads. */
#ifndef BS_REPORT_FIT_JSON_H
#define BS_REPORT_FIT_JSON_H

#include "base/json_writer.h"
#include "report/fit_result.h"

/* Adds its members, but for the warnings, to an object that is open. */
void bs_fit_write_json(JsonWriter *json, const FitResult *result);

#endif
