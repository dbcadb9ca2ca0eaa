/* A bounding volume hierarchy of axis-aligned boxes, for finding triangles by their place. */
#ifndef BS_GEOMETRY_TRIANGLE_TREE_H
#define BS_GEOMETRY_TRIANGLE_TREE_H

#include "base/arena.h"
#include "geometry/triangle.h"

typedef struct TreeNode TreeNode;

typedef struct {
    Surface surface; /* borrowed; a triangle that repeats its last corner is a line segment */
    TreeNode *nodes;
    size_t *order;
} TriangleTree;

/* A search passes over the triangles for which `accepts` is false. */
typedef struct {
    bool (*accepts)(const void *context, size_t triangle);
    const void *context;
} TriangleFilter;

typedef struct {
    size_t triangle; /* BS_NONE if there is none within reach */
    Vec3 point;
    double distance;
} TreeHit;

/* The point of a triangle that is nearest to another. */
Vec3 bs_triangle_nearest(Triangle t, Vec3 point);

/* False, with the arena marked, if memory ran out. */
bool bs_tree_build(TriangleTree *tree, const Surface *surface, Arena *arena);

/* The nearest point within `reach` of `point`. If there is none, the hit holds those two. */
TreeHit bs_tree_nearest(const TriangleTree *tree, Vec3 point, double reach, TriangleFilter filter);

/* The first point within `reach` along a ray, whose direction is a unit vector. */
TreeHit bs_tree_cast(const TriangleTree *tree, Vec3 origin, Vec3 direction, double reach,
                     TriangleFilter filter);

/* Whether a point is inside a closed surface that faces outwards. */
bool bs_tree_encloses(const TriangleTree *tree, Vec3 point, TriangleFilter filter);

/* Offers the filter each triangle whose box meets that of `near`, until it accepts one. Returns
 * that one, or BS_NONE. */
size_t bs_tree_find(const TriangleTree *tree, Triangle near, TriangleFilter filter);

#endif
