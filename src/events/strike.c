/* The `strike` event. */
#include "events/event.h"
#include "solver/exciters/mallet.h"

typedef struct {
    EventSpec event;
    double speed, angle, heading, hold;
    Mallet mallet;
} StrikeSpec;

static const Param members[] = {
    {BS_QUANTITY(StrikeSpec, speed, BS_METRE_PER_SECOND, 1e-6, 100),
     .help = "Of the mallet; the default suits the instrument."},
    {BS_KEY(StrikeSpec, mallet, BS_OBJECT), .members = bs_mallet_params, .shorthand = "name",
     .help = "A mallet's name, its values, or a name with some values changed."},
    {BS_QUANTITY(StrikeSpec, angle, BS_DEGREE, -89, 89), .fallback = "0",
     .help = "From the normal, for a glancing blow."},
    {BS_QUANTITY(StrikeSpec, heading, BS_DEGREE, -720, 720), .fallback = "0",
     .help =
         "Which way it glances: 0 is the way that the first coordinate of `at` grows, and 90 is "
         "to the left of that, seen from above."},
    {BS_QUANTITY(StrikeSpec, hold, BS_SECOND, 0, BS_MAX_SECONDS), .fallback = "0.02",
     .help = "The mallet is withdrawn after this long without contact."},
    {0},
};

static bool complete(void *spec, const EventHost *host, Arena *arena, Error *error)
{
    (void)arena;
    StrikeSpec *strike = spec;
    bs_default(&strike->speed, host->usual.speed);
    return bs_mallet_complete(&strike->mallet, host->usual.mallet, error);
}

static void vary(void *spec, double strength, double tilt, Arena *arena)
{
    (void)arena;
    StrikeSpec *strike = spec;
    strike->speed *= strength;
    strike->angle = fmax(-89.0, fmin(strike->angle + tilt, 89.0));
}

static bool compile(const void *spec, ScheduleCompiler *compiler, Action *action)
{
    const StrikeSpec *strike = spec;
    Patch patch = {0};
    if (!bs_compiler_touch(compiler, &strike->event, strike->mallet.radius, action, &patch)) {
        return false;
    }
    const Vec3 ahead = bs_compiler_tangent(&patch, patch.ahead, action->direction);
    const double angle = strike->angle * M_PI / 180.0;
    const double heading = strike->heading * M_PI / 180.0;
    const StrikeParams params = {
        .mallet = strike->mallet,
        .axes = {action->direction, ahead, bs_cross(ahead, action->direction)},
        .velocity = {strike->speed * cos(angle), strike->speed * sin(angle) * cos(heading),
                     strike->speed * sin(angle) * sin(heading)},
        .hold = strike->hold};
    bs_compiler_port(compiler, &patch, params.axes[1]);
    bs_compiler_port(compiler, &patch, params.axes[2]);
    action->port_count = strike->mallet.friction > 0.0 ? 3 : 1; /* Only friction pushes those. */
    action->energy = 0.5 * strike->mallet.mass * strike->speed * strike->speed;
    action->speed = params.velocity[0];
    action->slides = hypot(params.velocity[1], params.velocity[2]) > 1e-9 * action->speed;
    action->pulse_width = bs_mallet_contact_time(&strike->mallet, action->speed);
    action->strike = compiler->schedule->strike_count++;
    return bs_compiler_finish(compiler, action, &bs_strike_action, &params, sizeof(params));
}

const EventType bs_strike_event = {
    .param = BS_VARIANT(StrikeSpec, "strike", members, bs_touch_members,
                        "A mallet, which may bounce, slide and stick."),
    .most_ports = 3,
    .complete = complete,
    .vary = vary,
    .compile = compile,
};
