/* An object from a mesh file. It is read once and meshed once, however often tuning builds it. */
#ifndef BS_INSTRUMENTS_COMMON_IMPORTED_H
#define BS_INSTRUMENTS_COMMON_IMPORTED_H

#include "geometry/box.h"
#include "geometry/surface.h"
#include "geometry/tetrahedra/tetrahedra.h"
#include "model/material.h"
#include "model/system.h"

/* Its lengths are in the file's unit. */
typedef struct {
    Surface surface; /* mended */
    bool solid;
    double size, area, volume;
    double spacing; /* of the last mesh that was made, which is one of the next two; or 0 */
    Surface sheet;
    Tetrahedra cells;
    size_t wanted_points;  /* the last request to bs_imported_spacing_for, */
    double wanted_spacing; /* and its answer */
    Arena *arena;
} Imported;

/* How it becomes a part. */
typedef struct {
    double unit;      /* m in the file's unit */
    double thickness; /* of a sheet, m */
    const Material *material;
    NodeKind edge;    /* of a sheet's rims */
    const Box *fixed; /* in the file's unit */
    size_t fixed_count;
} Realisation;

/* The keys that name a file and give its scale. */
typedef struct {
    const char *path, *unit;
    double size;
} MeshFile;

/* The result, and the meshes that it gains, live in `arena`. `metres` gets the file's unit. */
Imported *bs_imported_load(MeshFile file, bool solid, double *metres, Arena *arena,
                           Warnings *warnings, Error *error);

/* The spacing at which a solid has about that many beads. */
bool bs_imported_spacing_for(Imported *imported, size_t beads, double *spacing, Error *error);

/* Roughly how many beads a spacing gives. */
double bs_imported_beads(const Imported *imported, double spacing);

/* Makes the mesh for a spacing, unless it has it. */
bool bs_imported_mesh(Imported *imported, double spacing, Error *error);

/* Appends that mesh to an empty system. A box that holds no bead is bad input. */
bool bs_imported_add(const Imported *imported, const Realisation *how, BeadSystem *system,
                     double *bandwidth, Error *error);

#endif
