/* What a part is made of, which decides how it is best played. */
#ifndef BS_MODEL_PART_KIND_H
#define BS_MODEL_PART_KIND_H

#include "model/system.h"

typedef enum {
    BS_BEAD_PART,  /* a string, a network with springs, loose beads, a chain or a cloth */
    BS_SHEET_PART, /* a sheet, on any mesh */
    /* A solid or a rod. Its highest mode lies so far above the band that stepping it takes
     * hundreds of times as long as playing its modes. */
    BS_STIFF_PART,
} PartKind;

PartKind bs_part_kind(const BeadSystem *system, const Part *part);

bool bs_part_is_sheet_or_solid(const BeadSystem *system, const Part *part);

/* Whether it is a sheet or a solid that stays in its place, and so bounds the air. Strings and rods
 * are too slender to. */
bool bs_part_bounds_air(const BeadSystem *system, const Part *part);

/* Whether a joint holds beads that are pinned when the part is alone, as it does a string's end. */
bool bs_part_is_unpinned(const BeadSystem *system, const Part *part);

bool bs_system_is_all(const BeadSystem *system, PartKind kind);

/* The frequency, at most `top_hz`, up to which the modes of all its solids and rods are played. */
double bs_system_modal_top(const BeadSystem *system, double top_hz);

#endif
