#include "solver/exciters/force.h"

#include "acoustics/microphone.h"

/* Steps in a pulse's rise and fall. It is a safety margin and not a fit: with about half as many,
 * the energy that a pulse gives a free mass changes by 0.05%. */
static const double steps_per_pulse = 16.0;

typedef struct {
    Exciter base;
    double force; /* at the last step */
} GivenForce;

static void start(Exciter *exciter)
{
    exciter->taps[exciter->tap_count++].port = exciter->action->ports;
}

static void apply(Exciter *exciter, Engine *engine, double time,
                  double (*force_at)(const Action *action, double since))
{
    GivenForce *given = (GivenForce *)exciter;
    const Action *action = exciter->action;
    const double since = time - action->time;
    exciter->done = since / action->duration >= 1.0;
    const double force = exciter->done ? 0.0 : force_at(action, since);
    engine->methods->push(engine, action->ports, force);
    exciter->work += 0.5 * (given->force + force) * exciter->taps[0].travel;
    given->force = force;
}

static double raised_cosine(const Action *action, double since)
{
    const PulseParams *pulse = action->params;
    const double width = action->pulse_width;
    const double along = (since - fmax(0.0, fmin(since - 0.5 * width, pulse->sustain))) / width;
    return along > 0.0 && along < 1.0 ? 0.5 * pulse->peak * (1.0 - cos(2.0 * M_PI * along)) : 0.0;
}

static void apply_pulse(Exciter *exciter, Engine *engine, double time)
{
    apply(exciter, engine, time, raised_cosine);
}

static void bound_pulse(const Action *action, PortResponse response, StepBounds *bounds)
{
    (void)response;
    bounds->rate = fmax(bounds->rate, steps_per_pulse / action->pulse_width);
}

/* A pulse gives a mode no more than its impulse would, nor more than its peak would as a step. */
static double most_pulse_energy(const Action *action, const Modes *modes)
{
    const PulseParams *pulse = action->params;
    double energy = 0.0;
    for (const Mode *mode = modes->modes; mode < modes->modes + modes->count; mode++) {
        const double impulse = pulse->peak * fmin(0.5 * action->duration, 2.0 / mode->omega);
        energy += 0.5 * pow(impulse * bs_port_read(action->ports, mode->shape), 2);
    }
    return energy;
}

const ActionType bs_pulse_action = {
    .name = "force",
    .bound_step = bound_pulse,
    .most_energy = most_pulse_energy,
    .state_size = sizeof(GivenForce),
    .start = start,
    .apply_normal = apply_pulse,
};

/* Lagrange's cubic between the ticks, which are at least twice as dense as the sound needs. */
static double recorded(const Action *action, double since)
{
    const DriveParams *drive = action->params;
    const double place = since / action->duration * (double)drive->sample_count;
    double weights[BS_DELAY_TAPS];
    bs_delay_taps(1.0, place - floor(place), weights);
    double sum = 0.0;
    for (size_t k = 0; k < BS_DELAY_TAPS; k++) {
        const double index = floor(place) + (double)k - 1.0;
        if (index >= 0.0 && index < (double)drive->sample_count) {
            sum += weights[k] * (double)drive->samples[(size_t)index];
        }
    }
    return drive->peak * sum;
}

static void apply_drive(Exciter *exciter, Engine *engine, double time)
{
    apply(exciter, engine, time, recorded);
}

const ActionType bs_drive_action = {
    .name = "drive",
    .supply = BS_SUSTAINED,
    .state_size = sizeof(GivenForce),
    .start = start,
    .apply_normal = apply_drive,
};
