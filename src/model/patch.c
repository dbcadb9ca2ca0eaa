#include "model/patch.h"

/* A triangle, or a spring with its last corner repeated. */
typedef struct {
    size_t nodes[3];
    Vec3 corners[3];
    bool flat; /* a triangle */
} Cell;

/* A point of a cell, as weights of its corners. */
typedef struct {
    double shares[3];
} Barycentric;

typedef enum { SPRINGS, PANELS, CLOTH } CellKind;

static size_t cell_count(const BeadSystem *system, CellKind kind)
{
    return kind == CLOTH    ? system->parts[0].pbd->mesh.triangle_count
           : kind == PANELS ? system->panel_count
                            : system->spring_count;
}

static Cell cell_of(const BeadSystem *system, CellKind kind, size_t index)
{
    const ConstraintMesh *cloth = kind == CLOTH ? &system->parts[0].pbd->mesh : NULL;
    Cell cell = {.flat = kind != SPRINGS};
    for (size_t c = 0; c < 3; c++) {
        cell.nodes[c] = cloth            ? cloth->triangles[index].corners[c]
                        : kind == PANELS ? system->panels[index].corners[c]
                                         : system->springs[index].ends[c > 0];
        cell.corners[c] =
            cloth ? cloth->flat[cell.nodes[c]] : system->nodes[cell.nodes[c]].position;
    }
    return cell;
}

static Vec3 point_of(const Cell *cell, Barycentric coordinates)
{
    Vec3 point = {0};
    for (size_t c = 0; c < 3; c++) {
        point = bs_add_scaled(point, coordinates.shares[c], cell->corners[c]);
    }
    return point;
}

static double distance_to(const Cell *cell, Barycentric coordinates, Vec3 point)
{
    return bs_length(bs_sub(point_of(cell, coordinates), point));
}

static Barycentric nearest_on(const Cell *cell, Vec3 point)
{
    const Vec3 *p = cell->corners;
    const Vec3 normal = bs_cross(bs_sub(p[1], p[0]), bs_sub(p[2], p[0]));
    Barycentric inside = {{0}};
    Barycentric best = {{1.0, 0.0, 0.0}};
    bool within = cell->flat;
    for (size_t c = 0; c < (cell->flat ? 3U : 1U); c++) {
        const size_t next = (c + 1) % 3;
        const Vec3 side = bs_sub(p[next], p[c]);
        const Vec3 offset = bs_sub(point, p[c]);
        Barycentric on_side = {{0}};
        on_side.shares[next] = fmax(0.0, fmin(1.0, bs_dot(offset, side) / bs_dot(side, side)));
        on_side.shares[c] = 1.0 - on_side.shares[next];
        if (distance_to(cell, on_side, point) < distance_to(cell, best, point)) {
            best = on_side;
        }
        if (within) {
            const double share = bs_dot(bs_cross(side, offset), normal) / bs_dot(normal, normal);
            inside.shares[(c + 2) % 3] = share;
            within = share >= 0.0;
        }
    }
    return within ? inside : best;
}

static double size_of(const Cell *cell)
{
    return fmax(bs_length(bs_sub(cell->corners[1], cell->corners[0])),
                bs_length(bs_sub(cell->corners[2], cell->corners[0])));
}

static void deposit(const Cell *cell, Barycentric coordinates, double amount, double *shares)
{
    for (size_t c = 0; c < 3; c++) {
        shares[cell->nodes[c]] += amount * coordinates.shares[c];
    }
}

/* Integrates the parabolic pressure over the cell by the midpoint rule, in pieces much smaller than
 * the radius. */
static void integrate_pressure(const Cell *cell, Vec3 centre, double radius, double *shares)
{
    const Vec3 *p = cell->corners;
    const size_t cuts = (size_t)fmin(64.0, ceil(8.0 * size_of(cell) / radius));
    const double step = 1.0 / (double)cuts;
    const double piece =
        cell->flat ? bs_length(bs_cross(bs_sub(p[1], p[0]), bs_sub(p[2], p[0]))) * step * step
                   : size_of(cell) * step;
    for (size_t i = 0; i < cuts; i++) {
        for (size_t j = 0; j < (cell->flat ? 2 * (cuts - i) - 1 : 1); j++) {
            const double inset = cell->flat ? (double)(1 + j % 2) / 3.0 : 0.5;
            const size_t row = j / 2;
            const double a = ((double)i + inset) * step;
            const double b = cell->flat ? ((double)row + inset) * step : 0.0;
            const Barycentric coordinates = {{1.0 - a - b, a, b}};
            const double radial = distance_to(cell, coordinates, centre) / radius;
            deposit(cell, coordinates, piece * fmax(0.0, 1.0 - radial * radial), shares);
        }
    }
}

static Cell nearest_cell(const BeadSystem *system, CellKind kind, Vec3 centre)
{
    Cell home = cell_of(system, kind, 0);
    double gap = distance_to(&home, nearest_on(&home, centre), centre);
    for (size_t i = 1; i < cell_count(system, kind); i++) {
        const Cell cell = cell_of(system, kind, i);
        if (bs_length(bs_sub(cell.corners[0], centre)) - size_of(&cell) < gap) {
            const Barycentric coordinates = nearest_on(&cell, centre);
            if (distance_to(&cell, coordinates, centre) < gap) {
                gap = distance_to(&cell, coordinates, centre);
                home = cell;
            }
        }
    }
    return home;
}

static void spread(const BeadSystem *system, CellKind kind, Vec3 centre, double radius,
                   double *shares)
{
    const size_t count = cell_count(system, kind);
    const Cell home = nearest_cell(system, kind, centre);
    const Barycentric spot = nearest_on(&home, centre);
    if (radius < size_of(&home) / 8.0) {
        deposit(&home, spot, 1.0, shares);
        return;
    }
    centre = point_of(&home, spot);
    for (size_t i = 0; i < count; i++) {
        const Cell cell = cell_of(system, kind, i);
        if (bs_length(bs_sub(cell.corners[0], centre)) - size_of(&cell) < radius) {
            integrate_pressure(&cell, centre, radius, shares);
        }
    }
}

bool bs_patch_collect(const BeadSystem *system, double *shares, Patch *patch, Arena *arena,
                      Error *error)
{
    double total = 0.0;
    for (size_t i = 0; i < system->node_count; i++) {
        total += shares[i];
        if (system->nodes[i].kind == BS_SLIDER) {
            shares[system->nodes[i].leader] += shares[i];
            shares[i] = 0.0;
        }
    }
    const double least = 1e-12 * total;
    size_t count = 0;
    for (size_t i = 0; i < system->node_count; i++) {
        count += shares[i] > least;
    }
    patch->nodes = BS_NEW(arena, size_t, count);
    patch->shares = BS_NEW(arena, double, count);
    patch->count = 0;
    for (size_t i = 0; i < system->node_count && !arena->failed; i++) {
        if (shares[i] > least) {
            patch->nodes[patch->count] = i;
            patch->shares[patch->count++] = shares[i] / total;
        }
    }
    return bs_arena_ok(arena, error);
}

static bool find_patch(const BeadSystem *system, CellKind kind, Vec3 centre, double radius,
                       Patch *patch, Arena *arena, Error *error)
{
    Arena scratch = {0};
    double *shares = BS_NEW(&scratch, double, system->node_count);
    if (!shares) {
        return BS_FAIL_MEMORY(error);
    }
    spread(system, kind, centre, radius, shares);
    const bool ok = bs_patch_collect(system, shares, patch, arena, error);
    bs_arena_free(&scratch);
    return ok;
}

bool bs_patch_on_sheet(const BeadSystem *system, Vec3 centre, double radius, Patch *patch,
                       Arena *arena, Error *error)
{
    patch->footprints[0] = (Footprint){.point = centre, .radius = radius, .share = 1.0};
    patch->footprint_count = 1;
    return find_patch(system, PANELS, centre, radius, patch, arena, error);
}

/* The beads' normals follow a curved surface between them, but they lean over at a sharp edge. */
static Vec3 normal_near(const BeadSystem *system, Vec3 point)
{
    static const double smooth_cosine = 0.94; /* of 20 degrees */
    const Cell home = nearest_cell(system, PANELS, point);
    const Barycentric spot = nearest_on(&home, point);
    const Vec3 *p = home.corners;
    const Vec3 flat = bs_unit(bs_cross(bs_sub(p[1], p[0]), bs_sub(p[2], p[0])));
    Vec3 smooth = {0};
    for (size_t c = 0; c < 3; c++) {
        const Vec3 up = bs_node_up(&system->nodes[home.nodes[c]]);
        smooth =
            bs_add_scaled(smooth, spot.shares[c], bs_dot(up, flat) > smooth_cosine ? up : flat);
    }
    return bs_unit(smooth);
}

bool bs_patch_on_surface(const BeadSystem *system, Vec3 point, double radius, Patch *patch,
                         Arena *arena, Error *error)
{
    patch->up = normal_near(system, point);
    patch->ahead = bs_unit(bs_across(bs_axis(fabs(patch->up.x) < 0.9 ? 0 : 1), patch->up));
    return bs_patch_on_sheet(system, point, radius, patch, arena, error);
}

bool bs_patch_on_cloth(const BeadSystem *system, Vec3 centre, double radius, Patch *patch,
                       Arena *arena, Error *error)
{
    return find_patch(system, CLOTH, centre, radius, patch, arena, error);
}

bool bs_patch_on_springs(const BeadSystem *system, Vec3 centre, double radius, Patch *patch,
                         Arena *arena, Error *error)
{
    return find_patch(system, SPRINGS, centre, radius, patch, arena, error);
}

static bool find_bead(const BeadSystem *system, Vec3 point, Patch *patch, Arena *arena,
                      Error *error)
{
    size_t nearest = 0;
    for (size_t i = 1; i < system->node_count && bs_node_is_bead(&system->nodes[i]); i++) {
        if (bs_length(bs_sub(system->nodes[i].position, point)) <
            bs_length(bs_sub(system->nodes[nearest].position, point))) {
            nearest = i;
        }
    }
    patch->count = 1;
    patch->nodes = bs_arena_copy(arena, &nearest, 1, 0, sizeof(size_t));
    patch->shares = bs_arena_copy(arena, &(double){1.0}, 1, 0, sizeof(double));
    return bs_arena_ok(arena, error);
}

bool bs_patch_nearest(const BeadSystem *system, Vec3 point, Patch *patch, Arena *arena,
                      Error *error)
{
    if (system->part_count > 0 && system->parts[0].solid) {
        return bs_patch_on_surface(system, point, 0.0, patch, arena, error);
    }
    /* A string's springs have beams beside them; a network's have nothing between its beads. */
    const bool string = system->spring_count > 0 && system->block_count > 0;
    if (!(system->panel_count > 0 ? bs_patch_on_sheet(system, point, 0.0, patch, arena, error)
          : string                ? bs_patch_on_springs(system, point, 0.0, patch, arena, error)
                                  : find_bead(system, point, patch, arena, error))) {
        return false;
    }
    Vec3 up = {0};
    for (size_t i = 0; i < patch->count; i++) {
        up = bs_add_scaled(up, patch->shares[i], bs_node_up(&system->nodes[patch->nodes[i]]));
    }
    patch->up = bs_length(up) > 0.0 ? bs_unit(up) : bs_axis(2);
    patch->ahead = bs_normal_to(patch->up);
    return true;
}
