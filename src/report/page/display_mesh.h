/* A body as a page draws it: triangles and lines between a bounded number of its nodes. */
#ifndef BS_REPORT_PAGE_DISPLAY_MESH_H
#define BS_REPORT_PAGE_DISPLAY_MESH_H

#include "model/system.h"
#include "report/page/page.h"

enum { BS_DISPLAY_VERTICES = 4000, BS_DISPLAY_CELLS = 12000 };

/* Triangles or lines: no two alike, and at most BS_DISPLAY_CELLS. */
typedef struct {
    uint16_t *corners; /* vertices, three or two to each */
    size_t count;
} Cells;

typedef struct {
    size_t count;
    size_t *nodes;  /* the node that each vertex shows */
    float *rest;    /* x, y and z of each, m from `origin` */
    uint8_t *kinds; /* the NodeKind of each; a PBD bead counts as free or pinned, and one inside a
                       solid as an anchor */
    const uint16_t *vertex_of; /* each node */
    Vec3 origin;
    Cells triangles, lines;
    bool thinned; /* some nodes or cells are left out */
} DisplayMesh;

/* `settled` is each node's displacement at equilibrium. A body with too many nodes keeps one from
 * each cube of a grid. The mesh lives in `arena`. */
bool bs_display_mesh_create(DisplayMesh *mesh, const BeadSystem *system, const Vec3 *settled,
                            Arena *arena, Error *error);

/* Stores a displacement of every node as three signed bytes for each vertex, and returns the metres
 * that one step of those stands for. */
double bs_display_mesh_pack(const DisplayMesh *mesh, const Vec3 *field, int8_t *shape);

/* Stores the rounding error of bs_display_mesh_pack, in 254ths of a step. Motion as large as the
 * body itself needs that precision. */
void bs_display_mesh_refine(const DisplayMesh *mesh, const Vec3 *field, double step,
                            const int8_t *shape, int8_t *detail);

void bs_display_mesh_write(const DisplayMesh *mesh, Page *page);

#endif
