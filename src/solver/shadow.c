#include "solver/shadow.h"

#include "solver/potential.h"

Shadow bs_shadow_create(const BeadSystem *system, Timing timing, Arena *arena)
{
    const size_t count = timing.ratio > 1 ? system->node_count : 0;
    return (Shadow){.system = system,
                    .timing = timing,
                    .velocity = BS_NEW(arena, Vec3, count),
                    .slow = BS_NEW(arena, Vec3, count),
                    .earlier = BS_NEW(arena, Vec3, count),
                    .fast = BS_NEW(arena, Vec3, count)};
}

void bs_shadow_find_slow(Shadow *shadow, const Vec3 *displacement)
{
    const double outer = (double)shadow->timing.ratio * shadow->timing.dt;
    for (size_t i = 0; i < shadow->system->node_count; i++) {
        shadow->fast[i] = bs_add_scaled(displacement[i], -outer, shadow->velocity[i]);
        shadow->slow[i] = shadow->earlier[i] = (Vec3){0};
    }
    bs_potential_bending(shadow->system, displacement, 1.0, shadow->slow);
    bs_potential_bending(shadow->system, shadow->fast, 1.0, shadow->earlier);
}

/* Adds the rate at which damping takes it to `power`. */
static double part_energy(const Shadow *shadow, const Part *part, double *power)
{
    const double inner = shadow->timing.dt;
    const double outer = (double)shadow->timing.ratio * inner;
    double crossed = 0.0;
    double pressed = 0.0;
    double moving = 0.0;
    double changing = 0.0;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        const Node *node = &shadow->system->nodes[i];
        const double mobility = node->kind == BS_FREE ? 1.0 / node->mass : 0.0;
        const Vec3 change = bs_sub(shadow->earlier[i], shadow->slow[i]);
        crossed += mobility * bs_dot(shadow->slow[i], shadow->fast[i]);
        /* With S from either side, this stands at the same instant as `moving`. */
        pressed += mobility * bs_dot(shadow->earlier[i], bs_add(shadow->slow[i], shadow->fast[i]));
        moving += bs_dot(shadow->velocity[i], change);
        changing += mobility * bs_dot(change, change);
    }
    const double raised = (outer * outer - inner * inner) / 12.0 * (pressed + moving / outer);
    /* The mean frequency of the modes that hold it; none is above the outer step's limit. */
    const double omega = moving > 0.0 ? fmin(sqrt(changing / (moving * outer)), 2.0 / outer) : 0.0;
    *power += 2.0 * bs_damping_rate(&part->damping, omega) * raised;
    return raised - (outer - inner) * (2.0 * outer - inner) / 12.0 * crossed;
}

static double energy_of(const Shadow *shadow, double *power)
{
    double energy = 0.0;
    for (size_t p = 0; p < shadow->system->part_count; p++) {
        energy += part_energy(shadow, &shadow->system->parts[p], power);
    }
    return energy;
}

double bs_shadow_energy(const Shadow *shadow)
{
    double power = 0.0;
    return energy_of(shadow, &power);
}

void bs_shadow_audit(Shadow *shadow, size_t step, StepAudit *audit)
{
    double power = 0.0;
    audit->kinetic += energy_of(shadow, &power);
    shadow->heat +=
        0.5 * (shadow->power + power) * (double)(step - shadow->step) * shadow->timing.dt;
    shadow->power = power;
    shadow->step = step;
    audit->heat += shadow->heat;
}
