/* --set: changes one value of a parsed document before it is read. */
#ifndef BS_PRESET_SET_H
#define BS_PRESET_SET_H

#include "preset/json.h"

/* Applies "path=value" to the object `document`. The value is JSON, or else a string; null removes
 * a key or item, and an index one past the end appends. What the path passes through is started
 * from its fallback if it is missing, spelt out if it is a shorthand, and replaced if it is an
 * alternative of another shape. The value itself is checked later, with the rest. A key that
 * an assembly lacks is its lead part's (lead_path.h). */
bool bs_set_apply(cJSON *document, const Param *root, const char *assignment, Error *error);

#endif
