/* The air round the modal engine's oscillators. Its model has one group: the body's modes, or those
 * through which the air acts on leapfrog. */
#ifndef BS_SOLVER_MODAL_AIR_H
#define BS_SOLVER_MODAL_AIR_H

#include "solver/loading/bank_air.h"
#include "solver/modal/oscillator.h"

/* Starts as {0}, which is a vacuum. */
typedef struct {
    BankAir common;
    double *impulses; /* by mode */
} ModalAir;

/* The context's basis must have been found. `model` receives NULL in a vacuum. */
bool bs_modal_air_model(const EngineContext *context, AirModel **model, Error *error);

/* The same for an engine that takes turns with leapfrog, which must have the very same model. So
 * `basis` receives the context's with leapfrog's modes in place of its lowest, in the arena. */
bool bs_modal_air_as_leapfrog(const EngineContext *context, AirModel **model,
                              const ModalBasis **basis, Arena *arena, Error *error);

/* The air leaves the vectors beyond its model as they are. */
static inline ModeLoading bs_modal_loading(const AirModel *model, size_t mode)
{
    return model && mode < model->mode_count ? model->loadings[mode] : (ModeLoading){.scale = 1.0};
}

/* The bank's arrays must stay where they are. */
bool bs_modal_air_start(ModalAir *air, AirModel *model, const Bank *bank,
                        const Oscillator *oscillators, const EngineContext *context, Arena *arena,
                        Error *error);

/* At the start of a tick. The networks' impulses go straight into the velocities, so that a tick in
 * which nothing else pushes is still one pass. */
void bs_modal_air_kick(ModalAir *air, Bank *bank, const Oscillator *oscillators);

#endif
