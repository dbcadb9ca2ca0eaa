/* A parameter tree as a JSON Schema, for editors and validators. */
#ifndef BS_PRESET_SCHEMA_H
#define BS_PRESET_SCHEMA_H

#include "base/json_writer.h"
#include "base/param.h"

/* Draft 7, for the tidy spelling that `show` prints. A quantity that is written with its unit is
 * held only to start with a number. */
void bs_schema_write(JsonWriter *json, const Param *root, const char *title);

#endif
