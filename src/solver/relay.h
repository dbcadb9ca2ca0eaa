/* Holds the engine that is playing, and passes the body from one engine to the next. The old one
 * rings on unpushed until the new one's microphones have filled, and the two are then cross-faded.
 */
#ifndef BS_SOLVER_RELAY_H
#define BS_SOLVER_RELAY_H

#include "audio/track.h"
#include "solver/engine.h"
#include "solver/factor.h"
#include "solver/method.h"

enum { BS_MAX_HANDOVERS = 256 };

typedef struct {
    double time;
    EngineChoice to;
    double dropped; /* J */
} Handover;

typedef struct {
    Arena arena;
    const Body *body;
    const Score *score;
    const Method *method;
    Factor *factor; /* shifted a little below zero; NULL until the modes are found */
    Modes residual; /* found with it */
    Engine *engine, *leaving;
    EngineChoice first, playing;
    size_t warm_ticks, span; /* until the fade begins, and until it ends */
    size_t overlap;          /* ticks since the hand-over */
    double heat, dropped;    /* J, of earlier engines */
    Handover handovers[BS_MAX_HANDOVERS];
    size_t handover_count;
    Vec3 *displacement, *velocity;
    double *frame;
} Relay;

/* Makes no engine yet. Whatever the result, bs_relay_free must follow. */
bool bs_relay_create(Relay *relay, const Body *body, const Score *score, const Method *method,
                     Error *error);
void bs_relay_free(Relay *relay);

/* Fills the method's cache, if it is empty, and then the relay's factor and residual vectors. */
bool bs_relay_find_modes(Relay *relay, Error *error);

/* An engine at rest. `in_turns` gives a modal one leapfrog's pitch. */
Engine *bs_relay_make_engine(Relay *relay, EngineChoice kind, bool in_turns, Error *error);

bool bs_relay_start(Relay *relay, EngineChoice kind, bool in_turns, Error *error);

/* Between ticks, and not during a fade. Passes the body to the other engine, unless that would drop
 * more than `spare` joules; `passed` says which. */
bool bs_relay_hand_over(Relay *relay, size_t tick, double spare, bool *passed, Error *error);

/* Ends the tick, once the playing engine has stepped through it. */
void bs_relay_hear(Relay *relay, double *frame);

#endif
