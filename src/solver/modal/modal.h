/* The modal engine: modal superposition, with each amplitude of a ModalBasis stepped as an exact
 * damped oscillator (oscillator.h). Its modes must lie under a quarter of the tick rate. The state
 * is read and set without the residual vectors. */
#ifndef BS_SOLVER_MODAL_MODAL_H
#define BS_SOLVER_MODAL_MODAL_H

#include "solver/engine/engine_type.h"

extern const EngineType bs_modal_engine;

/* Between ticks: the displacement of each vector of its basis, and the velocity that would give it
 * the same swing in a vacuum. */
void bs_modal_amplitudes(const Engine *engine, double *amplitudes, double *speeds);

#endif
