#include "model/mesh/height_field.h"

#include "model/mesh/mesh.h"

/* The cosine of the steepest slope. */
static const double least_level = 0.2;

static Vec3 up_of(const HeightField *surface)
{
    return surface->part->frame.axes[2];
}

static double coordinate(const HeightField *surface, Vec3 point, size_t axis)
{
    return bs_dot(point, surface->part->frame.axes[axis]);
}

static Vec3 corner_of(const HeightField *surface, const HeightTriangle *triangle, size_t corner)
{
    return surface->system->nodes[triangle->nodes[corner % 3]].position;
}

static size_t list_triangles(const HeightField *surface)
{
    const BeadSystem *system = surface->system;
    size_t count = 0;
    for (size_t t = 0; t < system->panel_count; t++) {
        const size_t *corners = system->panels[t].corners;
        const Vec3 area = bs_area_between(system, corners);
        const double level = bs_dot(area, up_of(surface));
        if (bs_part_has(surface->part, corners[0]) && fabs(level) > least_level * bs_length(area)) {
            HeightTriangle *triangle = &surface->triangles[count++];
            *triangle = (HeightTriangle){.nodes = {corners[0], corners[1], corners[2]}};
            for (size_t c = 0; c < 3; c++) {
                const Vec3 side = bs_sub(corner_of(surface, triangle, c + 2),
                                         corner_of(surface, triangle, c + 1));
                triangle->slopes[c] = bs_scale(0.5 / level, bs_cross(up_of(surface), side));
            }
        }
    }
    return count;
}

static size_t cell_along(const HeightField *surface, Vec3 point, size_t axis)
{
    const double cell = (coordinate(surface, point, axis) - surface->low[axis]) / surface->side;
    return (size_t)fmax(0.0, fmin(cell, (double)surface->cells[axis] - 1.0));
}

/* Lists a triangle in each cell that its bounding box covers, filling from the ends of the cells'
 * lists. Before `listed` exists, it only counts. */
static void enter(const HeightField *surface, size_t index)
{
    size_t first[2] = {SIZE_MAX, SIZE_MAX};
    size_t last[2] = {0, 0};
    for (size_t i = 0; i < 6; i++) {
        const size_t axis = i % 2;
        const size_t cell =
            cell_along(surface, corner_of(surface, &surface->triangles[index], i / 2), axis);
        first[axis] = cell < first[axis] ? cell : first[axis];
        last[axis] = cell > last[axis] ? cell : last[axis];
    }
    for (size_t y = first[1]; y <= last[1]; y++) {
        for (size_t x = first[0]; x <= last[0]; x++) {
            size_t *start = &surface->starts[y * surface->cells[0] + x];
            if (surface->listed) {
                surface->listed[--*start] = index;
            } else {
                ++*start;
            }
        }
    }
}

static void plan_grid(HeightField *surface, size_t triangles)
{
    const Part *part = surface->part;
    double size[2];
    for (size_t axis = 0; axis < 2; axis++) {
        double high = -HUGE_VAL;
        surface->low[axis] = HUGE_VAL;
        for (size_t i = part->first; i < part->first + part->count; i++) {
            const double at = coordinate(surface, surface->system->nodes[i].position, axis);
            surface->low[axis] = fmin(surface->low[axis], at);
            high = fmax(high, at);
        }
        size[axis] = high - surface->low[axis];
    }
    const double cells = (double)triangles + 1.0;
    surface->side = fmax(sqrt(size[0] * size[1] / cells), fmax(size[0] + size[1], 1e-9) / cells);
    for (size_t axis = 0; axis < 2; axis++) {
        surface->cells[axis] = (size_t)(size[axis] / surface->side) + 1;
    }
}

HeightField bs_height_field_create(const BeadSystem *system, const Part *part, Arena *arena)
{
    HeightField surface = {.system = system,
                           .part = part,
                           .triangles = BS_NEW(arena, HeightTriangle, system->panel_count),
                           .lifts = BS_NEW(arena, Vec3, part->count)};
    if (arena->failed) {
        return surface;
    }
    for (size_t i = 0; i < part->count; i++) {
        const Vec3 normal = bs_node_up(&system->nodes[part->first + i]);
        const double level = bs_dot(normal, up_of(&surface));
        surface.lifts[i] =
            fabs(level) > least_level ? bs_scale(1.0 / level, normal) : up_of(&surface);
    }
    const size_t triangles = list_triangles(&surface);
    plan_grid(&surface, triangles);
    const size_t cells = surface.cells[0] * surface.cells[1];
    surface.starts = BS_NEW(arena, size_t, cells + 1);
    for (size_t t = 0; surface.starts && t < triangles; t++) {
        enter(&surface, t);
    }
    for (size_t cell = 0; surface.starts && cell < cells; cell++) {
        surface.starts[cell + 1] += surface.starts[cell];
    }
    surface.listed = surface.starts ? BS_NEW(arena, size_t, surface.starts[cells]) : NULL;
    for (size_t t = 0; surface.listed && t < triangles; t++) {
        enter(&surface, t);
    }
    return surface;
}

static bool lies_over(const HeightField *surface, Vec3 point, SurfacePoint *foot)
{
    const Vec3 offset = bs_sub(point, corner_of(surface, foot->triangle, 0));
    bool inside = true;
    for (size_t c = 0; c < 3; c++) {
        foot->shares[c] = (c == 0) + bs_dot(foot->triangle->slopes[c], offset);
        inside = inside && foot->shares[c] > -1e-9;
    }
    return inside;
}

bool bs_height_field_find(const HeightField *surface, Vec3 point, SurfacePoint *foot)
{
    if (foot->triangle && lies_over(surface, point, foot)) {
        return true;
    }
    const size_t cell =
        cell_along(surface, point, 1) * surface->cells[0] + cell_along(surface, point, 0);
    double nearest = HUGE_VAL;
    foot->triangle = NULL;
    for (size_t k = surface->starts[cell]; k < surface->starts[cell + 1]; k++) {
        SurfacePoint trial = {.triangle = &surface->triangles[surface->listed[k]]};
        if (lies_over(surface, point, &trial)) {
            Vec3 gradient;
            const double height =
                fabs(bs_height_field_height(surface, &trial, point, (double[3]){0}, &gradient));
            *foot = height < nearest ? trial : *foot;
            nearest = fmin(nearest, height);
        }
    }
    return foot->triangle != NULL;
}

double bs_height_field_height(const HeightField *surface, const SurfacePoint *foot, Vec3 point,
                              const double rises[3], Vec3 *gradient)
{
    double height = 0.0;
    *gradient = up_of(surface);
    for (size_t c = 0; c < 3; c++) {
        const double over =
            coordinate(surface, bs_sub(point, corner_of(surface, foot->triangle, c)), 2) - rises[c];
        height += foot->shares[c] * over;
        *gradient = bs_add_scaled(*gradient, over, foot->triangle->slopes[c]);
    }
    return height;
}

double bs_height_field_height_at(const HeightField *surface, const SurfacePoint *foot, Vec3 point,
                                 const Vec3 *displacement, Vec3 *gradient)
{
    double rises[3];
    for (size_t c = 0; c < 3; c++) {
        const size_t node = foot->triangle->nodes[c];
        rises[c] = bs_dot(bs_height_field_lift(surface, node), displacement[node]);
    }
    return bs_height_field_height(surface, foot, point, rises, gradient);
}
