/* Imprinting: cutting one body of a mesh, the host, so that it shares vertices and edges that
 * belong to another. Nothing of the host moves. */
#ifndef BS_ACOUSTICS_AIR_MESH_IMPRINT_H
#define BS_ACOUSTICS_AIR_MESH_IMPRINT_H

#include "acoustics/air_mesh/branched_mesh.h"

typedef struct {
    BranchedMesh *mesh;
    size_t body;
    double tolerance; /* what is this near to the host's rim is on it, m */
} Host;

bool bs_host_has_vertex(const Host *host, size_t vertex);

/* Whether the host's rim passes near a point, and is joined to a body there already. `face` is as
 * below. */
bool bs_host_rim_meets(const Host *host, size_t face, Vec3 point, size_t body);

/* The host's vertex at a point, which is made unless there is one within `snap`. The point is on
 * `face` or on one that has been split from it. BS_NONE if those that were near it have gone. */
size_t bs_imprint_point(const Host *host, size_t face, Vec3 point, double snap);

/* Makes an edge between two of the host's vertices run along the host's own edges. */
void bs_imprint_edge(const Host *host, size_t from, size_t to);

#endif
