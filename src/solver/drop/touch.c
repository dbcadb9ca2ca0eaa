#include "solver/drop/touch.h"

#include "model/mesh/mesh.h"

/* A tip keeps its panel until it has moved this far, m. */
static const double least_move = 1e-6;
/* A tip is beside a sheet's rim, and on neither side, if its direction from the foot has less than
 * this along the normal. */
static const double least_facing = 0.7;

static void read_corners(const Panel *panel, Points *points, Vec3 corners[3])
{
    for (size_t c = 0; c < 3; c++) {
        corners[c] = bs_points_place(points, panel->corners[c]);
    }
}

/* The search is among the panels at rest. The tip is carried there with its last panel, whose
 * corners are now at `now`, so the target may have sagged or tumbled any distance. */
static void find_panel(Touch *touch, const CollisionPair *pair, const Vec3 now[3], Vec3 place)
{
    const BeadSystem *system = pair->tree.system;
    const Vec3 offset = bs_sub(place, now[0]);
    Vec3 slopes[3];
    const double height = bs_dot(bs_triangle_slopes(now, slopes), offset);
    Vec3 corners[3];
    bs_panel_corners(system, touch->foot.panel, corners);
    Vec3 point = bs_add_scaled(corners[0], height,
                               bs_unit(bs_area_between(system, touch->foot.panel->corners)));
    for (size_t c = 1; c < 3; c++) {
        point = bs_add_scaled(point, bs_dot(slopes[c], offset), bs_sub(corners[c], corners[0]));
    }
    const Vec3 move = bs_sub(point, touch->searched);
    if (touch->side != 0.0 && bs_dot(move, move) < least_move * least_move && touch->over) {
        return;
    }
    const Foot foot = bs_panel_tree_nearest(&pair->tree, point, touch->foot.panel);
    Vec3 outwards = {0};
    for (size_t c = 0; c < 3 && pair->target->solid && !foot.interior; c++) {
        outwards = bs_add_scaled(outwards, foot.shares[c],
                                 bs_node_up(&system->nodes[foot.panel->corners[c]]));
    }
    bs_panel_corners(system, foot.panel, corners);
    touch->foot = foot;
    touch->searched = point;
    touch->over = foot.interior;
    touch->inside = bs_dot(outwards, bs_sub(point, bs_foot_blend(&foot, corners))) < 0.0;
}

/* Returns the signed distance from the panel. */
static double measure_panel(Touch *touch, const CollisionPair *pair, bool tracked, Vec3 place,
                            Points *points)
{
    Foot *foot = &touch->foot;
    const Panel *panel = foot->panel;
    Vec3 corners[3];
    Vec3 slopes[3];
    read_corners(panel, points, corners);
    const Vec3 up = bs_triangle_slopes(corners, slopes);
    for (size_t c = 0; c < 3; c++) {
        foot->shares[c] = (c == 0) + bs_dot(slopes[c], bs_sub(place, corners[0]));
    }
    if (!touch->over) {
        *foot = bs_triangle_foot(corners, place);
        foot->panel = panel;
    }
    touch->gap = bs_sub(place, bs_foot_blend(foot, corners));
    const double height = bs_dot(touch->gap, up);
    const bool over = touch->over || foot->interior;
    const double distance = over ? fabs(height) : bs_length(touch->gap);
    if (pair->target->solid) {
        touch->side = 1.0;
    } else if (!tracked || fabs(height) < least_facing * distance) {
        touch->side = copysign(1.0, height);
    }
    if (!over) {
        const bool behind = pair->target->solid ? touch->inside : touch->side * height < 0.0;
        touch->normal = bs_scale(behind ? -1.0 : 1.0, bs_unit(touch->gap));
        return behind ? -distance : distance;
    }
    touch->normal = bs_scale(touch->side, up);
    for (size_t c = 0; c < 3; c++) {
        touch->normal = bs_add_scaled(touch->normal,
                                      -points->system->nodes[panel->corners[c]].radius, slopes[c]);
    }
    return touch->side * height;
}

void bs_touch_measure(Touch *touch, const CollisionPair *pair, bool tracked, Points *points)
{
    const Node *nodes = points->system->nodes;
    const Vec3 place = bs_points_place(points, touch->node);
    if (!pair->target) {
        touch->depth = nodes[touch->node].radius - (place.z - pair->mover->part->drop->floor);
        touch->normal = bs_axis(2);
        touch->slip = bs_sub(place, touch->gap);
        touch->gap = place;
        return;
    }
    if (!touch->foot.panel) {
        touch->foot = bs_panel_tree_nearest(&pair->tree, place, NULL);
    }
    Vec3 corners[3];
    read_corners(touch->foot.panel, points, corners);
    const Vec3 gap = bs_sub(place, bs_foot_blend(&touch->foot, corners));
    touch->slip = bs_sub(gap, touch->gap);
    find_panel(touch, pair, corners, place);
    touch->depth = nodes[touch->node].radius - measure_panel(touch, pair, tracked, place, points);
    for (size_t c = 0; c < 3; c++) {
        touch->depth += touch->foot.shares[c] * nodes[touch->foot.panel->corners[c]].radius;
    }
}

void bs_touch_kick(const Touch *touch, Vec3 impulse, Points *points)
{
    bs_points_kick(points, touch->node, impulse);
    for (size_t c = 0; touch->foot.panel && c < 3; c++) {
        bs_points_kick(points, touch->foot.panel->corners[c],
                       bs_scale(-touch->foot.shares[c], impulse));
    }
}
