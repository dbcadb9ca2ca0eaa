#include "solver/exciters/bow.h"

/* The share of its attack in which the force rises. */
static const double bearing_share = 0.25;

typedef struct {
    Exciter base;
    double compliance; /* of the port, m/N */
    double residual;   /* the share of that which is of the modes that a basis leaves out */
    double travel;     /* the bow's own, in the coming step */
    double friction;   /* N, at the last step */
    double slipping;   /* 1 or -1 as the bow gains or loses on the port, and 0 while it sticks */
} Bow;

static void start(Exciter *exciter)
{
    exciter->taps[exciter->tap_count++].port = exciter->action->ports;
}

static void bind_engine(Exciter *exciter, const Engine *engine)
{
    const Port *port = exciter->action->ports;
    ContactLaw law = {0};
    if (engine->methods->adapt_contact) {
        engine->methods->adapt_contact(engine, port, HUGE_VAL, &law);
    }
    Bow *bow = (Bow *)exciter;
    bow->residual = law.series;
    bow->compliance = law.series + engine->methods->compliance(engine, port, port);
}

/* The bow bears down before it gathers speed, as it must for a clean attack, and is lifted as it
 * slows, which keeps a string under Schelleng's upper limit. That force does not move the body. */
static void apply_normal(Exciter *exciter, Engine *engine, double time)
{
    (void)engine;
    const Action *action = exciter->action;
    const Gesture *gesture = &((const BowParams *)action->params)->gesture;
    const double since = time - action->time;
    exciter->contact_force =
        gesture->force * bs_gesture_force_scale(gesture, action, time) *
        (since < gesture->attack ? bs_ease(since / (bearing_share * gesture->attack))
                                 : bs_gesture_envelope(gesture, action, time));
    exciter->done = time >= action->time + action->duration;
}

/* With no friction the port would lag the bow by `lag` m/s, and a coefficient of 1 takes `grip` m/s
 * off that. The slip s solves s + grip mu(s) = lag, which is a quadratic. Where the port could
 * either stick or slip, it goes on as it was. Returns 0 for sticking. */
static double slip_speed(const FrictionCurve *curve, double lag, double grip, bool was_slipping)
{
    const double spare = lag - grip * curve->sticking;
    const double half = 0.5 * (lag - grip * curve->sliding - curve->slip);
    const double discriminant = half * half + curve->slip * spare;
    if (spare <= 0.0 && !(was_slipping && half > 0.0 && discriminant > 0.0)) {
        return 0.0;
    }
    return half > 0.0 ? half + sqrt(discriminant)
                      : curve->slip * spare / (sqrt(discriminant) - half);
}

static void apply_friction(Exciter *exciter, Engine *engine, double time)
{
    Bow *bow = (Bow *)exciter;
    const Action *action = exciter->action;
    const BowParams *params = action->params;
    const double dt = engine->dt;
    const double travel = bs_gesture_travel(&params->gesture, action, time + 0.5 * dt, dt);
    /* With no friction, the modes that are left out would spring back at once. */
    const double lag = (travel - engine->methods->free_increment(engine, action->ports) +
                        bow->residual * bow->friction) /
                       dt;
    double friction = 0.0;
    if (bow->compliance > 0.0 && exciter->contact_force > 0.0) {
        const double slip =
            slip_speed(&params->friction, fabs(lag), exciter->contact_force * bow->compliance / dt,
                       bow->slipping * lag > 0.0);
        friction = copysign(fabs(lag) - slip, lag) * dt / bow->compliance;
        bow->slipping = slip > 0.0 ? copysign(1.0, lag) : 0.0;
        engine->methods->push(engine, action->ports, friction);
    }
    const double mean = 0.5 * (bow->friction + friction);
    exciter->work += mean * bow->travel;
    exciter->heat += mean * (bow->travel - exciter->taps[0].travel);
    bow->friction = friction;
    bow->travel = travel;
}

const ActionType bs_bow_action = {
    .name = "bow",
    .supply = BS_SELF_SUSTAINED,
    .reactive = true,
    .state_size = sizeof(Bow),
    .start = start,
    .bind_engine = bind_engine,
    .apply_normal = apply_normal,
    .apply_friction = apply_friction,
};
