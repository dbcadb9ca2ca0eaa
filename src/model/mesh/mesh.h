/* Triangles over a system's nodes, and how they join. */
#ifndef BS_MODEL_MESH_MESH_H
#define BS_MODEL_MESH_MESH_H

#include "model/material.h"
#include "model/system.h"

typedef struct {
    size_t corners[3];
    double thickness;
    const Material *material;
    size_t zone;
} Facet;

typedef struct {
    Facet *facets;
    size_t count;
} Mesh;

/* Appends the mesh's triangles and edges to the system, with no stiffness yet. Each connected piece
 * is wound like its first facet. Fails, naming beads, where three triangles share an edge, a
 * triangle has no area or a piece has only one side. */
bool bs_mesh_connect(BeadSystem *system, const Mesh *mesh, Error *error);

static inline bool bs_edge_is_clamped(const BeadSystem *system, const Edge *edge)
{
    return system->nodes[edge->ends[0]].kind == BS_CLAMPED &&
           system->nodes[edge->ends[1]].kind == BS_CLAMPED;
}

/* Gives each clamped edge of a rim, from `first_edge` on, an anchor as its second wing. That lies
 * in the plane of its triangle. */
bool bs_mesh_anchor_clamped_rim(BeadSystem *system, size_t first_edge, Error *error);

/* The area of the triangle between three nodes, times its unit normal. */
Vec3 bs_area_between(const BeadSystem *system, const size_t corners[3]);

#endif
