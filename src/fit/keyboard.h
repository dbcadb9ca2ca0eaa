/* Makes a fitted preset play at other notes as its start did: it gets back a `tune`, at its own
 * pitch, and a `by_note` that passes through its own values. */
#ifndef BS_FIT_KEYBOARD_H
#define BS_FIT_KEYBOARD_H

#include "fit/working_preset.h"

/* `cents` is how far the fit has moved the lowest mode. `note` receives the note, Hz, or NAN if it
 * gets none. It warns of any `tune` or `by_note` that is lost. */
bool bs_keyboard_restore(WorkingPreset *working, double cents, double *note, Warnings *warnings,
                         Error *error);

#endif
