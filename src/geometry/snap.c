#include "geometry/snap.h"

#include <stdlib.h>
#include <string.h>

/* The share of its area or volume that a cell must keep. */
static const double least_kept = 0.35;

/* A direction leaves the body's shape if the squares of its parts along a point's normals sum to
 * more than this. */
static const double most_across = 0.25;

/* The corners of a cell but one, in rising order. */
typedef struct {
    size_t points[3];
    size_t cell;
} Face;

/* The sum of n n' over the normals of the body's boundary at a point. */
typedef struct {
    Vec3 rows[3];
} Normals;

static int compare_faces(const void *left, const void *right)
{
    const Face *a = left;
    const Face *b = right;
    size_t i = 0;
    for (; i < 2 && a->points[i] == b->points[i]; i++) {
    }
    return (a->points[i] > b->points[i]) - (a->points[i] < b->points[i]);
}

static const size_t *cell_at(const Simplices *mesh, size_t cell)
{
    return mesh->cells + cell * mesh->stride;
}

static Face face_of(const Simplices *mesh, size_t cell, size_t omitted)
{
    Face face = {.cell = cell};
    for (size_t c = 1; c < mesh->corners; c++) {
        const size_t point = cell_at(mesh, cell)[(omitted + c) % mesh->corners];
        size_t i = c - 1;
        for (; i > 0 && face.points[i - 1] > point; i--) {
            face.points[i] = face.points[i - 1];
        }
        face.points[i] = point;
    }
    return face;
}

/* A triangle's area times its normal, or a tetrahedron's volume along x; up to a constant. */
static Vec3 measure(const Simplices *mesh, const size_t *corners, const Vec3 *moves)
{
    Vec3 at[4] = {{0}};
    for (size_t c = 0; c < mesh->corners; c++) {
        at[c] = bs_add(mesh->points[corners[c]], moves ? moves[corners[c]] : (Vec3){0});
    }
    const Vec3 area = bs_cross(bs_sub(at[1], at[0]), bs_sub(at[2], at[0]));
    return mesh->corners == 3 ? area : (Vec3){bs_dot(area, bs_sub(at[3], at[0])), 0.0, 0.0};
}

static void add_normal(Normals *normals, const size_t *points, size_t count, Vec3 normal)
{
    normal = bs_unit(normal);
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            Vec3 *row = &normals[points[i]].rows[axis];
            *row = bs_add_scaled(*row, bs_component(normal, axis), normal);
        }
    }
}

/* A face of only one cell is on the boundary: it is a solid's surface, or a sheet's rim. */
static void find_normals(const Simplices *mesh, Face *faces, Normals *normals)
{
    const size_t count = mesh->corners * mesh->cell_count;
    for (size_t f = 0; f < count; f++) {
        faces[f] = face_of(mesh, f / mesh->corners, f % mesh->corners);
    }
    qsort(faces, count, sizeof(*faces), compare_faces);
    for (const Face *face = faces; face < faces + count; face++) {
        if ((face > faces && compare_faces(face, face - 1) == 0) ||
            (face + 1 < faces + count && compare_faces(face, face + 1) == 0)) {
            continue;
        }
        const Vec3 start = mesh->points[face->points[0]];
        const Vec3 other = mesh->corners == 3 ? measure(mesh, cell_at(mesh, face->cell), NULL)
                                              : bs_sub(mesh->points[face->points[2]], start);
        add_normal(normals, face->points, mesh->corners - 1,
                   bs_cross(bs_sub(mesh->points[face->points[1]], start), other));
    }
    for (size_t cell = 0; mesh->corners == 3 && cell < mesh->cell_count; cell++) {
        add_normal(normals, cell_at(mesh, cell), 3, measure(mesh, cell_at(mesh, cell), NULL));
    }
}

static bool keeps_shape(const Normals *normals, Vec3 edge)
{
    const Vec3 pushed = {bs_dot(normals->rows[0], edge), bs_dot(normals->rows[1], edge),
                         bs_dot(normals->rows[2], edge)};
    return bs_dot(pushed, edge) < most_across * bs_dot(edge, edge);
}

/* The share of an edge at which it first meets a face of the box; infinite if it never does. */
static double crossing(Box box, Vec3 from, Vec3 edge)
{
    double enters = -HUGE_VAL;
    double leaves = HUGE_VAL;
    for (size_t axis = 0; axis < 3; axis++) {
        const double low = bs_component(bs_sub(box.low, from), axis);
        const double high = bs_component(bs_sub(box.high, from), axis);
        const double step = bs_component(edge, axis);
        if (fabs(step) > 1e-9 * bs_length(edge)) {
            enters = fmax(enters, fmin(low / step, high / step));
            leaves = fmin(leaves, fmax(low / step, high / step));
        } else if (fmax(low, -high) > 1e-6 * bs_length(edge)) {
            return HUGE_VAL;
        }
    }
    return enters > leaves || leaves < -1e-6 ? HUGE_VAL : enters > 1e-6 ? enters : leaves;
}

static void choose_moves(const Simplices *mesh, Box box, const Normals *normals, Vec3 *moves)
{
    for (size_t pair = 0; pair < mesh->cell_count * mesh->corners * mesh->corners; pair++) {
        const size_t *corners = cell_at(mesh, pair / mesh->corners / mesh->corners);
        const size_t from = corners[pair / mesh->corners % mesh->corners];
        const Vec3 edge = bs_sub(mesh->points[corners[pair % mesh->corners]], mesh->points[from]);
        const double share =
            keeps_shape(&normals[from], edge) ? crossing(box, mesh->points[from], edge) : HUGE_VAL;
        const double so_far = bs_length(moves[from]);
        if (share <= 0.5 && (so_far == 0.0 || share * bs_length(edge) < so_far)) {
            moves[from] = bs_scale(share, edge);
        }
    }
}

/* In each cell that would shrink too much, cancels the longest move. False if there was none. */
static bool cancel_moves(const Simplices *mesh, Vec3 *moves)
{
    bool cancelled = false;
    for (size_t cell = 0; cell < mesh->cell_count; cell++) {
        const size_t *corners = cell_at(mesh, cell);
        const Vec3 before = measure(mesh, corners, NULL);
        if (bs_dot(measure(mesh, corners, moves), before) < least_kept * bs_dot(before, before)) {
            Vec3 *longest = &moves[corners[0]];
            for (size_t c = 1; c < mesh->corners; c++) {
                Vec3 *move = &moves[corners[c]];
                longest = bs_length(*move) > bs_length(*longest) ? move : longest;
            }
            *longest = (Vec3){0};
            cancelled = true;
        }
    }
    return cancelled;
}

bool bs_snap_to_box(const Simplices *mesh, Box box, Error *error)
{
    Arena scratch = {0};
    Face *faces = BS_NEW(&scratch, Face, mesh->corners * mesh->cell_count);
    Normals *normals = BS_NEW(&scratch, Normals, mesh->point_count);
    Vec3 *moves = BS_NEW(&scratch, Vec3, mesh->point_count);
    const bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        find_normals(mesh, faces, normals);
        choose_moves(mesh, box, normals, moves);
        while (cancel_moves(mesh, moves)) {
        }
        for (size_t p = 0; p < mesh->point_count; p++) {
            mesh->points[p] = bs_add(mesh->points[p], moves[p]);
        }
    }
    bs_arena_free(&scratch);
    return ok;
}
