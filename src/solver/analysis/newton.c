#include "solver/analysis/newton.h"

#include "model/mass.h"
#include "model/rigid.h"
#include "solver/sparse/factor.h"

#include <string.h>

typedef struct RigidConstraint {
    const Part *part;
    RigidMotions motions;
    size_t motion;
    Vec3 *field; /* the response to that motion's inertial force */
} RigidConstraint;

static bool needs_constraints(const BeadSystem *system, const Part *part)
{
    bool free = bs_part_floats(system, part) && bs_length(system->nodes[part->first].force) == 0.0;
    for (size_t c = 0; free && c < system->contact_count; c++) {
        free = !bs_port_touches(&system->contacts[c].ports[0], part);
    }
    return free || bs_part_is_hung(system, part);
}

bool bs_newton_create(Newton *newton, const Body *body, Error *error)
{
    const BeadSystem *system = body->system;
    const size_t count = system->node_count;
    *newton = (Newton){.body = body, .count = count, .stiffness = body->stiffness};
    Arena *arena = &newton->arena;
    newton->stiffness.blocks = BS_NEW(arena, Block, body->stiffness.starts[count]);
    newton->step = BS_NEW(arena, Vec3, count);
    newton->response = BS_NEW(arena, Vec3, count);
    newton->trial = BS_NEW(arena, Vec3, count);
    newton->constraints = BS_NEW(arena, RigidConstraint, 6 * system->part_count);
    for (size_t p = 0; p < system->part_count && !arena->failed; p++) {
        const Part *part = &system->parts[p];
        const RigidMotions motions =
            needs_constraints(system, part) ? bs_rigid_motions(system, part) : (RigidMotions){0};
        for (size_t m = 0; m < motions.count; m++) {
            newton->constraints[newton->constraint_count++] =
                (RigidConstraint){part, motions, m, BS_NEW(arena, Vec3, count)};
        }
    }
    return bs_arena_ok(arena, error);
}

static Vec3 inertia_at(const BeadSystem *system, const RigidConstraint *constraint, size_t index)
{
    const Node *node = &system->nodes[index];
    return bs_scale(bs_mass_diagonal(system, index),
                    bs_rigid_shape(&constraint->motions, constraint->motion, node->position));
}

/* Subtracts the multiple of the constraint's response that leaves none of its rigid motion in
 * `field`. */
static void cancel(const BeadSystem *system, const RigidConstraint *constraint, Vec3 *field)
{
    double in_field = 0.0;
    double in_constraint = 0.0;
    for (size_t i = constraint->part->first; i < constraint->part->first + constraint->part->count;
         i++) {
        const Vec3 inertia = inertia_at(system, constraint, i);
        in_field += bs_dot(inertia, field[i]);
        in_constraint += bs_dot(inertia, constraint->field[i]);
    }
    for (size_t i = 0; i < system->node_count; i++) {
        field[i] = bs_add_scaled(field[i], -in_field / in_constraint, constraint->field[i]);
    }
}

/* Under stress a rotation is no longer a null vector of the stiffness, so it cannot just be
 * projected out of a solution. Each rigid motion is fixed by a Lagrange multiplier instead. */
static void apply_constraints(Newton *newton, Factor *factor)
{
    const BeadSystem *system = newton->body->system;
    for (const RigidConstraint *constraint = newton->constraints;
         constraint < newton->constraints + newton->constraint_count; constraint++) {
        for (size_t i = 0; i < newton->count; i++) {
            constraint->field[i] =
                bs_part_has(constraint->part, i) ? inertia_at(system, constraint, i) : (Vec3){0};
        }
        bs_factor_deflect(factor, constraint->field);
        for (const RigidConstraint *earlier = newton->constraints; earlier < constraint;
             earlier++) {
            cancel(system, earlier, constraint->field);
        }
        cancel(system, constraint, newton->step);
        cancel(system, constraint, newton->response);
    }
}

bool bs_newton_solve(Newton *newton, const Vec3 *at, const Port *port, double restraint,
                     Error *error)
{
    const BeadSystem *system = newton->body->system;
    memset(newton->step, 0, newton->count * sizeof(Vec3));
    bs_body_energy(newton->body, at, newton->step);
    bs_stiffness_assemble(system, at, &newton->stiffness);
    Factor *factor = bs_factor_create(system, &newton->stiffness, BS_FEW_SOLVES, error);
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
    apply_constraints(newton, factor);
    bs_factor_destroy(factor);
    return true;
}

double bs_newton_largest(const Newton *newton, const Vec3 *field)
{
    double size = 0.0;
    for (size_t i = 0; i < newton->count; i++) {
        const double length = bs_length(field[i]);
        size = length <= size ? size : length; /* Keeps a NaN. */
        if (isnan(size)) {
            break;
        }
    }
    return size;
}
