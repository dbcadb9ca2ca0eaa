#include "solver/continuum/stress_basis.h"

#include "base/lapack.h"
#include "base/random.h"
#include "solver/sparse/eigen.h"

#include <string.h>

/* A stress is smooth if this much of its energy lies in the trial strains. */
static const double smooth_share = 0.3;
/* A direction is kept if the columns of G and Z have this much of a unit of energy in it. Low modes
 * count for more, since their swings are the wide ones. */
static const double least_energy = 0.05;
static const double heaviest_weight = 30.0;
/* A direction that the wall relaxes to under this share of its energy is left out. */
static const double least_stiffness = 1e-3;
/* The lowest harmonics always have a few stresses, for the sake of the lowest modes. */
enum { SURE_HARMONICS = 8, SPARE_TRIALS = 2 };

/* The strain at one node for a unit U, V or W in each of its splines. */
typedef struct {
    Vec3 of[BS_SPLINE_ORDER][3];
} NodeStrains;

/* A strain is a column of three numbers at each node, scaled so that its energy is half the sum of
 * their squares over the fine nodes. On the rings that is the energy of a unit area. */
typedef struct {
    const Condensation *condensation;
    size_t n;
    size_t rows, fine_rows;
    const NodeStrains *nodes;
    ShellHarmonic problem;
    Arena arena;
} Strains;

typedef struct {
    double *values;
    size_t count;
} Columns;

static Columns new_columns(Strains *strains, size_t count)
{
    return (Columns){BS_NEW(&strains->arena, double, count * strains->rows), count};
}

/* Cholesky's factor of the law of plane stress is this times {1; nu, a; 0, 0, b}. */
typedef struct {
    double scale, nu, a, b;
} LawFactor;

static LawFactor law_at(const Condensation *condensation, size_t q)
{
    const Material *material = &condensation->body->base.continuum->material;
    const MeridianNode *node = &condensation->nodes[q];
    const double nu = material->poisson;
    const double area = q < condensation->fine_count ? node->area : 1.0;
    return (LawFactor){sqrt(area * material->young * node->point.thickness / (1.0 - nu * nu)), nu,
                       sqrt(1.0 - nu * nu), sqrt(0.5 * (1.0 - nu))};
}

static Vec3 scaled_strain(LawFactor law, const double strain[3])
{
    return bs_scale(law.scale,
                    (Vec3){strain[0] + law.nu * strain[1], law.a * strain[1], law.b * strain[2]});
}

static const NodeStrains *strain_operator(Strains *strains)
{
    NodeStrains *nodes = BS_NEW(&strains->arena, NodeStrains, strains->rows / 3);
    for (size_t q = 0; nodes && q < strains->rows / 3; q++) {
        const MeridianPoint *point = &strains->condensation->nodes[q].point;
        const LawFactor law = law_at(strains->condensation, q);
        for (size_t c = 0; c < 3; c++) {
            const Vec3 by_value = scaled_strain(
                law, bs_shell_middle_strain(point, strains->n, bs_axis(c), (Vec3){0}).strains);
            const Vec3 by_slope = scaled_strain(
                law, bs_shell_middle_strain(point, strains->n, (Vec3){0}, bs_axis(c)).strains);
            for (size_t k = 0; k < BS_SPLINE_ORDER; k++) {
                nodes[q].of[k][c] = bs_add_scaled(bs_scale(point->basis.values[k], by_value),
                                                  point->basis.slopes[k], by_slope);
            }
        }
    }
    return nodes;
}

/* Adds the strain of a shape, times a factor, to a column. */
static void add_strain(const Strains *strains, const Vec3 *shape, double factor, double *column)
{
    for (size_t q = 0; q < strains->rows / 3; q++) {
        const Vec3 *own = shape + strains->condensation->nodes[q].point.basis.first;
        Vec3 sum = {0};
        for (size_t k = 0; k < BS_SPLINE_ORDER; k++) {
            const Vec3 *of = strains->nodes[q].of[k];
            sum =
                bs_add(sum, bs_add_scaled(bs_add_scaled(bs_scale(own[k].x, of[0]), own[k].y, of[1]),
                                          own[k].z, of[2]));
        }
        column[3 * q] += factor * sum.x;
        column[3 * q + 1] += factor * sum.y;
        column[3 * q + 2] += factor * sum.z;
    }
}

/* The transpose: the load on each spline. */
static void find_load(const Strains *strains, const double *column, Vec3 *load)
{
    for (size_t q = 0; q < strains->fine_rows / 3; q++) {
        Vec3 *own = load + strains->condensation->nodes[q].point.basis.first;
        const Vec3 strain = {column[3 * q], column[3 * q + 1], column[3 * q + 2]};
        for (size_t k = 0; k < BS_SPLINE_ORDER; k++) {
            const Vec3 *of = strains->nodes[q].of[k];
            own[k] = bs_add(own[k], (Vec3){bs_dot(of[0], strain), bs_dot(of[1], strain),
                                           bs_dot(of[2], strain)});
        }
    }
}

/* As many as there are half waves along the meridian, by the WKB approximation, or as the splines
 * can follow. */
static size_t count_trials(const Condensation *condensation, size_t n)
{
    double phase = 0.0;
    for (size_t q = 0; q < condensation->fine_count; q++) {
        const MeridianNode *node = &condensation->nodes[q];
        const double r = node->point.middle.x;
        const double k = condensation->reach *
                         bs_continuum_wavenumber(condensation->body->base.continuum,
                                                 node->point.thickness, condensation->top_omega);
        phase += node->area / r * sqrt(fmax(0.0, k * k - pow((double)n / r, 2)));
    }
    const double resolved = condensation->reach * BS_WAVE_PER_SPAN *
                            (double)condensation->body->shell.meridian.span_count;
    const size_t count = (size_t)ceil(fmin(phase, resolved) / M_PI);
    return n <= SURE_HARMONICS ? (count > 2 ? count : 2) + SPARE_TRIALS : count > 0 ? count + 1 : 0;
}

/* Orthonormal polynomials in the length along the meridian, times the power of r that a smooth
 * strain has at a pole, by Stieltjes's recurrence. Each is put in each of the three components. */
static Columns make_trials(Strains *strains, size_t degrees)
{
    const Condensation *condensation = strains->condensation;
    const Meridian *meridian = &condensation->body->shell.meridian;
    const Columns trials = new_columns(strains, 3 * degrees);
    const int nodes = (int)strains->rows / 3;
    const int fine = (int)condensation->fine_count;
    for (size_t degree = 0; trials.values && degree < degrees; degree++) {
        double *own = trials.values + 3 * degree * strains->rows;
        for (size_t q = 0; q < (size_t)nodes; q++) {
            const MeridianNode *node = &condensation->nodes[q];
            own[3 * q] = degree > 0 ? node->s * own[3 * q - 3 * strains->rows]
                                    : law_at(condensation, q).scale *
                                          pow(node->point.middle.x / meridian->radius,
                                              strains->n > 2 ? (double)strains->n - 2.0 : 0.0);
        }
        for (size_t pass = 0; pass < 2 * degree; pass++) {
            const double *earlier = trials.values + 3 * (pass % degree) * strains->rows;
            cblas_daxpy(nodes, -cblas_ddot(fine, earlier, 3, own, 3), earlier, 3, own, 3);
        }
        cblas_dscal(nodes, 1.0 / cblas_dnrm2(fine, own, 3), own, 3);
        for (size_t c = 1; c < 3; c++) {
            cblas_dcopy(nodes, own, 3, own + c * strains->rows + c, 3);
        }
    }
    return trials;
}

/* What is left of each strain when the wall has relaxed: Z Z' times it. */
static Columns relax_strains(Strains *strains, Columns given)
{
    const SolidShell *shell = &strains->condensation->body->shell;
    const ShellHarmonic *problem = &strains->problem;
    const size_t splines = shell->meridian.spline.count;
    const Columns relaxed = new_columns(strains, given.count);
    Vec3 *shape = BS_NEW(&strains->arena, Vec3, splines);
    double *unknowns = BS_NEW(&strains->arena, double, problem->pencil.size);
    for (size_t c = 0; c < given.count && !strains->arena.failed; c++) {
        double *column = relaxed.values + c * strains->rows;
        memcpy(column, given.values + c * strains->rows, strains->rows * sizeof(double));
        memset(shape, 0, splines * sizeof(Vec3));
        memset(unknowns, 0, problem->pencil.size * sizeof(double));
        find_load(strains, column, shape);
        for (size_t k = 0; k < problem->count; k++) {
            memcpy(unknowns + k * shell->width, &shape[problem->first + k], sizeof(Vec3));
        }
        bs_pencil_solve(&problem->pencil, unknowns);
        memset(shape, 0, splines * sizeof(Vec3));
        for (size_t k = 0; k < problem->count; k++) {
            memcpy(&shape[problem->first + k], unknowns + k * shell->width, sizeof(Vec3));
        }
        add_strain(strains, shape, -1.0, column);
    }
    return relaxed;
}

/* Returns a' b over the fine nodes, by columns. */
static double *products_of(Strains *strains, Columns a, Columns b)
{
    double *products = BS_NEW(&strains->arena, double, a.count *b.count);
    if (!strains->arena.failed && a.count * b.count > 0) {
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)a.count, (int)b.count,
                    (int)strains->fine_rows, 1.0, a.values, (int)strains->rows, b.values,
                    (int)strains->rows, 0.0, products, (int)a.count);
    }
    return products;
}

/* With the eigenvectors of a symmetric matrix whose eigenvalues are over `least`, each divided by
 * the root of its value, combines the columns into `combined`, which has room for as many. The
 * matrix is replaced with its eigenvectors, of which those are the last. */
static bool combine(Strains *strains, Columns columns, double *matrix, double least,
                    Columns *combined, Error *error)
{
    const size_t count = columns.count;
    double *values = BS_NEW(&strains->arena, double, count);
    if (!bs_arena_ok(&strains->arena, error) || !bs_eigen_dense(count, matrix, values, error)) {
        return false;
    }
    size_t first = count;
    for (; first > 0 && values[first - 1] > least; first--) {
        cblas_dscal((int)count, 1.0 / sqrt(values[first - 1]), matrix + (first - 1) * count, 1);
    }
    combined->count = count - first;
    if (combined->count > 0) {
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)strains->rows,
                    (int)combined->count, (int)count, 1.0, columns.values, (int)strains->rows,
                    matrix + first * count, (int)count, 0.0, combined->values, (int)strains->rows);
    }
    return true;
}

/* The smooth part of Z, by Nystrom's approximation on the trial strains. */
static bool find_smooth_stresses(Strains *strains, size_t degrees, Columns *z, Error *error)
{
    const Columns trials = make_trials(strains, degrees);
    const Columns relaxed = relax_strains(strains, trials);
    return combine(strains, relaxed, products_of(strains, trials, relaxed), smooth_share, z, error);
}

/* An orthonormal basis of the directions that matter among the columns of G and Z. */
static bool find_span(Strains *strains, Columns both, const ModeProfile *profiles, size_t count,
                      Columns *span, Error *error)
{
    const Columns weighed = new_columns(strains, both.count);
    *span = new_columns(strains, both.count);
    for (size_t c = 0; c < both.count && !strains->arena.failed; c++) {
        const double lowness =
            c < count ? strains->condensation->top_omega / profiles[c].omega : 0.0;
        cblas_daxpy((int)strains->rows, fmax(1.0, fmin(0.5 * lowness, heaviest_weight)),
                    both.values + c * strains->rows, 1, weighed.values + c * strains->rows, 1);
    }
    return combine(strains, weighed, products_of(strains, weighed, weighed), least_energy, span,
                   error);
}

/* U' Z Z' U for the span U. The strain of a thick wall's middle is not quite that of its solid,
 * which can leave an eigenvalue just under zero. Those are raised to it. */
static double *relaxed_energy(Strains *strains, Columns span, Columns relaxed, Error *error)
{
    const int size = (int)span.count;
    double *vectors = products_of(strains, span, relaxed);
    double *values = BS_NEW(&strains->arena, double, span.count);
    double *energy = BS_NEW(&strains->arena, double, span.count *span.count);
    if (!bs_arena_ok(&strains->arena, error) ||
        !bs_eigen_dense(span.count, vectors, values, error)) {
        return NULL;
    }
    for (size_t k = 0; k < span.count; k++) {
        cblas_dsyr(CblasColMajor, CblasUpper, size, fmax(values[k], 0.0), vectors + k * span.count,
                   1, energy, size);
    }
    return energy;
}

/* Any rotation of the stresses has the same energy, and rounding decides which one an eigensolver
 * gives. That would show once they are kept in 16 bits, so they and A are turned to the one whose
 * products with fixed random strains are triangular, with a positive diagonal. */
static bool fix_rotation(Strains *strains, Columns stresses, double *mixing, size_t mode_count,
                         Error *error)
{
    const Columns probes = new_columns(strains, stresses.count);
    uint64_t seed = 1;
    for (size_t i = 0; probes.values && i < probes.count * strains->rows; i++) {
        probes.values[i] = bs_random_signed(&seed);
    }
    double *factors = products_of(strains, stresses, probes);
    double *scales = BS_NEW(&strains->arena, double, stresses.count);
    const lapack_int count = (lapack_int)stresses.count;
    const lapack_int rows = (lapack_int)strains->rows;
    const lapack_int modes = (lapack_int)mode_count;
    const lapack_int room = rows + modes + count;
    double *work = BS_NEW(&strains->arena, double, (size_t)room);
    if (!bs_arena_ok(&strains->arena, error)) {
        return false;
    }
    if (count > 0) {
        LAPACKE_dgeqrfp_work(LAPACK_COL_MAJOR, count, count, factors, count, scales, work, room);
        LAPACKE_dormqr_work(LAPACK_COL_MAJOR, 'R', 'N', rows, count, count, factors, count, scales,
                            stresses.values, rows, work, room);
    }
    if (count > 0 && modes > 0) {
        LAPACKE_dormqr_work(LAPACK_COL_MAJOR, 'R', 'N', modes, count, count, factors, count, scales,
                            mixing, modes, work, room);
    }
    return true;
}

/* With H = G G' + Z Z', and U' H U = W diag(values) W', the stresses are H U W over the roots of
 * the values. */
static bool reduce(Strains *strains, Columns g, Columns span, StressBasis *basis, Arena *arena,
                   Error *error)
{
    const Condensation *condensation = strains->condensation;
    const int size = (int)span.count;
    const int count = (int)g.count;
    const Columns answers = relax_strains(strains, span);
    const double *b = products_of(strains, g, span);
    double *energy = relaxed_energy(strains, span, answers, error);
    if (energy && size * count > 0) {
        cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, size, count, 1.0, b, count, 1.0, energy,
                    size);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)strains->rows, size, count, 1.0,
                    g.values, (int)strains->rows, b, count, 1.0, answers.values,
                    (int)strains->rows);
    }
    if (!energy || !combine(strains, answers, energy, least_stiffness, &span, error)) {
        return false;
    }
    *basis =
        (StressBasis){span.count, BS_NEW(arena, double, 3 * condensation->ring_count * span.count),
                      BS_NEW(arena, double, g.count *span.count)};
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    if (g.count * span.count > 0) {
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, count, (int)span.count, size, 1.0, b,
                    count, energy + (answers.count - span.count) * answers.count, size, 0.0,
                    basis->mixing, count);
    }
    if (!fix_rotation(strains, span, basis->mixing, g.count, error)) {
        return false;
    }
    for (size_t s = 0; s < span.count; s++) {
        for (size_t ring = 0; ring < condensation->ring_count; ring++) {
            const LawFactor law = law_at(condensation, condensation->fine_count + ring);
            const double scale = law.scale / sqrt(bs_harmonic_norm(strains->n));
            const double *strain = span.values + s * strains->rows + strains->fine_rows + 3 * ring;
            double *stress = basis->stresses + 3 * (s * condensation->ring_count + ring);
            stress[0] = scale * strain[0];
            stress[1] = scale * (law.nu * strain[0] + law.a * strain[1]);
            stress[2] = scale * law.b * strain[2];
        }
    }
    return true;
}

bool bs_stress_basis_find(const Condensation *condensation, size_t n, const ModeProfile *profiles,
                          size_t count, StressBasis *basis, Arena *arena, Error *error)
{
    Strains strains = {.condensation = condensation,
                       .n = n,
                       .rows = 3 * (condensation->fine_count + condensation->ring_count),
                       .fine_rows = 3 * condensation->fine_count};
    const size_t degrees = count_trials(condensation, n);
    strains.nodes = strain_operator(&strains);
    Columns both = new_columns(&strains, count + 3 * degrees);
    bool ok =
        bs_arena_ok(&strains.arena, error) &&
        bs_shell_harmonic(&condensation->body->shell, n, &strains.problem, &strains.arena, error);
    for (size_t m = 0; ok && m < count; m++) {
        add_strain(&strains, profiles[m].shape, sqrt(bs_harmonic_norm(n)) / profiles[m].omega,
                   both.values + m * strains.rows);
    }
    Columns z = {ok ? both.values + count * strains.rows : NULL, 0};
    ok = ok && find_smooth_stresses(&strains, degrees, &z, error);
    both.count = count + z.count;
    Columns span;
    ok = ok && find_span(&strains, both, profiles, count, &span, error) &&
         reduce(&strains, (Columns){both.values, count}, span, basis, arena, error);
    bs_arena_free(&strains.arena);
    return ok;
}
