/* A bar as a solid of spectral elements. Its upper face is flat and lies in z = 0, centred on the
 * origin, so that an undercut is taken from below. */
#ifndef BS_INSTRUMENTS_COMMON_BAR_MESH_H
#define BS_INSTRUMENTS_COMMON_BAR_MESH_H

#include "instruments/common/body_spec.h"
#include "instruments/common/ends.h"
#include "instruments/common/undercut.h"

typedef struct {
    const BodySpec *body;
    SideView side;
    double width;
    HeldEnds ends;
    bool draft; /* whether the section has the coarser cells of that quality */
} BarShape;

/* The default spacing, which carries the audio band if a few thousand beads can. */
double bs_bar_spacing(const BarShape *shape, Quality quality);

/* Appends the part, with the cells that `plan` would have. A clamp holds the whole of an end, and a
 * pin the line across its middle. */
bool bs_bar_build(const BarShape *shape, const BarShape *plan, BeadSystem *system, Error *error);

#endif
