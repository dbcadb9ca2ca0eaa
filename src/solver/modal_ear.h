/* Listens to a bank of oscillators through a score's probes.
 *
 * A microphone hears each mode through a short filter, one tap for each tick of delay across the
 * body. While nothing pushes, a mode's future follows from its state, so that filter folds into one
 * gain on the state. Whatever does disturb the state is then answered by a correction to the ticks
 * already laid down. The result is exact, and costs the full filter only during contact. */
#ifndef BS_SOLVER_MODAL_EAR_H
#define BS_SOLVER_MODAL_EAR_H

#include "audio/track.h"
#include "solver/kernels/kernels.h"
#include "solver/modes.h"
#include "solver/oscillator.h"
#include "solver/score.h"

/* Row i of `gains` times a state is what that state adds at `first` + i ticks from now, if it is
 * new; the last row is also what it gives there if it is not. */
typedef struct {
    Track track;
    ptrdiff_t first;
    size_t rows;
    double *gains;
} ModalChannel;

typedef struct {
    const Kernels *kernels;
    size_t size; /* of a state: positions, then velocities */
    ModalChannel *channels;
    size_t channel_count;
} ModalEar;

/* `count` is the bank's, in whole blocks. On failure the arena is marked. */
ModalEar bs_modal_ear_create(const Body *body, const Score *score, const Modes *modes,
                             const Oscillator *oscillators, size_t count, const Kernels *kernels,
                             Arena *arena);

/* At the start of each tick. `surprise` is the state less what free ringing would have made it, or
 * NULL if that is nothing. */
void bs_modal_ear_listen(ModalEar *ear, const double *state, const double *surprise);

/* Ends the tick. */
void bs_modal_ear_hear(ModalEar *ear, double *frame);

#endif
