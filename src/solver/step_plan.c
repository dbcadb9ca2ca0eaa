#include "solver/step_plan.h"

/* Steps in a mallet's contact with a wall, and in a pulse. */
static const double steps_per_contact = 60.0;
static const double steps_per_pulse = 16.0;
/* Radians a step of the bead rattling under a mallet at its stiffest. */
static const double contact_phase = 0.8;
/* Drag is applied at least this often, Hz, which keeps its filters true across the audio band. */
static const double drag_rate = 160000.0;

unsigned bs_oversampling(unsigned sample_rate)
{
    const unsigned enough = (80000 + sample_rate - 1) / sample_rate;
    return enough > 2 ? enough : 2;
}

/* Bounds on what the actions add to omega^2, and to the rate of drag on any bead. */
typedef struct {
    double stiffness, drag, energy;
} Burden;

static void weigh_strike(const BeadSystem *system, const Score *score, const Action *action,
                         Burden *burden, StepLimits *limits)
{
    const Mallet *mallet = &action->mallet;
    const double speed = action->velocity[0];
    const double mobility =
        1.0 / mallet->mass + bs_system_mobility(system, &score->ports[action->port]);
    const double depth = bs_mallet_depth(mallet, speed);
    const double force = mallet->stiffness * pow(depth, mallet->exponent);
    const double stiffness = mallet->exponent * force / depth * mobility;
    burden->stiffness = fmax(burden->stiffness, stiffness);
    burden->drag = fmax(burden->drag, force * mallet->loss * mobility);
    limits->action_rate =
        fmax(limits->action_rate, fmax(sqrt(stiffness) / contact_phase,
                                       steps_per_contact / bs_mallet_contact_time(mallet, speed)));
    const double along = hypot(action->velocity[1], action->velocity[2]);
    burden->energy = 0.5 * mallet->mass * (speed * speed + along * along);
}

static double jump_energy(const Body *body, const Action *action, Vec3 *scratch)
{
    const BeadSystem *system = body->system;
    double energy = 0.0;
    for (size_t i = 0; i < system->node_count; i++) {
        scratch[i] =
            bs_add(body->settled[i], action->displacement ? action->displacement[i] : (Vec3){0});
        if (action->speeds) {
            energy += 0.5 * system->nodes[i].mass * bs_dot(action->speeds[i], action->speeds[i]);
        }
    }
    return energy + bs_body_energy(body, scratch, NULL);
}

/* Gershgorin's bound for the dashpots, 1/s. `rates` has room for a number per node. */
static double dashpot_rate(const BeadSystem *system, double *rates)
{
    double largest = 0.0;
    for (size_t i = 0; i < 2 * system->spring_count; i++) {
        const Spring *spring = &system->springs[i / 2];
        const size_t node = spring->ends[i % 2];
        if (system->nodes[node].kind == BS_FREE) {
            rates[node] += 2.0 * spring->dashpot / system->nodes[node].mass;
            largest = fmax(largest, rates[node]);
        }
    }
    double supports = 0.0;
    for (size_t s = 0; s < system->support_count; s++) {
        const Support *support = &system->supports[s];
        supports = fmax(supports, support->dashpot * bs_system_mobility(system, &support->port));
    }
    return largest + supports;
}

/* A strain s stiffens springs and sheets by up to 3 s. Take s as ten times what the energy would
 * make if it were spread evenly over all of them. */
static double stiffening(const BeadSystem *system, double energy)
{
    double capacity = 0.0;
    for (size_t s = 0; s < system->spring_count; s++) {
        capacity += system->springs[s].stiffness * pow(system->springs[s].rest_length, 2);
    }
    for (size_t t = 0; t < system->triangle_count; t++) {
        const Triangle *triangle = &system->triangles[t];
        capacity +=
            3.0 * triangle->stretch[0][0] * pow(system->edges[triangle->edges[0]].rest_length, 2);
    }
    return capacity > 0.0 ? 1.0 + fmin(3.0, 30.0 * sqrt(2.0 * fmax(energy, 0.0) / capacity)) : 1.0;
}

bool bs_step_limits(const Body *body, const Score *score, StepLimits *limits, Error *error)
{
    const BeadSystem *system = body->system;
    *limits = (StepLimits){0};
    Arena scratch = {0};
    Vec3 *field = BS_NEW(&scratch, Vec3, system->node_count);
    double *rates = BS_NEW(&scratch, double, system->node_count);
    if (!bs_arena_ok(&scratch, error) || !bs_spectrum_top(body, &limits->top, error)) {
        bs_arena_free(&scratch);
        return false;
    }
    Burden burden = {0};
    for (const Action *action = score->actions; action < score->actions + score->action_count;
         action++) {
        if (action->kind == BS_STRIKE) {
            weigh_strike(system, score, action, &burden, limits);
        } else if (action->kind == BS_PULSE) {
            limits->action_rate = fmax(limits->action_rate, steps_per_pulse / action->duration);
        } else {
            burden.energy = jump_energy(body, action, field);
        }
        limits->energy = fmax(limits->energy, burden.energy);
    }
    const double square =
        pow(limits->top.omega_max, 2) * stiffening(system, limits->energy) + burden.stiffness;
    double sigma1 = 0.0;
    for (size_t p = 0; p < system->part_count; p++) {
        sigma1 = fmax(sigma1, system->parts[p].damping.sigma1);
    }
    /* A mode whose drag lags half a step is stable while (omega dt)^2 + 2 drag dt < 4. */
    const double drag = dashpot_rate(system, rates) + burden.drag + 2.0 * sigma1 * square;
    limits->stable_rate = (drag + sqrt(drag * drag + 4.0 * square)) / 4.0;
    bs_arena_free(&scratch);
    return true;
}

Timing bs_step_plan(const Score *score, const StepLimits *limits, double cfl)
{
    const double rate = fmax(limits->stable_rate / cfl, limits->action_rate);
    double steps = fmax(1.0, ceil(rate / score->tick_rate));
    size_t ratio = 1;
    return (Timing){
        .dt = 1.0 / (steps * score->tick_rate),
        .ratio = ratio,
        .drag_period = ratio > 1 ? ratio : (size_t)fmax(1.0, steps * score->tick_rate / drag_rate)};
}

Timing bs_step_refine(Timing timing)
{
    return (Timing){.dt = timing.dt / 2.0, .ratio = 1, .drag_period = timing.drag_period};
}
