/* The `bow` event. */
#include "solver/exciters/bow.h"
#include "events/event.h"
#include "events/gesture.h"

typedef struct {
    GestureSpec gesture;
    double width;
    FrictionCurve rosin;
} BowSpec;

static const Param rosin_members[] = {
    {BS_QUANTITY(FrictionCurve, sticking, BS_PLAIN, 0, 10), .fallback = "0.8",
     .help = "The coefficient at which it lets go."},
    {BS_QUANTITY(FrictionCurve, sliding, BS_PLAIN, 0, 10), .fallback = "0.3",
     .help = "The coefficient in a fast slip; no more than that."},
    {BS_QUANTITY(FrictionCurve, slip, BS_METRE_PER_SECOND, 1e-6, 100), .fallback = "0.1",
     .help = "The slip speed at which it has fallen half-way."},
    {0},
};

static const Param members[] = {
    {BS_QUANTITY(GestureSpec, force, BS_NEWTON, 0, 1e5), .fallback = "0.5",
     .help = "That presses the bow on. Only its friction moves the body."},
    {BS_QUANTITY(GestureSpec, speed, BS_METRE_PER_SECOND, -100, 100), .fallback = "0.2",
     .help = "Of the bow, along `direction`."},
    BS_GESTURE_PARAMS,
    {BS_QUANTITY(BowSpec, width, BS_METRE, 0, 20), .fallback = "0.005",
     .help = "Of the hair or the finger."},
    {BS_KEY(BowSpec, rosin, BS_OBJECT), .members = rosin_members,
     .help = "A friction that falls as the slip quickens."},
    {0},
};

static bool compile(const void *spec, ScheduleCompiler *compiler, Action *action)
{
    const BowSpec *bow = spec;
    Patch patch = {0};
    if (!bs_compiler_touch(compiler, &bow->gesture.event, bow->width / 2.0, action, &patch)) {
        return false;
    }
    if (bow->rosin.sliding > bow->rosin.sticking) {
        return BS_FAIL(compiler->error, BS_BAD_INPUT,
                       "%s.rosin.sliding is %g; expected at most the %g of sticking",
                       compiler->path, bow->rosin.sliding, bow->rosin.sticking);
    }
    const BowParams params = {bs_gesture_compile(&bow->gesture, action, compiler->arena),
                              bow->rosin};
    return bs_compiler_finish(compiler, action, &bs_bow_action, &params, sizeof(params));
}

const EventType bs_bow_event = {
    .param = BS_VARIANT(BowSpec, "bow", members, bs_touch_members,
                        "A bow or a wet finger, which sticks and slips."),
    .is_gesture = true,
    .most_ports = 1,
    .vary = bs_gesture_vary,
    .compile = compile,
};
