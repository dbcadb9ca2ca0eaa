#include "geometry/import/objects.h"

#include "geometry/import/fragments.h"
#include "geometry/triangle_tree.h"

#include <stdio.h>
#include <stdlib.h>

/* Faces that are within this many tolerances of each other touch. */
static const double touching_tolerances = 2.0;

/* A unit vector that no modeller's faces or edges lie along. */
static const Vec3 ray = {0.5377396, 0.3178913, 0.7808849};

typedef struct {
    const Surface *surface;
    Pieces pieces;
    TriangleTree tree;
    bool *cavities; /* for each piece */
    double touching;
} Objects;

typedef struct {
    const Objects *objects;
    size_t piece;
    Fragments *fragments; /* of one of its triangles */
} Query;

static bool is_of_piece(const void *context, size_t triangle)
{
    const Query *query = context;
    return query->objects->pieces.of[triangle] == query->piece;
}

/* From inside a piece, a ray first meets the back of a triangle. */
static bool holds(const Objects *objects, size_t piece, Vec3 point)
{
    if (!bs_box_holds(objects->pieces.items[piece].box, point)) {
        return false;
    }
    const TreeHit hit = bs_tree_cast(&objects->tree, point, ray, HUGE_VAL,
                                     (TriangleFilter){is_of_piece, &(Query){objects, piece, NULL}});
    return hit.triangle != BS_NONE &&
           bs_dot(bs_surface_triangle_area(objects->surface, hit.triangle), ray) > 0.0;
}

static bool encloses(const Objects *objects, size_t outer, const Piece *inner)
{
    bool inside = true;
    for (size_t i = 0; inside && i < 3 * inner->count; i++) {
        const size_t triangle = inner->triangles[i / 3];
        const Vec3 normal = bs_unit(bs_surface_triangle_area(objects->surface, triangle));
        const Vec3 corner = bs_side_point(objects->surface, 3 * triangle, i % 3);
        inside = holds(objects, outer, bs_add_scaled(corner, objects->touching, normal));
    }
    return inside;
}

static bool survey(Mending *mending, Objects *objects)
{
    *objects = (Objects){.surface = &mending->surface,
                         .touching = touching_tolerances * mending->tolerance};
    if (!bs_mending_pieces(mending, &objects->pieces)) {
        return false;
    }
    const size_t count = objects->pieces.count;
    objects->cavities = BS_NEW(&mending->scratch, bool, count);
    const bool nests = mending->solid && count > 1;
    if (!objects->cavities ||
        (nests && !bs_tree_build(&objects->tree, objects->surface, &mending->scratch))) {
        return BS_FAIL_MEMORY(mending->error);
    }
    for (size_t inner = 0; nests && inner < count; inner++) {
        for (size_t outer = 0; outer < count; outer++) {
            objects->cavities[inner] ^=
                outer != inner && encloses(objects, outer, &objects->pieces.items[inner]);
        }
    }
    return true;
}

bool bs_objects_nest(Mending *mending)
{
    Objects objects;
    if (!survey(mending, &objects)) {
        return false;
    }
    double least = HUGE_VAL;
    for (size_t p = 0; p < objects.pieces.count; p++) {
        const Piece *piece = &objects.pieces.items[p];
        for (size_t i = 0; objects.cavities[p] && i < piece->count; i++) {
            bs_surface_flip(&mending->surface, piece->triangles[i]);
        }
        mending->report.bodies += !objects.cavities[p];
        if (!objects.cavities[p] && piece->area < least) {
            least = piece->area;
            mending->report.body = bs_side_middle(&mending->surface, 3 * piece->triangles[0]);
        }
    }
    return true;
}

/* It accepts none, so that the search offers every triangle near by. */
static bool cut_by(const void *context, size_t triangle)
{
    const Query *query = context;
    if (!is_of_piece(query, triangle)) {
        bs_fragments_cut(query->fragments, bs_surface_triangle(query->objects->surface, triangle));
    }
    return false;
}

/* Whether a point of a piece's face has material on just one side. Where two pieces' faces are
 * flush, the earlier piece's is kept. */
static bool is_exposed(const Objects *objects, size_t piece, Vec3 point, Vec3 normal)
{
    const Vec3 before = bs_add_scaled(point, objects->touching, normal);
    const Vec3 behind = bs_add_scaled(point, -objects->touching, normal);
    int depth = objects->cavities[piece] ? -1 : 0;
    for (size_t other = 0; other < objects->pieces.count; other++) {
        if (other != piece &&
            (holds(objects, other, before) || (other < piece && holds(objects, other, behind)))) {
            depth += objects->cavities[other] ? -1 : 1;
        }
    }
    return depth == 0;
}

/* Writes the corners of the exposed parts of a triangle, and returns whether any was buried. */
static bool write_exposed(const Objects *objects, size_t triangle, Fragments *fragments, FILE *out)
{
    const size_t piece = objects->pieces.of[triangle];
    const Triangle whole = bs_surface_triangle(objects->surface, triangle);
    const Box near = bs_box_widened(bs_box_round((const Vec3[]){whole.a, whole.b, whole.c}, 3),
                                    objects->touching);
    bs_fragments_start(fragments, whole, objects->touching);
    bs_tree_find(&objects->tree, (Triangle){near.low, near.high, near.low},
                 (TriangleFilter){cut_by, &(Query){objects, piece, fragments}});
    bool buried = false;
    for (const Fragment *f = fragments->items; f < fragments->items + fragments->count; f++) {
        const bool exposed = is_exposed(objects, piece, bs_fragment_centre(f), fragments->normal);
        for (size_t c = 2; exposed && c < f->count; c++) {
            fwrite((const Vec3[]){f->corners[0], f->corners[c - 1], f->corners[c]}, sizeof(Vec3), 3,
                   out);
        }
        buried = buried || !exposed;
    }
    return buried;
}

static bool replace_surface(Mending *mending, const char *corners, size_t size)
{
    Surface *surface = &mending->surface;
    const size_t count = size / sizeof(Vec3);
    *surface =
        (Surface){bs_arena_copy(mending->arena, corners, count, 0, sizeof(Vec3)),
                  bs_arena_take(mending->arena, count / 3, sizeof(size_t[3])), count, count / 3};
    for (size_t side = 0; surface->triangles && side < count; side++) {
        surface->triangles[side / 3][side % 3] = side;
    }
    return bs_arena_ok(mending->arena, mending->error);
}

bool bs_objects_unite(Mending *mending)
{
    Objects objects;
    if (!survey(mending, &objects)) {
        return false;
    }
    if (objects.pieces.count == 1) {
        return true;
    }
    char *corners = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&corners, &size);
    if (!out) {
        return BS_FAIL_MEMORY(mending->error);
    }
    Fragments fragments = {.arena = &mending->scratch};
    for (size_t t = 0; t < mending->surface.triangle_count; t++) {
        mending->united |= write_exposed(&objects, t, &fragments, out);
    }
    const bool written = !ferror(out);
    const bool ok = ((fclose(out) == 0 && written) || BS_FAIL_MEMORY(mending->error)) &&
                    bs_arena_ok(&mending->scratch, mending->error) &&
                    (!mending->united || replace_surface(mending, corners, size));
    free(corners);
    return ok;
}
