/* Trims are written for a body at its preset's own note. This carries them to the same body at
 * another note, whose modes may come in another order. */
#ifndef BS_JOB_TRANSPOSED_TRIMS_H
#define BS_JOB_TRANSPOSED_TRIMS_H

#include "instruments/common/trim_spec.h"
#include "job/own_modes.h"

/* For each of a retuned part's own modes, the number that it has in the original. */
typedef struct {
    OwnModes original, retuned;
    size_t *numbers; /* by number less 1 */
    size_t count;    /* of those; any higher mode keeps its number */
} ModeOrigins;

/* Finds where the original's lowest `matched` modes have gone, and the frequencies of the lowest
 * `pitched` if those are more. The result lies in the arena. */
bool bs_mode_origins_find(const BeadSystem *original, const BeadSystem *retuned, size_t part,
                          size_t matched, size_t pitched, ModeOrigins *origins, Arena *arena,
                          Error *error);

static inline size_t bs_mode_origin(const ModeOrigins *origins, size_t number)
{
    return number <= origins->count ? origins->numbers[number - 1] : number;
}

/* Writes a part's list of TrimSpec for the retuned body, in the arena. Each stays on its mode, and
 * its decay time changes as the damping's does between the mode's two pitches. `reordered` is set
 * if a mode's pitch would have been trimmed otherwise by the list as it is given. */
bool bs_trims_transpose(const BeadSystem *original, const BeadSystem *retuned, size_t part,
                        List given, List *transposed, bool *reordered, Arena *arena, Error *error);

#endif
