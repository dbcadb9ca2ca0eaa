#include "report/page/wall_mesh.h"

#include "geometry/import/mending.h"
#include "geometry/remeshing/remesh.h"

/* The surface with at most `most` triangles, or with none if it has no such mesh. */
static Surface thinned(const Surface *surface, size_t most, Arena *arena)
{
    if (surface->triangle_count <= most && surface->point_count <= most) {
        return *surface;
    }
    double area = 0.0;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        area += bs_length(bs_surface_triangle_area(surface, t));
    }
    Surface coarse;
    Error ignored;
    const bool made =
        bs_surface_remesh(surface, 3.0 * sqrt(area / (double)most), &coarse, arena, &ignored);
    return made && coarse.triangle_count <= most && coarse.point_count <= most ? coarse
                                                                               : (Surface){0};
}

bool bs_wall_mesh_write(const DisplayMesh *mesh, const BeadSystem *system, Page *page, Error *error)
{
    Arena scratch = {0};
    float *points = BS_NEW(&scratch, float, (size_t)3 * BS_DISPLAY_CELLS);
    uint16_t *corners = BS_NEW(&scratch, uint16_t, (size_t)3 * BS_DISPLAY_CELLS);
    size_t point_count = 0;
    size_t corner_count = 0;
    for (size_t w = 0; w < system->wall_count && !scratch.failed; w++) {
        const Surface drawn =
            thinned(&system->walls[w].surface, BS_DISPLAY_CELLS / system->wall_count, &scratch);
        for (size_t k = 0; k < 3 * drawn.triangle_count; k++) {
            corners[corner_count++] = (uint16_t)(point_count + drawn.triangles[k / 3][k % 3]);
        }
        for (size_t k = 0; k < 3 * drawn.point_count; k++) {
            points[3 * point_count + k] =
                (float)bs_component(bs_sub(drawn.points[k / 3], mesh->origin), k % 3);
        }
        point_count += drawn.point_count;
    }
    const bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        bs_page_write_array(page, "wall_points", points, 3 * point_count * sizeof(float));
        bs_page_write_array(page, "wall_triangles", corners, corner_count * sizeof(uint16_t));
    }
    bs_arena_free(&scratch);
    return ok;
}
