/* The walls as a page draws them. */
#ifndef BS_REPORT_PAGE_WALL_MESH_H
#define BS_REPORT_PAGE_WALL_MESH_H

#include "report/page/display_mesh.h"

/* Writes the arrays "wall_points", from the mesh's origin, and "wall_triangles". Walls with too
 * many triangles are remeshed. */
bool bs_wall_mesh_write(const DisplayMesh *mesh, const BeadSystem *system, Page *page,
                        Error *error);

#endif
