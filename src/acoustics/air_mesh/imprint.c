#include "acoustics/air_mesh/imprint.h"

#include "geometry/triangle_tree.h"

/* A cut passes through a vertex that is nearer to it than this share of the edge being cut. */
static const double least_share = 0.02;

/* A place on an edge, which is its first vertex if `share` is 0. */
typedef struct {
    size_t from, to;
    double share, distance;
} EdgePoint;

bool bs_host_has_vertex(const Host *host, size_t vertex)
{
    BS_EACH_CORNER (corner, host->mesh, vertex) {
        if (bs_corner_body(host->mesh, corner) == host->body) {
            return true;
        }
    }
    return false;
}

static bool is_rim(const Host *host, size_t a, size_t b)
{
    return bs_branched_edge_faces(host->mesh, a, b, host->body) == 1;
}

static Vec3 position_of(const BranchedMesh *mesh, EdgePoint at)
{
    return bs_add_scaled(mesh->vertices[at.from].position, at.share,
                         bs_branched_span(mesh, at.from, at.to));
}

static EdgePoint nearest_on_edge(const BranchedMesh *mesh, size_t from, size_t to, Vec3 point)
{
    const Vec3 along = bs_branched_span(mesh, from, to);
    const double share =
        bs_dot(bs_sub(point, mesh->vertices[from].position), along) / bs_dot(along, along);
    EdgePoint at = {from, to, fmax(0.0, fmin(share, 1.0)), 0.0};
    at.distance = bs_distance(position_of(mesh, at), point);
    return at;
}

/* The end of the edge if that is within `snap`, and otherwise a new vertex in it. */
static size_t vertex_at(BranchedMesh *mesh, EdgePoint at, double snap)
{
    const double length = bs_length(bs_branched_span(mesh, at.from, at.to));
    if (fmin(at.share, 1.0 - at.share) * length <= snap) {
        return at.share < 0.5 ? at.from : at.to;
    }
    const size_t vertex = bs_branched_add_vertex(mesh, position_of(mesh, at));
    if (vertex != BS_NONE) {
        bs_branched_split_edge(mesh, at.from, at.to, vertex);
    }
    return vertex;
}

/* The nearest place on the edges of the host that leave a face's corners and are rims. */
static EdgePoint nearest_on_rim(const Host *host, size_t face, Vec3 point)
{
    const BranchedMesh *mesh = host->mesh;
    EdgePoint best = {.distance = HUGE_VAL};
    for (size_t c = 0; c < 3; c++) {
        const size_t vertex = mesh->faces[face].vertices[c];
        BS_EACH_CORNER (corner, mesh, vertex) {
            for (size_t steps = 1; steps < 3; steps++) {
                const EdgePoint at =
                    nearest_on_edge(mesh, vertex, bs_corner_vertex(mesh, corner, steps), point);
                best = at.distance < best.distance && is_rim(host, at.from, at.to) ? at : best;
            }
        }
    }
    return best;
}

/* The nearest to a point of a face and those that have been split from it, or BS_NONE if none is
 * near. Earlier joins may have moved them by the tolerance. */
static size_t nearest_sibling(const Host *host, size_t face, Vec3 point)
{
    const BranchedMesh *mesh = host->mesh;
    size_t nearest = BS_NONE;
    double least = 2.0 * host->tolerance;
    for (; face != BS_NONE; face = mesh->faces[face].sibling) {
        if (mesh->faces[face].body != BS_NONE) {
            const double distance =
                bs_distance(bs_triangle_nearest(bs_corner_triangle(mesh, 3 * face), point), point);
            nearest = distance < least ? face : nearest;
            least = fmin(distance, least);
        }
    }
    return nearest;
}

bool bs_host_rim_meets(const Host *host, size_t face, Vec3 point, size_t body)
{
    const size_t nearest = nearest_sibling(host, face, point);
    const EdgePoint rim = nearest != BS_NONE ? nearest_on_rim(host, nearest, point)
                                             : (EdgePoint){.distance = HUGE_VAL};
    return rim.distance <= 2.0 * host->tolerance &&
           bs_branched_edge_faces(host->mesh, rim.from, rim.to, body) > 0;
}

size_t bs_imprint_point(const Host *host, size_t face, Vec3 point, double snap)
{
    BranchedMesh *mesh = host->mesh;
    const size_t nearest = nearest_sibling(host, face, point);
    if (nearest == BS_NONE) {
        return BS_NONE;
    }
    const Vec3 foot = bs_triangle_nearest(bs_corner_triangle(mesh, 3 * nearest), point);
    const EdgePoint rim = nearest_on_rim(host, nearest, foot);
    if (rim.distance <= host->tolerance) {
        return vertex_at(mesh, rim, snap);
    }
    EdgePoint side = {.distance = HUGE_VAL};
    for (size_t corner = 3 * nearest; corner < 3 * nearest + 3; corner++) {
        const EdgePoint at = nearest_on_edge(mesh, bs_corner_vertex(mesh, corner, 0),
                                             bs_corner_vertex(mesh, corner, 1), foot);
        side = at.distance < side.distance ? at : side;
    }
    if (side.distance <= snap) {
        return vertex_at(mesh, side, snap);
    }
    const size_t vertex = bs_branched_add_vertex(mesh, foot);
    if (vertex != BS_NONE) {
        bs_branched_split_face(mesh, nearest, vertex);
    }
    return vertex;
}

/* The place on an edge that is nearest to the line through two vertices. Its distance is from that
 * line, over how far along it lies, and is infinite unless it lies between them. */
static EdgePoint crossing(const BranchedMesh *mesh, size_t from, size_t to, size_t a, size_t b)
{
    const Vec3 line = bs_branched_span(mesh, from, to), along = bs_unit(line);
    const Vec3 start = bs_across(bs_branched_span(mesh, from, a), along);
    const Vec3 edge = bs_across(bs_branched_span(mesh, a, b), along);
    const double share = bs_dot(edge, edge) > 0.0 ? -bs_dot(start, edge) / bs_dot(edge, edge) : 0.0;
    EdgePoint at = {a, b, fmax(0.0, fmin(share, 1.0)), HUGE_VAL};
    const Vec3 arm = bs_sub(position_of(mesh, at), mesh->vertices[from].position);
    const double reached = bs_dot(arm, along);
    if (reached > 0.0 && bs_distance(arm, line) < bs_length(line)) {
        at.distance = bs_length(bs_across(arm, along)) / reached;
    }
    return at;
}

/* Where a cut from one vertex towards another next meets an edge. It follows a rim if it can. */
static EdgePoint next_crossing(const Host *host, size_t from, size_t to)
{
    const BranchedMesh *mesh = host->mesh;
    EdgePoint best = {.distance = HUGE_VAL};
    BS_EACH_CORNER (corner, mesh, from) {
        if (bs_corner_body(mesh, corner) != host->body) {
            continue;
        }
        const size_t ends[2] = {bs_corner_vertex(mesh, corner, 1),
                                bs_corner_vertex(mesh, corner, 2)};
        for (size_t i = 0; i < 2; i++) {
            const EdgePoint at = nearest_on_edge(mesh, from, to, mesh->vertices[ends[i]].position);
            if (at.share > 0.0 && at.share < 1.0 && at.distance <= host->tolerance &&
                bs_length(bs_branched_span(mesh, ends[i], to)) <
                    bs_length(bs_branched_span(mesh, from, to)) &&
                is_rim(host, from, ends[i])) {
                return (EdgePoint){ends[i], ends[1 - i], 0.0, 0.0};
            }
        }
        const EdgePoint at = crossing(mesh, from, to, ends[0], ends[1]);
        best = at.distance < best.distance ? at : best;
    }
    return best;
}

void bs_imprint_edge(const Host *host, size_t from, size_t to)
{
    BranchedMesh *mesh = host->mesh;
    for (size_t steps = mesh->face_count;
         steps > 0 && bs_branched_edge_faces(mesh, from, to, host->body) == 0; steps--) {
        const EdgePoint at = next_crossing(host, from, to);
        if (isinf(at.distance)) {
            return;
        }
        const double length = fmin(bs_length(bs_branched_span(mesh, at.from, at.to)),
                                   bs_length(bs_branched_span(mesh, from, to)));
        const size_t vertex = vertex_at(mesh, at, least_share * length);
        if (vertex == BS_NONE) {
            return;
        }
        bs_branched_split_edge(mesh, from, to, vertex);
        from = vertex;
    }
}
