#include "solver/analysis/linear_range.h"

#include "model/mass.h"

#include <string.h>

static const double largest_shift = 1.7e-3;
static const double largest_coupling = 0.03;
/* Another mixture of the modes may be less linear, so a measurement is trusted for only this share
 * of its headroom, and between these multiples of the energy that it was made at. */
static const double trusted_share = 0.25;
static const double least_trust = 1.2;
static const double most_trust = 16.0;
/* A motion is scaled up to this share of the body's size, so that rounding is not measured. */
static const double least_size = 1e-6;
/* The share of its energy that must be potential for a joined part's shape to be typical. */
static const double least_potential = 0.25;

/* With speeds it stands for the listed modes at their peaks, and without for all as they are. */
typedef struct {
    const double *amplitudes, *speeds;
} ModalState;

typedef struct {
    const Body *whole;
    BeadSystem system; /* the whole's, without its contacts */
    Body body;
    Vec3 *peak, *response, *moved, *force;
    double energy; /* of the peak, J */
} Gauge;

static double dot(const Gauge *gauge, const Vec3 *a, const Vec3 *b)
{
    double sum = 0.0;
    for (size_t i = 0; i < gauge->system.node_count; i++) {
        sum += bs_dot(a[i], b[i]);
    }
    return sum;
}

static double amount_of(const Modes *modes, ModalState state, size_t m)
{
    const Mode *mode = &modes->modes[m];
    if (!state.speeds) {
        return state.amplitudes[m];
    }
    return mode->listed ? copysign(hypot(state.amplitudes[m], state.speeds[m] / mode->omega),
                                   state.amplitudes[m])
                        : 0.0;
}

static double energy_of(const Modes *modes, ModalState state)
{
    double energy = 0.0;
    for (size_t m = 0; m < modes->count; m++) {
        const Mode *mode = &modes->modes[m];
        energy += mode->listed ? 0.5 * pow(mode->omega * amount_of(modes, state, m), 2) : 0.0;
    }
    return energy;
}

static void sum_modes(Gauge *gauge, const ModalMotion *motion, ModalState state)
{
    Vec3 *peak = gauge->peak + motion->first_node;
    const Node *nodes = gauge->system.nodes + motion->first_node;
    for (size_t m = 0; m < motion->modes->count; m++) {
        const Mode *mode = &motion->modes->modes[m];
        const double amount = amount_of(motion->modes, state, m);
        for (size_t i = 0; amount != 0.0 && i < motion->node_count; i++) {
            peak[i] = bs_add_scaled(peak[i], amount, mode->shape[i]);
        }
    }
    double largest = 0.0;
    double size = 0.0;
    for (size_t i = 0; i < motion->node_count; i++) {
        largest = fmax(largest, bs_length(peak[i]));
        size = fmax(size, bs_length(bs_sub(nodes[i].position, nodes[0].position)));
    }
    const double scale = largest > 0.0 ? fmax(1.0, least_size * size / largest) : 1.0;
    for (size_t i = 0; i < motion->node_count; i++) {
        peak[i] = bs_scale(scale, peak[i]);
    }
    gauge->energy *= scale * scale;
}

/* The stiffness matrix has the closed contacts in it, so their share is taken out again. */
static double quadratic_energy(const Gauge *gauge)
{
    const BeadSystem *system = gauge->whole->system;
    bs_stiffness_apply(system, &gauge->whole->stiffness, gauge->peak, gauge->force);
    double twice = dot(gauge, gauge->peak, gauge->force);
    for (size_t c = 0; c < system->contact_count; c++) {
        const Contact *contact = &system->contacts[c];
        const double depth = bs_port_read(contact->ports, gauge->whole->settled) - contact->gap;
        twice -= bs_contact_tangent(&contact->law, bs_contact_force(&contact->law, depth), depth) *
                 pow(bs_port_read(contact->ports, gauge->peak), 2);
    }
    return 0.5 * twice;
}

/* The energy at the response plus and minus the peak, less its terms of order 0 and 1. */
static void sample_energies(const Gauge *gauge, double energies[2])
{
    const size_t count = gauge->system.node_count;
    memset(gauge->force, 0, count * sizeof(Vec3));
    const double rest =
        gauge->body.load ? bs_body_energy(&gauge->body, gauge->body.settled, gauge->force) : 0.0;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < count; i++) {
            gauge->moved[i] = bs_add_scaled(gauge->response[i], side ? -1.0 : 1.0, gauge->peak[i]);
        }
        const double work = dot(gauge, gauge->force, gauge->moved);
        bs_field_add(&gauge->system, 1.0, gauge->body.settled, gauge->moved);
        energies[side] = bs_body_energy(&gauge->body, gauge->moved, NULL) - rest + work;
    }
}

static double shift_of(const Gauge *gauge, const double energies[2], double quadratic)
{
    return fabs(0.75 * (0.5 * (energies[0] + energies[1]) - quadratic) / gauge->energy -
                bs_mass_product(&gauge->system, gauge->response, gauge->response) /
                    bs_mass_product(&gauge->system, gauge->peak, gauge->peak));
}

static bool find_response(LinearRange *range, const Gauge *gauge, double omega, Error *error)
{
    if (!range->factor) {
        range->owns_factor = true;
        range->factor =
            bs_factor_create(range->body->system, &range->body->stiffness, BS_FEW_SOLVES, error);
        if (!range->factor || !bs_factor_shift(range->factor, -omega * omega, NULL, error)) {
            bs_linear_range_free(range);
            return false;
        }
    }
    bs_body_quadratic_force(&gauge->body, gauge->peak, gauge->response, gauge->moved);
    bs_factor_deflect(range->factor, gauge->response);
    return true;
}

/* `headroom` receives how many times its energy the peak could have and still be linear. */
static bool measure(LinearRange *range, const Gauge *gauge, const ModalMotion *motion,
                    double *headroom, Error *error)
{
    const double quadratic = quadratic_energy(gauge);
    double energies[2];
    sample_energies(gauge, energies);
    const double coupling = 0.5 * fabs(energies[0] - energies[1]) / gauge->energy;
    double shift = shift_of(gauge, energies, quadratic);
    if (!(shift < trusted_share * largest_shift)) {
        if (!find_response(range, gauge, bs_modes_numbered(motion->modes, 1)->omega, error)) {
            return false;
        }
        sample_energies(gauge, energies);
        shift = shift_of(gauge, energies, quadratic);
    }
    *headroom = largest_shift / shift;
    if (motion->coupling_counts && shift >= 0.0) {
        *headroom = fmin(*headroom, pow(largest_coupling / coupling, 2));
    }
    return true;
}

/* `limit` receives the energy, J, up to which this shape is linear, and `trusted` that up to which
 * other shapes are taken to be. */
static bool find_limit(LinearRange *range, const ModalMotion *motion, ModalState state,
                       double *limit, double *trusted, Error *error)
{
    const size_t count = range->body->system->node_count;
    Arena scratch = {0};
    Gauge gauge = {.whole = range->body,
                   .system = *range->body->system,
                   .body = *range->body,
                   .peak = BS_NEW(&scratch, Vec3, count),
                   .response = BS_NEW(&scratch, Vec3, count),
                   .moved = BS_NEW(&scratch, Vec3, count),
                   .force = BS_NEW(&scratch, Vec3, count),
                   .energy = energy_of(motion->modes, state)};
    gauge.system.contact_count = 0;
    gauge.body.system = &gauge.system;
    double headroom = 0.0;
    bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        sum_modes(&gauge, motion, state);
        ok = measure(range, &gauge, motion, &headroom, error);
    }
    *limit = gauge.energy * headroom;
    *trusted = gauge.energy * fmin(trusted_share * headroom, most_trust);
    bs_arena_free(&scratch);
    return ok;
}

/* Without its rigid motion, a cantilever tilts at the joints that clamp it, and seems to stretch
 * them. So a joined part that fails is measured again as it stands, once it is far enough out. */
bool bs_linear_range_check(LinearRange *range, ModalMotion *motion, const double *amplitudes,
                           const double *speeds, bool *linear, Error *error)
{
    const ModalState peaks = {amplitudes, speeds};
    const ModalState instant = {amplitudes, NULL};
    const double energy = energy_of(motion->modes, peaks);
    const double potential = energy_of(motion->modes, instant);
    *linear = true;
    if (!(energy > motion->trusted_energy) ||
        (motion->joined && potential < least_potential * energy)) {
        return true;
    }
    double limit = 0.0;
    double trusted = 0.0;
    const bool ok = find_limit(range, motion, peaks, &limit, &trusted, error) &&
                    (limit >= energy || !motion->joined ||
                     find_limit(range, motion, instant, &limit, &trusted, error));
    *linear = limit >= energy;
    motion->trusted_energy = fmax(least_trust * energy, trusted);
    return ok;
}

void bs_linear_range_free(LinearRange *range)
{
    if (range->owns_factor) {
        bs_factor_destroy(range->factor);
        range->factor = NULL;
    }
}
