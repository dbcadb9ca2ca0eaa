/* Makes a fitted preset play at other notes as its start did: it gets back a `tune`, at its own
 * pitch, and a `by_note` that passes through its own values. */
#ifndef BS_FIT_KEYBOARD_H
#define BS_FIT_KEYBOARD_H

#include "fit/working_preset.h"

/* `cents` is how far the fit has moved the lowest mode, and `wall_cents` the notes of the walls.
 * `note` receives the note, Hz, or NAN if the start has none. */
bool bs_keyboard_restore(WorkingPreset *working, double cents, double wall_cents, double *note,
                         Error *error);

#endif
