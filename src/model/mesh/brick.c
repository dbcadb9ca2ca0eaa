#include "model/mesh/brick.h"

#include "base/quadrature.h"

#include <assert.h>

enum { MAX_POINTS = BS_MAX_BRICK_ORDER + 1, NEWTON_STEPS = 12 };

/* The rule from -1 to 1, and the slope at point i of the Lagrange polynomial of point j. */
typedef struct {
    double at[MAX_POINTS], weights[MAX_POINTS];
    double slopes[MAX_POINTS][MAX_POINTS];
} LobattoRule;

typedef struct {
    BeadSystem *system;
    const Bricks *bricks;
    LobattoRule rules[3];
    size_t first, counts[3], strides[3];
} BrickGrid;

/* The points are the roots of x P[n] - P[n - 1], whose slope is (n + 1) P[n]. */
static LobattoRule lobatto_rule(size_t order)
{
    assert(order >= 1 && order <= BS_MAX_BRICK_ORDER);
    const double n = (double)order;
    LobattoRule rule = {0};
    double values[MAX_POINTS];
    for (size_t i = 0; i <= order; i++) {
        double x = sin(M_PI * ((double)i / n - 0.5));
        for (int step = 0; step < NEWTON_STEPS; step++) {
            double polynomials[MAX_POINTS];
            bs_legendre(order + 1, x, polynomials, NULL);
            values[i] = polynomials[order];
            x -= (x * values[i] - polynomials[order - 1]) / ((n + 1.0) * values[i]);
        }
        rule.at[i] = x;
        rule.weights[i] = 2.0 / (n * (n + 1.0) * values[i] * values[i]);
    }
    for (size_t i = 0; i <= order; i++) {
        for (size_t j = 0; j <= order; j++) {
            if (j != i) {
                rule.slopes[i][j] = values[i] / (values[j] * (rule.at[i] - rule.at[j]));
                rule.slopes[i][i] -= rule.slopes[i][j];
            }
        }
    }
    return rule;
}

static double coordinate_of(const BrickGrid *grid, size_t a, size_t node)
{
    const BrickAxis axis = grid->bricks->axes[a];
    const size_t index = node / grid->strides[a] % grid->counts[a];
    const double *breaks = axis.breaks + index / axis.order;
    const double share = 0.5 * (1.0 + grid->rules[a].at[index % axis.order]);
    return index % axis.order == 0 ? breaks[0] : breaks[0] + share * (breaks[1] - breaks[0]);
}

/* `places` counts the rule's points along each axis, through all the cells. */
static SolidPoint point_at(const BrickGrid *grid, const size_t places[3])
{
    SolidPoint point = {.nodes = {grid->first}, .count = 4, .volume = 1.0};
    for (size_t a = 0; a < 3; a++) {
        const size_t order = grid->bricks->axes[a].order;
        point.nodes[0] += (places[a] - places[a] / (order + 1)) * grid->strides[a];
    }
    for (size_t a = 0; a < 3; a++) {
        const size_t order = grid->bricks->axes[a].order;
        const size_t own = places[a] % (order + 1);
        const size_t neighbour = own < order ? own + 1 : own - 1;
        point.volume *= grid->rules[a].weights[own];
        for (size_t j = 0; j <= order; j++) {
            const size_t k = j == own ? 0 : j == neighbour ? a + 1 : point.count++;
            assert(k < BS_SOLID_NODES);
            point.nodes[k] = point.nodes[0] + j * grid->strides[a] - own * grid->strides[a];
            point.gradients[k] =
                bs_add_scaled(point.gradients[k], grid->rules[a].slopes[own][j], bs_axis(a));
        }
    }
    return point;
}

static bool add_points(const BrickGrid *grid, const Material *material, Error *error)
{
    BeadSystem *system = grid->system;
    size_t counts[3];
    for (size_t a = 0; a < 3; a++) {
        counts[a] = grid->bricks->axes[a].cells * (grid->bricks->axes[a].order + 1);
    }
    const size_t total = counts[0] * counts[1] * counts[2];
    const Elasticity *law = bs_solid_elasticity(system, material);
    SolidPoint *points = bs_elements_append(system, &bs_solid_element, total);
    for (size_t i = 0; !system->arena.failed && i < total; i++) {
        SolidPoint *point = &points[i];
        *point = point_at(
            grid, (size_t[]){i / counts[2] / counts[1], i / counts[2] % counts[1], i % counts[2]});
        point->elasticity = law;
        bs_solid_point_map(system, point);
        Node *node = &system->nodes[point->nodes[0]];
        node->mass += material->density * point->volume;
        if (!(point->volume > 0.0)) {
            return BS_FAIL(error, BS_BAD_INPUT, "a cell at [%.4g, %.4g, %.4g] m is inside out",
                           node->position.x, node->position.y, node->position.z);
        }
    }
    return bs_arena_ok(&system->arena, error);
}

/* The diagonals point to the middle of the face, so that it keeps the grid's mirror symmetries. */
static void add_face(const BrickGrid *grid, size_t axis, bool upper)
{
    const size_t u = (axis + (upper ? 1 : 2)) % 3;
    const size_t v = 3 - axis - u;
    const size_t rows = grid->counts[u] - 1;
    const size_t columns = grid->counts[v] - 1;
    Panel *panel = BS_APPEND(grid->system, panel, 2 * rows * columns);
    const size_t first = grid->first + (upper ? (grid->counts[axis] - 1) * grid->strides[axis] : 0);
    for (size_t k = 0; panel && k < rows * columns; k++) {
        const size_t low = first + k / columns * grid->strides[u] + k % columns * grid->strides[v];
        const size_t quad[4] = {low, low + grid->strides[u],
                                low + grid->strides[u] + grid->strides[v], low + grid->strides[v]};
        const size_t start = (2 * (k / columns) < rows) != (2 * (k % columns) < columns);
        for (size_t half = 1; half < 3; half++) {
            *panel++ = (Panel){{quad[start], quad[start + half], quad[(start + half + 1) % 4]}};
        }
        const Vec3 area = bs_cross(bs_span(grid->system, quad[0], quad[2]),
                                   bs_span(grid->system, quad[1], quad[3]));
        for (size_t c = 0; c < 4; c++) {
            Node *node = &grid->system->nodes[quad[c]];
            node->area = bs_add_scaled(node->area, 0.125, area);
        }
    }
}

bool bs_solid_add_bricks(BeadSystem *system, const Bricks *bricks, const Material *material,
                         Error *error)
{
    BrickGrid grid = {.system = system, .bricks = bricks, .first = system->node_count};
    size_t total = 1;
    for (size_t a = 3; a-- > 0;) {
        grid.rules[a] = lobatto_rule(bricks->axes[a].order);
        grid.counts[a] = bs_brick_axis_nodes(bricks->axes[a]);
        grid.strides[a] = total;
        total *= grid.counts[a];
    }
    Node *nodes = BS_APPEND(system, node, total);
    if (!nodes) {
        return BS_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < total; i++) {
        const Vec3 at = {coordinate_of(&grid, 0, i), coordinate_of(&grid, 1, i),
                         coordinate_of(&grid, 2, i)};
        nodes[i].position = bricks->map(bricks->context, at);
    }
    for (size_t face = 0; face < 6; face++) {
        add_face(&grid, face / 2, face % 2);
    }
    return add_points(&grid, material, error);
}
