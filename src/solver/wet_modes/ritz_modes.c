#include "solver/wet_modes/ritz_modes.h"

#include "base/disjoint_sets.h"
#include "base/lapack.h"
#include "solver/air/damped_modes.h"

#include <stdlib.h>

/* Damping couples this many of a set's lowest modes. Above them, each is damped by itself. */
enum { MOST_COUPLED = 300 };

typedef struct {
    const size_t *places;
    size_t count;
    double *omegas, *shapes, *damping; /* the last is among the undamped modes */
} RitzSet;

static double *gather(const RitzProblem *problem, const double *matrix, const RitzSet *set,
                      Arena *arena)
{
    double *own = BS_NEW(arena, double, set->count * set->count);
    for (size_t k = 0; own && k < set->count * set->count; k++) {
        own[k] = matrix[set->places[k / set->count] * problem->size + set->places[k % set->count]];
    }
    return own;
}

static bool solve_undamped(const RitzProblem *problem, RitzSet *set, Arena *arena, Error *error)
{
    const int count = (int)set->count;
    double *mass = gather(problem, problem->mass, set, arena);
    double *work = BS_NEW(arena, double, 66 * set->count);
    set->shapes = gather(problem, problem->stiffness, set, arena);
    set->damping = gather(problem, problem->damping, set, arena);
    set->omegas = BS_NEW(arena, double, set->count);
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    if (LAPACKE_dsygv_work(LAPACK_COL_MAJOR, 1, 'V', 'U', count, set->shapes, count, mass, count,
                           set->omegas, work, 66 * count) != 0) {
        return BS_FAIL(error, BS_SIMULATION_FAILED, "the search for the modes did not converge");
    }
    for (size_t j = 0; j < set->count; j++) {
        set->omegas[j] = sqrt(fmax(set->omegas[j], 0.0));
    }
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, count, count, count, 1.0, set->damping,
                count, set->shapes, count, 0.0, mass, count);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, count, count, count, 1.0, set->shapes,
                count, mass, count, 0.0, set->damping, count);
    return true;
}

/* Each coordinate keeps its size, with the sign that it has in the phase of the largest mode. */
static void make_real(const RitzSet *set, const double complex *mixture, size_t coupled,
                      double *shape)
{
    const double complex phase = conj(mixture[cblas_izamax((int)coupled, mixture, 1)]);
    for (size_t i = 0; i < set->count; i++) {
        double complex sum = 0.0;
        for (size_t j = 0; j < coupled; j++) {
            sum += set->shapes[j * set->count + i] * mixture[j];
        }
        shape[i] = copysign(cabs(sum), creal(sum * phase));
    }
}

static bool add_set(const RitzSet *set, RitzMode *modes, size_t *count, Arena *arena, Error *error)
{
    const size_t coupled = set->count < MOST_COUPLED ? set->count : MOST_COUPLED;
    double *damping = BS_NEW(arena, double, coupled *coupled);
    double *shapes = BS_NEW(arena, double, coupled * set->count);
    for (size_t k = 0; damping && k < coupled * coupled; k++) {
        damping[k] = set->damping[k / coupled * set->count + k % coupled];
    }
    DampedModes damped;
    if (!bs_arena_ok(arena, error) ||
        !bs_damped_modes_find(coupled, set->omegas, damping, &damped, arena, error)) {
        return false;
    }
    for (size_t c = 0; c < damped.count; c++) {
        make_real(set, damped.shapes + c * coupled, coupled, shapes + c * set->count);
        modes[(*count)++] =
            (RitzMode){damped.roots[c], set->places, shapes + c * set->count, set->count};
    }
    for (size_t j = coupled; j < set->count; j++) {
        const double rate = 0.5 * set->damping[j * set->count + j];
        if (rate < set->omegas[j]) {
            modes[(*count)++] =
                (RitzMode){bs_complex(-rate, sqrt(pow(set->omegas[j], 2) - rate * rate)),
                           set->places, set->shapes + j * set->count, set->count};
        }
    }
    return true;
}

static int compare_modes(const void *left, const void *right)
{
    const RitzMode *a = left;
    const RitzMode *b = right;
    if (cimag(a->root) != cimag(b->root)) {
        return cimag(a->root) < cimag(b->root) ? -1 : 1;
    }
    if (a->places[0] != b->places[0]) {
        return a->places[0] < b->places[0] ? -1 : 1;
    }
    return (a->shape[0] > b->shape[0]) - (a->shape[0] < b->shape[0]);
}

RitzMode *bs_ritz_modes_find(const RitzProblem *problem, size_t *count, Arena *arena, Error *error)
{
    RitzMode *modes = BS_NEW(arena, RitzMode, problem->size);
    size_t *places = BS_NEW(arena, size_t, problem->size);
    bool ok = bs_arena_ok(arena, error);
    *count = 0;
    for (size_t first = 0; ok && first < problem->size; first++) {
        RitzSet set = {.places = places};
        for (size_t i = first; i < problem->size; i++) {
            if (bs_sets_find(problem->sets, i) == first) {
                places[set.count++] = i;
            }
        }
        places += set.count;
        ok = set.count == 0 || (solve_undamped(problem, &set, arena, error) &&
                                add_set(&set, modes, count, arena, error));
    }
    if (ok && *count > 0) {
        qsort(modes, *count, sizeof(RitzMode), compare_modes);
    }
    return ok ? modes : NULL;
}
