#include "instruments/common/imported.h"

#include "base/units.h"
#include "geometry/import/import.h"
#include "geometry/remeshing/remesh.h"
#include "geometry/snap.h"
#include "model/mesh/shell.h"
#include "model/mesh/solid.h"

/* The ends of the edges whose middles follow a tetrahedron's corners. */
static const size_t edge_ends[6][2] = {{0, 1}, {1, 2}, {0, 2}, {0, 3}, {1, 3}, {2, 3}};

static const double least_size = 1e-4; /* m */
static const double most_size = 100.0;

/* A file with no unit is taken to be in metres only if that makes it no larger than this. */
static const double most_assumed_size = 5.0;

static void warn_of(const MendReport *report, Warnings *warnings)
{
    if (report->holes > 0) {
        bs_warn(
            warnings,
            "instrument.file has %zu small hole%s, now filled; the largest is at " BS_POINT_FORMAT
            " in the file",
            report->holes, report->holes > 1 ? "s" : "", BS_POINT_PARTS(report->hole));
    }
    if (report->specks > 0) {
        bs_warn(warnings,
                "instrument.file has %zu tiny loose piece%s, now left out; the largest is "
                "at " BS_POINT_FORMAT " in the file",
                report->specks, report->specks > 1 ? "s" : "", BS_POINT_PARTS(report->speck));
    }
    if (report->bodies > 1) {
        bs_warn(warnings,
                "instrument.file has %zu loose pieces, and a stroke sounds only the one that it "
                "hits; the smallest is at " BS_POINT_FORMAT " in the file, so join or delete it",
                report->bodies, BS_POINT_PARTS(report->body));
    }
}

static Imported *read_file(const char *path, bool solid, Arena *arena, Warnings *warnings,
                           Error *error)
{
    Imported imported = {.solid = solid, .arena = arena};
    const Surface *surface = &imported.surface;
    MendReport report;
    if (!bs_surface_import(path, solid, &imported.surface, &report, arena, error)) {
        return NULL;
    }
    warn_of(&report, warnings);
    imported.size = bs_box_longest_side(bs_box_round(surface->points, surface->point_count));
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const Vec3 area = bs_surface_triangle_area(surface, t);
        const Vec3 corner = bs_sub(surface->points[surface->triangles[t][0]], surface->points[0]);
        imported.area += bs_length(area);
        imported.volume += solid ? bs_dot(area, corner) / 3.0 : 0.0;
    }
    Imported *kept = bs_arena_copy(arena, &imported, 1, 0, sizeof(imported));
    return bs_arena_ok(arena, error) ? kept : NULL;
}

static bool read_unit(MeshFile file, double *metres, Arena *arena, Error *error)
{
    *metres = 1.0;
    if (file.unit && !isnan(file.size)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.unit and instrument.size are both given; expected one of them");
    }
    return !file.unit ||
           (*file.unit &&
            bs_units_parse(bs_arena_print(arena, "1 %s", file.unit), BS_METRE, metres, error)) ||
           BS_FAIL(
               error, BS_BAD_INPUT,
               "instrument.unit is \"%.60s\"; expected a unit of length, such as m, cm, mm or in",
               file.unit);
}

static bool check_size(MeshFile file, double across, double metres, Warnings *warnings,
                       Error *error)
{
    const double size = across * metres;
    if (file.unit) {
        return (size >= least_size && size <= most_size) ||
               BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.unit is \"%s\", which makes the object %.3g m across; expected "
                       "%g to %g m, so give another unit, or instrument.size",
                       file.unit, size, least_size, most_size);
    }
    if (!isnan(file.size)) {
        return true;
    }
    if (size < least_size || size > most_assumed_size) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.unit is missing, and the object is %.4g of its units across; "
                       "expected a unit such as \"mm\", or instrument.size",
                       across);
    }
    bs_warn(warnings,
            "instrument.unit is missing, so the object is taken to be %.4g m across; give a unit, "
            "or instrument.size",
            size);
    return true;
}

Imported *bs_imported_load(MeshFile file, bool solid, double *metres, Arena *arena,
                           Warnings *warnings, Error *error)
{
    if (!read_unit(file, metres, arena, error)) {
        return NULL;
    }
    Imported *imported = read_file(file.path, solid, arena, warnings, error);
    if (!imported) {
        bs_error_prefix(error, "instrument.file, %.300s: ", file.path);
        return NULL;
    }
    *metres = isnan(file.size) ? *metres : file.size / imported->size;
    return check_size(file, imported->size, *metres, warnings, error) ? imported : NULL;
}

bool bs_imported_spacing_for(Imported *imported, size_t beads, double *spacing, Error *error)
{
    if (beads != imported->wanted_points) {
        if (!bs_tetrahedra_create_with_count(&imported->surface, beads, &imported->spacing,
                                             &imported->cells, imported->arena, error)) {
            imported->spacing = 0.0;
            return false;
        }
        imported->wanted_points = beads;
        imported->wanted_spacing = imported->spacing;
    }
    *spacing = imported->wanted_spacing;
    return true;
}

/* An equilateral mesh has 1.15 corners to a square spacing. A quadratic one has three middles to
 * each of those, and about eight beads to a cubic spacing inside. */
double bs_imported_beads(const Imported *imported, double spacing)
{
    const double corners = 1.15 * imported->area / pow(spacing, 2);
    return imported->solid ? 4.0 * corners + 8.0 * imported->volume / pow(spacing, 3) : corners;
}

bool bs_imported_mesh(Imported *imported, double spacing, Error *error)
{
    const Surface *surface = &imported->surface;
    const bool ok =
        spacing == imported->spacing ||
        (imported->solid
             ? bs_tetrahedra_create(surface, spacing, &imported->cells, imported->arena, error)
             : bs_surface_remesh(surface, spacing, &imported->sheet, imported->arena, error));
    imported->spacing = ok ? spacing : 0.0;
    return ok;
}

/* Each middle moves as the mean of its edge's ends has. */
static void carry_middles(const Tetrahedra *cells, Vec3 *moved)
{
    for (size_t c = 0; c < cells->cell_count; c++) {
        const size_t *cell = cells->cells[c];
        for (size_t e = 0; e < BS_COUNT_OF(edge_ends); e++) {
            Vec3 middle = cells->points[cell[4 + e]];
            for (size_t end = 0; end < 2; end++) {
                const size_t corner = cell[edge_ends[e][end]];
                middle = bs_add_scaled(middle, 0.5, bs_sub(moved[corner], cells->points[corner]));
            }
            moved[cell[4 + e]] = middle;
        }
    }
}

/* A copy of the mesh's points, fitted to the fixed boxes and in metres; or NULL. */
static Vec3 *place_points(const Imported *imported, const Realisation *how, Arena *arena,
                          Error *error)
{
    const Tetrahedra *cells = &imported->cells;
    const Surface *sheet = &imported->sheet;
    Simplices mesh = imported->solid ? (Simplices){cells->points,
                                                   (const size_t *)cells->cells,
                                                   cells->point_count,
                                                   cells->cell_count,
                                                   4,
                                                   10}
                                     : (Simplices){sheet->points,
                                                   (const size_t *)sheet->triangles,
                                                   sheet->point_count,
                                                   sheet->triangle_count,
                                                   3,
                                                   3};
    mesh.points = bs_arena_copy(arena, mesh.points, mesh.point_count, 0, sizeof(Vec3));
    bool ok = bs_arena_ok(arena, error);
    for (size_t b = 0; ok && b < how->fixed_count; b++) {
        ok = bs_snap_to_box(&mesh, how->fixed[b], error);
    }
    if (ok && imported->solid) {
        carry_middles(cells, mesh.points);
    }
    for (size_t p = 0; ok && p < mesh.point_count; p++) {
        mesh.points[p] = bs_scale(how->unit, mesh.points[p]);
    }
    return ok ? mesh.points : NULL;
}

/* The margin takes in the middles of curved edges between points that were snapped. */
static bool hold_beads(const Imported *imported, const Realisation *how, BeadSystem *system,
                       Error *error)
{
    for (size_t b = 0; b < how->fixed_count; b++) {
        const Box box = bs_box_widened(how->fixed[b], 0.02 * imported->spacing);
        size_t held = 0;
        for (Node *node = system->nodes; node < system->nodes + system->node_count; node++) {
            if (bs_box_holds(box, bs_scale(1.0 / how->unit, node->position))) {
                node->kind = imported->solid ? BS_PINNED : BS_CLAMPED;
                held++;
            }
        }
        if (held == 0) {
            const Box all = bs_box_round(imported->surface.points, imported->surface.point_count);
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.fixed.%zu holds no bead; expected a box round some of the "
                           "object, which spans " BS_POINT_FORMAT " to " BS_POINT_FORMAT " m",
                           b, BS_POINT_PARTS(bs_scale(how->unit, all.low)),
                           BS_POINT_PARTS(bs_scale(how->unit, all.high)));
        }
    }
    for (size_t i = 0; i < system->node_count; i++) {
        if (bs_node_moves(&system->nodes[i])) {
            return true;
        }
    }
    return BS_FAIL(error, BS_BAD_INPUT,
                   "every bead is held; expected a smaller instrument.spacing, or smaller boxes in "
                   "instrument.fixed, whose plain numbers are metres");
}

/* Round an inner point, each neighbour comes once after it in a triangle and once before it. */
static bool hold_rims(const Surface *sheet, NodeKind edge, BeadSystem *system, Error *error)
{
    size_t *surplus = BS_NEW(&system->arena, size_t, sheet->point_count);
    if (!surplus) {
        return BS_FAIL_MEMORY(error);
    }
    for (size_t side = 0; side < 3 * sheet->triangle_count; side++) {
        surplus[bs_side_corner(sheet, side, 0)] +=
            bs_side_corner(sheet, side, 1) - bs_side_corner(sheet, side, 2);
    }
    bool has_rim = false;
    for (size_t p = 0; p < sheet->point_count; p++) {
        system->nodes[p].kind = surplus[p] != 0 ? edge : BS_FREE;
        has_rim = has_rim || surplus[p] != 0;
    }
    return has_rim || edge == BS_FREE ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "instrument.edge holds a rim, and this surface is closed; use instrument.fixed");
}

static bool add_sheet(const Imported *imported, const Realisation *how, const Vec3 *points,
                      BeadSystem *system, double *bandwidth, Error *error)
{
    const Surface *sheet = &imported->sheet;
    Node *nodes = BS_APPEND(system, node, sheet->point_count);
    const Mesh mesh = {BS_NEW(&system->arena, Facet, sheet->triangle_count), sheet->triangle_count};
    if (!bs_arena_ok(&system->arena, error)) {
        return false;
    }
    for (size_t p = 0; p < sheet->point_count; p++) {
        nodes[p].position = points[p];
    }
    for (size_t t = 0; t < mesh.count; t++) {
        const size_t *corners = sheet->triangles[t];
        mesh.facets[t] = (Facet){.corners = {corners[0], corners[1], corners[2]},
                                 .thickness = how->thickness,
                                 .material = how->material};
    }
    return hold_rims(sheet, how->edge, system, error) && hold_beads(imported, how, system, error) &&
           bs_shell_add(system, &mesh, bandwidth, error);
}

bool bs_imported_add(const Imported *imported, const Realisation *how, BeadSystem *system,
                     double *bandwidth, Error *error)
{
    Tetrahedra cells = imported->cells;
    cells.points = place_points(imported, how, &system->arena, error);
    if (!cells.points || !imported->solid) {
        return cells.points && add_sheet(imported, how, cells.points, system, bandwidth, error);
    }
    return bs_solid_add_tetrahedra(system, &cells, how->material, bandwidth, error) &&
           hold_beads(imported, how, system, error);
}
