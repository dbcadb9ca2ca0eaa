#include "solver/run/rehearsal.h"

#include "solver/analysis/linear_range.h"
#include "solver/exciters/exciter_set.h"
#include "solver/modal/modal.h"

/* Between looks at the energy while anything is in progress, s. */
static const double look_seconds = 2e-3;

static bool play(const EngineContext *context, Engine *engine, ExciterSet *exciters,
                 double *amplitudes, bool *linear, Error *error)
{
    const Schedule *schedule = context->schedule;
    const ModalBasis *basis = &context->basis;
    LinearRange range = {.body = context->body, .factor = basis->factor};
    ModalMotion motion = {.modes = &basis->vectors,
                          .node_count = context->body->system->node_count};
    double *speeds = amplitudes + basis->vectors.count;
    const size_t spacing = (size_t)(look_seconds * schedule->tick_rate);
    const size_t end = (size_t)(context->method->duration * schedule->tick_rate);
    bool ok = true;
    size_t tick = bs_action_tick(schedule, schedule->actions);
    while (ok && *linear && tick <= end &&
           (exciters->count > 0 || exciters->next < schedule->action_count)) {
        const size_t started = exciters->next;
        bool busy = false;
        for (size_t step = 0; step < spacing; step++, tick++) {
            bs_exciters_start_due(exciters, engine, tick);
            busy = busy || exciters->count > 0 || exciters->next > started;
            bs_exciters_tick(exciters, engine, tick, NULL, NULL, NULL);
        }
        if (busy) {
            bs_modal_amplitudes(engine, amplitudes, speeds);
            ok = bs_linear_range_check(&range, &motion, amplitudes, speeds, linear, error);
        }
    }
    bs_linear_range_free(&range);
    return ok;
}

bool bs_rehearse(const EngineContext *context, bool *linear, Error *error)
{
    *linear = true;
    if (context->schedule->action_count == 0) {
        return true;
    }
    Schedule unheard = *context->schedule;
    unheard.probe_count = 0;
    EngineContext own = *context;
    own.schedule = &unheard;
    Engine *engine = bs_modal_engine.create(&own, false, error);
    Arena scratch = {0};
    ExciterSet exciters = bs_exciters_create(&unheard, &scratch);
    double *amplitudes = BS_NEW(&scratch, double, 2 * own.basis.vectors.count);
    const bool ok = engine && bs_arena_ok(&scratch, error) &&
                    play(&own, engine, &exciters, amplitudes, linear, error);
    bs_engine_destroy(engine);
    bs_arena_free(&scratch);
    return ok;
}
