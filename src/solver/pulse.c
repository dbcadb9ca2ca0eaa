#include "solver/pulse.h"

static void press(Interaction *interaction, Engine *engine, double time)
{
    Pulse *pulse = (Pulse *)interaction;
    const double along = (time - pulse->action->time) / pulse->action->duration;
    const double force = along > 0.0 && along < 1.0
                             ? 0.5 * pulse->action->peak * (1.0 - cos(2.0 * M_PI * along))
                             : 0.0;
    engine->methods->push(engine, pulse->action->port, force);
    interaction->work += 0.5 * (pulse->force + force) * interaction->taps[0].travel;
    interaction->done = along >= 1.0;
    pulse->force = force;
}

Pulse bs_pulse_start(const Action *action)
{
    return (Pulse){.base = {.press = press, .taps = {{.port = action->port}}, .tap_count = 1},
                   .action = action};
}
