#include "solver/analysis/mode_tracking.h"

#include "base/lapack.h"
#include "model/damping_coupling.h"
#include "model/elements/dashpot.h"
#include "model/mass.h"
#include "solver/analysis/modes.h"
#include "solver/sparse/factor.h"

#include <string.h>

/* The first OWN_STEPS Lanczos vectors are a Krylov sequence from the part's own shape. With
 * dashpots the basis goes on to STEPS vectors, in short sequences that each start from the
 * dashpots' force. */
enum { OWN_STEPS = 30, STEPS = 60, SEQUENCE_STEPS = 5, MAX_SHIFTS = 5, MAX_PASSES = 30 };

/* The shift is this share of the expected eigenvalue: close to it, but never singular. */
static const double shift_share = 0.998;

/* A lower mode is preferred if it has at least the first share of the greatest MAC, and under the
 * second share of that mode's frequency, which is a minor third. Closer modes are heard as one
 * pitch. */
static const double least_mac_share = 0.1;
static const double distinct_below = 0.84;

typedef double Square[STEPS][STEPS];

/* Approximate modes of the undamped body, with unit modal mass. */
typedef struct {
    const BeadSystem *system;
    TrackingRule rule;
    double own_omega;
    Vec3 *lanczos; /* STEPS + 1 fields, of which the first is the start */
    Vec3 *shapes;  /* STEPS fields */
    size_t count;
    double values[STEPS];  /* omega^2 */
    double amounts[STEPS]; /* of each in the start */
    size_t best;           /* the tracked mode */
    bool converged;        /* whether its residual is negligible */
} RitzModes;

static Vec3 *field_at(const RitzModes *ritz, Vec3 *fields, size_t index)
{
    return fields + index * ritz->system->node_count;
}

/* Scales a field to unit modal mass, and returns its former norm. */
static double normalise(const BeadSystem *system, Vec3 *field)
{
    const double length = sqrt(bs_mass_product(system, field, field));
    for (size_t i = 0; i < system->node_count && length > 0.0; i++) {
        field[i] = bs_scale(1.0 / length, field[i]);
    }
    return length;
}

/* The dashpots' force against a velocity, divided by each node's mass. */
static void dashpot_drag(const BeadSystem *system, const Vec3 *velocity, Vec3 *drag)
{
    memset(drag, 0, system->node_count * sizeof(Vec3));
    bs_dashpots_drag(system, velocity, drag);
    for (size_t s = 0; s < system->support_count; s++) {
        const Support *support = &system->supports[s];
        if (!support->whole_body && support->dashpot > 0.0) {
            bs_port_push(&support->port, support->dashpot * bs_port_read(&support->port, velocity),
                         drag);
        }
    }
    bs_mass_solve(system, 1.0, drag);
}

/* Gram-Schmidt: removes the basis vectors from a field, adds their coefficients to `amounts`, and
 * normalises the remainder. Returns the remainder's norm. */
static double orthogonalise(const RitzModes *ritz, Vec3 *field, double amounts[STEPS])
{
    const BeadSystem *system = ritz->system;
    for (int pass = 0; pass < 2; pass++) { /* The second removes the first's rounding. */
        for (size_t earlier = 0; earlier < ritz->count; earlier++) {
            const Vec3 *known = field_at(ritz, ritz->lanczos, earlier);
            const double amount = bs_mass_product(system, known, field);
            amounts[earlier] += amount;
            bs_field_add(system, -amount, known, field);
        }
    }
    return normalise(system, field);
}

/* Starts a new Krylov sequence from the dashpots' force against the sum of the basis vectors. False
 * if the basis already spans that force. */
static bool begin_sequence(const RitzModes *ritz)
{
    const BeadSystem *system = ritz->system;
    Vec3 *velocity = ritz->shapes; /* free until the basis is complete */
    Vec3 *drag = field_at(ritz, ritz->shapes, 1);
    memset(velocity, 0, system->node_count * sizeof(Vec3));
    for (size_t step = 0; step < ritz->count; step++) {
        bs_field_add(system, 1.0, field_at(ritz, ritz->lanczos, step), velocity);
    }
    dashpot_drag(system, velocity, drag);
    normalise(system, drag);
    const bool adds = orthogonalise(ritz, drag, (double[STEPS]){0}) > 1e-6;
    if (adds) {
        memcpy(field_at(ritz, ritz->lanczos, ritz->count), drag, system->node_count * sizeof(Vec3));
    }
    return adds;
}

/* Fills the upper triangle of the projected matrix, and returns the norm of the last residual. */
static double run_lanczos(RitzModes *ritz, Factor *factor, size_t steps, Square projected)
{
    const BeadSystem *system = ritz->system;
    double left = HUGE_VAL;
    bool exhausted = false;
    for (ritz->count = 0; ritz->count < steps && !exhausted;) {
        const size_t step = ritz->count++;
        const Vec3 *current = field_at(ritz, ritz->lanczos, step);
        Vec3 *next = field_at(ritz, ritz->lanczos, step + 1);
        bs_mass_multiply(system, 1.0, current, next);
        bs_factor_deflect(factor, next);
        left = orthogonalise(ritz, next, projected[step]);
        exhausted = !(left > 1e-9 * fabs(projected[0][0]));
        const bool due = ritz->count >= OWN_STEPS && ritz->count % SEQUENCE_STEPS == 0;
        if (steps > OWN_STEPS && (due || exhausted) && begin_sequence(ritz)) {
            exhausted = false;
        }
    }
    return left;
}

/* Picks the tracked mode by its MAC and the rule. */
static size_t choose(const RitzModes *ritz, const double *omegas, const double *mac)
{
    size_t best = 0;
    for (size_t m = 0; m < ritz->count; m++) {
        best = mac[m] > mac[best] ? m : best;
    }
    const double ceiling = fmin(ritz->own_omega, distinct_below * omegas[best]);
    double greatest = least_mac_share * mac[best];
    for (size_t m = 0; m < ritz->count && ritz->rule.prefers_lower; m++) {
        if (omegas[m] > 0.0 && omegas[m] < ceiling && mac[m] > greatest) {
            greatest = mac[m];
            best = m;
        }
    }
    return best;
}

static bool find_ritz_modes(RitzModes *ritz, Factor *factor, double shift, size_t steps,
                            Error *error)
{
    if (!bs_factor_shift(factor, shift, NULL, error)) {
        return false;
    }
    Square vectors = {{0}};
    const double left = run_lanczos(ritz, factor, steps, vectors);
    double inverses[STEPS];
    double work[4 * STEPS];
    const lapack_int info =
        LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'V', 'U', (lapack_int)ritz->count, &vectors[0][0],
                           STEPS, inverses, work, BS_COUNT_OF(work));
    memset(ritz->shapes, 0, ritz->count * ritz->system->node_count * sizeof(Vec3));
    double omegas[STEPS] = {0};
    double mac[STEPS] = {0};
    for (size_t m = 0; m < ritz->count; m++) {
        ritz->values[m] = shift + 1.0 / inverses[m];
        ritz->amounts[m] = vectors[m][0];
        omegas[m] = sqrt(fmax(ritz->values[m], 0.0));
        mac[m] = vectors[m][0] * vectors[m][0];
        for (size_t step = 0; step < ritz->count; step++) {
            bs_field_add(ritz->system, vectors[m][step], field_at(ritz, ritz->lanczos, step),
                         field_at(ritz, ritz->shapes, m));
        }
    }
    ritz->best = choose(ritz, omegas, mac);
    ritz->converged =
        left * fabs(vectors[ritz->best][ritz->count - 1]) < 1e-6 * fabs(inverses[ritz->best]);
    return (info == 0 && isfinite(ritz->values[ritz->best])) ||
           BS_FAIL(error, BS_SIMULATION_FAILED, "the modes of the joined parts could not be found");
}

static bool converge(RitzModes *ritz, Factor *factor, Error *error)
{
    double expected = ritz->own_omega * ritz->own_omega;
    ritz->converged = false;
    for (int shifts = 0; shifts < MAX_SHIFTS && !ritz->converged; shifts++) {
        if (!find_ritz_modes(ritz, factor, shift_share * expected, OWN_STEPS, error)) {
            return false;
        }
        expected = fabs(ritz->values[ritz->best]);
    }
    return true;
}

/* Projects each part's mass matrix on the Ritz modes, and after those the dashpots' damping matrix.
 * `drag` is scratch. */
static void project(const RitzModes *ritz, Square *terms, Vec3 *drag)
{
    const BeadSystem *system = ritz->system;
    for (size_t a = 0; a < ritz->count; a++) {
        const Vec3 *first = field_at(ritz, ritz->shapes, a);
        dashpot_drag(system, first, drag);
        for (size_t b = ritz->rule.coupled ? 0 : a; b <= a; b++) {
            const Vec3 *second = field_at(ritz, ritz->shapes, b);
            for (size_t p = 0; p <= system->part_count; p++) {
                terms[p][a][b] = terms[p][b][a] =
                    p == system->part_count
                        ? bs_mass_product(system, drag, second)
                        : bs_part_mass_product(system, &system->parts[p], first, second);
            }
        }
    }
}

/* What a damping adds to omega^2 in a motion exp(root * t); see bs_damping_root. */
static double complex damping_term(const Damping *damping, double complex root)
{
    const double stiffness_damping = 2.0 * damping->sigma1 * creal(root * conj(root));
    double complex drag = 2.0 * damping->sigma0;
    for (size_t k = 0; k < damping->filter_count; k++) {
        drag += 2.0 * damping->filters[k].rate * root / (root + damping->filters[k].corner);
    }
    return root * (drag + stiffness_damping) + drag * stiffness_damping;
}

/* Solves the projected eigenproblem with the damping evaluated at `root`, and returns the tracked
 * mode's root. */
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
    if (LAPACKE_zgeev_work(LAPACK_COL_MAJOR, 'N', 'V', (lapack_int)ritz->count, &matrix[0][0],
                           STEPS, values, &vectors[0][0], STEPS, &vectors[0][0], STEPS, work,
                           BS_COUNT_OF(work), real_work) != 0) {
        return root;
    }
    double omegas[STEPS] = {0};
    double mac[STEPS] = {0};
    for (size_t m = 0; m < ritz->count; m++) {
        double complex amount = 0.0;
        for (size_t a = 0; a < ritz->count; a++) {
            amount += ritz->amounts[a] * vectors[m][a];
        }
        omegas[m] = creal(csqrt(values[m]));
        mac[m] = creal(amount * conj(amount));
    }
    return (double complex)I * csqrt(values[choose(ritz, omegas, mac)]);
}

/* Fixed-point iteration on improve_root. */
static double complex damped_root(const RitzModes *ritz, Square *terms, double complex root)
{
    project(ritz, terms, field_at(ritz, ritz->lanczos, STEPS));
    const double omega = cabs(root);
    double change = HUGE_VAL;
    for (int pass = 0; pass < MAX_PASSES && change > 1e-8 * omega; pass++) {
        const double complex before = root;
        root = improve_root(ritz, terms, root);
        change = cabs(root - before);
    }
    return root;
}

/* The response to dashpots is exact only near the shift, which therefore follows the root. */
static bool find_damped_hz(RitzModes *ritz, Factor *factor, Square *terms, double *hz, Error *error)
{
    const double omega = sqrt(fmax(ritz->values[ritz->best], 0.0));
    const bool reshaped = ritz->rule.coupled && bs_system_has_dashpots(ritz->system);
    double complex root = omega * (double complex)I;
    bool moved = true;
    for (int shifts = 0; shifts < MAX_SHIFTS && moved; shifts++) {
        const double expected = cabs(root);
        if (reshaped &&
            !find_ritz_modes(ritz, factor, shift_share * expected * expected, STEPS, error)) {
            return false;
        }
        root = damped_root(ritz, terms, root);
        moved = reshaped && fabs(cabs(root) - expected) > 0.02 * expected;
    }
    *hz = cimag(root) > 1e-3 * omega ? cimag(root) / (2.0 * M_PI) : 0.0;
    return true;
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

/* The mass product of the tracked mode with each of the part's own shapes. */
static void measure_best(const RitzModes *ritz, const Part *part, const OwnMode *own,
                         double amounts[2])
{
    const Vec3 *best = field_at(ritz, ritz->shapes, ritz->best) + part->first;
    for (size_t s = 0; s < 2; s++) {
        amounts[s] = 0.0;
        for (size_t i = 0; own->shapes[s] && i < part->count; i++) {
            amounts[s] += bs_mass_diagonal(ritz->system, part->first + i) *
                          bs_dot(best[i], bs_frame_turn(&part->frame, own->shapes[s][i]));
        }
    }
}

bool bs_mode_track(const Body *body, const Part *part, const OwnMode *own, TrackingRule rule,
                   double *hz, Error *error)
{
    const BeadSystem *system = body->system;
    Arena scratch = {0};
    RitzModes ritz = {.system = system,
                      .rule = rule,
                      .own_omega = own->omega,
                      .lanczos = BS_NEW(&scratch, Vec3, (STEPS + 1) * system->node_count),
                      .shapes = BS_NEW(&scratch, Vec3, STEPS * system->node_count)};
    Square *terms = BS_NEW(&scratch, Square, system->part_count + 1);
    Factor *factor = bs_arena_ok(&scratch, error)
                         ? bs_factor_create(system, &body->stiffness, BS_MANY_SOLVES, error)
                         : NULL;
    bool ok = factor != NULL;
    *hz = 0.0;
    /* Joints may split a degenerate pair along any two axes, so the second search starts from the
     * mixture that is orthogonal to the first one's result. */
    double mix[2] = {1.0, 0.0};
    double greatest = 0.0;
    for (size_t s = 0; ok && s < 2 && own->shapes[s]; s++) {
        set_start(&ritz, part, own, mix);
        ok = converge(&ritz, factor, error);
        double amounts[2];
        measure_best(&ritz, part, own, amounts);
        if (ok && hypot(amounts[0], amounts[1]) > greatest) {
            greatest = hypot(amounts[0], amounts[1]);
            ok = find_damped_hz(&ritz, factor, terms, hz, error);
        }
        mix[0] = -amounts[1];
        mix[1] = amounts[0];
    }
    bs_factor_destroy(factor);
    bs_arena_free(&scratch);
    return ok;
}
