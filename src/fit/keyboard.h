/* Makes a fitted preset play at other notes as its start did: it gets back a `tune`, at its own
 * pitch, and a `by_note` that passes through its own values. */
#ifndef BS_FIT_KEYBOARD_H
#define BS_FIT_KEYBOARD_H

#include "fit/working_preset.h"

/* Does nothing if the start plays no notes. `ratio` is roughly how far the fit has moved its pitch.
 * `note` receives the note, Hz, or NAN. */
bool bs_keyboard_restore(WorkingPreset *working, double ratio, double *note, Error *error);

#endif
