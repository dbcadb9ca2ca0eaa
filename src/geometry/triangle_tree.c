#include "geometry/triangle_tree.h"

enum { LEAF_SIZE = 4 };

typedef struct {
    Vec3 low, high;
} Extent;

/* A leaf holds `count` triangles from order[first]. Any other node has a count of 0, and its
 * children are the nodes `first` and `first + 1`. */
struct TreeNode {
    Extent extent;
    size_t first, count;
};

typedef struct {
    const TriangleTree *tree;
    TriangleFilter filter;
    Vec3 origin, direction;
    TreeHit hit;
} Search;

/* Unlike fmin and fmax, these compile to one instruction. */
static double least(double a, double b)
{
    return a < b ? a : b;
}

static double most(double a, double b)
{
    return a > b ? a : b;
}

static Extent joined(Extent a, Extent b)
{
    return (Extent){{least(a.low.x, b.low.x), least(a.low.y, b.low.y), least(a.low.z, b.low.z)},
                    {most(a.high.x, b.high.x), most(a.high.y, b.high.y), most(a.high.z, b.high.z)}};
}

static Extent extent_of(Triangle t)
{
    return joined(joined((Extent){t.a, t.a}, (Extent){t.b, t.b}), (Extent){t.c, t.c});
}

/* Parts the triangles at the middle of the longest side of their centres' box, and returns how
 * many come first. `centres` is kept in step with `order`. */
static size_t partition(size_t *order, Vec3 *centres, size_t count)
{
    Extent extent = {centres[0], centres[0]};
    for (size_t i = 1; i < count; i++) {
        extent = joined(extent, (Extent){centres[i], centres[i]});
    }
    const Vec3 sides = bs_sub(extent.high, extent.low);
    const size_t axis = sides.x >= most(sides.y, sides.z) ? 0 : sides.y >= sides.z ? 1 : 2;
    const double middle = bs_component(bs_midpoint(extent.low, extent.high), axis);
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const Vec3 centre = centres[i];
        const size_t triangle = order[i];
        if (bs_component(centre, axis) < middle) {
            centres[i] = centres[below];
            order[i] = order[below];
            centres[below] = centre;
            order[below++] = triangle;
        }
    }
    return below > 0 && below < count ? below : count / 2;
}

static void divide(TriangleTree *tree, TreeNode *node, Vec3 *centres, size_t *node_count)
{
    size_t *order = tree->order + node->first;
    if (node->count <= LEAF_SIZE) {
        node->extent = extent_of(bs_surface_triangle(&tree->surface, order[0]));
        for (size_t i = 1; i < node->count; i++) {
            node->extent =
                joined(node->extent, extent_of(bs_surface_triangle(&tree->surface, order[i])));
        }
        return;
    }
    const size_t below = partition(order, centres + node->first, node->count);
    TreeNode *children = tree->nodes + *node_count;
    children[0] = (TreeNode){.first = node->first, .count = below};
    children[1] = (TreeNode){.first = node->first + below, .count = node->count - below};
    *node = (TreeNode){.first = *node_count};
    *node_count += 2;
    divide(tree, &children[0], centres, node_count);
    divide(tree, &children[1], centres, node_count);
    node->extent = joined(children[0].extent, children[1].extent);
}

bool bs_tree_build(TriangleTree *tree, const Surface *surface, Arena *arena)
{
    const size_t count = surface->triangle_count;
    *tree =
        (TriangleTree){*surface, BS_NEW(arena, TreeNode, 2 * count), BS_NEW(arena, size_t, count)};
    Arena scratch = {0};
    Vec3 *centres = BS_NEW(&scratch, Vec3, count);
    arena->failed = arena->failed || scratch.failed;
    if (!arena->failed && count > 0) {
        for (size_t i = 0; i < count; i++) {
            tree->order[i] = i;
            centres[i] = bs_triangle_centre(bs_surface_triangle(surface, i));
        }
        size_t node_count = 1;
        tree->nodes[0].count = count;
        divide(tree, tree->nodes, centres, &node_count);
    }
    bs_arena_free(&scratch);
    return !arena->failed;
}

static Vec3 nearest_on_segment(Vec3 a, Vec3 b, Vec3 point)
{
    const Vec3 along = bs_sub(b, a);
    const double reached = bs_dot(bs_sub(point, a), along), whole = bs_dot(along, along);
    return reached <= 0.0 ? a : reached >= whole ? b : bs_add_scaled(a, reached / whole, along);
}

/* Whether the point lies inside the edge from a to b, as seen along the triangle's normal. */
static bool is_inside_edge(Vec3 a, Vec3 b, Vec3 normal, Vec3 point)
{
    return bs_dot(bs_cross(bs_sub(b, a), bs_sub(point, a)), normal) > 0.0;
}

Vec3 bs_triangle_nearest(Triangle t, Vec3 point)
{
    const Vec3 corners[4] = {t.a, t.b, t.c, t.a};
    const Vec3 area = bs_triangle_area(t);
    Vec3 nearest = point;
    double least_square = INFINITY;
    for (size_t i = 0; i < 3; i++) {
        if (!is_inside_edge(corners[i], corners[i + 1], area, point)) {
            const Vec3 found = nearest_on_segment(corners[i], corners[i + 1], point);
            const double square = bs_dot(bs_sub(found, point), bs_sub(found, point));
            nearest = square < least_square ? found : nearest;
            least_square = least(square, least_square);
        }
    }
    if (least_square < INFINITY) {
        return nearest;
    }
    return bs_add_scaled(point, bs_dot(bs_sub(t.a, point), area) / bs_dot(area, area), area);
}

static double squared_gap(Extent a, Extent b)
{
    const Vec3 before = bs_sub(a.low, b.high), after = bs_sub(b.low, a.high);
    const Vec3 gap = {most(most(before.x, after.x), 0.0), most(most(before.y, after.y), 0.0),
                      most(most(before.z, after.z), 0.0)};
    return bs_dot(gap, gap);
}

static void keep_if_nearer(Search *search, size_t triangle, Vec3 point)
{
    const double distance = bs_distance(point, search->origin);
    if (distance < search->hit.distance &&
        search->filter.accepts(search->filter.context, triangle)) {
        search->hit = (TreeHit){triangle, point, distance};
    }
}

static void search_nearest(Search *search, const TreeNode *node)
{
    const TriangleTree *tree = search->tree;
    for (size_t i = 0; i < node->count; i++) {
        const size_t triangle = tree->order[node->first + i];
        const Triangle corners = bs_surface_triangle(&tree->surface, triangle);
        keep_if_nearer(search, triangle, bs_triangle_nearest(corners, search->origin));
    }
    if (node->count == 0) {
        const TreeNode *children = tree->nodes + node->first;
        const Extent origin = {search->origin, search->origin};
        const double gaps[2] = {squared_gap(children[0].extent, origin),
                                squared_gap(children[1].extent, origin)};
        for (size_t i = 0, child = gaps[1] < gaps[0]; i < 2; i++, child = 1 - child) {
            if (gaps[child] < search->hit.distance * search->hit.distance) {
                search_nearest(search, &children[child]);
            }
        }
    }
}

TreeHit bs_tree_nearest(const TriangleTree *tree, Vec3 point, double reach, TriangleFilter filter)
{
    Search search = {tree, filter, .origin = point, .hit = {BS_NONE, point, reach}};
    if (tree->surface.triangle_count > 0) {
        search_nearest(&search, tree->nodes);
    }
    return search.hit;
}

static bool ray_meets(const Search *search, Extent extent)
{
    double enter = 0.0, leave = search->hit.distance;
    for (size_t axis = 0; axis < 3; axis++) {
        const double start = bs_component(search->origin, axis);
        const double low = bs_component(extent.low, axis) - start;
        const double high = bs_component(extent.high, axis) - start;
        const double rate = bs_component(search->direction, axis);
        if (rate != 0.0) {
            enter = most(enter, (rate > 0.0 ? low : high) / rate);
            leave = least(leave, (rate > 0.0 ? high : low) / rate);
        } else if (low > 0.0 || high < 0.0) {
            return false;
        }
    }
    return enter <= leave;
}

static void search_ray(Search *search, const TreeNode *node)
{
    const TriangleTree *tree = search->tree;
    if (!ray_meets(search, node->extent)) {
        return;
    }
    for (size_t i = 0; i < node->count; i++) {
        const size_t triangle = tree->order[node->first + i];
        const Triangle t = bs_surface_triangle(&tree->surface, triangle);
        const Vec3 area = bs_triangle_area(t);
        const double rate = bs_dot(search->direction, area);
        const double distance =
            rate != 0.0 ? bs_dot(bs_sub(t.a, search->origin), area) / rate : 0.0;
        if (distance > 0.0 && distance < search->hit.distance) {
            /* A ray that strikes an edge counts, despite rounding. */
            const Vec3 point = bs_add_scaled(search->origin, distance, search->direction);
            if (bs_distance(bs_triangle_nearest(t, point), point) <= 1e-9 * distance) {
                keep_if_nearer(search, triangle, point);
            }
        }
    }
    for (size_t i = 0; i < 2 && node->count == 0; i++) {
        search_ray(search, &tree->nodes[node->first + i]);
    }
}

TreeHit bs_tree_cast(const TriangleTree *tree, Vec3 origin, Vec3 direction, double reach,
                     TriangleFilter filter)
{
    Search search = {tree, filter, origin, direction, {BS_NONE, origin, reach}};
    if (tree->surface.triangle_count > 0) {
        search_ray(&search, tree->nodes);
    }
    return search.hit;
}

/* A ray from inside first meets a face from behind. It is skew, so as to graze no likely face. */
bool bs_tree_encloses(const TriangleTree *tree, Vec3 point, TriangleFilter filter)
{
    const Vec3 ray = bs_unit((Vec3){0.31, 0.47, 0.83});
    const size_t hit = bs_tree_cast(tree, point, ray, HUGE_VAL, filter).triangle;
    return hit != BS_NONE &&
           bs_dot(bs_triangle_area(bs_surface_triangle(&tree->surface, hit)), ray) > 0.0;
}

static size_t search_extent(const TriangleTree *tree, const TreeNode *node, Extent extent,
                            TriangleFilter filter)
{
    if (squared_gap(node->extent, extent) > 0.0) {
        return BS_NONE;
    }
    for (size_t i = 0; i < node->count; i++) {
        const size_t triangle = tree->order[node->first + i];
        if (squared_gap(extent_of(bs_surface_triangle(&tree->surface, triangle)), extent) == 0.0 &&
            filter.accepts(filter.context, triangle)) {
            return triangle;
        }
    }
    size_t found = BS_NONE;
    for (size_t i = 0; i < 2 && node->count == 0 && found == BS_NONE; i++) {
        found = search_extent(tree, &tree->nodes[node->first + i], extent, filter);
    }
    return found;
}

size_t bs_tree_find(const TriangleTree *tree, Triangle near, TriangleFilter filter)
{
    return tree->surface.triangle_count > 0
               ? search_extent(tree, tree->nodes, extent_of(near), filter)
               : BS_NONE;
}
