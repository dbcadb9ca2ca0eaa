#include "solver/continuum/solid_shell.h"

#include "base/lapack.h"

#include <string.h>

enum { MOST_TERMS = 4, MOST_LOCAL = 3 * MOST_TERMS * BS_SPLINE_ORDER };

/* The strains, in the axes 1, 2 and 3 (the normal). Shears are twice the tensor's. The last two are
 * the slopes, which only tension resists. */
enum { E11, E22, E33, G13, G12, G23, SLOPE1, SLOPE2, STRAINS };

/* A wall is thick beyond this share of its largest radius, or this many radians of a wave. */
static const double thick_share = 0.03;
static const double thick_wave = 1.0;
/* Beyond this angle at a corner, rad, the mitre's slant needs a third term. */
static const double mitred_angle = 0.06;
/* Splines are left out where a harmonic has died away by this many nepers. */
static const double evanescence = 14.0;
/* The factor on a diagonal entry that holds an unknown at zero, and on one that ties two. */
static const double holding = 1e14;
static const double tying = 1e4;

/* The strains at one point of the section, for each unknown of its span: rows[0] + n rows[1]. */
typedef struct {
    double rows[2][MOST_LOCAL][STRAINS];
    double values[MOST_LOCAL / 3]; /* of the shape functions */
    double volume;
} SectionPoint;

/* The strains of a unit U, V or W times a function with this value and gradient. */
static void fill_strains(const MeridianPoint *at, double value_over_r, double along, double through,
                         double (*plain)[STRAINS], double (*per_harmonic)[STRAINS])
{
    for (size_t c = 0; c < 3; c += 2) {
        const double tangent = bs_component(at->tangent, c);
        const double normal = bs_component(at->normal, c);
        plain[c][E11] = tangent * along;
        plain[c][E33] = normal * through;
        plain[c][G13] = tangent * through + normal * along;
        plain[c][SLOPE1] = normal * along;
        per_harmonic[c][G12] = -tangent * value_over_r;
        per_harmonic[c][G23] = per_harmonic[c][SLOPE2] = -normal * value_over_r;
    }
    plain[0][E22] = per_harmonic[1][E22] = value_over_r;
    plain[1][G12] = along - at->tangent.x * value_over_r;
    plain[1][G23] = through - at->normal.x * value_over_r;
    plain[1][SLOPE2] = -at->normal.x * value_over_r;
}

/* A point of the section, with the map from its two coordinates to the axes 1 and 3. */
typedef struct {
    double r, volume;
    double inverse[2][2]; /* of the Jacobian */
    double legendre[MOST_TERMS], rises[MOST_TERMS];
} SectionMap;

static SectionMap map_at(const SolidShell *shell, const MeridianNode *node, QuadraturePoint zeta)
{
    const MeridianPoint *at = &node->point;
    const Vec3 by_s = bs_add_scaled(at->middle_slope, 0.5 * zeta.at, at->director_slope);
    const double r = at->middle.x + 0.5 * zeta.at * at->director.x;
    const double jacobian[2][2] = {{bs_dot(by_s, at->tangent), bs_dot(by_s, at->normal)},
                                   {0.5 * bs_dot(at->director, at->tangent), 0.5 * at->thickness}};
    const double determinant = jacobian[0][0] * jacobian[1][1] - jacobian[0][1] * jacobian[1][0];
    SectionMap map = {.r = r,
                      .volume =
                          node->area / (at->stretch * at->middle.x) * zeta.weight * determinant * r,
                      .inverse = {{jacobian[1][1] / determinant, -jacobian[0][1] / determinant},
                                  {-jacobian[1][0] / determinant, jacobian[0][0] / determinant}}};
    bs_legendre(shell->terms, zeta.at, map.legendre, map.rises);
    return map;
}

/* `f` is a function's value, and its derivatives along the meridian and through the wall. */
static void strains_of(const MeridianPoint *at, const SectionMap *map, Vec3 f,
                       double (*plain)[STRAINS], double (*per_harmonic)[STRAINS])
{
    fill_strains(at, f.x / map->r, map->inverse[0][0] * f.y + map->inverse[0][1] * f.z,
                 map->inverse[1][0] * f.y + map->inverse[1][1] * f.z, plain, per_harmonic);
}

static void section_at(const SolidShell *shell, const MeridianNode *node, QuadraturePoint zeta,
                       SectionPoint *section)
{
    const MeridianPoint *at = &node->point;
    const SectionMap map = map_at(shell, node, zeta);
    *section = (SectionPoint){.volume = map.volume};
    for (size_t f = 0; f < BS_SPLINE_ORDER * shell->terms; f++) {
        const size_t i = f / shell->terms;
        const size_t j = f % shell->terms;
        section->values[f] = at->basis.values[i] * map.legendre[j];
        strains_of(at, &map,
                   (Vec3){section->values[f], at->basis.slopes[i] * map.legendre[j],
                          at->basis.values[i] * map.rises[j]},
                   section->rows[0] + 3 * f, section->rows[1] + 3 * f);
    }
}

static void apply_law(const SolidShell *shell, double thickness, const double strain[STRAINS],
                      double stress[STRAINS])
{
    const Material *material = &shell->continuum->material;
    const double nu = material->poisson;
    const double shear = 0.5 * material->young / (1.0 + nu);
    const bool plane = shell->terms == 2;
    /* A solid that is quite incompressible would lock. */
    const double lame = 2.0 * shear * nu / (plane ? 1.0 - nu : fmax(1.0 - 2.0 * nu, 2e-3));
    const double pressure = lame * (strain[E11] + strain[E22] + (plane ? 0.0 : strain[E33]));
    stress[E11] = pressure + 2.0 * shear * strain[E11];
    stress[E22] = pressure + 2.0 * shear * strain[E22];
    stress[E33] = (plane ? 0.0 : pressure) + 2.0 * shear * strain[E33];
    stress[G12] = shear * strain[G12];
    stress[G13] = (plane ? 5.0 / 6.0 : 1.0) * shear * strain[G13];
    stress[G23] = (plane ? 5.0 / 6.0 : 1.0) * shear * strain[G23];
    stress[SLOPE1] = shell->continuum->tension / thickness * strain[SLOPE1];
    stress[SLOPE2] = shell->continuum->tension / thickness * strain[SLOPE2];
}

/* A span's strains and stresses at all of its points, one unknown after another. */
typedef struct {
    double strains[2][MOST_LOCAL][BS_SPLINE_ORDER * MOST_TERMS * STRAINS];
    double stresses[2][MOST_LOCAL][BS_SPLINE_ORDER * MOST_TERMS * STRAINS];
    double matrix[MOST_LOCAL][MOST_LOCAL];
} SpanWork;

static void add_mass(SolidShell *shell, size_t first, const SectionPoint *section)
{
    const size_t rows = BS_SPLINE_ORDER * shell->terms;
    const double mass = shell->continuum->material.density * section->volume;
    for (size_t a = 0; a < rows; a++) {
        for (size_t b = a; b < rows; b++) {
            shell->mass[(first * shell->terms + a) * rows + b - a] +=
                mass * section->values[a] * section->values[b];
        }
    }
}

/* Adds strains[left]' stresses[right] to one of the three bands, with its transpose if they differ.
 */
static void add_stiffness(SolidShell *shell, size_t first, SpanWork *work, size_t left,
                          size_t right)
{
    const size_t local = BS_SPLINE_ORDER * shell->width;
    const int stride = BS_COUNT_OF(work->strains[0][0]);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)local, (int)local,
                (int)(BS_SPLINE_ORDER * shell->terms * STRAINS), 1.0, work->strains[left][0],
                stride, work->stresses[right][0], stride, 0.0, work->matrix[0], MOST_LOCAL);
    double *band = shell->stiffness[left + right] + first * shell->width * local;
    for (size_t a = 0; a < local; a++) {
        for (size_t b = a; b < local; b++) {
            band[a * local + b - a] +=
                work->matrix[a][b] + (left != right ? work->matrix[b][a] : 0.0);
        }
    }
}

static void add_span(SolidShell *shell, const MeridianNode *nodes, const QuadraturePoint *through,
                     SpanWork *work)
{
    const size_t first = nodes->point.basis.first;
    for (size_t q = 0; q < BS_SPLINE_ORDER * shell->terms; q++) {
        const MeridianNode *node = nodes + q / shell->terms;
        SectionPoint section;
        section_at(shell, node, through[q % shell->terms], &section);
        add_mass(shell, first, &section);
        for (size_t k = 0; k < BS_SPLINE_ORDER * shell->width * 2; k++) {
            const double *strain = section.rows[k % 2][k / 2];
            apply_law(shell, node->point.thickness, strain,
                      work->stresses[k % 2][k / 2] + q * STRAINS);
            for (size_t e = 0; e < STRAINS; e++) {
                work->strains[k % 2][k / 2][q * STRAINS + e] = section.volume * strain[e];
            }
        }
    }
    add_stiffness(shell, first, work, 0, 0);
    add_stiffness(shell, first, work, 0, 1);
    add_stiffness(shell, first, work, 1, 1);
}

static size_t terms_for(const SolidShell *shell)
{
    const double thickness = bs_profile_thickness(shell->meridian.profile);
    const double wavenumber =
        bs_continuum_wavenumber(shell->continuum, thickness, shell->top_omega);
    return thickness > thick_share * shell->meridian.radius || wavenumber * thickness > thick_wave
               ? 4
           : shell->meridian.sharpest > mitred_angle ? 3
                                                     : 2;
}

bool bs_shell_create(SolidShell *shell, const Continuum *continuum, double top_omega, Arena *arena,
                     Error *error)
{
    *shell = (SolidShell){.continuum = continuum, .top_omega = top_omega};
    if (!bs_meridian_create(&shell->meridian, continuum, top_omega, arena, error)) {
        return false;
    }
    shell->nodes = bs_meridian_nodes(&shell->meridian, BS_SPLINE_ORDER, arena);
    shell->node_count = BS_SPLINE_ORDER * shell->meridian.span_count;
    shell->terms = terms_for(shell);
    shell->width = 3 * shell->terms;
    const size_t entries =
        shell->meridian.spline.count * shell->width * BS_SPLINE_ORDER * shell->width;
    for (size_t power = 0; power < 3; power++) {
        shell->stiffness[power] = BS_NEW(arena, double, entries);
    }
    shell->mass = BS_NEW(arena, double, entries / 9);
    Arena scratch = {0};
    SpanWork *work = BS_NEW(&scratch, SpanWork, 1);
    const bool ok = bs_arena_ok(arena, error) && bs_arena_ok(&scratch, error);
    QuadraturePoint through[MOST_TERMS];
    bs_gauss_rule(shell->terms, through);
    for (size_t q = 0; ok && q < shell->node_count; q += BS_SPLINE_ORDER) {
        add_span(shell, shell->nodes + q, through, work);
    }
    bs_arena_free(&scratch);
    return ok;
}

static double harmonic_at(const SolidShell *shell, const MeridianPoint *at, double omega)
{
    return at->middle.x * bs_continuum_wavenumber(shell->continuum, at->thickness, omega);
}

double bs_shell_highest_harmonic(const SolidShell *shell, double omega)
{
    double highest = 0.0;
    for (size_t q = 0; q < shell->node_count; q++) {
        highest = fmax(highest, harmonic_at(shell, &shell->nodes[q].point, omega));
    }
    return highest;
}

/* From the middle of the span where harmonic n travels most easily, the span at one end of those
 * that it reaches. The decay on the way is that of the WKB approximation. */
static size_t last_span(const SolidShell *shell, size_t n, size_t from, bool outwards)
{
    const Meridian *meridian = &shell->meridian;
    size_t last = from;
    double nepers = 0.0;
    for (size_t span = from; span < meridian->span_count; span = outwards ? span + 1 : span - 1) {
        const MeridianPoint *at = &shell->nodes[BS_SPLINE_ORDER * span + BS_SPLINE_ORDER / 2].point;
        const double excess = (double)(n * n) - pow(harmonic_at(shell, at, shell->top_omega), 2);
        nepers = excess > 0.0 ? nepers : 0.0;
        last = nepers < evanescence ? span : last;
        nepers += sqrt(fmax(excess, 0.0)) / at->middle.x *
                  (meridian->breaks[span + 1] - meridian->breaks[span]);
    }
    return last;
}

static void find_reach(const SolidShell *shell, size_t n, ShellHarmonic *harmonic)
{
    size_t easiest = 0;
    double highest = 0.0;
    for (size_t span = 0; span < shell->meridian.span_count; span++) {
        const double own =
            harmonic_at(shell, &shell->nodes[BS_SPLINE_ORDER * span].point, shell->top_omega);
        easiest = own > highest ? span : easiest;
        highest = fmax(highest, own);
    }
    size_t firsts[2];
    for (size_t end = 0; end < 2; end++) {
        const size_t span =
            n > 2 ? last_span(shell, n, easiest, end == 1) : end * (shell->meridian.span_count - 1);
        firsts[end] = shell->nodes[BS_SPLINE_ORDER * span].point.basis.first;
    }
    harmonic->first = firsts[0];
    harmonic->count = firsts[1] + BS_SPLINE_ORDER - firsts[0];
}

/* At a pole the displacement has one value. That leaves only W for n = 0, and U = -V for n = 1. A
 * held pole cannot be kept flat. */
static void hold_end(const SolidShell *shell, size_t n, size_t end, double *columns)
{
    const size_t rows = BS_SPLINE_ORDER * shell->width;
    const Rim rim = shell->continuum->rims[end];
    const bool pole = bs_meridian_has_pole(&shell->meridian, end);
    for (size_t k = 0; k < shell->width; k++) {
        double *diagonal = columns + k * rows;
        const bool held = (rim.held && k < 3) || (rim.clamped && !pole) ||
                          (pole && (n > 1 || (n == 1) == (k % 3 == 2)));
        if (held) {
            *diagonal *= holding;
        } else if (pole && n == 1 && k % 3 == 0) {
            const double tie = tying * *diagonal;
            diagonal[0] += tie;
            diagonal[1] += tie;
            diagonal[rows] += tie;
        }
    }
}

/* A shift or a turn: along or about z for n = 0, and along x or about y for n = 1. The turn's axis
 * is at the height `pivot`. */
static void fill_rigid(const SolidShell *shell, size_t n, bool turn, double pivot, double *motion)
{
    const size_t count = shell->meridian.spline.count;
    for (size_t k = 0; k < 2 * count; k++) {
        const size_t term = k % 2;
        const double *controls = shell->meridian.controls + 2 * term * count + k / 2;
        const double r = term ? 0.5 * controls[0] : controls[0];
        const double z = term ? 0.5 * controls[count] : controls[count] - pivot;
        const double one = term ? 0.0 : 1.0;
        const Vec3 moved = n == 0 ? turn ? (Vec3){0.0, r, 0.0} : (Vec3){0.0, 0.0, one}
                           : turn ? (Vec3){z, -z, -r}
                                  : (Vec3){one, -one, 0.0};
        for (size_t c = 0; c < 3; c++) {
            motion[k / 2 * shell->width + 3 * term + c] = bs_component(moved, c);
        }
    }
}

static void find_rigid(const SolidShell *shell, size_t n, ShellHarmonic *harmonic, Arena *arena)
{
    const Profile profile = shell->meridian.profile;
    size_t poles = 0;
    double pivot = 0.0;
    for (size_t end = 0; end < 2; end++) {
        if (shell->continuum->rims[end].held) {
            if (!bs_meridian_has_pole(&shell->meridian, end)) {
                return;
            }
            poles++;
            pivot = profile.points[end * (profile.count - 1)].z;
        }
    }
    const size_t size = harmonic->pencil.size;
    BandModes *rigid = &harmonic->rigid;
    rigid->vectors = BS_NEW(arena, double, 2 * size);
    if (rigid->vectors && poles == 0) {
        fill_rigid(shell, n, false, pivot, rigid->vectors + size * rigid->count++);
    }
    if (rigid->vectors && poles + n < 3) {
        fill_rigid(shell, n, true, pivot, rigid->vectors + size * rigid->count++);
    }
}

/* Rigid motions make K singular. The shift is just enough to outweigh its rounding. */
static void shift_pencil(BandPencil *pencil, const double *stiffness, size_t width, double *band)
{
    const size_t rows = pencil->rows / 3;
    double trace = 0.0;
    double mass = 0.0;
    for (size_t j = 0; j < pencil->size; j += width) {
        trace += stiffness[j * pencil->rows] + stiffness[(j + 2) * pencil->rows];
        mass += pencil->mass[j / 3 * rows];
    }
    pencil->shift = 1e-12 * trace / mass;
    for (size_t j = 0; j < pencil->size; j++) {
        for (size_t k = 0; k < rows; k++) {
            band[j * pencil->rows + 3 * k] += pencil->shift * pencil->mass[j / 3 * rows + k];
        }
    }
}

bool bs_shell_harmonic(const SolidShell *shell, size_t n, ShellHarmonic *harmonic, Arena *arena,
                       Error *error)
{
    *harmonic = (ShellHarmonic){0};
    find_reach(shell, n, harmonic);
    const size_t rows = BS_SPLINE_ORDER * shell->width;
    const size_t size = harmonic->count * shell->width;
    const size_t offset = harmonic->first * shell->width * rows;
    double *band = BS_NEW(arena, double, size *rows);
    harmonic->pencil = (BandPencil){.size = size, .rows = rows, .mass = shell->mass + offset / 9};
    if (n < 2) {
        find_rigid(shell, n, harmonic, arena);
    }
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    double *const *parts = shell->stiffness;
    for (size_t i = offset; i < offset + size * rows; i++) {
        band[i - offset] = parts[0][i] + (double)n * (parts[1][i] + (double)n * parts[2][i]);
    }
    if (harmonic->rigid.count > 0) {
        shift_pencil(&harmonic->pencil, parts[0], shell->width, band);
    }
    if (harmonic->first == 0) {
        hold_end(shell, n, 0, band);
    }
    if (harmonic->first + harmonic->count == shell->meridian.spline.count) {
        hold_end(shell, n, 1, band + (size - shell->width) * rows);
    }
    return bs_pencil_factorise(&harmonic->pencil, band, arena) ||
           (bs_arena_ok(arena, error) &&
            BS_FAIL(error, BS_BAD_INPUT, "its wall is too thin for its size to be solved for"));
}

/* Adds a mode's strains and motion at a point of the section. `local` has its span's unknowns. */
static void measure_at(const SolidShell *shell, size_t n, const MeridianPoint *at,
                       const SectionMap *map, const double *local, double strains[STRAINS],
                       double motion[3])
{
    for (size_t c = 0; c < 3; c++) {
        Vec3 f = {0};
        for (size_t j = 0; j < shell->terms; j++) {
            const double value = bs_spline_sum(at->basis.values, local + 3 * j + c, shell->width);
            const double slope = bs_spline_sum(at->basis.slopes, local + 3 * j + c, shell->width);
            f = bs_add(f, (Vec3){value * map->legendre[j], slope * map->legendre[j],
                                 value * map->rises[j]});
        }
        double rows[2][3][STRAINS] = {{{0}}};
        strains_of(at, map, f, rows[0], rows[1]);
        for (size_t e = 0; e < STRAINS; e++) {
            strains[e] += rows[0][c][e] + (double)n * rows[1][c][e];
        }
        motion[c] += f.x;
    }
}

/* The roots of a node: five and three strains, then two motions and one. */
enum { ROOT_NODES_PER_SPAN = 2, ROOTS = 11 };

/* The wall is taken to be in plane stress, at two points through it. Bending is half their
 * difference, and goes as the cube of the thickness; the rest goes as its first power. Each root of
 * a node is `stride` after the last. */
static void fill_roots(const SolidShell *shell, size_t n, const MeridianPoint *at,
                       const SectionMap maps[2], const double *local, float *roots, size_t stride)
{
    double e[2][STRAINS] = {{0}};
    double motion[3] = {0};
    for (size_t side = 0; side < 2; side++) {
        measure_at(shell, n, at, &maps[side], local, e[side], motion);
    }
    const Material *material = &shell->continuum->material;
    const double nu = material->poisson;
    const double volume = 0.25 * (maps[0].volume + maps[1].volume); /* with the halves of sums */
    const double young = sqrt(volume * material->young);
    const double plate = young / sqrt(1.0 - nu * nu);
    const double shear = young / sqrt(2.0 + 2.0 * nu);
    const double mass = sqrt(volume * material->density);
    const double along[2] = {e[0][E11] + nu * e[0][E22], e[1][E11] + nu * e[1][E22]};
    const double cube = sqrt(3.0);
    const double values[ROOTS] = {plate * (along[0] + along[1]),
                                  young * (e[0][E22] + e[1][E22]),
                                  cube * plate * (along[0] - along[1]),
                                  cube * young * (e[0][E22] - e[1][E22]),
                                  shear * (e[0][G13] + e[1][G13]),
                                  shear * (e[0][G12] + e[1][G12]),
                                  cube * shear * (e[0][G12] - e[1][G12]),
                                  shear * (e[0][G23] + e[1][G23]),
                                  mass * motion[0],
                                  mass * motion[2],
                                  mass * motion[1]};
    for (size_t k = 0; k < ROOTS; k++) {
        roots[k * stride] = (float)values[k];
    }
}

void bs_shell_energy_roots(const SolidShell *shell, size_t n, const ShellHarmonic *harmonic,
                           const BandModes *modes, EnergyRoots *roots, Arena *arena)
{
    QuadraturePoint through[2];
    bs_gauss_rule(2, through);
    Arena scratch = {0};
    const MeridianNode *nodes = bs_meridian_nodes(&shell->meridian, ROOT_NODES_PER_SPAN, &scratch);
    const size_t count = ROOT_NODES_PER_SPAN * shell->meridian.span_count;
    float *all = BS_NEW(arena, float, ROOTS *count * modes->count);
    arena->failed = arena->failed || scratch.failed;
    for (size_t q = 0; q < count && !arena->failed; q++) {
        const size_t first = nodes[q].point.basis.first - harmonic->first;
        const SectionMap maps[2] = {map_at(shell, &nodes[q], through[0]),
                                    map_at(shell, &nodes[q], through[1])};
        for (size_t m = 0; m < modes->count && first <= harmonic->count - BS_SPLINE_ORDER; m++) {
            fill_roots(shell, n, &nodes[q].point, maps,
                       modes->vectors + m * harmonic->pencil.size + first * shell->width,
                       all + m * ROOTS * count + q, count);
        }
    }
    for (size_t m = 0; m < modes->count && !arena->failed; m++) {
        const float *own = all + m * ROOTS * count;
        roots[m] = (EnergyRoots){{{own, own + 8 * count, 5 * count, 2 * count},
                                  {own + 5 * count, own + 10 * count, 3 * count, count}}};
    }
    bs_arena_free(&scratch);
}

MiddleStrain bs_shell_middle_strain(const MeridianPoint *point, size_t n, Vec3 motion, Vec3 slope)
{
    const double r = point->middle.x;
    const Vec3 along = bs_scale(1.0 / point->stretch, slope);
    const Vec3 around = {-((double)n * motion.x + motion.y) / r, 0.0, -(double)n * motion.z / r};
    const double skew = bs_dot(point->tangent, around);
    return (MiddleStrain){.strains = {bs_dot(point->tangent, along),
                                      (motion.x + (double)n * motion.y) / r, along.y + skew},
                          .turns = {bs_dot(point->normal, along), bs_dot(point->normal, around),
                                    0.5 * (along.y - skew)}};
}
