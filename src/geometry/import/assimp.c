#include "geometry/import/assimp.h"

#include "geometry/import/formats.h"
#include "geometry/polygon.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <dlfcn.h>
#include <string.h>

/* The plain name comes with the headers, and so is the version that they describe. The fields that
 * are read here lie at the same offsets in versions 5 and 6. */
static const char *const library_names[] = {
    "libassimp.so",
    "libassimp.so.5",
    "libassimp.so.6",
    "libassimp.dylib",
    "/opt/homebrew/lib/libassimp.dylib",
    "/usr/local/lib/libassimp.dylib",
};

typedef struct {
    __typeof__(aiImportFileFromMemory) *import;
    __typeof__(aiGetErrorString) *last_error;
} Assimp;

static bool load(Assimp *assimp, Error *error)
{
    void *library = NULL;
    for (size_t n = 0; !library && n < BS_COUNT_OF(library_names); n++) {
        library = dlopen(library_names[n], RTLD_LAZY | RTLD_LOCAL);
    }
    void *const symbols[] = {library ? dlsym(library, "aiImportFileFromMemory") : NULL,
                             library ? dlsym(library, "aiGetErrorString") : NULL};
    memcpy((void *)&assimp->import, (const void *)&symbols[0], sizeof(void *));
    memcpy((void *)&assimp->last_error, (const void *)&symbols[1], sizeof(void *));
    return (symbols[0] && symbols[1]) ||
           BS_FAIL(
               error, BS_BAD_INPUT,
               "the Assimp library, which reads meshes, cannot be loaded; run scripts/setup, or "
               "install Debian's libassimp5 or Homebrew's assimp");
}

static size_t count_triangles(const struct aiMesh *mesh)
{
    size_t count = 0;
    for (size_t f = 0; f < mesh->mNumFaces; f++) {
        count += mesh->mFaces[f].mNumIndices > 2 ? mesh->mFaces[f].mNumIndices - 2 : 0;
    }
    return count;
}

/* Assimp's own triangulation silently drops what is left of a polygon when it finds no ear. */
static bool append(const struct aiMesh *mesh, size_t *corners, Surface *surface, Error *error)
{
    const size_t first = surface->point_count;
    for (const struct aiVector3D *v = mesh->mVertices; v < mesh->mVertices + mesh->mNumVertices;
         v++) {
        surface->points[surface->point_count++] = (Vec3){v->x, v->y, v->z};
    }
    for (size_t f = 0; f < mesh->mNumFaces; f++) {
        const struct aiFace *face = &mesh->mFaces[f];
        for (size_t c = 0; face->mNumIndices > 2 && c < face->mNumIndices; c++) {
            if (face->mIndices[c] >= mesh->mNumVertices) {
                return BS_FAIL(error, BS_BAD_INPUT,
                               "face %zu names vertex %u, and there are %u; export the file again",
                               f + 1, face->mIndices[c], mesh->mNumVertices);
            }
            corners[c] = first + face->mIndices[c];
        }
        if (face->mNumIndices > 2) {
            bs_polygon_clip(surface->points, corners, face->mNumIndices,
                            surface->triangles + surface->triangle_count);
            surface->triangle_count += face->mNumIndices - 2;
        }
    }
    return true;
}

bool bs_assimp_read(const char *bytes, size_t size, const char *format, Surface *surface,
                    Arena *arena, Error *error)
{
    Assimp assimp;
    if (!load(&assimp, error)) {
        return false;
    }
    const struct aiScene *scene = assimp.import(bytes, (unsigned)size, 0, format);
    if (!scene) {
        return BS_FAIL(error, BS_BAD_INPUT, "the file is damaged (%.200s); export it again",
                       assimp.last_error());
    }
    size_t points = 0;
    size_t triangles = 0;
    for (size_t m = 0; m < scene->mNumMeshes; m++) {
        points += scene->mMeshes[m]->mNumVertices;
        triangles += count_triangles(scene->mMeshes[m]);
    }
    if (!bs_mesh_check_triangles(triangles, error)) {
        return false;
    }
    *surface = (Surface){.points = BS_NEW(arena, Vec3, points),
                         .triangles = bs_arena_take(arena, triangles, sizeof(size_t[3]))};
    size_t *corners = BS_NEW(arena, size_t, triangles + 2);
    bool ok = bs_arena_ok(arena, error);
    for (size_t m = 0; ok && m < scene->mNumMeshes; m++) {
        ok = append(scene->mMeshes[m], corners, surface, error);
    }
    return ok;
}
