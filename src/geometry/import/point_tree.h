/* A k-d tree, which finds the points that lie in a box. */
#ifndef BS_GEOMETRY_IMPORT_POINT_TREE_H
#define BS_GEOMETRY_IMPORT_POINT_TREE_H

#include "base/arena.h"
#include "geometry/box.h"

typedef struct TreeNode TreeNode;

typedef struct {
    TreeNode *nodes;
    size_t count;
    size_t *found; /* the result of the last search */
} PointTree;

/* Holds the points that are `chosen`, or all of them if that is NULL. False if memory ran out. */
bool bs_point_tree_build(PointTree *tree, const Vec3 *points, const bool *chosen, size_t count,
                         Arena *arena);

/* Puts the indices of the points in the box into `found`, and returns how many there are. */
size_t bs_point_tree_search(PointTree *tree, Box box);

#endif
