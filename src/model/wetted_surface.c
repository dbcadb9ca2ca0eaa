#include "model/wetted_surface.h"

#include <stdlib.h>

static size_t lower_end(const WettedEdge *edge)
{
    return edge->ends[edge->ends[1] < edge->ends[0]];
}

static size_t higher_end(const WettedEdge *edge)
{
    return edge->ends[edge->ends[1] > edge->ends[0]];
}

static int compare_edges(const void *left, const void *right)
{
    const WettedEdge *a = left;
    const WettedEdge *b = right;
    if (lower_end(a) != lower_end(b)) {
        return lower_end(a) < lower_end(b) ? -1 : 1;
    }
    if (higher_end(a) != higher_end(b)) {
        return higher_end(a) < higher_end(b) ? -1 : 1;
    }
    return (a->panels[0] > b->panels[0]) - (a->panels[0] < b->panels[0]);
}

static void add_panel(WettedSurface *wetted, const size_t corners[3])
{
    const Node *nodes = wetted->system->nodes;
    const Vec3 first = bs_span(wetted->system, corners[0], corners[1]);
    const Vec3 second = bs_span(wetted->system, corners[0], corners[2]);
    const Vec3 twice = bs_cross(first, second);
    const double area = 0.5 * bs_length(twice);
    if (!(area > 0.0)) {
        return;
    }
    const double base = bs_length(first);
    const double across = 0.5 * base / sqrt(area);
    for (size_t c = 0; c < 3; c++) {
        const size_t next = corners[(c + 1) % 3];
        const Vec3 side = bs_span(wetted->system, corners[c], next);
        wetted->edges[wetted->edge_count++] =
            (WettedEdge){{corners[c], next},
                         {wetted->panel_count, BS_NONE},
                         bs_add_scaled(nodes[corners[c]].position, 0.5, side),
                         bs_length(side)};
    }
    wetted->panels[wetted->panel_count++] =
        (WettedPanel){corners,
                      bs_add_scaled(nodes[corners[0]].position, 1.0 / 3.0, bs_add(first, second)),
                      bs_unit(twice),
                      area,
                      {sqrt(area) / base, -across * bs_dot(first, second) / (base * base), across}};
    wetted->area += area;
}

static void join_edges(WettedSurface *wetted)
{
    qsort(wetted->edges, wetted->edge_count, sizeof(WettedEdge), compare_edges);
    WettedEdge *last = wetted->edges;
    for (const WettedEdge *edge = last + 1; edge < wetted->edges + wetted->edge_count; edge++) {
        if (lower_end(edge) == lower_end(last) && higher_end(edge) == higher_end(last)) {
            last->panels[1] = edge->panels[0];
        } else {
            *++last = *edge;
        }
    }
    wetted->edge_count = (size_t)(last + 1 - wetted->edges);
}

static double radius_of(const WettedSurface *wetted)
{
    const Node *nodes = wetted->system->nodes;
    Vec3 centre = {0};
    for (const WettedPanel *panel = wetted->panels; panel < wetted->panels + wetted->panel_count;
         panel++) {
        centre = bs_add_scaled(centre, panel->area / wetted->area, panel->centre);
    }
    double radius = 0.0;
    for (size_t k = 0; k < 3 * wetted->panel_count; k++) {
        const Vec3 corner = nodes[wetted->panels[k / 3].corners[k % 3]].position;
        radius = fmax(radius, bs_length(bs_sub(corner, centre)));
    }
    return radius;
}

WettedSurface bs_wetted_create(const BeadSystem *system, const Part *part, Arena *arena)
{
    WettedSurface wetted = {.system = system,
                            .panels = BS_NEW(arena, WettedPanel, system->panel_count),
                            .edges = BS_NEW(arena, WettedEdge, 3 * system->panel_count)};
    for (size_t p = 0; !arena->failed && p < system->panel_count; p++) {
        if (bs_part_has(part, system->panels[p].corners[0])) {
            add_panel(&wetted, system->panels[p].corners);
        }
    }
    if (wetted.panel_count > 0) {
        join_edges(&wetted);
        wetted.radius = radius_of(&wetted);
    }
    return wetted;
}

static double edge_integral(const WettedSurface *wetted, const WettedEdge *edge, Vec3 motion)
{
    const double own = bs_dot(motion, wetted->panels[edge->panels[0]].normal);
    const double other =
        edge->panels[1] == BS_NONE ? 0.0 : bs_dot(motion, wetted->panels[edge->panels[1]].normal);
    return edge->length * fabs(own * fabs(own) - other * fabs(other));
}

WettedIntegrals bs_wetted_integrate(const WettedSurface *wetted, const Vec3 *field)
{
    WettedIntegrals sums = {0};
    for (const WettedPanel *panel = wetted->panels; panel < wetted->panels + wetted->panel_count;
         panel++) {
        const double a = bs_dot(panel->normal, field[panel->corners[0]]);
        const double b = bs_dot(panel->normal, field[panel->corners[1]]);
        const double c = bs_dot(panel->normal, field[panel->corners[2]]);
        const double along = panel->slopes[0] * (b - a);
        const double across = panel->slopes[1] * (b - a) + panel->slopes[2] * (c - a);
        sums.square += panel->area * (a * a + b * b + c * c) / 3.0;
        sums.slope += along * along + across * across;
    }
    for (const WettedEdge *edge = wetted->edges; edge < wetted->edges + wetted->edge_count;
         edge++) {
        sums.edges += edge_integral(
            wetted, edge, bs_scale(0.5, bs_add(field[edge->ends[0]], field[edge->ends[1]])));
    }
    return sums;
}

/* By power iteration on the sum of the normals' dyads, from a direction that favours no axis. */
Vec3 bs_wetted_broadside(const WettedSurface *wetted)
{
    Vec3 rows[3] = {0};
    for (size_t k = 0; k < 3 * wetted->panel_count; k++) {
        const WettedPanel *panel = &wetted->panels[k / 3];
        rows[k % 3] = bs_add_scaled(rows[k % 3], panel->area * bs_component(panel->normal, k % 3),
                                    panel->normal);
    }
    Vec3 axis = {1.0, M_SQRT2, M_PI};
    for (int pass = 0; pass < 100; pass++) {
        axis = bs_unit((Vec3){bs_dot(rows[0], axis), bs_dot(rows[1], axis), bs_dot(rows[2], axis)});
    }
    return axis;
}

double bs_wetted_leak(const WettedSurface *wetted)
{
    const Vec3 axis = bs_wetted_broadside(wetted);
    double square = 0.0;
    for (const WettedPanel *panel = wetted->panels; panel < wetted->panels + wetted->panel_count;
         panel++) {
        square += panel->area * pow(bs_dot(panel->normal, axis), 2);
    }
    double edges = 0.0;
    for (const WettedEdge *edge = wetted->edges; edge < wetted->edges + wetted->edge_count;
         edge++) {
        edges += edge_integral(wetted, edge, axis);
    }
    return edges / square;
}
