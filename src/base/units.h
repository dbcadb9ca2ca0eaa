/* Quantities as text: "1.2 mm" to 0.0012, and numbers back to their shortest digits. */
#ifndef BS_BASE_UNITS_H
#define BS_BASE_UNITS_H

#include "base/param.h"

enum { BS_NUMBER_TEXT_SIZE = 32 };

/* The unit of a bare number, such as "N/m"; "" for BS_PLAIN. */
const char *bs_units_symbol(Unit unit);

/* What a unit measures, such as "length", and its usual spellings: "m, cm, mm, um, in or ft".
 * Units are numbered from 0 to one less than bs_units_count(). */
size_t bs_units_count(void);
const char *bs_units_measure(Unit unit);
const char *bs_units_spellings(Unit unit);

/* Reads a decimal number with an optional unit, or for BS_PITCH a note, as a finite value in
 * `unit`. A metric prefix moves the decimal point, so it adds no rounding. Letter case is free
 * unless it leaves milli and mega in doubt. On failure `error` holds the cause alone, for the
 * caller to place. */
bool bs_units_parse(const char *text, Unit unit, double *value, Error *error);

/* Reads two quantities of one kind, whichever that is. A bare number takes the other's. */
bool bs_units_parse_pair(const char *first, const char *second, double values[2], Unit *unit);

/* The fewest digits that read back as `value`, in JSON's notation. Returns `text`. */
const char *bs_units_format(double value, char text[BS_NUMBER_TEXT_SIZE]);

#endif
