#include "model/mesh/solid.h"

#include "model/mesh/mesh.h"

/* Radians that a wave may turn along a cell's edge. */
static const double edge_phase = 2.2;

static const double corner_share = 0.01;
static const double middle_share = 0.16;

/* The node between two corners, or the corner itself. */
static const size_t between[4][4] = {{0, 4, 6, 7}, {4, 1, 5, 8}, {6, 5, 2, 9}, {7, 8, 9, 3}};
/* Anticlockwise from outside. */
static const size_t faces[4][3] = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {0, 3, 2}};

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
    const Vec3 area = bs_triangle_area(system, panel->corners);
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
            point.nodes[point.count] = first + cell[between[a][b]];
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
    SolidPoint *point = bs_elements_append(system, &bs_solid_element, 4 * mesh->cell_count);
    if (!bs_arena_ok(&system->arena, error)) {
        return false;
    }
    for (size_t t = 0; t < mesh->cell_count; t++) {
        for (size_t corner = 0; corner < 4; corner++, point++) {
            *point = point_near(mesh->cells[t], first, corner);
            point->elasticity = law;
            bs_solid_point_map(system, point);
            masses[t] += material->density * point->volume;
            if (!(point->volume > 0.0)) {
                const Vec3 at = system->nodes[point->nodes[0]].position;
                return BS_FAIL(error, BS_BAD_INPUT,
                               "a cell at [%.4g, %.4g, %.4g] m is inside out; use a smaller "
                               "spacing",
                               at.x, at.y, at.z);
            }
        }
        for (size_t i = 0; i < 10; i++) {
            system->nodes[first + mesh->cells[t][i]].mass +=
                masses[t] * (i < 4 ? corner_share : middle_share);
        }
    }
    return true;
}

/* A cell's face, known by the middles of its sides in rising order. Two of them decide it. */
typedef struct {
    size_t low, high, index;
} CellFace;

static int compare_faces(const void *left, const void *right)
{
    const CellFace *a = left;
    const CellFace *b = right;
    return a->low != b->low ? (a->low > b->low) - (a->low < b->low)
                            : (a->high > b->high) - (a->high < b->high);
}

static CellFace face_at(const Tetrahedra *mesh, size_t index)
{
    const size_t *corners = faces[index % 4];
    CellFace face = {BS_NONE, 0, index};
    for (size_t c = 0; c < 3; c++) {
        const size_t middle = mesh->cells[index / 4][between[corners[c]][corners[(c + 1) % 3]]];
        face.low = middle < face.low ? middle : face.low;
        face.high = middle > face.high ? middle : face.high;
    }
    return face;
}

/* Leaves the faces that only one cell has at the front of the list, and returns their number. */
static size_t list_boundary(const Tetrahedra *mesh, CellFace *list)
{
    const size_t count = 4 * mesh->cell_count;
    for (size_t f = 0; f < count; f++) {
        list[f] = face_at(mesh, f);
    }
    qsort(list, count, sizeof(*list), compare_faces);
    size_t kept = 0;
    for (size_t f = 0; f < count; f++) {
        if (f + 1 < count && compare_faces(&list[f], &list[f + 1]) == 0) {
            f++;
        } else {
            list[kept++] = list[f];
        }
    }
    return kept;
}

/* Lumping puts a cell's mass too far from its middle, by a second moment that is in proportion to
 * the sum of t t' over its edges t. By the divergence theorem, the errors of like cells cancel
 * except at the surface, where they lower every mode as h^2. This takes that flux out, as Gregory's
 * end corrections do for the trapezoidal rule: each face there passes mass from the middles of its
 * sides to those of the cell's other edges. */
static void correct_surface_mass(BeadSystem *system, const Tetrahedra *mesh, size_t first,
                                 const CellFace *list, size_t count, const double *masses)
{
    const double share = 0.5 * (corner_share + 1.0 / 20.0);
    for (size_t f = 0; f < count; f++) {
        const size_t *cell = mesh->cells[list[f].index / 4];
        const size_t *corners = faces[list[f].index % 4];
        const size_t apex = 6 - corners[0] - corners[1] - corners[2];
        const double moved = share * masses[list[f].index / 4];
        for (size_t c = 0; c < 3; c++) {
            system->nodes[first + cell[between[corners[c]][corners[(c + 1) % 3]]]].mass -= moved;
            system->nodes[first + cell[between[corners[c]][apex]]].mass += moved;
        }
    }
}

/* A face becomes four panels. Returns the area of them all. */
static double add_panels(BeadSystem *system, const Tetrahedra *mesh, size_t first,
                         const CellFace *list, size_t count)
{
    Panel *panel = BS_APPEND(system, panel, 4 * count);
    double area = 0.0;
    for (size_t f = 0; panel && f < count; f++) {
        const size_t *cell = mesh->cells[list[f].index / 4];
        const size_t *corners = faces[list[f].index % 4];
        size_t middles[3];
        for (size_t c = 0; c < 3; c++) {
            middles[c] = first + cell[between[corners[c]][corners[(c + 1) % 3]]];
        }
        for (size_t c = 0; c < 4; c++, panel++) {
            bs_solid_set_panel(system, panel, c < 3 ? first + cell[corners[c]] : middles[1],
                               middles[c < 3 ? c : 2], middles[c < 3 ? (c + 2) % 3 : 0]);
            area += bs_length(bs_triangle_area(system, panel->corners));
        }
    }
    return area;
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
    CellFace *list = BS_NEW(&scratch, CellFace, 4 * mesh->cell_count);
    double *masses = BS_NEW(&scratch, double, mesh->cell_count);
    Node *nodes = BS_APPEND(system, node, mesh->point_count);
    for (size_t i = 0; nodes && i < mesh->point_count; i++) {
        nodes[i].position = mesh->points[i];
    }
    const bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(&system->arena, error) &&
                    add_cells(system, mesh, first, material, masses, error);
    if (ok) {
        const size_t count = list_boundary(mesh, list);
        correct_surface_mass(system, mesh, first, list, count, masses);
        const double area = add_panels(system, mesh, first, list, count);
        *bandwidth = bandwidth_of(mesh, material, area);
    }
    bs_arena_free(&scratch);
    return ok && bs_arena_ok(&system->arena, error);
}
