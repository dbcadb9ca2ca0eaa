/* The nearest point of a part's panels at rest, by a bounding volume hierarchy of boxes. */
#ifndef BS_MODEL_MESH_PANEL_TREE_H
#define BS_MODEL_MESH_PANEL_TREE_H

#include "geometry/box.h"
#include "model/system.h"

/* The point of a triangle that is nearest to another. */
typedef struct {
    const Panel *panel;
    double shares[3]; /* barycentric coordinates */
    bool interior;    /* whether the other point is straight over or under the triangle */
} Foot;

/* Box 0 holds all the panels, and boxes 2 b + 1 and 2 b + 2 each hold half of those in box b. */
typedef struct {
    const BeadSystem *system;
    Panel *panels;
    Box *boxes;
    size_t count;
} PanelTree;

/* The part must have panels. On failure the arena is marked. */
PanelTree bs_panel_tree_create(const BeadSystem *system, const Part *part, Arena *arena);

/* The search is quickest if `guess` is near the answer. It may be NULL. */
Foot bs_panel_tree_nearest(const PanelTree *tree, Vec3 point, const Panel *guess);

/* The gradients of a triangle's barycentric coordinates. Returns its unit normal. */
Vec3 bs_triangle_slopes(const Vec3 corners[3], Vec3 slopes[3]);

/* The foot on one triangle. Its `panel` is NULL. */
Foot bs_triangle_foot(const Vec3 corners[3], Vec3 point);

static inline Vec3 bs_foot_blend(const Foot *foot, const Vec3 corners[3])
{
    return bs_add_scaled(
        bs_add_scaled(bs_scale(foot->shares[0], corners[0]), foot->shares[1], corners[1]),
        foot->shares[2], corners[2]);
}

static inline void bs_panel_corners(const BeadSystem *system, const Panel *panel, Vec3 corners[3])
{
    for (size_t c = 0; c < 3; c++) {
        corners[c] = system->nodes[panel->corners[c]].position;
    }
}

#endif
