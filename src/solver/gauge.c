#include "solver/gauge.h"

#include "model/rigid.h"

#include <string.h>

static const double audible_shift = 2.9e-4; /* half a cent */
static const double audible_coupling = 0.003;
/* No simple fraction of a millisecond, so that few notes are sampled in step. */
static const double sample_seconds = 0.53e-3;

Gauge bs_gauge_create(const Body *body, double tick_rate, Arena *arena)
{
    const size_t count = body->system->node_count;
    return (Gauge){.body = body,
                   .displacement = BS_NEW(arena, Vec3, count),
                   .velocity = BS_NEW(arena, Vec3, count),
                   .force = BS_NEW(arena, Vec3, count),
                   .spacing = (size_t)(sample_seconds * tick_rate)};
}

void bs_gauge_reset(Gauge *gauge)
{
    *gauge = (Gauge){.body = gauge->body,
                     .displacement = gauge->displacement,
                     .velocity = gauge->velocity,
                     .force = gauge->force,
                     .relaxer = gauge->relaxer,
                     .spacing = gauge->spacing};
}

/* Adds the static answer to the force's quadratic part. Without it the gauge only reads high. */
static void relax(Gauge *gauge)
{
    const Body *body = gauge->body;
    const size_t count = body->system->node_count;
    Vec3 *moved = gauge->velocity;
    memset(gauge->force, 0, count * sizeof(Vec3));
    for (int sign = -1; sign <= 1; sign += 2) {
        for (size_t i = 0; i < count; i++) {
            moved[i] = bs_add_scaled(body->settled[i], sign, gauge->displacement[i]);
        }
        bs_body_energy(body, moved, gauge->force);
    }
    bs_factor_deflect(gauge->relaxer, gauge->force);
    for (size_t i = 0; i < count; i++) {
        gauge->displacement[i] = bs_add_scaled(gauge->displacement[i], 0.5, gauge->force[i]);
    }
}

bool bs_gauge_sample(Gauge *gauge, Engine *engine)
{
    const Body *body = gauge->body;
    const BeadSystem *system = body->system;
    engine->methods->get_state(engine, gauge->displacement, gauge->velocity);
    bs_rigid_make_linear(system, gauge->displacement, gauge->velocity);
    gauge->turn = fmax(gauge->turn, bs_rigid_remove(system, gauge->displacement));
    gauge->spin = bs_rigid_remove(system, gauge->velocity);
    double kinetic = 0.0;
    for (size_t i = 0; i < system->node_count; i++) {
        kinetic += 0.5 * system->nodes[i].mass * bs_dot(gauge->velocity[i], gauge->velocity[i]);
    }
    if (gauge->relaxer) {
        relax(gauge);
    }
    for (size_t i = 0; i < system->node_count; i++) {
        gauge->velocity[i] = bs_add(gauge->displacement[i], body->settled[i]);
        gauge->force[i] = (Vec3){0};
    }
    const double potential = bs_body_energy(body, gauge->velocity, gauge->force);
    double excess = -2.0 * potential;
    for (size_t i = 0; i < system->node_count; i++) {
        excess -= bs_dot(gauge->displacement[i], gauge->force[i]);
    }
    const double weight = pow(sin(M_PI * ((double)gauge->samples + 0.5) / BS_GAUGE_SAMPLES), 2);
    gauge->weight += weight;
    gauge->sum += weight * excess;
    gauge->squares += weight * excess * excess;
    gauge->energy += weight * (kinetic + potential);
    gauge->largest = fmax(gauge->largest, fabs(excess));
    gauge->peak_energy = fmax(gauge->peak_energy, kinetic + potential);
    return ++gauge->samples == BS_GAUGE_SAMPLES;
}

bool bs_gauge_is_loud(const Gauge *gauge)
{
    return !(gauge->largest <= 4.0 * audible_coupling * gauge->peak_energy);
}

/* The shift grows as the energy, and the coupling of a curved body as its square root. */
double bs_gauge_headroom(const Gauge *gauge)
{
    if (gauge->largest == 0.0) {
        return HUGE_VAL;
    }
    const double shift = fabs(gauge->sum) / gauge->energy;
    const double coupling = sqrt(gauge->squares * gauge->weight) / gauge->energy;
    const double headroom = fmin(audible_shift / shift, pow(audible_coupling / coupling, 2));
    return bs_gauge_is_loud(gauge) || !(headroom >= 0.0) ? fmin(headroom, 0.5) : headroom;
}

double bs_gauge_energy(const Gauge *gauge)
{
    return gauge->energy / gauge->weight;
}
