/* Watches a part that is played as its mesh's modes: its stretch, and whether it stays linear. */
#ifndef BS_SOLVER_SPECTRAL_MESH_MONITOR_H
#define BS_SOLVER_SPECTRAL_MESH_MONITOR_H

#include "solver/analysis/linear_range.h"
#include "solver/continuum/mesh_basis.h"
#include "solver/spectral/pickups.h"

typedef struct MeshMonitor MeshMonitor;

/* `range` is the whole body's, since the part's joints can make it stretch as it bends. On failure
 * the arena is marked. */
MeshMonitor *bs_mesh_monitor_create(const MeshBasis *basis, const Part *part, SheetAir air,
                                    LinearRange *range, const Kernels *kernels, Arena *arena);

/* These are called between ticks. `node` is one of the whole's. */
bool bs_mesh_monitor_check(MeshMonitor *monitor, const Oscillators *bank, bool *linear,
                           Error *error);
double bs_mesh_monitor_stretch(MeshMonitor *monitor, const Oscillators *bank, size_t *node);

#endif
