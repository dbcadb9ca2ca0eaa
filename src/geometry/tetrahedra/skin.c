#include "geometry/tetrahedra/skin.h"

#include "geometry/remeshing/features.h"
#include "geometry/remeshing/sizing.h"
#include "geometry/tetrahedra/crossings.h"
#include "geometry/tetrahedra/walls.h"

/* A quadratic edge that turns through 0.7 radians is within 0.05% of its circle's radius. */
static const Sizing solid_sizing = {
    .turn = 0.7, .smallest = 0.5, .shortest = 0.16, .keeps_walls = true};

static bool find_middles(const HalfEdgeMesh *mesh, const Original *original, Skin *skin,
                         Arena *arena, Error *error)
{
    skin->middles = bs_arena_take(arena, skin->surface.triangle_count, sizeof(Vec3[3]));
    for (size_t e = 0, count = 0; skin->middles && e < mesh->edge_count; e++) {
        if (bs_edge_has_face(mesh, e)) {
            const Vec3 middle = bs_edge_middle(mesh, e);
            const bool straight =
                bs_edge_tail(mesh, e)->displaced || bs_edge_head(mesh, e)->displaced;
            skin->middles[count++ / 3][e % 3] =
                straight ? middle : bs_features_project(mesh, original, e, middle);
        }
    }
    return bs_arena_ok(arena, error);
}

bool bs_skin_create(const Original *original, double spacing, Skin *skin, Arena *arena,
                    Error *error)
{
    HalfEdgeMesh mesh = {0};
    const bool ok = bs_sizing_remesh(&mesh, original, &solid_sizing, spacing, error) &&
                    bs_walls_match(&mesh, original, error) &&
                    bs_crossings_remove(&mesh, original, error) &&
                    bs_half_edges_export(&mesh, &skin->surface, arena, error) &&
                    find_middles(&mesh, original, skin, arena, error);
    bs_half_edges_free(&mesh);
    return ok;
}
