#include "instruments/common/ends.h"

/* In the order of NodeKind. */
static const Choice end_names[] = {
    {"free", NULL, "Not held."},
    {"pinned", NULL, "Held in place, free to tilt."},
    {"clamped", NULL, "Held in place and unable to turn, as in a vice."},
    {0},
};

const Param bs_ends_params[] = {
    {BS_KEY(HeldEnds, first, BS_CHOICE), .choices = end_names, .help = "At 0."},
    {BS_KEY(HeldEnds, last, BS_CHOICE), .choices = end_names, .help = "At 1."},
    {0},
};
