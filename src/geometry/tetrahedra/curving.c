#include "geometry/tetrahedra/curving.h"

enum { SAMPLES = 20, SWEEPS = 12 };

static const size_t edge_corners[6][2] = {{0, 1}, {1, 2}, {0, 2}, {0, 3}, {1, 3}, {2, 3}};

/* The samples keep this far from the faces, in barycentric coordinates. Where two faces of a cell
 * lie on one smooth surface, the Jacobian rightly falls to zero on the edge between them. */
static const double sample_margin = 0.07;

/* Inner edges bend to raise the Jacobian to this fraction of the straight cell's. */
static const double wanted_jacobian = 0.6;

/* The cost of bending an inner edge by its own length, against a sample's squared shortfall. */
static const double bending_cost = 10.0;

typedef struct {
    size_t ends[2];
    size_t next; /* the next edge that has the same lesser end */
    Vec3 bend;   /* of its middle, away from its chord's */
    bool on_boundary;
    size_t first_use; /* 6 * cell + the edge's place in it */
} CellEdge;

typedef struct {
    Tetrahedra *mesh;
    size_t corner_count, edge_count;
    CellEdge *edges;
    size_t *first_edge; /* of each corner */
    size_t *next_use;
    double *least;           /* each cell's least Jacobian, over the straight cell's */
    Vec3 slopes[SAMPLES][6]; /* of each middle's shape function, in the cell's own coordinates */
} Curving;

static void find_slopes(Curving *curving)
{
    const Vec3 gradients[4] = {{-1, -1, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    size_t sample = 0;
    for (unsigned code = 0; code < 64; code++) {
        const unsigned i = code % 4, j = code / 4 % 4, k = code / 16;
        if (i + j + k <= 3) {
            const double step = (1.0 - 4.0 * sample_margin) / 3.0;
            const double weights[4] = {sample_margin + (3 - i - j - k) * step,
                                       sample_margin + i * step, sample_margin + j * step,
                                       sample_margin + k * step};
            for (size_t e = 0; e < 6; e++) {
                const size_t a = edge_corners[e][0], b = edge_corners[e][1];
                curving->slopes[sample][e] = bs_add_scaled(bs_scale(4.0 * weights[a], gradients[b]),
                                                           4.0 * weights[b], gradients[a]);
            }
            sample++;
        }
    }
}

static size_t find_edge(const Curving *curving, size_t a, size_t b)
{
    size_t edge = curving->first_edge[a < b ? a : b];
    while (edge != BS_NONE && curving->edges[edge].ends[1] != (a < b ? b : a)) {
        edge = curving->edges[edge].next;
    }
    return edge;
}

static void number_edges(Curving *curving)
{
    for (size_t i = 0; i < curving->corner_count; i++) {
        curving->first_edge[i] = BS_NONE;
    }
    for (size_t use = 0; use < 6 * curving->mesh->cell_count; use++) {
        size_t *cell = curving->mesh->cells[use / 6];
        const size_t a = cell[edge_corners[use % 6][0]], b = cell[edge_corners[use % 6][1]];
        size_t edge = find_edge(curving, a, b);
        if (edge == BS_NONE) {
            const size_t lesser = a < b ? a : b;
            edge = curving->edge_count++;
            curving->edges[edge] = (CellEdge){
                {lesser, a + b - lesser}, curving->first_edge[lesser], .first_use = BS_NONE};
            curving->first_edge[lesser] = edge;
        }
        curving->next_use[use] = curving->edges[edge].first_use;
        curving->edges[edge].first_use = use;
        cell[4 + use % 6] = curving->corner_count + edge;
    }
}

static Vec3 chord_middle(const Curving *curving, const CellEdge *edge)
{
    return bs_midpoint(curving->mesh->points[edge->ends[0]], curving->mesh->points[edge->ends[1]]);
}

static void bend_boundary(Curving *curving, const Skin *skin)
{
    for (size_t side = 0; side < 3 * skin->surface.triangle_count; side++) {
        const size_t *corners = skin->surface.triangles[side / 3];
        const size_t found = find_edge(curving, corners[side % 3], corners[(side + 1) % 3]);
        if (found != BS_NONE) {
            CellEdge *edge = &curving->edges[found];
            edge->on_boundary = true;
            edge->bend = bs_sub(skin->middles[side / 3][side % 3], chord_middle(curving, edge));
        }
    }
}

static CellEdge *edge_of(const Curving *curving, size_t cell, size_t place)
{
    return &curving->edges[curving->mesh->cells[cell][4 + place] - curving->corner_count];
}

/* An inner edge that runs along a thin wall takes the mean bend of the boundary's edges beside it,
 * which are those that share one of its ends and come near to the other. */
static void follow_boundary(const Curving *curving, CellEdge *edge)
{
    const Vec3 *points = curving->mesh->points;
    const Vec3 middle = chord_middle(curving, edge);
    const double reach = 0.3 * bs_distance(points[edge->ends[0]], points[edge->ends[1]]);
    Vec3 sum = {0};
    double count = 0.0;
    for (size_t use = edge->first_use; use != BS_NONE; use = curving->next_use[use]) {
        for (size_t place = 0; place < 6; place++) {
            const CellEdge *other = edge_of(curving, use / 6, place);
            if (other->on_boundary && bs_distance(chord_middle(curving, other), middle) < reach) {
                sum = bs_add(sum, other->bend);
                count++;
            }
        }
    }
    edge->bend = count > 0.0 ? bs_scale(1.0 / count, sum) : sum;
}

/* The Jacobian at a sample, over the straight cell's, and its gradient in one edge's bend. */
static double jacobian(const Curving *curving, size_t cell, size_t sample, size_t place,
                       Vec3 *gradient)
{
    const Vec3 *points = curving->mesh->points, *slopes = curving->slopes[sample];
    const size_t *corners = curving->mesh->cells[cell];
    Vec3 u = bs_sub(points[corners[1]], points[corners[0]]);
    Vec3 v = bs_sub(points[corners[2]], points[corners[0]]);
    Vec3 w = bs_sub(points[corners[3]], points[corners[0]]);
    const double straight = bs_dot(bs_cross(u, v), w);
    for (size_t e = 0; e < 6; e++) {
        const Vec3 bend = edge_of(curving, cell, e)->bend;
        u = bs_add_scaled(u, slopes[e].x, bend);
        v = bs_add_scaled(v, slopes[e].y, bend);
        w = bs_add_scaled(w, slopes[e].z, bend);
    }
    if (gradient) {
        const Vec3 slope = bs_scale(1.0 / straight, slopes[place]);
        *gradient = bs_add_scaled(bs_scale(slope.x, bs_cross(v, w)), slope.y, bs_cross(w, u));
        *gradient = bs_add_scaled(*gradient, slope.z, bs_cross(u, v));
    }
    return bs_dot(bs_cross(u, v), w) / straight;
}

static double least_jacobian(const Curving *curving, size_t cell)
{
    double least = INFINITY;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        least = fmin(least, jacobian(curving, cell, sample, 0, NULL));
    }
    return least;
}

static bool is_squeezed(const Curving *curving, const CellEdge *edge)
{
    for (size_t use = edge->first_use; use != BS_NONE; use = curving->next_use[use]) {
        if (curving->least[use / 6] < 0.8 * wanted_jacobian) {
            return true;
        }
    }
    return false;
}

/* One Gauss-Newton step on the squared shortfalls of the cells round an edge. */
static void make_room(const Curving *curving, CellEdge *edge)
{
    const Vec3 *points = curving->mesh->points;
    const Vec3 chord = bs_sub(points[edge->ends[1]], points[edge->ends[0]]);
    const double cost = bending_cost / bs_dot(chord, chord);
    Vec3 rows[3] = {{cost, 0, 0}, {0, cost, 0}, {0, 0, cost}};
    Vec3 pull = bs_scale(-cost, edge->bend);
    for (size_t use = edge->first_use; use != BS_NONE; use = curving->next_use[use]) {
        for (size_t sample = 0; sample < SAMPLES; sample++) {
            Vec3 gradient;
            const double shortfall =
                wanted_jacobian - jacobian(curving, use / 6, sample, use % 6, &gradient);
            /* The samples that are high enough restrain the step a little. */
            const double weight = shortfall > 0.0 ? 1.0 : 0.05;
            pull = bs_add_scaled(pull, fmax(shortfall, 0.0), gradient);
            for (size_t i = 0; i < 3; i++) {
                rows[i] = bs_add_scaled(rows[i], weight * bs_component(gradient, i), gradient);
            }
        }
    }
    const Vec3 minors[3] = {bs_cross(rows[1], rows[2]), bs_cross(rows[2], rows[0]),
                            bs_cross(rows[0], rows[1])};
    const Vec3 step = {bs_dot(minors[0], pull), bs_dot(minors[1], pull), bs_dot(minors[2], pull)};
    const double determinant = bs_dot(rows[0], minors[0]);
    if (determinant > 0.0) {
        edge->bend =
            bs_limit(bs_add_scaled(edge->bend, 1.0 / determinant, step), 0.25 * bs_length(chord));
    }
}

static void bend_inside(Curving *curving)
{
    for (size_t i = 0; i < curving->edge_count; i++) {
        if (!curving->edges[i].on_boundary) {
            follow_boundary(curving, &curving->edges[i]);
        }
    }
    for (size_t sweep = 0; sweep < SWEEPS; sweep++) {
        for (size_t cell = 0; cell < curving->mesh->cell_count; cell++) {
            curving->least[cell] = least_jacobian(curving, cell);
        }
        for (CellEdge *edge = curving->edges; edge < curving->edges + curving->edge_count; edge++) {
            if (!edge->on_boundary && is_squeezed(curving, edge)) {
                make_room(curving, edge);
            }
        }
    }
}

/* A bend that has shrunk to next to nothing becomes nothing, so this ends. */
static void straighten(Curving *curving)
{
    const Vec3 *points = curving->mesh->points;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t cell = 0; cell < curving->mesh->cell_count; cell++) {
            const bool thin = least_jacobian(curving, cell) < BS_LEAST_JACOBIAN;
            for (size_t place = 0; thin && place < 6; place++) {
                CellEdge *edge = edge_of(curving, cell, place);
                const double chord = bs_distance(points[edge->ends[0]], points[edge->ends[1]]);
                edge->bend = bs_scale(bs_length(edge->bend) > 1e-3 * chord ? 0.8 : 0.0, edge->bend);
                changed = true;
            }
        }
    }
}

bool bs_curving_apply(const Tetrahedra *linear, const Skin *skin, Tetrahedra *result, Arena *arena,
                      Error *error)
{
    const size_t cells = linear->cell_count, corners = linear->point_count;
    *result = *linear;
    result->cells = bs_arena_copy(arena, linear->cells, cells, 0, sizeof(*linear->cells));
    Arena scratch = {0};
    Curving curving = {
        .mesh = result,
        .corner_count = corners,
        .edges = BS_NEW(&scratch, CellEdge, 6 * cells),
        .first_edge = BS_NEW(&scratch, size_t, corners),
        .next_use = BS_NEW(&scratch, size_t, 6 * cells),
        .least = BS_NEW(&scratch, double, cells),
    };
    bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error);
    if (ok) {
        find_slopes(&curving);
        number_edges(&curving);
        bend_boundary(&curving, skin);
        bend_inside(&curving);
        straighten(&curving);
        result->points =
            bs_arena_copy(arena, linear->points, corners, curving.edge_count, sizeof(Vec3));
        ok = bs_arena_ok(arena, error);
    }
    for (size_t i = 0; ok && i < curving.edge_count; i++) {
        const CellEdge *edge = &curving.edges[i];
        result->points[result->point_count++] = bs_add(chord_middle(&curving, edge), edge->bend);
    }
    bs_arena_free(&scratch);
    return ok;
}
