#include "acoustics/air_mesh/meshing.h"

#include "acoustics/air_mesh/coarsen.h"
#include "acoustics/air_mesh/free_edges.h"
#include "acoustics/air_mesh/joins.h"
#include "acoustics/air_mesh/jumps.h"
#include "acoustics/air_mesh/motion.h"
#include "acoustics/air_mesh/tidy.h"

enum { MOST_ATTEMPTS = 16 };

/* The area of surface for each unknown, over the square of the spacing, is usually above this. */
static const double area_per_unknown = 0.75;

typedef struct {
    AirBodies bodies;
    BranchedMesh mesh;
    const bool *hidden;
    SizeField field;
} Meshing;

static void remesh(BranchedMesh *mesh, const SizeField *field)
{
    bs_coarsen(mesh, field);
    if (!mesh->arena->failed && bs_tidy_ledges(mesh, field)) {
        bs_coarsen(mesh, field);
    }
    bs_tidy_degenerate(mesh);
}

/* Each vertex will give one unknown, and one more for each face over two at a seam. */
static size_t count_unknowns(const BranchedMesh *mesh)
{
    size_t count = 0;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        size_t faces = 2;
        BS_EACH_CORNER (corner, mesh, v) {
            const size_t own =
                bs_branched_edge_faces(mesh, v, bs_corner_vertex(mesh, corner, 1), BS_NONE);
            faces = own > faces ? own : faces;
        }
        count += faces - 1;
    }
    return count;
}

/* Only very many holes or bodies can keep the count up, and then some excess is borne. */
static bool remesh_within(Meshing *meshing, size_t most, Error *error)
{
    size_t count = 0;
    for (size_t attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        remesh(&meshing->mesh, &meshing->field);
        count = count_unknowns(&meshing->mesh);
        if (count <= most || meshing->mesh.arena->failed) {
            return bs_arena_ok(meshing->mesh.arena, error);
        }
        const double growth = fmin(1.02 * sqrt((double)count / (double)most), 1.25);
        meshing->field.spacing *= growth;
        meshing->field.leniency *= attempt > 0 ? growth : 1.0;
    }
    return count <= 4 * most ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "the surfaces have too many holes or pieces for the air, which would need %zu "
                   "unknowns and may have %zu; simplify them, or set air to false",
                   count, 4 * most);
}

static bool make_mesh(Meshing *meshing, double spacing, size_t most, Error *error)
{
    BranchedMesh *mesh = &meshing->mesh;
    double area = 0.0;
    for (size_t b = 0; b < meshing->bodies.count; b++) {
        area += bs_surface_area(&meshing->bodies.items[b].surface);
        bs_branched_add_surface(mesh, &meshing->bodies.items[b].surface, b);
    }
    spacing = fmax(fmin(spacing, sqrt(area)), sqrt(area / (area_per_unknown * (double)most)));
    meshing->field = bs_size_field_create(mesh, meshing->bodies, spacing);
    meshing->hidden = bs_joins_make(mesh, meshing->bodies, spacing);
    bs_tidy_degenerate(mesh);

    if (!bs_arena_ok(mesh->arena, error) || !remesh_within(meshing, most, error)) {
        return false;
    }
    bs_free_edges_grade(mesh);
    bs_tidy_degenerate(mesh);
    return bs_arena_ok(mesh->arena, error);
}

bool bs_air_bodies_mesh(AirMesh *result, AirBodies bodies, double spacing, size_t most,
                        Arena *arena, Error *error)
{
    Arena scratch = {0};
    Meshing meshing = {.bodies = bodies, .mesh = {.arena = &scratch}};
    bool ok = make_mesh(&meshing, spacing, most, error);
    if (ok) {
        bs_jumps_number(result, &meshing.mesh, bodies, arena);
        result->spacing = meshing.field.spacing;
        bs_motion_carry(result, &meshing.mesh, bodies, meshing.hidden, arena);
        ok = bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error);
    }
    bs_arena_free(&scratch);
    return ok;
}
