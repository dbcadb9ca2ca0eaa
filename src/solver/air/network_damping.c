#include "solver/air/network_damping.h"

#include "base/lapack.h"
#include "solver/air/damped_modes.h"
#include "solver/air/network_mass.h"
#include "solver/air_field/region_sound.h"
#include "solver/analysis/mode_matching.h"
#include "solver/sparse/eigenpairs.h"

#include <string.h>

/* How far the air's decay rate may exceed a trim's, relatively. */
static const double rate_tolerance = 0.003;
enum { MOST_FITS = 12 };

/* The matrices are among the coupled modes. */
typedef struct {
    const CoupledModes *modes;
    const double *diagonal;
    double *radiation, *total;
    double *vectors; /* room for one as long as u for each mode */
    const Trim **trims;
    Arena *scratch;
} Losses;

/* The modes that the air's losses alone give, as mixtures of the coupled ones. */
typedef struct {
    DampedModes damped;
    double *shares;     /* of each one's potential energy that is the body's */
    const Trim **trims; /* of each one's owner */
} Ringing;

static double amplitude(const CoupledModes *modes, size_t mode, size_t coordinate)
{
    return modes->shapes[mode * modes->size + coordinate];
}

/* Adds `sign` times the Gram matrix of `vectors`, and clears them. */
static void add_gram(const Losses *self, double sign, double *matrix)
{
    const int count = (int)self->modes->count;
    const int size = (int)self->modes->size;
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, count, count, size, sign, self->vectors,
                size, self->vectors, size, 1.0, matrix, count);
    memset(self->vectors, 0, self->modes->count * self->modes->size * sizeof(double));
}

static bool add_radiation(const Losses *self, const AirSolution *solutions, Error *error)
{
    const CoupledModes *modes = self->modes;
    const size_t count = modes->count;
    for (size_t c = 0; c < modes->channel_count; c++) {
        size_t size = 0;
        const double *far = (const double *)bs_region_far_fields(
            &modes->field->regions[modes->channels[c].region], solutions + c * count, count, &size,
            self->scratch, error);
        if (!far) {
            return false;
        }
        for (size_t k = 0; k < count * count; k++) {
            self->radiation[k] += sqrt(modes->omegas[k / count] * modes->omegas[k % count]) *
                                  cblas_ddot(2 * (int)size, far + k / count * 2 * size, 1,
                                             far + k % count * 2 * size, 1);
        }
    }
    for (size_t j = 0; j < count; j++) {
        for (size_t s = 0; s < modes->plan->mode_count; s++) {
            self->vectors[j * modes->size + s] =
                amplitude(modes, j, s) *
                sqrt(modes->omegas[j] * fmax(modes->plan->coordinates[s].local_radiated, 0.0));
        }
    }
    add_gram(self, 1.0, self->radiation);
    memcpy(self->total, self->radiation, count * count * sizeof(double));
    return true;
}

static void add_walls(const Losses *self)
{
    const CoupledModes *modes = self->modes;
    const NetworkPlan *plan = modes->plan;
    for (size_t j = 0; j < modes->count; j++) {
        for (size_t k = 0; k < plan->oscillator_count; k++) {
            const AirOscillator *own = &plan->oscillators[k];
            self->vectors[j * modes->size + k] =
                amplitude(modes, j, plan->mode_count + k) * sqrt(own->wall_loss * own->omega);
        }
        Arena scratch = {0};
        self->total[j * modes->count + j] +=
            modes->omegas[j] * bs_coupled_load(modes, j, &scratch).absorbed;
        self->scratch->failed |= scratch.failed;
        bs_arena_free(&scratch);
    }
    add_gram(self, 1.0, self->total);
}

/* The share of a damped mode's potential energy that one of the body's modes has. */
static double coordinate_share(const CoupledModes *modes, const double complex *shape,
                               size_t coordinate)
{
    double complex sum = 0.0;
    for (size_t j = 0; j < modes->count; j++) {
        sum += bs_coupled_strain(modes, j, coordinate) * shape[j];
    }
    return pow(cabs(sum), 2);
}

/* The damped modes' indices, from the lowest in pitch. NULL if the arena has failed. */
static size_t *order_of(const DampedModes *damped, Arena *arena)
{
    size_t *order = BS_NEW(arena, size_t, damped->count);
    for (size_t c = 0; order && c < damped->count; c++) {
        size_t rank = 0;
        for (size_t other = 0; other < damped->count; other++) {
            const double gap = cimag(damped->roots[c]) - cimag(damped->roots[other]);
            rank += gap > 0.0 || (gap == 0.0 && other < c);
        }
        order[rank] = c;
    }
    return order;
}

/* Each of the body's modes owns one damped mode, as it does in a list of the wet modes. */
static bool find_ringing(const Losses *self, Ringing *ringing, Error *error)
{
    const CoupledModes *modes = self->modes;
    const DampedModes *damped = &ringing->damped;
    if (!bs_damped_modes_find(modes->count, modes->omegas, self->total, &ringing->damped,
                              self->scratch, error)) {
        return false;
    }
    ringing->shares = BS_NEW(self->scratch, double, modes->count);
    ringing->trims = BS_NEW(self->scratch, const Trim *, modes->count);
    const size_t *order = order_of(damped, self->scratch);
    Matches matches = {0};
    for (size_t k = 0; !self->scratch->failed && k < damped->count; k++) {
        for (size_t s = 0; s < modes->plan->mode_count; s++) {
            const double share =
                coordinate_share(modes, damped->shapes + order[k] * modes->count, s);
            ringing->shares[order[k]] += share;
            const Coordinate *own = &modes->plan->coordinates[s];
            bs_matches_add(&matches,
                           bs_match_by_energy(k, cabs(damped->roots[order[k]]), own->mode->number,
                                              own->vacuum_omega, share),
                           self->scratch);
        }
    }
    bs_matches_choose(&matches, self->scratch);
    for (size_t k = 0; k < matches.count; k++) {
        const FieldMode *owner = &modes->field->modes[matches.items[k].candidate];
        ringing->trims[order[matches.items[k].mode]] =
            bs_group_trim(&modes->field->groups[owner->group], owner->index);
    }
    return bs_arena_ok(self->scratch, error);
}

/* The damped mode that has most of an undamped one and of the body, or BS_NONE. */
static size_t ringing_of(const Ringing *ringing, size_t count, size_t mode)
{
    size_t found = BS_NONE;
    double most = 0.0;
    for (size_t c = 0; c < ringing->damped.count; c++) {
        const double overlap = pow(cabs(ringing->damped.shapes[c * count + mode]), 2);
        if (overlap * ringing->shares[c] > most) {
            found = c;
            most = overlap * ringing->shares[c];
        }
    }
    return found;
}

/* Shrinks the air's losses on the modes whose trims ask for a slower decay than those give. Rows
 * and columns are scaled alike, so both matrices stay positive and one a part of the other. Returns
 * whether any changed. */
static bool fit_air_to_trims(const Losses *self, const Ringing *ringing)
{
    const size_t count = self->modes->count;
    bool changed = false;
    for (size_t j = 0; j < count; j++) {
        const size_t c = ringing_of(ringing, count, j);
        if (c == BS_NONE || !bs_trim_has_rate(ringing->trims[c])) {
            continue;
        }
        const double allowed = ringing->trims[c]->rate / -creal(ringing->damped.roots[c]);
        if (allowed > 0.0 && allowed < 1.0 - rate_tolerance) {
            double *const matrices[] = {self->total, self->radiation};
            for (size_t k = 0; k < BS_COUNT_OF(matrices); k++) {
                cblas_dscal((int)count, sqrt(allowed), matrices[k] + j * count, 1);
                cblas_dscal((int)count, sqrt(allowed), matrices[k] + j, (int)count);
            }
            changed = true;
        }
    }
    return changed;
}

/* A measured decay is that of the body's own ringing. So an undamped mode takes the air's loss from
 * the damped mode that has most of it and of the body, and the body adds what is lacking. It takes
 * that mode's trim too. */
static void describe_body_loss(const Losses *self, const Ringing *ringing, size_t mode)
{
    const CoupledModes *modes = self->modes;
    const size_t c = ringing_of(ringing, modes->count, mode);
    const Trim *trim = self->trims[mode] = c == BS_NONE ? NULL : ringing->trims[c];
    const double air = c == BS_NONE ? HUGE_VAL : -creal(ringing->damped.roots[c]);
    const double share = c == BS_NONE ? 1.0 : fmax(ringing->shares[c], 0.5);
    for (size_t s = 0; s < modes->plan->mode_count; s++) {
        const BodyLoss loss =
            bs_trim_has_rate(trim)
                ? (BodyLoss){.measured = bs_trim_rate(trim, modes->omegas[mode])}
                : bs_body_loss(modes->field->system, modes->plan->coordinates[s].mode,
                               modes->omegas[mode]);
        self->vectors[mode * modes->size + s] =
            bs_coupled_strain(modes, mode, s) *
            sqrt(2.0 * (loss.own + fmax(loss.measured - air, 0.0)) / share);
    }
}

/* Where modes overlap, a decay does not follow the losses in proportion, so they are fitted again.
 */
static bool add_body(const Losses *self, Error *error)
{
    Ringing ringing;
    bool ok = find_ringing(self, &ringing, error);
    for (int pass = 0; ok && pass < MOST_FITS && fit_air_to_trims(self, &ringing); pass++) {
        ok = find_ringing(self, &ringing, error);
    }
    for (size_t j = 0; ok && j < self->modes->count; j++) {
        describe_body_loss(self, &ringing, j);
    }
    add_gram(self, 1.0, self->total);
    return ok;
}

/* The drag on w takes a little from every mode, and the rest is lessened by as much. */
static void allow_for_drag(const Losses *self, const AirNetwork *network)
{
    const CoupledModes *modes = self->modes;
    const int count = (int)modes->count;
    for (size_t j = 0; network->mass && j < modes->count; j++) {
        const double omega = modes->omegas[j];
        const double taken = -omega * cimag(bs_network_mass_factor(network, omega)) *
                             bs_coupled_form(modes, j, network->mass);
        const double wanted = self->total[j * modes->count + j];
        const double factor = wanted > taken ? sqrt(1.0 - taken / wanted) : 0.0;
        cblas_dscal(count, factor, self->total + j * modes->count, 1);
        cblas_dscal(count, factor, self->total + j, count);
    }
}

static void take_out_engine(const Losses *self)
{
    const CoupledModes *modes = self->modes;
    const BeadSystem *system = modes->field->system;
    for (size_t j = 0; j < modes->count; j++) {
        for (size_t s = 0; s < modes->plan->mode_count; s++) {
            const PlayedMode *mode = modes->plan->coordinates[s].mode;
            const double rate = mode->stepped ? bs_stepped_rate(system, mode, modes->omegas[j])
                                              : BS_KEPT_DAMPING * (1.0 + self->diagonal[s]) *
                                                    bs_body_rate(system, mode, mode->vacuum_omega);
            self->vectors[j * modes->size + s] = amplitude(modes, j, s) * sqrt(2.0 * rate);
        }
    }
    add_gram(self, -1.0, self->total);
}

/* From the coupled modes to u. On failure the arena is marked. */
static double *spread(const Losses *self, const double *matrix, Arena *arena)
{
    const CoupledModes *modes = self->modes;
    const int size = (int)modes->size;
    const int count = (int)modes->count;
    double *result = BS_NEW(arena, double, modes->size * modes->size);
    if (result) {
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, size, count, count, 1.0,
                    modes->projections, size, matrix, count, 0.0, self->vectors, size);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, size, size, count, 1.0, self->vectors,
                    size, modes->projections, size, 0.0, result, size);
    }
    return result;
}

/* Replaces a symmetric matrix A by T' A T, where T is the identity less `left` times `right`'. */
static void contract(double *matrix, int size, const double *left, const double *right,
                     double *work)
{
    cblas_dgemv(CblasColMajor, CblasNoTrans, size, size, 1.0, matrix, size, left, 1, 0.0, work, 1);
    cblas_daxpy(size, -0.5 * cblas_ddot(size, left, 1, work, 1), right, 1, work, 1);
    cblas_dger(CblasColMajor, size, size, -1.0, work, 1, right, 1, matrix, size);
    cblas_dger(CblasColMajor, size, size, -1.0, right, 1, work, 1, matrix, size);
}

/* Damping is stepped explicitly, so no shape's may be faster than this, over the mass that the
 * engine gives it. Only a film that is lighter than the air it moves comes near. Radiation stays a
 * part of the whole. */
static bool limit_damping(const Losses *self, double *damping, double *radiation, Error *error)
{
    static const double fastest = 16000.0; /* 1/s */
    const size_t size = self->modes->size;
    double *vectors = BS_NEW(self->scratch, double, size *size);
    double *values = BS_NEW(self->scratch, double, size);
    double *scales = BS_NEW(self->scratch, double, size);
    double *left = BS_NEW(self->scratch, double, size);
    double *work = BS_NEW(self->scratch, double, size);
    if (!bs_arena_ok(self->scratch, error)) {
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        scales[i] = i < self->modes->plan->mode_count ? 1.0 / sqrt(1.0 + self->diagonal[i]) : 1.0;
    }
    for (size_t k = 0; k < size * size; k++) {
        vectors[k] = scales[k / size] * damping[k] * scales[k % size];
    }
    if (cblas_dnrm2((int)(size * size), vectors, 1) <= fastest) {
        return true;
    }
    const bool ok = bs_eigen_dense(size, vectors, values, error);
    for (size_t k = size; ok && k-- > 0 && values[k] > fastest;) {
        double *right = vectors + k * size;
        for (size_t i = 0; i < size; i++) {
            left[i] = (1.0 - sqrt(fastest / values[k])) * scales[i] * right[i];
            right[i] /= scales[i];
        }
        contract(damping, (int)size, left, right, work);
        contract(radiation, (int)size, left, right, work);
    }
    return ok;
}

bool bs_network_damping_find(const CoupledModes *modes, const AirSolution *solutions,
                             const double *diagonal, AirNetwork *network, Arena *arena,
                             Error *error)
{
    Arena scratch = {0};
    const Losses self = {.modes = modes,
                         .diagonal = diagonal,
                         .radiation = BS_NEW(&scratch, double, modes->count * modes->count),
                         .total = BS_NEW(&scratch, double, modes->count * modes->count),
                         .vectors = BS_NEW(&scratch, double, modes->count * modes->size),
                         .trims = BS_NEW(arena, const Trim *, modes->count),
                         .scratch = &scratch};
    network->trims = self.trims;
    bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error) &&
              add_radiation(&self, solutions, error);
    if (ok) {
        add_walls(&self);
        ok = add_body(&self, error);
    }
    if (ok) {
        allow_for_drag(&self, network);
        take_out_engine(&self);
        double *damping = spread(&self, self.total, arena);
        double *radiation = spread(&self, self.radiation, arena);
        network->damping = damping;
        network->radiation = radiation;
        ok = bs_arena_ok(arena, error) && limit_damping(&self, damping, radiation, error);
    }
    bs_arena_free(&scratch);
    return ok && bs_arena_ok(arena, error);
}
