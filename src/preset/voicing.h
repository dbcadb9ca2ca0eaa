/* A preset's `by_note`: the values that its keys take at each pitch. */
#ifndef BS_PRESET_VOICING_H
#define BS_PRESET_VOICING_H

#include "preset/preset.h"

/* Reads a preset as bs_document_read_text does. Given a `note`, Hz, it applies `by_note` before
 * `sets`, so that they override it, and leaves `by_note` out of the result. With a note of 0,
 * `by_note` is only checked. */
bool bs_preset_read(const char *name, const char *text, const char *const *sets, size_t set_count,
                    double note, Preset *preset, Arena *arena, Error *error);

/* Rewrites its checked `by_note` so that it no longer overrides `sets` when the preset is read
 * again. NULL stays NULL. */
bool bs_voicing_override(Preset *preset, const char *const *sets, size_t set_count, Arena *arena,
                         Error *error);

/* The lowest and highest notes, Hz, that a checked `by_note` names. False if it names none. */
bool bs_voicing_range(const char *by_note, double range[2]);

/* All of them, as a rising list of doubles. On failure the arena is marked. */
List bs_voicing_notes(const char *by_note, Arena *arena);

/* Whether it changes nothing but `play`, `damper` and `render.duration`. */
bool bs_voicing_spares_body(const char *by_note);

#endif
