#include "model/mesh/solid.h"

#include "model/mesh/lumping.h"
#include "model/mesh/mesh.h"
#include "model/mesh/thin_cells.h"

/* Radians that a wave may turn along a cell's edge. */
static const double edge_phase = 2.2;

const Elasticity *bs_solid_elasticity(BeadSystem *system, const Material *material)
{
    double matrix[6][6];
    bs_material_elasticity(material, matrix);
    Elasticity *law = BS_NEW(&system->arena, Elasticity, 1);
    for (size_t a = 0; law && a < 3; a++) {
        memcpy(law->normal[a], matrix[a], sizeof(law->normal[a]));
        law->shear[a] = matrix[3 + a][3 + a];
    }
    return law;
}

void bs_solid_set_panel(BeadSystem *system, Panel *panel, size_t a, size_t b, size_t c)
{
    *panel = (Panel){{a, b, c}};
    const Vec3 area = bs_area_between(system, panel->corners);
    for (size_t i = 0; i < 3; i++) {
        Node *node = &system->nodes[panel->corners[i]];
        node->area = bs_add_scaled(node->area, 1.0 / 3.0, area);
    }
}

/* Bending and shear act as springs in series. */
double bs_solid_wave_hz(WaveMedium medium, double wavenumber)
{
    const double bending = medium.young * pow(wavenumber * medium.thickness, 2) / 12.0;
    const double modulus = 1.0 / (1.0 / bending + 1.2 / medium.shear);
    return wavenumber * sqrt(modulus / medium.density) / (2.0 * M_PI);
}

/* The point of the rule that is nearest to a corner, with slopes along the cell's coordinates. */
static SolidPoint point_near(const size_t cell[10], size_t first, size_t corner)
{
    static const Vec3 slopes[4] = {{-1, -1, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const double far = (5.0 - sqrt(5.0)) / 20.0;
    SolidPoint point = {.volume = 1.0 / 24.0};
    for (size_t i = 0; i < 4; i++) {
        for (size_t j = i; j < 4; j++) {
            const size_t a = (corner + i) % 4;
            const size_t b = (corner + j) % 4;
            const double at_a = i == 0 ? 1.0 - 3.0 * far : far;
            point.nodes[point.count] = first + cell[bs_cell_between[a][b]];
            point.gradients[point.count++] =
                a == b ? bs_scale(4.0 * at_a - 1.0, slopes[a])
                       : bs_add_scaled(bs_scale(4.0 * far, slopes[a]), 4.0 * at_a, slopes[b]);
        }
    }
    return point;
}

static bool add_cells(BeadSystem *system, const Tetrahedra *mesh, size_t first,
                      const Material *material, double *masses, Error *error)
{
    const Elasticity *law = bs_solid_elasticity(system, material);
    Elasticity *own_laws = BS_NEW(&system->arena, Elasticity, 4 * mesh->cell_count);
    SolidPoint *point = bs_elements_append(system, &bs_solid_element, 4 * mesh->cell_count);
    if (!bs_arena_ok(&system->arena, error)) {
        return false;
    }
    for (size_t t = 0; t < mesh->cell_count; t++) {
        for (size_t corner = 0; corner < 4; corner++, point++) {
            *point = point_near(mesh->cells[t], first, corner);
            point->elasticity = law;
            Vec3 jacobian[3];
            bs_solid_point_axes(system, point, jacobian);
            bs_solid_point_map(system, point);
            bs_relieve_locking(system, jacobian, bs_material_is_isotropic(material), point,
                               &own_laws[4 * t + corner]);
            masses[t] += material->density * point->volume;
            if (!(point->volume > 0.0)) {
                const Vec3 at = system->nodes[point->nodes[0]].position;
                return BS_FAIL(error, BS_BAD_INPUT,
                               "a cell at [%.4g, %.4g, %.4g] m is inside out; use a smaller "
                               "spacing",
                               at.x, at.y, at.z);
            }
        }
    }
    return true;
}

/* A face on the surface becomes four panels. Returns the area of them all. */
static double add_panels(BeadSystem *system, const Tetrahedra *mesh, size_t first, List faces)
{
    Panel *panel = BS_APPEND(system, panel, 4 * (2 * faces.count - 4 * mesh->cell_count));
    double total = 0.0;
    for (size_t f = 0; panel && f < faces.count; f++) {
        const size_t *sides = ((const CellFace *)faces.items)[f].sides;
        const CellSide side = bs_cell_side(mesh, sides[0]);
        for (size_t c = 0; c < 4 && sides[1] == BS_NONE; c++, panel++) {
            bs_solid_set_panel(system, panel, first + (c < 3 ? side.corners[c] : side.middles[2]),
                               first + side.middles[c % 3],
                               first + side.middles[c < 3 ? (c + 2) % 3 : 1]);
            total += bs_length(bs_area_between(system, panel->corners));
        }
    }
    return total;
}

/* The cells' edges are weighted by volume, so that small cells at a detail count for little. */
static double bandwidth_of(const Tetrahedra *mesh, const Material *material, double area)
{
    double volume = 0.0;
    double squares = 0.0;
    for (size_t t = 0; t < mesh->cell_count; t++) {
        Vec3 arms[3];
        for (size_t c = 0; c < 3; c++) {
            arms[c] = bs_sub(mesh->points[mesh->cells[t][c + 1]], mesh->points[mesh->cells[t][0]]);
        }
        const double own = bs_dot(arms[0], bs_cross(arms[1], arms[2])) / 6.0;
        volume += own;
        for (size_t c = 0; c < 3; c++) {
            const Vec3 side = bs_sub(arms[c], arms[(c + 1) % 3]);
            squares += own * (bs_dot(arms[c], arms[c]) + bs_dot(side, side)) / 6.0;
        }
    }
    /* In wood, the geometric mean over the directions decides how many modes there are. */
    const double shear = cbrt(material->shear.x * material->shear.y * material->shear.z);
    const WaveMedium medium = {2.8 * shear, shear, material->density, 2.0 * volume / area};
    return bs_solid_wave_hz(medium, edge_phase / sqrt(squares / volume));
}

bool bs_solid_add_tetrahedra(BeadSystem *system, const Tetrahedra *mesh, const Material *material,
                             double *bandwidth, Error *error)
{
    const size_t first = system->node_count;
    Arena scratch = {0};
    const List faces = bs_cell_faces(mesh, &scratch);
    double *cell_masses = BS_NEW(&scratch, double, mesh->cell_count);
    double *masses = BS_NEW(&scratch, double, mesh->point_count);
    Node *nodes = BS_APPEND(system, node, mesh->point_count);
    for (size_t i = 0; nodes && i < mesh->point_count; i++) {
        nodes[i].position = mesh->points[i];
    }
    const double area = nodes && !scratch.failed ? add_panels(system, mesh, first, faces) : 0.0;
    bool ok = bs_arena_ok(&scratch, error) && (nodes || BS_FAIL_MEMORY(error)) &&
              add_cells(system, mesh, first, material, cell_masses, error);
    if (ok) {
        bs_lump_tetrahedra(mesh, faces, cell_masses, masses, &scratch);
        for (size_t i = 0; i < mesh->point_count; i++) {
            nodes[i].mass = masses[i];
        }
        *bandwidth = bandwidth_of(mesh, material, area);
        ok = bs_arena_ok(&scratch, error) && bs_arena_ok(&system->arena, error);
    }
    bs_arena_free(&scratch);
    return ok;
}
