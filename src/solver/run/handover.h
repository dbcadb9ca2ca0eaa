/* Holds the engine that is playing, and transfers the body's state from one engine to the next.
 *
 * The old engine rings on unforced until the new one's microphone delays have filled, and the two
 * are then cross-faded. Energy that the new one cannot hold is entered in the ledger as dropped. */
#ifndef BS_SOLVER_RUN_HANDOVER_H
#define BS_SOLVER_RUN_HANDOVER_H

#include "solver/engine/engine_type.h"
#include "solver/run/tensions.h"

enum { BS_MAX_HANDOVERS = 256 };

typedef struct {
    double time;
    const EngineType *to;
    double dropped; /* J */
} HandoverRecord;

typedef struct {
    Arena arena;
    EngineContext context;
    Engine *engine, *fading_out;
    const EngineType *first, *playing;
    size_t fade_start, fade_end;    /* ticks after a hand-over */
    size_t overlap;                 /* ticks since the last */
    double heat, dropped, radiated; /* J, of earlier engines */
    bool outgrown; /* whether a trimmed body is on the linear engine though it is not linear */
    Tensions tensions;
    HandoverRecord records[BS_MAX_HANDOVERS];
    size_t record_count;
    Vec3 *displacement, *velocity;
    double *frame;
} Handover;

/* Makes no engine yet. Whatever the result, bs_handover_free must follow. */
bool bs_handover_create(Handover *handover, const Body *body, const Schedule *schedule,
                        const Method *method, Error *error);
void bs_handover_free(Handover *handover);

/* `alternates` is as for EngineType.create. */
bool bs_handover_start(Handover *handover, const EngineType *type, bool alternates, Error *error);

/* Between ticks, and not during a fade. Passes the body to an engine of another type, unless that
 * would drop more than `spare` joules; `passed` says which. */
bool bs_handover_pass(Handover *handover, const EngineType *type, size_t tick, double spare,
                      bool *passed, Error *error);

/* Ends the tick, once the playing engine has stepped through it. */
void bs_handover_hear(Handover *handover, double *frame);

#endif
