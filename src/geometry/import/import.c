#include "geometry/import/import.h"

#include "base/infile.h"
#include "base/isolation.h"
#include "geometry/import/assimp.h"
#include "geometry/import/formats.h"
#include "geometry/import/mend.h"

#include <stdlib.h>
#include <string.h>

/* A file at the limit of size takes under a fifth of this. */
enum { CPU_SECONDS = 60 };

typedef struct {
    const char *path;
    bool solid;
} Request;

/* The points and then the triangles follow it. */
typedef struct {
    MendReport report;
    size_t point_count, triangle_count;
} Reply;

static bool read_triangles(const char *path, Surface *surface, Arena *arena, Error *error)
{
    Contents contents;
    char *plain = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&plain, &size);
    if (!out) {
        return BS_FAIL_MEMORY(error);
    }
    const char *format = bs_infile_read_up_to(path, "a mesh", BS_MAX_MESH_BYTES, &contents, error)
                             ? bs_mesh_format_rewrite(contents.bytes, contents.size, out, error)
                             : NULL;
    free(contents.bytes);
    const bool written = !ferror(out);
    const bool ok = ((fclose(out) == 0 && written) || BS_FAIL_MEMORY(error)) && format &&
                    bs_assimp_read(plain, size, format, surface, arena, error);
    free(plain);
    return ok;
}

static bool import(const void *context, FILE *out, Error *error)
{
    const Request *request = context;
    Arena arena = {0};
    Surface surface;
    MendReport report;
    const bool ok = read_triangles(request->path, &surface, &arena, error) &&
                    bs_surface_mend(&surface, request->solid, &report, &arena, error);
    if (ok) {
        fwrite(&(Reply){report, surface.point_count, surface.triangle_count}, sizeof(Reply), 1,
               out);
        fwrite(surface.points, sizeof(*surface.points), surface.point_count, out);
        fwrite(surface.triangles, sizeof(*surface.triangles), surface.triangle_count, out);
    }
    bs_arena_free(&arena);
    return ok;
}

bool bs_surface_import(const char *path, bool solid, Surface *surface, MendReport *report,
                       Arena *arena, Error *error)
{
    const IsolatedWork work = {"the mesh reader", "the file may be damaged, so export it again",
                               CPU_SECONDS, &(Request){path, solid}, import};
    size_t size = 0;
    Reply *reply = bs_isolation_run(&work, &size, arena, error);
    if (!reply) {
        return false;
    }
    Vec3 *points = (Vec3 *)(reply + 1);
    *surface = (Surface){points, (size_t(*)[3])(points + reply->point_count), reply->point_count,
                         reply->triangle_count};
    *report = reply->report;
    return true;
}
