#include "solver/counterpart.h"

#include "base/lapack.h"
#include "solver/factor.h"

#include <string.h>

enum { STEPS = 30, MAX_SHIFTS = 5, MAX_PASSES = 30 };

/* Eigenvalues, and right eigenvectors of unit length, of a complex matrix. */
void zgeev_(const char *left_job, const char *right_job, const int *order, double complex *matrix,
            const int *stride, double complex *values, double complex *left, const int *left_stride,
            double complex *right, const int *right_stride, double complex *work,
            const int *work_size, double *real_work, int *info, size_t left_length,
            size_t right_length);

/* A shift lies this close under the eigenvalue that is expected, but never on it. */
static const double shift_share = 0.998;

typedef double Square[STEPS][STEPS];

/* Approximate modes of the undamped body, with unit modal mass. */
typedef struct {
    const BeadSystem *system;
    Vec3 *lanczos; /* STEPS + 1 fields, of which the first is the start */
    Vec3 *shapes;  /* STEPS fields */
    size_t count;
    double values[STEPS];  /* omega^2 */
    double amounts[STEPS]; /* of each in the start */
    size_t best;           /* the one with the greatest amount */
    bool converged;        /* whether that is a true mode */
} RitzModes;

static Vec3 *field_at(const RitzModes *ritz, Vec3 *fields, size_t index)
{
    return fields + index * ritz->system->node_count;
}

static double overlap(const BeadSystem *system, size_t first, size_t count, const Vec3 *a,
                      const Vec3 *b)
{
    double sum = 0.0;
    for (size_t i = first; i < first + count; i++) {
        sum += system->nodes[i].mass * bs_dot(a[i], b[i]);
    }
    return sum;
}

static void add_field(const BeadSystem *system, double amount, const Vec3 *from, Vec3 *to)
{
    for (size_t i = 0; i < system->node_count; i++) {
        to[i] = bs_add_scaled(to[i], amount, from[i]);
    }
}

/* Returns the length that it had. */
static double normalise(const BeadSystem *system, Vec3 *field)
{
    const double length = sqrt(overlap(system, 0, system->node_count, field, field));
    for (size_t i = 0; i < system->node_count && length > 0.0; i++) {
        field[i] = bs_scale(1.0 / length, field[i]);
    }
    return length;
}

/* Fills the upper triangle of the projected matrix, and returns the length of what is left over. */
static double run_lanczos(RitzModes *ritz, Factor *factor, Square projected)
{
    const BeadSystem *system = ritz->system;
    double left = HUGE_VAL;
    for (ritz->count = 0; ritz->count < STEPS && left > 1e-9 * fabs(projected[0][0]);) {
        const size_t step = ritz->count++;
        const Vec3 *current = field_at(ritz, ritz->lanczos, step);
        Vec3 *next = field_at(ritz, ritz->lanczos, step + 1);
        for (size_t i = 0; i < system->node_count; i++) {
            next[i] = bs_scale(system->nodes[i].mass, current[i]);
        }
        bs_factor_deflect(factor, next);
        for (int pass = 0; pass < 2; pass++) { /* The second removes the first's rounding. */
            for (size_t earlier = 0; earlier <= step; earlier++) {
                const Vec3 *known = field_at(ritz, ritz->lanczos, earlier);
                const double amount = overlap(system, 0, system->node_count, known, next);
                projected[step][earlier] += amount;
                add_field(system, -amount, known, next);
            }
        }
        left = normalise(system, next);
    }
    return left;
}

static bool find_ritz_modes(RitzModes *ritz, Factor *factor, double shift, Error *error)
{
    if (!bs_factor_shift(factor, shift, NULL, error)) {
        return false;
    }
    Square vectors = {{0}};
    const double left = run_lanczos(ritz, factor, vectors);
    double inverses[STEPS];
    double work[4 * STEPS];
    const int order = (int)ritz->count;
    const int stride = STEPS;
    const int work_size = BS_COUNT_OF(work);
    int info = 0;
    dsyev_("V", "U", &order, &vectors[0][0], &stride, inverses, work, &work_size, &info, 1, 1);
    memset(ritz->shapes, 0, STEPS * ritz->system->node_count * sizeof(Vec3));
    ritz->best = 0;
    for (size_t m = 0; m < ritz->count; m++) {
        ritz->values[m] = shift + 1.0 / inverses[m];
        ritz->amounts[m] = vectors[m][0];
        ritz->best = fabs(vectors[m][0]) > fabs(vectors[ritz->best][0]) ? m : ritz->best;
        for (size_t step = 0; step < ritz->count; step++) {
            add_field(ritz->system, vectors[m][step], field_at(ritz, ritz->lanczos, step),
                      field_at(ritz, ritz->shapes, m));
        }
    }
    ritz->converged =
        left * fabs(vectors[ritz->best][ritz->count - 1]) < 1e-6 * fabs(inverses[ritz->best]);
    return (info == 0 && isfinite(ritz->values[ritz->best])) ||
           BS_FAIL(error, BS_SIMULATION_FAILED, "the modes of the joined parts could not be found");
}

static bool converge(RitzModes *ritz, Factor *factor, double omega, Error *error)
{
    double expected = omega * omega;
    ritz->converged = false;
    for (int shifts = 0; shifts < MAX_SHIFTS && !ritz->converged; shifts++) {
        if (!find_ritz_modes(ritz, factor, shift_share * expected, error)) {
            return false;
        }
        expected = fabs(ritz->values[ritz->best]);
    }
    return true;
}

static double dashpot_coupling(const BeadSystem *system, const Vec3 *a, const Vec3 *b)
{
    double sum = 0.0;
    for (size_t s = 0; s < system->spring_count; s++) {
        const size_t *ends = system->springs[s].ends;
        sum += system->springs[s].dashpot *
               bs_dot(bs_sub(a[ends[1]], a[ends[0]]), bs_sub(b[ends[1]], b[ends[0]]));
    }
    for (size_t s = 0; s < system->support_count; s++) {
        const Support *support = &system->supports[s];
        if (!support->whole_body && support->dashpot > 0.0) {
            sum += support->dashpot * bs_port_read(&support->port, a) *
                   bs_port_read(&support->port, b);
        }
    }
    return sum;
}

/* Each part's mass, and after those the dashpots, between each two modes. */
static void project(const RitzModes *ritz, bool coupled, Square *terms)
{
    const BeadSystem *system = ritz->system;
    for (size_t a = 0; a < ritz->count; a++) {
        for (size_t b = coupled ? 0 : a; b <= a; b++) {
            const Vec3 *first = field_at(ritz, ritz->shapes, a);
            const Vec3 *second = field_at(ritz, ritz->shapes, b);
            for (size_t p = 0; p <= system->part_count; p++) {
                terms[p][a][b] = terms[p][b][a] =
                    p == system->part_count ? dashpot_coupling(system, first, second)
                                            : overlap(system, system->parts[p].first,
                                                      system->parts[p].count, first, second);
            }
        }
    }
}

/* What a damping adds to omega^2 in a motion exp(root * t); see bs_damping_root. */
static double complex damping_term(const Damping *damping, double complex root)
{
    const double creep = 2.0 * damping->sigma1 * creal(root * conj(root));
    double complex drag = 2.0 * damping->sigma0;
    for (size_t k = 0; k < damping->filter_count; k++) {
        drag += 2.0 * damping->filters[k].rate * root / (root + damping->filters[k].corner);
    }
    return root * (drag + creep) + drag * creep;
}

/* With the damping frozen at `root`, the root of the damped mode that is most like the start. */
static double complex improve_root(const RitzModes *ritz, Square *terms, double complex root)
{
    const BeadSystem *system = ritz->system;
    double complex matrix[STEPS][STEPS] = {{0}};
    for (size_t p = 0; p <= system->part_count; p++) {
        const double complex weight =
            p == system->part_count ? root : damping_term(&system->parts[p].damping, root);
        for (size_t a = 0; a < ritz->count; a++) {
            for (size_t b = 0; b < ritz->count; b++) {
                matrix[a][b] += weight * terms[p][a][b];
            }
        }
    }
    for (size_t a = 0; a < ritz->count; a++) {
        matrix[a][a] += ritz->values[a];
    }
    double complex values[STEPS];
    double complex vectors[STEPS][STEPS];
    double complex work[4 * STEPS];
    double real_work[2 * STEPS];
    const int order = (int)ritz->count;
    const int stride = STEPS;
    const int work_size = BS_COUNT_OF(work);
    int info = 0;
    zgeev_("N", "V", &order, &matrix[0][0], &stride, values, &vectors[0][0], &stride,
           &vectors[0][0], &stride, work, &work_size, real_work, &info, 1, 1);
    double greatest = 0.0;
    for (size_t m = 0; m < ritz->count && info == 0; m++) {
        double complex amount = 0.0;
        for (size_t a = 0; a < ritz->count; a++) {
            amount += ritz->amounts[a] * vectors[m][a];
        }
        if (cabs(amount) > greatest) {
            greatest = cabs(amount);
            root = (double complex)I * csqrt(values[m]);
        }
    }
    return root;
}

static double damped_hz(const RitzModes *ritz, bool coupled, Square *terms)
{
    const double omega = sqrt(fmax(ritz->values[ritz->best], 0.0));
    project(ritz, coupled, terms);
    double complex root = omega * (double complex)I;
    double change = HUGE_VAL;
    for (int pass = 0; pass < MAX_PASSES && change > 1e-8 * omega; pass++) {
        const double complex before = root;
        root = improve_root(ritz, terms, root);
        change = cabs(root - before);
    }
    return cimag(root) > 1e-3 * omega ? cimag(root) / (2.0 * M_PI) : 0.0;
}

static void set_start(RitzModes *ritz, const Part *part, const OwnMode *own, const double mix[2])
{
    memset(ritz->lanczos, 0, ritz->system->node_count * sizeof(Vec3));
    Vec3 *start = ritz->lanczos + part->first;
    for (size_t s = 0; s < 2 && own->shapes[s]; s++) {
        for (size_t i = 0; i < part->count; i++) {
            start[i] =
                bs_add_scaled(start[i], mix[s], bs_frame_turn(&part->frame, own->shapes[s][i]));
        }
    }
    normalise(ritz->system, ritz->lanczos);
}

/* How much of each of the part's own shapes the best mode holds. */
static void measure_best(const RitzModes *ritz, const Part *part, const OwnMode *own,
                         double amounts[2])
{
    const Vec3 *best = field_at(ritz, ritz->shapes, ritz->best) + part->first;
    for (size_t s = 0; s < 2; s++) {
        amounts[s] = 0.0;
        for (size_t i = 0; own->shapes[s] && i < part->count; i++) {
            amounts[s] += ritz->system->nodes[part->first + i].mass *
                          bs_dot(best[i], bs_frame_turn(&part->frame, own->shapes[s][i]));
        }
    }
}

bool bs_counterpart_find(const Body *body, const Part *part, const OwnMode *own, bool coupled,
                         double *hz, Error *error)
{
    const BeadSystem *system = body->system;
    Arena scratch = {0};
    RitzModes ritz = {.system = system,
                      .lanczos = BS_NEW(&scratch, Vec3, (STEPS + 1) * system->node_count),
                      .shapes = BS_NEW(&scratch, Vec3, STEPS * system->node_count)};
    Square *terms = BS_NEW(&scratch, Square, system->part_count + 1);
    Factor *factor =
        bs_arena_ok(&scratch, error) ? bs_factor_create(system, &body->stiffness, error) : NULL;
    bool ok = factor != NULL;
    *hz = 0.0;
    /* Joints choose their own two axes for a pair: the second start is across the first's result.
     */
    double mix[2] = {1.0, 0.0};
    double greatest = 0.0;
    for (size_t s = 0; ok && s < 2 && own->shapes[s]; s++) {
        set_start(&ritz, part, own, mix);
        ok = converge(&ritz, factor, own->omega, error);
        double amounts[2];
        measure_best(&ritz, part, own, amounts);
        if (ok && hypot(amounts[0], amounts[1]) > greatest) {
            greatest = hypot(amounts[0], amounts[1]);
            *hz = damped_hz(&ritz, coupled, terms);
        }
        mix[0] = -amounts[1];
        mix[1] = amounts[0];
    }
    bs_factor_destroy(factor);
    bs_arena_free(&scratch);
    return ok;
}
