#include "model/mesh/lumping.h"

static const double corner_share = 0.01;
static const double middle_share = 0.16;
/* The share of a cell's mass that cancels its flux through a face, when it moves from each middle
 * of that face to an inner one: half of a corner's excess over -1/20. */
static const double flux_share = 0.03;
/* No correction leaves a point with less than this share of its mass, as one at a sliver could. */
static const double least_kept = 0.25;

/* Changes of mass that add up to zero: at a face's middles, and then at each side's inner ones. */
typedef struct {
    size_t points[9];
    double changes[9];
    size_t count;
} Transfer;

static Vec3 inward_of(const Tetrahedra *mesh, const CellSide *side)
{
    Vec3 sum = {0};
    for (size_t c = 0; c < 3; c++) {
        sum = bs_add(sum, bs_sub(mesh->points[side->inner[c]], mesh->points[side->middles[c]]));
    }
    return sum;
}

/* At the surface, the gradient is taken one-sidedly. */
static Transfer at_surface(const CellSide *side, const double *cell_masses)
{
    Transfer transfer = {.count = 6};
    for (size_t c = 0; c < 3; c++) {
        transfer.points[c] = side->middles[c];
        transfer.points[3 + c] = side->inner[c];
        transfer.changes[3 + c] = flux_share * cell_masses[side->cell];
        transfer.changes[c] = -transfer.changes[3 + c];
    }
    return transfer;
}

/* Inside, the two cells' fluxes make one first moment of mass. A central difference between the
 * cells gives its part across the face, and the face's middles give the rest. */
static Transfer between_cells(const Tetrahedra *mesh, const CellSide sides[2],
                              const double *cell_masses)
{
    const Vec3 inward[2] = {inward_of(mesh, &sides[0]), inward_of(mesh, &sides[1])};
    const Vec3 moment = bs_add_scaled(bs_scale(flux_share * cell_masses[sides[0].cell], inward[0]),
                                      flux_share * cell_masses[sides[1].cell], inward[1]);
    Vec3 edges[3];
    for (size_t c = 0; c < 3; c++) {
        edges[c] = bs_sub(mesh->points[sides[0].middles[(c + 2) % 3]],
                          mesh->points[sides[0].middles[(c + 1) % 3]]);
    }
    const Vec3 normal = bs_cross(edges[0], edges[1]);
    const Vec3 across = bs_sub(inward[0], inward[1]);
    const double crossing = bs_dot(moment, normal) / bs_dot(across, normal);
    const Vec3 along = bs_add_scaled(moment, -crossing, across);
    Transfer transfer = {.count = 9};
    for (size_t c = 0; c < 3; c++) {
        transfer.points[c] = sides[0].middles[c];
        transfer.changes[c] = bs_dot(along, bs_cross(normal, edges[c])) / bs_dot(normal, normal);
        for (size_t k = 0; k < 2; k++) {
            transfer.points[3 * (k + 1) + c] = sides[k].inner[c];
            transfer.changes[3 * (k + 1) + c] = k == 0 ? crossing : -crossing;
        }
    }
    return transfer;
}

static void apply(const Transfer *transfer, const double *plain, double *masses)
{
    for (size_t k = 0; k < transfer->count; k++) {
        const size_t point = transfer->points[k];
        if (!(masses[point] + transfer->changes[k] >= least_kept * plain[point])) {
            return;
        }
    }
    for (size_t k = 0; k < transfer->count; k++) {
        masses[transfer->points[k]] += transfer->changes[k];
    }
}

void bs_lump_tetrahedra(const Tetrahedra *mesh, List faces, const double *cell_masses,
                        double *masses, Arena *arena)
{
    for (size_t t = 0; t < mesh->cell_count; t++) {
        for (size_t i = 0; i < 10; i++) {
            masses[mesh->cells[t][i]] += cell_masses[t] * (i < 4 ? corner_share : middle_share);
        }
    }
    const double *plain = bs_arena_copy(arena, masses, mesh->point_count, 0, sizeof(double));
    for (size_t f = 0; plain && f < faces.count; f++) {
        const size_t *own = ((const CellFace *)faces.items)[f].sides;
        const bool inside = own[1] != BS_NONE;
        const CellSide sides[2] = {bs_cell_side(mesh, own[0]), bs_cell_side(mesh, own[inside])};
        const Transfer transfer =
            inside ? between_cells(mesh, sides, cell_masses) : at_surface(sides, cell_masses);
        apply(&transfer, plain, masses);
    }
}
