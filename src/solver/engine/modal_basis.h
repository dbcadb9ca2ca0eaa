/* A modal basis, for modal superposition: u = sum of q[m] shape[m], with shape' M shape = 1, so
 * that each amplitude obeys q'' + 2 rate q' + omega^2 q = shape . f (Vibrationdata, "Modal
 * truncation and residual vectors in structural dynamics FEA").
 *
 * It holds the body's modes up to some frequency, and then residual vectors for the flexibility of
 * the rest. An engine steps the amplitudes, and reaches the shapes through these functions. */
#ifndef BS_SOLVER_ENGINE_MODAL_BASIS_H
#define BS_SOLVER_ENGINE_MODAL_BASIS_H

#include "solver/engine/schedule.h"
#include "solver/sparse/factor.h"

/* A body's modes, which are kept from one run to the next. Starts as {0}. */
typedef struct {
    Modes modes;
    bool found;
} ModeCache;

/* Starts as {0}, which is empty. */
typedef struct {
    const Body *body;
    Modes vectors;     /* the modes, and then the residual vectors */
    size_t mode_count; /* of the former */
    /* Of the stiffness, shifted a little below zero, for static deflections; it may be NULL. */
    Factor *factor;
} ModalBasis;

/* The trimmed modes up to `top_hz`, which are found unless `cache` has them, with residual vectors
 * for the ports that the schedule's actions push. The cache must outlive it. A failure leaves it
 * empty. */
bool bs_basis_find(ModalBasis *basis, const Body *body, const Schedule *schedule, ModeCache *cache,
                   double top_hz, Error *error);

/* A basis that borrows some modes, and has neither residual vectors nor a factor. */
ModalBasis bs_basis_of_modes(const Body *body, Mode *modes, size_t count);

void bs_basis_free(ModalBasis *basis);

static inline bool bs_basis_is_empty(const ModalBasis *basis)
{
    return basis->body == NULL;
}

/* A port's displacement per unit of amplitude m, which is also the modal force per newton on it. */
double bs_basis_at_port(const ModalBasis *basis, size_t m, const Port *port);

/* The acceleration of a port under a unit force, 1/kg. */
double bs_basis_mobility(const ModalBasis *basis, const Port *port);

/* Adds what a probe reads per unit of amplitude m to `taps`, which are `stride` apart. A microphone
 * has a tap for each tick of delay from its first, and any other probe has one. `scratch` is a
 * field. */
void bs_basis_transfer(const ModalBasis *basis, size_t m, const Probe *probe, double *taps,
                       size_t stride, Vec3 *scratch);

/* Adds vector m, times an amplitude, to a field; and finds its amplitude in a field. */
void bs_basis_expand(const ModalBasis *basis, size_t m, double amplitude, Vec3 *field);
double bs_basis_project(const ModalBasis *basis, size_t m, const Vec3 *field);

#endif
