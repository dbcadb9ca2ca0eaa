#include "geometry/remeshing/change.h"

static const Change unchanged = {{1.0, 1.0, 0.0}, {1.0, 1.0, 0.0}, 1.0};

static void lower(double *least, double value)
{
    *least = value < *least ? value : *least;
}

/* Counts a triangle's quality, and returns its normal. */
static Vec3 count_triangle(Shape *shape, Triangle triangle)
{
    lower(&shape->quality, bs_triangle_quality(triangle));
    return bs_triangle_normal(triangle);
}

static void count_edge(Shape *shape, const MeshVertex *from, const MeshVertex *to)
{
    const double length = 2.0 * bs_distance(from->position, to->position) / (from->size + to->size);
    shape->longest = length > shape->longest ? length : shape->longest;
}

static Vec3 normal_across(const HalfEdgeMesh *mesh, size_t edge)
{
    return bs_triangle_normal(bs_edge_triangle(mesh, mesh->edges[edge].twin));
}

/* What lies beside a spoke of a vertex, before and after that vertex moves. */
typedef struct {
    Vec3 before, after; /* normals */
    bool ghost;
    bool sharp; /* the triangle goes, and its outer edge makes the remaining spoke sharp */
} Sector;

/* The triangle of a spoke whose tail moves to `target`. If that is one of its corners it goes,
 * and the triangle across its outer edge takes its place. */
static Sector count_sector(const HalfEdgeMesh *mesh, size_t spoke, const MeshVertex *target,
                           Change *change)
{
    if (!bs_edge_has_face(mesh, spoke)) {
        return (Sector){.ghost = true};
    }
    const size_t outer = bs_edge_next(spoke);
    const bool sharp = mesh->edges[outer].sharp;
    const Vec3 beyond = sharp ? (Vec3){0} : normal_across(mesh, outer);
    Triangle triangle = bs_edge_triangle(mesh, spoke);
    Sector sector = {.before = count_triangle(&change->before, triangle), .after = beyond};
    lower(&change->before.flatness, sharp ? 1.0 : bs_dot(sector.before, beyond));
    if (bs_edge_head(mesh, spoke) == target || bs_edge_apex(mesh, spoke) == target) {
        sector.sharp = sharp;
        return sector;
    }
    triangle.a = target->position;
    sector.after = count_triangle(&change->after, triangle);
    lower(&change->after.flatness, sharp ? 1.0 : bs_dot(sector.after, beyond));
    lower(&change->alignment, bs_dot(sector.before, sector.after));
    count_edge(&change->before, bs_edge_tail(mesh, spoke), bs_edge_head(mesh, spoke));
    count_edge(&change->after, target, bs_edge_head(mesh, spoke));
    return sector;
}

static Change change_of_fan(const HalfEdgeMesh *mesh, const MeshVertex *vertex,
                            const MeshVertex *target)
{
    Change change = unchanged;
    const Sector first = count_sector(mesh, vertex->edge, target, &change);
    Sector last = first;
    BS_EACH_SPOKE (spoke, mesh, vertex) {
        const size_t shared = bs_edge_turn(mesh, spoke);
        const Sector next =
            shared == vertex->edge ? first : count_sector(mesh, shared, target, &change);
        if (!mesh->edges[shared].sharp && !last.ghost && !next.ghost) {
            lower(&change.before.flatness, bs_dot(last.before, next.before));
            if (!last.sharp && !next.sharp && bs_edge_head(mesh, shared) != target) {
                lower(&change.after.flatness, bs_dot(last.after, next.after));
            }
        }
        last = next;
    }
    return change;
}

Change bs_change_of_collapse(const HalfEdgeMesh *mesh, size_t edge)
{
    return change_of_fan(mesh, bs_edge_tail(mesh, edge), bs_edge_head(mesh, edge));
}

Change bs_change_of_move(const HalfEdgeMesh *mesh, const MeshVertex *vertex, Vec3 position)
{
    const MeshVertex moved = {position, .size = vertex->size};
    return change_of_fan(mesh, vertex, &moved);
}

Change bs_change_of_flip(const HalfEdgeMesh *mesh, size_t edge)
{
    Change change = unchanged;
    const size_t halves[2] = {edge, mesh->edges[edge].twin};
    Vec3 before[2], after[2];
    for (size_t i = 0; i < 2; i++) {
        Triangle triangle = bs_edge_triangle(mesh, halves[i]);
        before[i] = count_triangle(&change.before, triangle);
        triangle.b = bs_edge_apex(mesh, halves[1 - i])->position;
        after[i] = count_triangle(&change.after, triangle);
    }
    for (size_t i = 0; i < 2; i++) {
        /* The new triangle at a half-edge's tail has the edge that precedes it. */
        const size_t outer[2] = {bs_edge_previous(halves[i]), bs_edge_next(halves[i])};
        for (size_t j = 0; j < 2; j++) {
            lower(&change.alignment, bs_dot(before[i], after[j]));
            if (!mesh->edges[outer[j]].sharp) {
                const Vec3 beyond = normal_across(mesh, outer[j]);
                lower(&change.before.flatness, bs_dot(before[i], beyond));
                lower(&change.after.flatness, bs_dot(after[(i + j) % 2], beyond));
            }
        }
    }
    lower(&change.before.flatness, bs_dot(before[0], before[1]));
    lower(&change.after.flatness, bs_dot(after[0], after[1]));
    count_edge(&change.before, bs_edge_tail(mesh, edge), bs_edge_head(mesh, edge));
    count_edge(&change.after, bs_edge_apex(mesh, halves[0]), bs_edge_apex(mesh, halves[1]));
    return change;
}
