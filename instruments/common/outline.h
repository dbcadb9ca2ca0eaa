/* The two outlines of sheets, a rectangle and a turned profile: their meshes, and places on them.
 */
#ifndef BS_INSTRUMENTS_COMMON_OUTLINE_H
#define BS_INSTRUMENTS_COMMON_OUTLINE_H

#include "instruments/common/asymmetry.h"
#include "instruments/common/body_spec.h"
#include "model/mesh/mesh.h"
#include "model/profile.h"

/* A turned profile, or a rectangle if the profile has no points. */
typedef struct {
    const BodySpec *body;
    Profile profile;
    double length, width, thickness;
    NodeKind inner_edge, edge;
    Asymmetry asymmetry;
} Outline;

/* The keys of a flat sheet that may be a disc or a rectangle. */
typedef struct {
    BodySpec body;
    double radius, length, width, thickness;
    ProfilePoint disc[2]; /* filled by bs_flat_complete */
} FlatSpec;

#define BS_SIZE_PARAM(Type, field) BS_QUANTITY(Type, field, BS_METRE, 1e-3, 100)
#define BS_THICKNESS_PARAM(Type) BS_QUANTITY(Type, thickness, BS_METRE, 1e-6, 1)

#define BS_FLAT_PARAMS                                                                             \
    {BS_SIZE_PARAM(FlatSpec, radius), .help = "Of a disc."},                                       \
        {BS_SIZE_PARAM(FlatSpec, length), .help = "Of a rectangle, along x."},                     \
        {BS_SIZE_PARAM(FlatSpec, width), .help = "Of a rectangle, along y."},                      \
    {                                                                                              \
        BS_THICKNESS_PARAM(FlatSpec), .help = "The same all over."                                 \
    }

bool bs_flat_complete(FlatSpec *flat, Error *error);
Outline bs_flat_outline(const FlatSpec *flat, NodeKind edge);

double bs_outline_area(const Outline *outline);

/* Appends the beads. The facets have the body's material and the outline's thickness. */
bool bs_outline_mesh(const Outline *outline, const Outline *plan, BeadSystem *system, Mesh *mesh,
                     Error *error);

/* Makes the mesh a sheet, a membrane if `tension` is above 0, and closes the part. */
bool bs_outline_close(const Outline *outline, const Mesh *mesh, double tension, BeadSystem *system,
                      Error *error);

/* Both of those, for a sheet that is no more than its outline. The part also gets its continuum. */
bool bs_outline_build(const Outline *outline, const Outline *plan, double tension,
                      BeadSystem *system, Error *error);

bool bs_outline_locate(const Outline *outline, const BeadSystem *system, const Place *place,
                       double radius, Patch *patch, Arena *arena, Error *error);

/* The reverse, for a point on the sheet or straight above or below a flat one. */
Place bs_outline_place_of(const Outline *outline, Vec3 point);

#endif
