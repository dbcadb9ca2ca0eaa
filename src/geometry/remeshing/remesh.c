#include "geometry/remeshing/remesh.h"

#include "geometry/remeshing/sizing.h"

/* A sheet's shortest edge sets its time step, so it keeps no detail under this many spacings. */
static const double sheet_detail = 0.25;

bool bs_surface_remesh_to(const Surface *surface, double spacing, double detail, Surface *result,
                          Arena *arena, Error *error)
{
    /* The triangles are flat, so they may turn through little. */
    const Sizing sizing = {.turn = 0.3, .smallest = 0.5, .shortest = detail};
    Arena scratch = {0};
    Original original;
    HalfEdgeMesh mesh = {0};
    const bool ok = bs_original_build(&original, surface, &scratch, error) &&
                    bs_sizing_remesh(&mesh, &original, &sizing, spacing, error) &&
                    bs_half_edges_export(&mesh, result, arena, error);
    bs_half_edges_free(&mesh);
    bs_arena_free(&scratch);
    return ok;
}

bool bs_surface_remesh(const Surface *surface, double spacing, Surface *result, Arena *arena,
                       Error *error)
{
    return bs_surface_remesh_to(surface, spacing, sheet_detail, result, arena, error);
}
