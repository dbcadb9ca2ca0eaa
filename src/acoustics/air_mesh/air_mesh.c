#include "acoustics/air_mesh/air_mesh.h"

#include "acoustics/air_mesh/meshing.h"
#include "model/elements/solid.h"
#include "model/mass.h"

#include <string.h>

/* A thick plate's beads are in pairs, one over the other on each side of its mid-plane. Its panels
 * enclose only some of its thickness, so the air takes it for a sheet. */
static bool is_thick_plate(const BeadSystem *system, const Part *part)
{
    if (!part->solid || part->count % 2 != 0) {
        return false;
    }
    const Vec3 up = bs_unit(bs_span(system, part->first, part->first + 1));
    for (size_t lower = part->first; lower < part->first + part->count; lower += 2) {
        if (!(system->nodes[lower].radius > 0.0) ||
            bs_dot(bs_unit(bs_span(system, lower, lower + 1)), up) < 1.0 - 1e-9) {
            return false;
        }
    }
    return true;
}

/* The integral of each shape function's gradient over a solid, by its elements' own quadrature.
 * Unlike the panels' areas, this gives the change in volume to the elements' order. */
static const Vec3 *solid_flux(const BeadSystem *system, const Part *part, Arena *arena)
{
    const ElementBlock *block = bs_elements_find(system, &bs_solid_element);
    Vec3 *flux = block ? BS_NEW(arena, Vec3, part->count) : NULL;
    for (size_t e = 0; flux && e < block->count; e++) {
        const SolidPoint *point = bs_element_at(*block, e);
        if (bs_part_has(part, point->nodes[0])) {
            Frame turned = {0};
            bs_solid_point_axes(system, point, turned.axes);
            for (size_t i = 0; i < point->count; i++) {
                Vec3 *sum = &flux[point->nodes[i] - part->first];
                *sum =
                    bs_add_scaled(*sum, point->volume, bs_frame_turn(&turned, point->gradients[i]));
            }
        }
    }
    return flux;
}

static bool is_loose(const BeadSystem *system, const Part *part)
{
    bool held = false;
    for (size_t n = part->first; n < part->first + part->count; n++) {
        held = held || !bs_node_moves(&system->nodes[n]);
    }
    return !held;
}

static void add_points(AirBody *body, const BeadSystem *system, const Part *part)
{
    const size_t count = part->count / body->layers;
    for (size_t p = 0; p < count; p++) {
        const size_t lower = part->first + body->layers * p;
        const Vec3 rise = bs_span(system, lower, lower + body->layers - 1);
        body->surface.points[p] = bs_add_scaled(system->nodes[lower].position, 0.5, rise);
        if (!body->solid) {
            body->thickness +=
                (2.0 * system->nodes[lower].radius + bs_length(rise)) / (double)count;
        }
    }
    body->surface.point_count = count;
}

/* Takes the panels that lie wholly in the part's top layer. */
static void add_triangles(AirBody *body, const BeadSystem *system, const Part *part)
{
    Surface *surface = &body->surface;
    for (size_t p = 0; p < system->panel_count; p++) {
        bool kept = true;
        for (size_t c = 0; c < 3; c++) {
            const size_t node = system->panels[p].corners[c];
            kept = kept && bs_part_has(part, node) && (node - part->first + 1) % body->layers == 0;
            surface->triangles[surface->triangle_count][c] = (node - part->first) / body->layers;
        }
        surface->triangle_count += kept;
    }
}

bool bs_part_is_light(const BeadSystem *system, const Part *part)
{
    double area = 0.0;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        area += bs_length(system->nodes[i].area);
    }
    return !part->solid && BS_AIR_DENSITY * area * sqrt(area) > 0.5 * bs_part_mass(system, part);
}

static AirBody body_of_part(const BeadSystem *system, const Part *part, Arena *arena)
{
    const bool plate = is_thick_plate(system, part);
    AirBody body = {
        .surface = {.points = BS_NEW(arena, Vec3, part->count),
                    .triangles = bs_arena_take(arena, system->panel_count, sizeof(size_t[3]))},
        .solid = part->solid && !plate,
        .loose = !plate && is_loose(system, part),
        .light = bs_part_is_light(system, part),
        .first_node = part->first,
        .layers = plate ? 2 : 1};
    if (!arena->failed) {
        add_points(&body, system, part);
        add_triangles(&body, system, part);
        body.flux = body.solid ? solid_flux(system, part, arena) : NULL;
    }
    return body;
}

bool bs_air_mesh_create(AirMesh *mesh, AirSurfaces surfaces, double spacing, size_t most,
                        Arena *arena, Error *error)
{
    const BeadSystem *system = surfaces.system;
    Arena scratch = {0};
    AirBody *bodies = BS_NEW(&scratch, AirBody, system->part_count + system->wall_count);
    size_t count = 0;
    for (size_t p = 0; bodies && p < system->part_count; p++) {
        if (surfaces.parts[p]) {
            bodies[count] = body_of_part(system, &system->parts[p], &scratch);
            count += bodies[count].surface.triangle_count > 0;
        }
    }
    for (size_t w = 0; bodies && w < system->wall_count; w++) {
        if (surfaces.walls[w]) {
            bodies[count++] = (AirBody){system->walls[w].surface, .wall = &system->walls[w]};
        }
    }
    const bool ok =
        bs_arena_ok(&scratch, error) &&
        bs_air_bodies_mesh(mesh, (AirBodies){bodies, count}, spacing, most, arena, error);
    bs_arena_free(&scratch);
    return ok;
}

void bs_air_mesh_motion(const AirMesh *mesh, const Vec3 *field, double (*integrals)[3])
{
    memset(integrals, 0, mesh->triangle_count * sizeof(*integrals));
    for (size_t m = 0; m < mesh->motion_count; m++) {
        const MotionTerm *term = &mesh->motions[m];
        const double flux = bs_dot(term->weight, field[term->node]);
        for (size_t c = 0; c < 3; c++) {
            integrals[term->triangle][c] += flux * term->shares[c];
        }
    }
}
