/* The `force` event. */
#include "solver/exciters/force.h"
#include "events/event.h"

typedef struct {
    EventSpec event;
    double peak, duration, sustain;
} ForceSpec;

static const Param members[] = {
    {BS_QUANTITY(ForceSpec, peak, BS_NEWTON, -1e7, 1e7), .required = true,
     .help = "The force is peak * (1 - cos(2 pi t / duration)) / 2."},
    {BS_QUANTITY(ForceSpec, duration, BS_SECOND, 1e-6, BS_MAX_SECONDS), .required = true,
     .help = "Of its rise and fall together."},
    {BS_QUANTITY(ForceSpec, sustain, BS_SECOND, 0, BS_MAX_SECONDS),
     .help = "It stays at its peak this much longer (0), as a pedal does."},
    {0},
};

static void vary(void *spec, double strength, double tilt, Arena *arena)
{
    (void)tilt;
    (void)arena;
    ((ForceSpec *)spec)->peak *= strength;
}

static bool compile(const void *spec, ScheduleCompiler *compiler, Action *action)
{
    const ForceSpec *force = spec;
    const PulseParams params = {.peak = force->peak, .sustain = fmax(force->sustain, 0.0)};
    action->duration = force->duration + params.sustain;
    action->pulse_width = action->duration - params.sustain;
    Patch patch = {0};
    return bs_compiler_touch(compiler, &force->event, 0.0, action, &patch) &&
           bs_compiler_finish(compiler, action, &bs_pulse_action, &params, sizeof(params));
}

const EventType bs_force_event = {
    .param = BS_VARIANT(ForceSpec, "force", members, bs_touch_members, "A smooth pulse of force."),
    .most_ports = 1,
    .vary = vary,
    .compile = compile,
};
