#include "geometry/import/point_tree.h"

/* The root of a run of nodes is the middle one, and its subtrees are the runs on either side. */
struct TreeNode {
    Vec3 point;
    size_t index, axis;
};

/* Hoare's selection: nothing before the middle node is above it, and nothing after it is below. */
static void select_median(TreeNode *nodes, size_t count, size_t axis)
{
    const ptrdiff_t middle = (ptrdiff_t)count / 2;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        /* A pivot from the middle of a regular mesh's points is often the least or the greatest. */
        const ptrdiff_t scattered = low + (low * 7919 + high * 104729) % 1000003 % (high - low + 1);
        const double pivot = bs_component(nodes[scattered].point, axis);
        ptrdiff_t i = low;
        ptrdiff_t j = high;
        while (i <= j) {
            for (; bs_component(nodes[i].point, axis) < pivot; i++) {
            }
            for (; bs_component(nodes[j].point, axis) > pivot; j--) {
            }
            if (i <= j) {
                const TreeNode held = nodes[i];
                nodes[i++] = nodes[j];
                nodes[j--] = held;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

/* The two recursions here are as deep as the logarithm of the count. `box` holds the nodes. */
static void split(TreeNode *nodes, size_t count, Box box) /* NOLINT(misc-no-recursion) */
{
    if (count < 2) {
        return;
    }
    const size_t axis = bs_box_longest_axis(box);
    select_median(nodes, count, axis);
    TreeNode *root = nodes + count / 2;
    root->axis = axis;
    const Vec3 along = bs_axis(axis);
    const double cut = bs_dot(root->point, along);
    split(nodes, count / 2, (Box){box.low, bs_add_scaled(bs_across(box.high, along), cut, along)});
    split(root + 1, (count - 1) / 2,
          (Box){bs_add_scaled(bs_across(box.low, along), cut, along), box.high});
}

bool bs_point_tree_build(PointTree *tree, const Vec3 *points, const bool *chosen, size_t count,
                         Arena *arena)
{
    *tree = (PointTree){BS_NEW(arena, TreeNode, count), 0, BS_NEW(arena, size_t, count)};
    if (arena->failed) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!chosen || chosen[i]) {
            tree->nodes[tree->count++] = (TreeNode){points[i], i, 0};
        }
    }
    split(tree->nodes, tree->count, bs_box_round(points, count));
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static size_t *gather(const TreeNode *nodes, size_t count, const Box *box, size_t *end)
{
    if (count == 0) {
        return end;
    }
    const TreeNode *root = nodes + count / 2;
    const double cut = bs_component(root->point, root->axis);
    if (bs_box_holds(*box, root->point)) {
        *end++ = root->index;
    }
    if (bs_component(box->low, root->axis) <= cut) {
        end = gather(nodes, count / 2, box, end);
    }
    return bs_component(box->high, root->axis) >= cut ? gather(root + 1, (count - 1) / 2, box, end)
                                                      : end;
}

size_t bs_point_tree_search(PointTree *tree, Box box)
{
    return (size_t)(gather(tree->nodes, tree->count, &box, tree->found) - tree->found);
}
