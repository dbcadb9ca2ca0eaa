#include "solver/air_field/shapes.h"

#include "acoustics/panels/budget.h"
#include "acoustics/panels/panels.h"

typedef struct {
    const ShapeRequest *request;
    AirMesh mesh;
    Vec3 *field;
    double (*integrals)[3];
    double *work;
} Sampler;

static bool moves_surfaces(const Sampler *sampler)
{
    for (size_t i = 0; i < 3 * sampler->mesh.triangle_count; i++) {
        if (sampler->integrals[i / 3][i % 3] != 0.0) {
            return true;
        }
    }
    return false;
}

static bool add_shape(AirShapes *shapes, const Sampler *sampler, size_t group, size_t mode,
                      Error *error)
{
    const ShapeRequest *request = sampler->request;
    if (!bs_group_expand(&request->groups[group], request->surfaces.system, mode, sampler->field,
                         error)) {
        return false;
    }
    bs_air_mesh_motion(&sampler->mesh, sampler->field, sampler->integrals);
    if (!moves_surfaces(sampler)) {
        return true;
    }
    Boundary *boundary = shapes->boundary;
    float *source = BS_NEW(&boundary->arena, float, bs_block_length(boundary->blocks));
    if (!bs_arena_ok(&boundary->arena, error)) {
        return false;
    }
    bs_panels_source(boundary, (const double *)sampler->integrals, sampler->work, source);
    shapes->shapes[shapes->count++] = (AirShape){
        .group = group, .modes = {mode, BS_NONE}, .weights = {{1.0, 0.0}}, .source = source};
    return true;
}

/* A basis moves its own part alone. */
static bool may_move_surfaces(const ShapeRequest *request, const AirGroup *group)
{
    return !group->plan || request->surfaces.parts[group->part];
}

static bool add_shapes(AirShapes *shapes, Sampler *sampler, Arena *scratch, Error *error)
{
    const ShapeRequest *request = sampler->request;
    Boundary *boundary = shapes->boundary;
    size_t most = 0;
    for (size_t group = 0; group < request->group_count; group++) {
        most += request->groups[group].count;
    }
    shapes->shapes = BS_NEW(&boundary->arena, AirShape, most);
    sampler->field = BS_NEW(scratch, Vec3, request->surfaces.system->node_count);
    sampler->integrals = bs_arena_take(scratch, sampler->mesh.triangle_count, sizeof(double[3]));
    sampler->work = BS_NEW(scratch, double, bs_block_length(boundary->blocks));
    bool ok = bs_arena_ok(&boundary->arena, error) && bs_arena_ok(scratch, error);
    for (size_t group = 0; ok && group < request->group_count; group++) {
        if (!may_move_surfaces(request, &request->groups[group])) {
            continue;
        }
        for (size_t mode = 0; ok && mode < request->groups[group].count; mode++) {
            if (request->wanted(request->context, boundary, group, mode)) {
                ok = add_shape(shapes, sampler, group, mode, error);
            }
        }
    }
    return ok;
}

bool bs_panel_shapes_create(AirShapes *shapes, const ShapeRequest *request, Error *error)
{
    *shapes = (AirShapes){0};
    Arena scratch = {0};
    Sampler sampler = {.request = request};
    const MeshFineness fineness = bs_panels_fineness(request->surfaces, request->reach);
    if (bs_air_mesh_create(&sampler.mesh, request->surfaces, fineness.spacing, fineness.most,
                           &scratch, error)) {
        shapes->boundary = bs_panels_create(&sampler.mesh, request->reach, error);
    }
    const bool ok = shapes->boundary && add_shapes(shapes, &sampler, &scratch, error);
    if (!ok) {
        bs_boundary_destroy(shapes->boundary);
        *shapes = (AirShapes){0};
    }
    bs_arena_free(&scratch);
    return ok;
}
