/* What a parameter accepts, in words. Messages and help share them. Each adds to `phrase`. */
#ifndef BS_PRESET_FORM_H
#define BS_PRESET_FORM_H

#include "base/param.h"
#include "preset/phrase.h"

/* How the value is written: "number", "[[hz, s], ...]", "name or {mass, radius}". */
void bs_form_add_shape(Phrase *phrase, const Param *param);

/* The bounds of a number, count or list: "0.1 to 5000 N", "at least 1 item". Nothing if there are
 * none. */
void bs_form_add_range(Phrase *phrase, const Param *param);

/* The names of a BS_CHOICE, the types of a BS_TAGGED or the keys of a BS_OBJECT: "a, b, c". */
void bs_form_add_names(Phrase *phrase, const Param *param);

/* What follows "expected" in a message. */
void bs_form_add_expected(Phrase *phrase, const Param *param);

#endif
