#include "solver/modal/strain_monitor.h"

#include "model/elements/links.h"
#include "model/mass.h"

#include <string.h>

/* Surveys come at readings 0, 1, 2, 4 and so on after a disturbance, and then the longest gap
 * apart. While it lasts, as a bow does, they come at the shorter gap, or when the energy rises. */
enum { LONGEST_GAP = 1024, DISTURBED_GAP = 16 };

/* Of the second difference that gives the beads' acceleration, s. It is short beside the periods
 * that matter, and keeps faster ones, at which the beads no longer follow, from counting in full.
 */
static const double interval = 1e-5;

/* Under this share of the linear stretch, that by tilting is not worth its solves. */
static const double least_tilt = 0.01;

typedef struct {
    const double *amplitudes, *speeds;
    double energy; /* J */
} ModalState;

StrainMonitor bs_strain_monitor_create(const Body *body, const Modes *modes, size_t count,
                                       const Kernels *kernels, Factor *factor, Arena *arena)
{
    const size_t nodes = body->system->node_count;
    return (StrainMonitor){.body = body,
                           .modes = modes,
                           .kernels = kernels,
                           .factor = factor,
                           .count = count,
                           .survey_age = DISTURBED_GAP,
                           .changes = BS_NEW(arena, double, 3 * count * BS_WATCHED_LINKS),
                           .displacement = BS_NEW(arena, Vec3, nodes),
                           .correction = BS_NEW(arena, Vec3, nodes),
                           .inertia = BS_NEW(arena, Vec3, nodes),
                           .force = BS_NEW(arena, Vec3, nodes),
                           .scratch = BS_NEW(arena, Vec3, nodes)};
}

/* A link's (l - L0) / L0, in powers of the change from equilibrium. */
typedef struct {
    double settled, linear, tilt;
} LinkStrain;

/* Zero unless both ends are beads. */
static LinkStrain strain_of(const Body *body, Link link, Vec3 change)
{
    const BeadSystem *system = body->system;
    if (!bs_link_joins_beads(system, link)) {
        return (LinkStrain){0};
    }
    const Vec3 span =
        bs_add(bs_span(system, link.ends[0], link.ends[1]), bs_link_change(link, body->settled));
    const double length = bs_length(span);
    const double along = bs_dot(change, span) / length;
    return (LinkStrain){(length - link.rest_length) / link.rest_length, along / link.rest_length,
                        0.5 * (bs_dot(change, change) - along * along) /
                            (length * link.rest_length)};
}

static LinkStrain strain_in(const StrainMonitor *monitor, size_t index, const Vec3 *field)
{
    const Link link = bs_link(monitor->body->system, index);
    return strain_of(monitor->body, link, bs_link_change(link, field));
}

static double stretch_of(const StrainMonitor *monitor, LinkStrain strain)
{
    return fabs(strain.settled + strain.linear + monitor->unrelieved * strain.tilt);
}

static bool is_power_of_two(size_t number)
{
    return (number & (number - 1)) == 0;
}

/* The displacement after `time` of free motion, less the rigid displacement that there is now. */
static void synthesise(const StrainMonitor *monitor, ModalState state, double time, Vec3 *field)
{
    memset(field, 0, monitor->body->system->node_count * sizeof(Vec3));
    for (size_t m = 0; m < monitor->modes->count; m++) {
        const Mode *mode = &monitor->modes->modes[m];
        const double phase = mode->omega * time;
        const double amplitude = mode->rigid ? state.speeds[m] * time
                                             : state.amplitudes[m] * cos(phase) +
                                                   state.speeds[m] / mode->omega * sin(phase);
        bs_mode_add(mode, monitor->body->system, amplitude, field);
    }
}

/* The quadratic force swings at twice the frequencies of the motion. Slower modes cannot follow it,
 * so the series in the frequency diverges for them, and they are taken out of its last term. */
static void remove_slow_modes(const StrainMonitor *monitor, ModalState state, Vec3 *field)
{
    const BeadSystem *system = monitor->body->system;
    const Mode *modes = monitor->modes->modes;
    double weighted = 0.0;
    for (size_t m = 0; m < monitor->modes->count; m++) {
        const double swing = modes[m].omega * state.amplitudes[m];
        weighted += 0.5 * (state.speeds[m] * state.speeds[m] + swing * swing) * modes[m].omega;
    }
    for (size_t m = 0; m < monitor->modes->count; m++) {
        if (modes[m].omega * state.energy < 2.0 * weighted) {
            bs_mode_add(&modes[m], system, -bs_mass_product(system, modes[m].shape, field), field);
        }
    }
}

/* With f the quadratic force, the correction is c = K^-1 f, and its inertia adds -K^-1 M c''. */
static void find_second_order(StrainMonitor *monitor, ModalState state)
{
    const BeadSystem *system = monitor->body->system;
    bs_body_quadratic_force(monitor->body, monitor->displacement, monitor->correction,
                            monitor->scratch);
    for (size_t i = 0; i < system->node_count; i++) {
        monitor->inertia[i] = bs_scale(2.0, monitor->correction[i]);
    }
    bs_factor_deflect(monitor->factor, monitor->correction);
    for (int sign = -1; sign <= 1; sign += 2) {
        synthesise(monitor, state, sign * interval, monitor->displacement);
        bs_body_quadratic_force(monitor->body, monitor->displacement, monitor->force,
                                monitor->scratch);
        for (size_t i = 0; i < system->node_count; i++) {
            monitor->inertia[i] = bs_sub(monitor->inertia[i], monitor->force[i]);
        }
    }
    bs_factor_deflect(monitor->factor, monitor->inertia);
    for (size_t i = 0; i < system->node_count; i++) {
        monitor->inertia[i] =
            bs_scale(bs_mass_diagonal(system, i) / (interval * interval), monitor->inertia[i]);
    }
    bs_factor_deflect(monitor->factor, monitor->inertia);
    remove_slow_modes(monitor, state, monitor->inertia);
    synthesise(monitor, state, 0.0, monitor->displacement);
}

static void measure_second_order(StrainMonitor *monitor, ModalState state)
{
    const size_t count = bs_link_count(monitor->body->system);
    double tilt = 0.0;
    double linear = 0.0;
    for (size_t index = 0; index < count; index++) {
        const LinkStrain strain = strain_in(monitor, index, monitor->displacement);
        tilt = fmax(tilt, strain.tilt);
        linear = fmax(linear, fabs(strain.linear));
    }
    if (!(tilt > least_tilt * linear) ||
        !(is_power_of_two(monitor->surveys++) || tilt > 1.2 * monitor->steepest ||
          state.energy > 1.2 * monitor->most_energy)) {
        return;
    }
    find_second_order(monitor, state);
    double left = 0.0;
    double whole = 0.0;
    for (size_t index = 0; index < count; index++) {
        const double relieved = strain_in(monitor, index, monitor->displacement).tilt +
                                strain_in(monitor, index, monitor->correction).linear;
        left = fmax(left, fabs(relieved));
        whole = fmax(whole, fabs(relieved + strain_in(monitor, index, monitor->inertia).linear));
    }
    monitor->unrelieved = left / tilt;
    monitor->inertial = fmax(0.0, whole - left) / state.energy;
    monitor->steepest = fmax(monitor->steepest, tilt);
    monitor->most_energy = fmax(monitor->most_energy, state.energy);
}

static void choose_links(StrainMonitor *monitor)
{
    double stretches[BS_WATCHED_LINKS];
    monitor->link_count = 0;
    const size_t count = bs_link_count(monitor->body->system);
    for (size_t index = 0; index < count; index++) {
        const double stretch =
            stretch_of(monitor, strain_in(monitor, index, monitor->displacement));
        size_t at = monitor->link_count;
        for (; at > 0 && stretches[at - 1] < stretch; at--) {
            if (at < BS_WATCHED_LINKS) {
                stretches[at] = stretches[at - 1];
                monitor->links[at] = monitor->links[at - 1];
            }
        }
        if (at < BS_WATCHED_LINKS) {
            stretches[at] = stretch;
            monitor->links[at] = index;
            monitor->link_count += monitor->link_count < BS_WATCHED_LINKS;
        }
    }
}

static void survey(StrainMonitor *monitor, ModalState state)
{
    const BeadSystem *system = monitor->body->system;
    const Modes *modes = monitor->modes;
    synthesise(monitor, state, 0.0, monitor->displacement);
    measure_second_order(monitor, state);
    choose_links(monitor);
    for (size_t w = 0; w < monitor->link_count; w++) {
        const Link link = bs_link(system, monitor->links[w]);
        for (size_t m = 0; m < modes->count; m++) {
            const Vec3 change =
                modes->modes[m].rigid ? (Vec3){0} : bs_link_change(link, modes->modes[m].shape);
            for (size_t axis = 0; axis < 3; axis++) {
                monitor->changes[(3 * w + axis) * monitor->count + m] = bs_component(change, axis);
            }
        }
    }
}

double bs_strain_monitor_read(StrainMonitor *monitor, const double *amplitudes,
                              const double *speeds, size_t *node)
{
    ModalState state = {amplitudes, speeds, 0.0};
    for (size_t m = 0; m < monitor->modes->count; m++) {
        const double swing = monitor->modes->modes[m].omega * amplitudes[m];
        state.energy += 0.5 * (speeds[m] * speeds[m] + swing * swing);
    }
    const size_t reading = monitor->readings++;
    monitor->survey_age++;
    if (reading == 0
            ? monitor->survey_age >= DISTURBED_GAP || state.energy > 1.2 * monitor->survey_energy
            : is_power_of_two(reading) || reading % LONGEST_GAP == 0) {
        survey(monitor, state);
        monitor->survey_age = 0;
        monitor->survey_energy = state.energy;
    }
    double largest = 0.0;
    *node = 0;
    for (size_t w = 0; w < monitor->link_count; w++) {
        const Link link = bs_link(monitor->body->system, monitor->links[w]);
        const double *changes = monitor->changes + 3 * w * monitor->count;
        const Vec3 change = {
            monitor->kernels->dot(changes, amplitudes, monitor->count),
            monitor->kernels->dot(changes + monitor->count, amplitudes, monitor->count),
            monitor->kernels->dot(changes + 2 * monitor->count, amplitudes, monitor->count)};
        const double stretch = stretch_of(monitor, strain_of(monitor->body, link, change));
        if (stretch > largest) {
            largest = stretch;
            *node = link.ends[0];
        }
    }
    return largest + monitor->inertial * state.energy;
}
