#include "solver/continuum/solid_plate.h"

#include "base/lapack.h"
#include "solver/sparse/eigen.h"

/* Rounding moves the lowest mode by about 1e-14 over the square of the thickness to the length. */
static const double thinnest = 3e-5;
static const double thick_importance = 0.15;
/* Degrees beyond the radians of a wave from the middle to the rim. */
static const double spare_degrees = 7.0;
/* The stress is singular at the corners of a clamped face, which takes at least this degree. */
static const double clamped_degree = 22.0;
/* Shares of the first thickness-shear frequency. Under the first, the inertia of the mean
 * displacement alone gives the shapes. Over the second, the rotations are unknowns of their own. */
static const double static_share = 0.04;
static const double rotary_share = 0.6;

typedef struct {
    PolynomialSpace space;
    PlateSection section;
    const PlatePolynomials *sets;
    size_t starts[BS_MOST_SECTION_FIELDS + 1]; /* of each field's unknowns */
    size_t size;
    double shift;   /* added to omega^2, so that a free plate's matrix has a factor */
    double *matrix; /* the shifted stiffness, and then its Cholesky factor L, in the lower half */
    size_t width;
    double *shapes;        /* `width` columns */
    double *flexibilities; /* 1 / (omega^2 + shift) of each */
    Arena arena;
} Problem;

bool bs_solid_plate_applies(const Continuum *plate)
{
    return plate->tension == 0.0 && plate->thickness > thinnest * fmax(plate->length, plate->width);
}

bool bs_solid_plate_is_thick(const Continuum *plate)
{
    return bs_solid_plate_applies(plate) && bs_continuum_shear_importance(plate) > thick_importance;
}

/* In its plane, a narrow plate bends like a beam as deep as it is wide. */
static double stretching_wavenumber(const Continuum *plate, size_t axis, double omega)
{
    double q[3][3];
    bs_material_plane_stress(&plate->material, q);
    const double density = plate->material.density;
    const double depth = axis == 0 ? plate->width : plate->length;
    return sqrt(density * omega * omega / fmin(q[2][2], q[axis][axis]) +
                omega * sqrt(12.0 * density / q[axis][axis]) / depth);
}

PolynomialSpace bs_solid_plate_space(const Continuum *plate, PlateMotion motion, double omega)
{
    PolynomialSpace space = {.plate = plate};
    for (size_t axis = 0; axis < 2; axis++) {
        const double wavenumber = motion == BS_BENDING
                                      ? bs_continuum_wavenumber_along(plate, axis, omega)
                                      : stretching_wavenumber(plate, axis, omega);
        const double radians = 0.5 * wavenumber * (axis == 0 ? plate->length : plate->width);
        const double least = plate->rims[1].clamped && motion == BS_BENDING ? clamped_degree : 0.0;
        space.degrees[axis] = (size_t)fmin(fmax(radians + spare_degrees, least), BS_HIGHEST_DEGREE);
    }
    if (plate->round && space.degrees[1] > space.degrees[0]) {
        space.degrees[0] = space.degrees[1];
    }
    return space;
}

/* The derivatives by x and y, and then the values, times the root of each point's weight. */
static void tabulate(const PlatePolynomials *set, const PlatePoint *points, size_t point_count,
                     double *tables[3], Arena *arena)
{
    for (size_t by = 0; by < 3; by++) {
        tables[by] = BS_NEW(arena, double, point_count * set->count);
    }
    for (size_t p = 0; !arena->failed && p < point_count; p++) {
        const size_t at = p * set->count;
        bs_plate_polynomials_at(set, points[p].x, points[p].y, tables[2] + at, tables[0] + at,
                                tables[1] + at);
        for (size_t by = 0; by < 3; by++) {
            cblas_dscal((int)set->count, sqrt(points[p].weight), tables[by] + at, 1);
        }
    }
}

/* `means` has a row for each polynomial of the term's left gradient. */
static void add_term(const Problem *problem, const SectionTerm *term, const double *means)
{
    const int rows = (int)problem->sets[term->left.axis].count;
    const size_t columns = problem->sets[term->right.axis].count;
    const size_t size = problem->size;
    for (size_t f = 0; f < problem->section.count; f++) {
        const size_t fields = bs_section_term_is_square(term) ? f + 1 : problem->section.count;
        for (size_t g = 0; g < fields; g++) {
            const size_t row = problem->starts[f];
            for (size_t c = 0; term->factors[f][g] != 0.0 && c < columns; c++) {
                const size_t column = problem->starts[g] + c;
                cblas_daxpy(rows, term->factors[f][g], means + c * (size_t)rows, 1,
                            problem->matrix + (g <= f ? column * size + row : row * size + column),
                            g <= f ? 1 : (int)size);
            }
        }
    }
}

static bool factorise(Problem *problem, Error *error)
{
    Arena scratch = {0};
    size_t count = 0;
    const PlatePoint *points = bs_plate_rule(problem->space, &count, &scratch);
    double *tables[3][3];
    size_t most = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        tabulate(&problem->sets[axis], points, count, tables[axis], &scratch);
        most = problem->sets[axis].count > most ? problem->sets[axis].count : most;
    }
    double *means = BS_NEW(&scratch, double, most *most);
    const size_t size = problem->size;
    problem->matrix = BS_NEW(&problem->arena, double, size *size);
    const bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(&problem->arena, error);
    for (size_t t = 0; ok && t < BS_SECTION_TERMS; t++) {
        const SectionTerm *term = &problem->section.terms[t];
        const int rows = (int)problem->sets[term->left.axis].count;
        const int columns = (int)problem->sets[term->right.axis].count;
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, rows, columns, (int)count, 1.0,
                    tables[term->left.axis][term->left.by], rows,
                    tables[term->right.axis][term->right.by], columns, 0.0, means, rows);
        add_term(problem, term, means);
    }
    bs_arena_free(&scratch);
    for (size_t i = 0; ok && i < size; i++) {
        problem->matrix[i * size + i] += problem->shift;
    }
    return ok && (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', (int)size, problem->matrix,
                                      (int)size) == 0 ||
                  BS_FAIL(error, BS_BAD_INPUT, "its stiffness is lost in rounding error"));
}

static void solve_triangle(const Problem *problem, enum CBLAS_TRANSPOSE transpose)
{
    const int size = (int)problem->size;
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, transpose, CblasNonUnit, size,
                (int)problem->width, 1.0, problem->matrix, size, problem->shapes, size);
}

/* Given orthonormal columns Z, finds the best modes among the shapes L^-T Z, which have unit
 * stiffness. Their largest masses are then the lowest modes, however stiff the others are. It keeps
 * those under `omega`, slowest last. */
static bool find_best(Problem *problem, double omega, Error *error)
{
    const int size = (int)problem->size;
    const size_t width = problem->width;
    double *masses = BS_NEW(&problem->arena, double, width *width);
    double *values = BS_NEW(&problem->arena, double, width);
    double *best = BS_NEW(&problem->arena, double, width * problem->size);
    if (!bs_arena_ok(&problem->arena, error)) {
        return false;
    }
    solve_triangle(problem, CblasTrans);
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, (int)width, size, 1.0, problem->shapes, size,
                0.0, masses, (int)width);
    if (!bs_eigen_dense(width, masses, values, error)) {
        return false;
    }
    size_t first = 0;
    while (first < width && values[first] * (omega * omega + problem->shift) <= 1.0) {
        first++;
    }
    problem->width = width - first;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, size, (int)problem->width, (int)width,
                1.0, problem->shapes, size, masses + first * width, (int)width, 0.0, best, size);
    problem->shapes = best;
    problem->flexibilities = values + first;
    return true;
}

/* One step of subspace iteration. */
static bool refine(Problem *problem, double omega, Error *error)
{
    const int size = (int)problem->size;
    const int width = (int)problem->width;
    const int work_size = 64 * width;
    double *reflectors = BS_NEW(&problem->arena, double, problem->width);
    double *work = BS_NEW(&problem->arena, double, (size_t)work_size);
    if (!bs_arena_ok(&problem->arena, error)) {
        return false;
    }
    solve_triangle(problem, CblasNoTrans);
    LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, size, width, problem->shapes, size, reflectors, work,
                        work_size);
    LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, size, width, width, problem->shapes, size, reflectors,
                        work, work_size);
    return find_best(problem, omega, error);
}

/* It starts from Guyan's reduction: the static shapes under loads on the fields of lowest degree,
 * which are the last unknowns. */
static bool solve(Problem *problem, PlateMotion motion, double omega, Error *error)
{
    const Continuum *plate = problem->space.plate;
    const Vec3 shear = plate->material.shear;
    const double share =
        omega * plate->thickness / (M_PI * sqrt(fmin(shear.y, shear.z) / plate->material.density));
    const size_t fields = share > rotary_share ? 3 : motion == BS_BENDING ? 1 : 2;
    const size_t first = problem->starts[problem->section.count - fields];
    problem->width = problem->size - first;
    problem->shapes = BS_NEW(&problem->arena, double, problem->size * problem->width);
    for (size_t c = 0; problem->shapes && c < problem->width; c++) {
        problem->shapes[c * problem->size + first + c] = 1.0;
    }
    const int steps = (share > static_share) + (share > rotary_share);
    bool ok = factorise(problem, error) && find_best(problem, steps ? 1.15 * omega : omega, error);
    for (int step = 1; ok && step <= steps && problem->width > 0; step++) {
        ok = refine(problem, step < steps ? 1.15 * omega : omega, error);
    }
    return ok;
}

static bool keep_modes(const Problem *problem, PlateModes *modes, Arena *arena, Error *error)
{
    modes->count = problem->width;
    modes->omegas = BS_NEW(arena, double, modes->count);
    for (size_t m = modes->rigid_count; modes->omegas && m < modes->count; m++) {
        modes->omegas[m] =
            sqrt(fmax(0.0, 1.0 / problem->flexibilities[modes->count - 1 - m] - problem->shift));
    }
    for (size_t f = 0; f < problem->section.count; f++) {
        const SectionField field = problem->section.fields[f];
        const size_t count = modes->sets[field.axis].count;
        double *shares = field.degree == 0 ? BS_NEW(arena, double, count * modes->count) : NULL;
        for (size_t m = 0; shares && m < modes->count; m++) {
            const size_t column = modes->count - 1 - m;
            cblas_daxpy((int)count, 1.0 / sqrt(problem->flexibilities[column]),
                        problem->shapes + column * problem->size + problem->starts[f], 1,
                        shares + m * count, 1);
        }
        modes->shares[field.axis] = shares;
    }
    return bs_arena_ok(arena, error);
}

/* About the lowest omega^2 of a motion. */
static double lowest_square(const Continuum *plate, PlateMotion motion)
{
    const double length = fmax(plate->length, plate->width);
    const double depth =
        motion == BS_BENDING ? plate->thickness : fmin(plate->length, plate->width);
    return 10.0 * plate->material.shear.x / plate->material.density * pow(depth / length, 2) /
           (length * length);
}

bool bs_solid_plate_modes(PolynomialSpace space, PlateMotion motion, size_t symmetry, double omega,
                          PlateModes *modes, Arena *arena, Error *error)
{
    const Rim rim = space.plate->rims[1];
    const size_t without_rigid = motion == BS_BENDING ? BS_ODD_IN_X | BS_ODD_IN_Y : 0;
    *modes = (PlateModes){.rigid_count = !rim.held && symmetry != without_rigid};
    for (size_t axis = 0; axis < 3; axis++) {
        const bool held = rim.clamped || (rim.held && (axis == 2) == (motion == BS_BENDING));
        modes->sets[axis] =
            bs_plate_polynomials(space, axis < 2 ? symmetry ^ (1U << axis) : symmetry, held, arena);
    }
    Problem problem = {
        .space = space, .sets = modes->sets, .shift = lowest_square(space.plate, motion)};
    bs_plate_section(space.plate, motion, omega, &problem.section);
    for (size_t f = 0; f < problem.section.count; f++) {
        problem.size += modes->sets[problem.section.fields[f].axis].count;
        problem.starts[f + 1] = problem.size;
    }
    const bool ok = bs_arena_ok(arena, error) && solve(&problem, motion, omega, error) &&
                    keep_modes(&problem, modes, arena, error);
    bs_arena_free(&problem.arena);
    return ok;
}
