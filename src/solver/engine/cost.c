#include "solver/engine/cost.h"

#include "model/elements/blocks.h"
#include "solver/analysis/modes.h"
#include "solver/sparse/factor.h"

/* The hinges' part of an outer step, and a whole single-rate step, in inner steps. */
static const double hinge_pass = 4.5;
static const double single_rate_step = 5.5;

/* Seconds for one leapfrog step: its overhead, a spring, and a bead of a sheet on the first and on
 * each later step of an outer one. */
static const double step_overhead = 6e-8;
static const double per_spring = 5e-9;
static const double per_bead_first = 10e-9;
static const double per_bead_later = 2.2e-9;
/* A bead's cost includes the empty cells of a regular mesh, which has this many beads to a cell. */
static const double cell_share = 0.7;

/* A bead of a sheet on no lattice costs this many on one. */
static const double indexed_bead = 2.7;

/* Seconds for one tick: the modal engine's overhead, one pass over one mode, and one channel. */
static const double tick_overhead = 5e-8;
static const double per_mode_pass = 2.5e-10;
static const double per_channel = 4e-8;

/* Seconds in one tick for the air on stepped beads: for one coordinate of a bead, for one pair of
 * modes, and for one mode in a network. */
static const double per_coordinate = 6e-9;
static const double per_mode_pair = 1.1e-9;
static const double per_networked_mode = 1.5e-8;

static const double nodes_per_mode = 45.0;

double bs_cost_outer_step(size_t ratio)
{
    return ratio > 1 ? hinge_pass + (double)ratio : single_rate_step;
}

double bs_cost_leapfrog(const BeadSystem *system, size_t cell_count, Timing timing)
{
    const double ratio = (double)timing.ratio;
    const double per_bead = (per_bead_first + per_bead_later * (ratio - 1.0)) / ratio;
    double indexed = 0.0;
    for (size_t t = 0; t < system->triangle_count; t++) {
        indexed += bs_triangle_on_lattice(&system->triangles[t]) ? 0.0 : 0.5;
    }
    const double sheet_beads =
        indexed_bead * indexed +
        fmax(0.5 * (double)system->triangle_count - indexed, cell_share * (double)cell_count);
    return (step_overhead + sheet_beads * per_bead + per_spring * bs_blocks_cost(system)) /
           timing.dt;
}

/* Stepping a mode counts as two passes, and each probe makes another. */
double bs_cost_modal(size_t mode_count, size_t probe_count, double tick_rate)
{
    return tick_rate *
           (tick_overhead + (double)mode_count * per_mode_pass * (2.0 + (double)probe_count));
}

/* A level sheet's modes move its beads along one axis. */
double bs_cost_bead_air(const BeadSystem *system, size_t mode_count, double tick_rate)
{
    double beads = 0.0;
    bool level = true;
    for (const Node *node = system->nodes; node < system->nodes + system->node_count; node++) {
        const Vec3 up = bs_node_up(node);
        beads += node->kind == BS_FREE;
        level = level && up.x == 0.0 && up.y == 0.0;
    }
    return tick_rate * (per_coordinate * beads * (level ? 1.0 : 3.0) +
                        per_mode_pair * pow((double)mode_count, 2));
}

double bs_cost_networks(size_t mode_count, double tick_rate)
{
    return tick_rate * per_networked_mode * (double)mode_count;
}

double bs_cost_audio(size_t channel_count, double tick_rate)
{
    return tick_rate * (double)channel_count * per_channel;
}

/* The boundary elements end at the frequency that keeps them to this. */
double bs_cost_air_model(double effort)
{
    return 0.7 * effort;
}

static double factorisation(const Factor *factor)
{
    const FactorWork work = bs_factor_work(factor);
    return 0.6e-9 * work.flops + 5e-9 * work.entries;
}

/* A mode takes three solves, and the factor is renewed after every forty. */
static double one_mode(const Factor *factor)
{
    const double solve =
        0.9e-9 * bs_factor_work(factor).entries + 1.2e-7 * (double)bs_factor_size(factor);
    return 3.0 * solve + factorisation(factor) / 40.0;
}

/* Counting a solid's modes would take longer than finding them. Its mesh has a few dozen nodes for
 * each mode under its bandwidth, and their number grows about as the power 1.5 of the frequency. */
static size_t guess_count(const BeadSystem *system, double top_hz)
{
    double count = 0.0;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        count += 6.0 + (double)part->count / nodes_per_mode *
                           pow(fmin(1.0, top_hz / part->bandwidth), 1.5);
    }
    return (size_t)count;
}

/* Block Lanczos takes two or three vectors for a mode, each of which is solved for and made
 * orthogonal to the rest. The factor is made twice, the second time for the residual vectors. */
static double block_search(const Factor *factor, size_t count)
{
    const FactorWork work = bs_factor_work(factor);
    const double size = (double)bs_factor_size(factor);
    const double vectors = 60.0 + 2.5 * (double)count;
    return 2.0 * (0.06e-9 * work.flops + 20e-9 * work.entries + 5e-6 * size) +
           vectors * (0.3e-9 * work.entries + 0.1e-9 * vectors * size);
}

/* Otherwise the count is the number of negative pivots in one factorisation (Sylvester's law of
 * inertia). */
bool bs_cost_modes(const Body *body, double top_hz, double budget, size_t *count, double *seconds,
                   Error *error)
{
    Factor *factor = bs_factor_create(body->system, &body->stiffness, BS_MANY_SOLVES, error);
    if (!factor) {
        return false;
    }
    *count = 0;
    *seconds = HUGE_VAL;
    bool ok = true;
    if (bs_factor_work(factor).supernodal && bs_factor_work(factor).solid) {
        *count = guess_count(body->system, top_hz);
        *seconds = block_search(factor, *count);
    } else if (4.0 * factorisation(factor) + 30.0 * one_mode(factor) < budget) {
        const double omega = 2.0 * M_PI * top_hz;
        ok = bs_factor_shift(factor, omega * omega, count, error);
        if (bs_modes_fit_in_memory(body, *count)) {
            *seconds = 2.0 * factorisation(factor) + one_mode(factor) * (double)(*count + 20);
        }
    }
    bs_factor_destroy(factor);
    return ok;
}
