#include "solver/body.h"

#include "model/rigid.h"
#include "solver/factor.h"
#include "solver/potential.h"

#include <string.h>

enum { MAX_ITERATIONS = 200, MAX_PULL_ITERATIONS = 40, MAX_STAGES = 16 };

/* Added to the stiffness, times the mass and the largest omega^2, so that free motions have some.
 */
static const double slight = 1e-13;

/* Newton's method on the forces. */
typedef struct {
    Arena arena;
    const Body *body;
    size_t count;
    Stiffness stiffness;
    Vec3 *step, *response, *trial;
    Vec3 *holds; /* six fields: the response to each rigid motion's inertial force */
} Newton;

static double add_surroundings(const Body *body, const Vec3 *displacement, Vec3 *forces)
{
    const BeadSystem *system = body->system;
    double energy = -body->settled_energy;
    for (size_t i = 0; body->load && i < system->node_count; i++) {
        energy -= bs_dot(body->load[i], displacement[i]);
        if (forces) {
            forces[i] = bs_add(forces[i], body->load[i]);
        }
    }
    for (size_t s = 0; s < system->support_count; s++) {
        const Support *support = &system->supports[s];
        if (!support->whole_body) {
            const double travel = bs_port_read(&support->port, displacement);
            energy += 0.5 * support->stiffness * travel * travel;
            if (forces) {
                bs_port_push(&support->port, -support->stiffness * travel, forces);
            }
        }
    }
    return energy;
}

double bs_body_energy(const Body *body, const Vec3 *displacement, Vec3 *forces)
{
    const double elastic = bs_potential(body->system, displacement, forces);
    return elastic + add_surroundings(body, displacement, forces);
}

double bs_body_total(const Body *body, const Vec3 *displacement, double elastic)
{
    return elastic + add_surroundings(body, displacement, NULL);
}

static bool newton_create(Newton *newton, const Body *body, Error *error)
{
    const size_t count = body->system->node_count;
    *newton = (Newton){.body = body, .count = count, .stiffness = body->stiffness};
    newton->stiffness.blocks = BS_NEW(&newton->arena, Block, body->stiffness.starts[count]);
    newton->step = BS_NEW(&newton->arena, Vec3, count);
    newton->response = BS_NEW(&newton->arena, Vec3, count);
    newton->trial = BS_NEW(&newton->arena, Vec3, count);
    newton->holds = BS_NEW(&newton->arena, Vec3, 6 * count);
    return bs_arena_ok(&newton->arena, error);
}

/* Takes from `field` as much of `hold` as leaves none of rigid motion `m` in it. */
static void cancel(const BeadSystem *system, const Part *part, const RigidMotions *motions,
                   size_t m, const Vec3 *hold, Vec3 *field)
{
    double in_field = 0.0;
    double in_hold = 0.0;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        const Node *node = &system->nodes[i];
        const Vec3 inertia = bs_scale(node->mass, bs_rigid_shape(motions, m, node->position));
        in_field += bs_dot(inertia, field[i]);
        in_hold += bs_dot(inertia, hold[i]);
    }
    for (size_t i = part->first; i < part->first + part->count; i++) {
        field[i] = bs_add_scaled(field[i], -in_field / in_hold, hold[i]);
    }
}

/* Under stress a turn is no longer a null vector of the stiffness, so it cannot just be projected
 * out of a solution. Each rigid motion is held by a Lagrange multiplier instead. */
static void hold_still(Newton *newton, Factor *factor, const Part *part)
{
    const BeadSystem *system = newton->body->system;
    const RigidMotions motions = bs_rigid_motions(system, part);
    memset(newton->holds, 0, 6 * newton->count * sizeof(Vec3));
    for (size_t m = 0; m < motions.count; m++) {
        Vec3 *hold = newton->holds + m * newton->count;
        for (size_t i = part->first; i < part->first + part->count; i++) {
            const Node *node = &system->nodes[i];
            hold[i] = bs_scale(node->mass, bs_rigid_shape(&motions, m, node->position));
        }
        bs_factor_deflect(factor, hold);
        for (size_t k = 0; k < m; k++) {
            cancel(system, part, &motions, k, newton->holds + k * newton->count, hold);
        }
        cancel(system, part, &motions, m, hold, newton->step);
        cancel(system, part, &motions, m, hold, newton->response);
    }
}

/* Finds the step that would cancel the forces at `at`, and the response to a unit force on `port`
 * if there is one. `restraint` stiffens every bead, and so shortens both. */
static bool newton_solve(Newton *newton, const Vec3 *at, const Port *port, double restraint,
                         Error *error)
{
    const BeadSystem *system = newton->body->system;
    memset(newton->step, 0, newton->count * sizeof(Vec3));
    bs_body_energy(newton->body, at, newton->step);
    bs_stiffness_assemble(system, at, &newton->stiffness);
    Factor *factor = bs_factor_create(system, &newton->stiffness, error);
    if (!factor || !bs_factor_shift(factor, -restraint * bs_factor_scale(factor), NULL, error)) {
        bs_factor_destroy(factor);
        return false;
    }
    bs_factor_deflect(factor, newton->step);
    if (port) {
        memset(newton->response, 0, newton->count * sizeof(Vec3));
        bs_port_push(port, 1.0, newton->response);
        bs_factor_deflect(factor, newton->response);
    }
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        if (bs_part_floats(system, part)) {
            hold_still(newton, factor, part);
        }
    }
    bs_factor_destroy(factor);
    return true;
}

static double largest(const Vec3 *field, size_t count)
{
    double size = 0.0;
    for (size_t i = 0; i < count; i++) {
        const double length = bs_length(field[i]);
        size = length <= size ? size : length; /* Keeps a NaN. */
        if (isnan(size)) {
            break;
        }
    }
    return size;
}

/* Downhill only: a step that raises the energy is tried again under more restraint. */
static bool descend(Newton *newton, Vec3 *settled, Error *error)
{
    double restraint = 1e-3;
    double energy = 0.0;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        if (!newton_solve(newton, settled, NULL, restraint, error)) {
            return false;
        }
        for (size_t i = 0; i < newton->count; i++) {
            newton->trial[i] = bs_add(settled[i], newton->step[i]);
        }
        const double reached = bs_body_energy(newton->body, newton->trial, NULL);
        if (!(reached <= energy + 1e-12 * fabs(energy))) {
            restraint *= 30.0;
            continue;
        }
        energy = reached;
        memcpy(settled, newton->trial, newton->count * sizeof(Vec3));
        if (restraint < 1e-8 &&
            largest(newton->step, newton->count) <= 1e-11 * largest(settled, newton->count)) {
            return true;
        }
        restraint = fmax(restraint / 10.0, 1e-10);
    }
    return BS_FAIL(
        error, BS_SIMULATION_FAILED,
        "the springs' rest lengths leave the beads out of balance, and they find no rest "
        "nearby; move the beads closer to where the springs would hold them");
}

bool bs_body_settle(Body *body, const BeadSystem *system, Arena *arena, Error *error)
{
    *body = (Body){.system = system,
                   .load = BS_NEW(arena, Vec3, system->node_count),
                   .settled = BS_NEW(arena, Vec3, system->node_count)};
    if (!bs_arena_ok(arena, error) ||
        !bs_stiffness_create(system, &body->stiffness, arena, error)) {
        return false;
    }
    bool ok = true;
    if (bs_potential_load(system, body->load)) {
        Newton newton;
        ok = newton_create(&newton, body, error) && descend(&newton, body->settled, error);
        bs_arena_free(&newton.arena);
        body->settled_energy = bs_body_energy(body, body->settled, NULL);
    } else {
        body->load = NULL;
    }
    bs_stiffness_assemble(system, body->settled, &body->stiffness);
    return ok;
}

/* Each iteration adds the force on the port that brings it to `target`. */
static bool pull_to(Newton *newton, const Port *port, double target, Vec3 *deflection,
                    bool *converged, Error *error)
{
    *converged = false;
    for (int iteration = 0; iteration < MAX_PULL_ITERATIONS && !*converged; iteration++) {
        for (size_t i = 0; i < newton->count; i++) {
            newton->trial[i] = bs_add(newton->body->settled[i], deflection[i]);
        }
        if (!newton_solve(newton, newton->trial, port, slight, error)) {
            return false;
        }
        const double short_by =
            target - bs_port_read(port, deflection) - bs_port_read(port, newton->step);
        const double force = short_by / bs_port_read(port, newton->response);
        for (size_t i = 0; i < newton->count; i++) {
            newton->step[i] = bs_add_scaled(newton->step[i], force, newton->response[i]);
            deflection[i] = bs_add(deflection[i], newton->step[i]);
        }
        const double change = largest(newton->step, newton->count);
        if (!isfinite(change)) {
            break;
        }
        *converged = change <= 1e-6 * fabs(target);
    }
    return true;
}

bool bs_body_deflect(const Body *body, const Port *port, double amplitude, Vec3 *deflection,
                     Error *error)
{
    Newton newton;
    bool ok = newton_create(&newton, body, error);
    bool converged = false;
    for (int stages = 1; ok && !converged && stages <= MAX_STAGES; stages *= 4) {
        memset(deflection, 0, newton.count * sizeof(Vec3));
        converged = true;
        for (int stage = 1; ok && converged && stage <= stages; stage++) {
            ok = pull_to(&newton, port, amplitude * stage / stages, deflection, &converged, error);
        }
    }
    bs_arena_free(&newton.arena);
    return ok && (converged || BS_FAIL(error, BS_BAD_INPUT,
                                       "amplitude is %g m, and the body has no steady shape pulled "
                                       "that far; use a smaller one, or a strike",
                                       amplitude));
}
