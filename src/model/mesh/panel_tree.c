#include "model/mesh/panel_tree.h"

#include <stdlib.h>

enum { LEAF_PANELS = 2 };

/* A point over the edge between two panels is over both, in spite of rounding. */
static const double edge_tolerance = 1e-7;

Vec3 bs_triangle_slopes(const Vec3 corners[3], Vec3 slopes[3])
{
    const Vec3 area = bs_cross(bs_sub(corners[1], corners[0]), bs_sub(corners[2], corners[0]));
    const double inverse = 1.0 / bs_dot(area, area);
    for (size_t c = 0; c < 3; c++) {
        slopes[c] =
            bs_scale(inverse, bs_cross(area, bs_sub(corners[(c + 2) % 3], corners[(c + 1) % 3])));
    }
    return bs_scale(sqrt(inverse), area);
}

Foot bs_triangle_foot(const Vec3 corners[3], Vec3 point)
{
    Vec3 slopes[3];
    bs_triangle_slopes(corners, slopes);
    Foot over = {.interior = true};
    for (size_t c = 0; c < 3; c++) {
        over.shares[c] = (c == 0) + bs_dot(slopes[c], bs_sub(point, corners[0]));
    }
    Foot foot = over;
    double least = HUGE_VAL;
    for (size_t c = 0; c < 3; c++) {
        if (over.shares[c] >= -edge_tolerance) {
            continue;
        }
        const Vec3 from = bs_sub(point, corners[(c + 1) % 3]);
        const Vec3 side = bs_sub(corners[(c + 2) % 3], corners[(c + 1) % 3]);
        const double along = fmax(0.0, fmin(1.0, bs_dot(from, side) / bs_dot(side, side)));
        const Vec3 gap = bs_add_scaled(from, -along, side);
        if (bs_dot(gap, gap) < least) {
            least = bs_dot(gap, gap);
            foot = (Foot){0};
            foot.shares[(c + 1) % 3] = 1.0 - along;
            foot.shares[(c + 2) % 3] = along;
        }
    }
    return foot;
}

typedef struct {
    double place;
    size_t order;
    Panel panel;
} Entry;

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left;
    const Entry *b = right;
    if (a->place != b->place) {
        return a->place < b->place ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

static Box box_of(const BeadSystem *system, const Entry *entries, size_t count)
{
    Box box = BS_EMPTY_BOX;
    for (size_t k = 0; k < 3 * count; k++) {
        const Vec3 at = system->nodes[entries[k / 3].panel.corners[k % 3]].position;
        box = bs_box_with(box, at);
    }
    return box;
}

/* Halves the panels along their box's longest side. */
static void split(const PanelTree *tree, size_t index, Entry *entries, size_t count)
{
    tree->boxes[index] = box_of(tree->system, entries, count);
    if (count <= LEAF_PANELS) {
        return;
    }
    const Vec3 size = bs_sub(tree->boxes[index].high, tree->boxes[index].low);
    const size_t axis = size.x >= fmax(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    for (Entry *entry = entries; entry < entries + count; entry++) {
        Vec3 corners[3];
        bs_panel_corners(tree->system, &entry->panel, corners);
        entry->place = bs_component(bs_add(bs_add(corners[0], corners[1]), corners[2]), axis);
    }
    qsort(entries, count, sizeof(Entry), compare_entries);
    split(tree, 2 * index + 1, entries, count / 2);
    split(tree, 2 * index + 2, entries + count / 2, count - count / 2);
}

PanelTree bs_panel_tree_create(const BeadSystem *system, const Part *part, Arena *arena)
{
    Arena scratch = {0};
    Entry *entries = BS_NEW(&scratch, Entry, system->panel_count);
    PanelTree tree = {.system = system};
    for (size_t p = 0; entries && p < system->panel_count; p++) {
        if (bs_part_has(part, system->panels[p].corners[0])) {
            entries[tree.count++] = (Entry){.order = p, .panel = system->panels[p]};
        }
    }
    tree.panels = BS_NEW(arena, Panel, tree.count);
    tree.boxes = BS_NEW(arena, Box, 2 * tree.count);
    arena->failed = arena->failed || !entries;
    if (!arena->failed) {
        split(&tree, 0, entries, tree.count);
        for (size_t p = 0; p < tree.count; p++) {
            tree.panels[p] = entries[p].panel;
        }
    }
    bs_arena_free(&scratch);
    return tree;
}

typedef struct {
    const PanelTree *tree;
    Vec3 point;
    Foot foot;
    double square; /* of the distance to the foot */
} Search;

static void try_panel(Search *search, const Panel *panel)
{
    Vec3 corners[3];
    bs_panel_corners(search->tree->system, panel, corners);
    const Foot foot = bs_triangle_foot(corners, search->point);
    const Vec3 gap = bs_sub(search->point, bs_foot_blend(&foot, corners));
    if (!search->foot.panel || bs_dot(gap, gap) < search->square) {
        search->square = bs_dot(gap, gap);
        search->foot = foot;
        search->foot.panel = panel;
    }
}

static double outside_by(double at, double low, double high)
{
    return at < low ? low - at : at > high ? at - high : 0.0;
}

static double square_to_box(const Search *search, size_t index)
{
    const Box *box = &search->tree->boxes[index];
    const Vec3 gap = {outside_by(search->point.x, box->low.x, box->high.x),
                      outside_by(search->point.y, box->low.y, box->high.y),
                      outside_by(search->point.z, box->low.z, box->high.z)};
    return bs_dot(gap, gap);
}

static void descend(Search *search, size_t index, const Panel *panels, size_t count)
{
    if (count <= LEAF_PANELS) {
        for (const Panel *panel = panels; panel < panels + count; panel++) {
            if (panel != search->foot.panel) {
                try_panel(search, panel);
            }
        }
        return;
    }
    const double squares[2] = {square_to_box(search, 2 * index + 1),
                               square_to_box(search, 2 * index + 2)};
    for (size_t turn = 0; turn < 2; turn++) {
        const size_t half = turn ^ (squares[1] < squares[0]);
        if (squares[half] < search->square) {
            descend(search, 2 * index + 1 + half, panels + half * (count / 2),
                    half ? count - count / 2 : count / 2);
        }
    }
}

Foot bs_panel_tree_nearest(const PanelTree *tree, Vec3 point, const Panel *guess)
{
    Search search = {.tree = tree, .point = point};
    try_panel(&search, guess ? guess : tree->panels);
    search.square *= 1.0 - 1e-12; /* A flat sheet's other boxes are then passed by. */
    descend(&search, 0, tree->panels, tree->count);
    return search.foot;
}
