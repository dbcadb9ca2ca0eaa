#include "solver/run/distortion.h"

#include "model/mass.h"
#include "solver/engine/probe_gain.h"
#include "solver/sparse/factor.h"

#include <complex.h>
#include <string.h>

/* The middle of the band, rad/s, where the comparison is centred.
 *
 * A microphone is read at no lower a frequency. The lowest modes hold most of the motion but
 * radiate little, so at their own the body would seem silent; what symmetry cancels is cancelled at
 * any. Motion far above it is filtered out, since its large rates of change would hide the rest. */
static const double middle_omega = 2.0 * M_PI * 2000.0;

/* A velocity of the beads, and the rate of change of the force that goes with it. */
typedef struct {
    const Vec3 *velocity, *force;
    double omega;
} Motion;

typedef struct {
    double complex linear, quadratic;     /* in one state */
    double linear_power, quadratic_power; /* over all */
} Channel;

static double complex microphone_reading(const BeadSystem *system, const Schedule *schedule,
                                         const Microphone *microphone, Motion motion)
{
    const double complex lag = -I * motion.omega / schedule->tick_rate;
    const double complex step = cexp(lag);
    double complex sum = 0.0;
    for (const SoundPath *path = microphone->paths; path < microphone->paths + microphone->count;
         path++) {
        double complex taps = 0.0;
        for (size_t tap = BS_DELAY_TAPS; tap-- > 0;) {
            taps = taps * step + path->taps[tap];
        }
        sum += taps * cexp(lag * (double)path->delay) *
               bs_face_height(system, path->face, motion.velocity);
    }
    return sum;
}

static double complex reading(const BeadSystem *system, const Schedule *schedule,
                              const Probe *probe, Motion motion)
{
    if (probe->kind == BS_PROBE_MICROPHONE) {
        motion.omega = fmax(motion.omega, middle_omega);
    }
    const double gain = bs_probe_gain(probe, motion.omega) / motion.omega;
    switch (probe->kind) {
    case BS_PROBE_MOTION:
        return gain * bs_port_read(probe->port, motion.velocity);
    case BS_PROBE_REACTION:
        return gain * bs_port_read(probe->port, motion.force);
    case BS_PROBE_MICROPHONE:
        return gain * microphone_reading(system, schedule, &probe->microphone, motion);
    default:
        return 0.0;
    }
}

/* A central difference is exact for a quadratic, so its span is chosen for the least rounding.
 * `fields` has room for three. */
static void quadratic_force_rate(const Body *body, const Vec3 *state, double omega, Vec3 *rate,
                                 Vec3 *fields)
{
    const size_t count = body->system->node_count;
    Vec3 *moved = fields;
    Vec3 *force = fields + count;
    memset(rate, 0, count * sizeof(Vec3));
    for (int sign = -1; sign <= 1; sign += 2) {
        for (size_t i = 0; i < count; i++) {
            moved[i] = bs_add_scaled(state[i], sign / omega, state[count + i]);
        }
        bs_body_quadratic_force(body, moved, force, fields + 2 * count);
        for (size_t i = 0; i < count; i++) {
            rate[i] = bs_add_scaled(rate[i], 0.5 * sign * omega, force[i]);
        }
    }
}

/* `fields` has room for four. */
static void listen(const Body *body, const Schedule *schedule, Factor *factor, const Vec3 *state,
                   double omega, Vec3 *fields, Channel *channels)
{
    const BeadSystem *system = body->system;
    const size_t count = system->node_count;
    const Vec3 *velocity = state + count;
    Vec3 *quadratic = fields;
    Vec3 *response = fields + count;
    Vec3 *force = fields + 2 * count;
    Vec3 *resisted = fields + 3 * count;
    quadratic_force_rate(body, state, omega, quadratic, fields + count);
    memcpy(response, quadratic, count * sizeof(Vec3));
    bs_factor_deflect(factor, response);
    bs_stiffness_apply(system, &body->stiffness, velocity, force);
    bs_stiffness_apply(system, &body->stiffness, response, resisted);
    double square = 0.0;
    for (size_t i = 0; i < count; i++) {
        quadratic[i] = bs_sub(quadratic[i], resisted[i]);
        square += bs_dot(velocity[i], velocity[i]) / (omega * omega * (double)count);
    }
    for (const Probe *probe = schedule->probes; probe < schedule->probes + schedule->probe_count;
         probe++) {
        Channel *channel = &channels[probe->channel];
        channel->linear += reading(system, schedule, probe, (Motion){velocity, force, omega});
        channel->quadratic +=
            reading(system, schedule, probe, (Motion){response, quadratic, 2.0 * omega});
        /* So that a channel which hears nothing is not taken to be distorted. */
        channel->linear_power += square * pow(bs_probe_rounding(body, probe, omega), 2);
    }
    for (Channel *channel = channels; channel < channels + schedule->channel_count; channel++) {
        channel->linear_power += pow(cabs(channel->linear), 2);
        channel->quadratic_power += pow(cabs(channel->quadratic), 2);
        channel->linear = channel->quadratic = 0.0;
    }
}

/* Multiplies each mode's velocity by corner^2 / (corner^2 + omega^2). */
static bool low_pass(const BeadSystem *system, Factor *factor, double corner, Vec3 *states,
                     size_t count, Error *error)
{
    const bool ok = bs_factor_shift(factor, -corner * corner, NULL, error);
    for (size_t s = 0; ok && s < count; s++) {
        Vec3 *velocity = states + (2 * s + 1) * system->node_count;
        bs_mass_multiply(system, corner * corner, velocity, velocity);
        bs_factor_deflect(factor, velocity);
    }
    return ok;
}

bool bs_distortion(const Body *body, const Schedule *schedule, Vec3 *states, size_t count,
                   double omega, double *distortion, Error *error)
{
    const size_t nodes = body->system->node_count;
    Arena scratch = {0};
    Vec3 *fields = BS_NEW(&scratch, Vec3, 4 * nodes);
    Channel *channels = BS_NEW(&scratch, Channel, schedule->channel_count);
    Factor *factor = bs_arena_ok(&scratch, error)
                         ? bs_factor_create(body->system, &body->stiffness, BS_MANY_SOLVES, error)
                         : NULL;
    /* The shift keeps modes under the forces' own frequency from answering in full. */
    const bool ok =
        factor &&
        low_pass(body->system, factor, fmax(middle_omega, 2.0 * omega), states, count, error) &&
        bs_factor_shift(factor, -4.0 * omega * omega, NULL, error);
    for (size_t s = 0; ok && s < count; s++) {
        listen(body, schedule, factor, states + 2 * s * nodes, omega, fields, channels);
    }
    *distortion = 0.0;
    for (size_t c = 0; ok && c < schedule->channel_count; c++) {
        if (channels[c].quadratic_power > 0.0) {
            *distortion = fmax(*distortion, channels[c].quadratic_power / channels[c].linear_power);
        }
    }
    bs_factor_destroy(factor);
    bs_arena_free(&scratch);
    return ok;
}
