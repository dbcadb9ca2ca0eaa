/* The first stage of a scene: its preset read at its note, tuned and built, with the trims carried
 * over from the preset's own note. */
#ifndef BS_JOB_TUNED_BODY_H
#define BS_JOB_TUNED_BODY_H

#include "job/source.h"
#include "tune/tuning.h"

/* The caller sets the pointers in the first two groups, and they must last as long as it does. */
typedef struct {
    const Source *source;      /* loaded */
    const bool *kept_as_beads; /* by part, or NULL */

    Preset *preset;
    Tuning *tuning;
    BeadSystem *system; /* whose arena the caller frees, whatever the result */
    Arena *arena;
    Warnings *warnings;

    bool needs_modal;           /* whether its trims make the modal engine play in place of auto */
    bool retuned;               /* whether its note is not the preset's own */
    const BeadSystem *original; /* at the preset's own note, once that has been needed */
} TunedBody;

/* Fills in its preset, tuning and system. A message starts with the source's name. */
bool bs_tuned_body_build(TunedBody *body, Error *error);

/* Builds `original`, if the body is retuned and that has not been done. */
bool bs_tuned_body_find_original(TunedBody *body, Error *error);

/* Gives an instrument the trims of another that has the same members. */
void bs_trims_copy(const Tagged *to, const Tagged *from);

#endif
