#include "solver/air/network_damping.h"

#include "base/lapack.h"
#include "solver/air/network_mass.h"
#include "solver/air/ringing.h"
#include "solver/air_field/region_sound.h"
#include "solver/sparse/eigenpairs.h"

#include <string.h>

/* How far a decay rate may be from a trim's, relatively. */
static const double rate_tolerance = 0.005;
enum { MOST_FITS = 6 };
/* This limits what the body adds to a mode that it hardly damps. */
static const double least_fitted_share = 0.2;

/* The matrices are among the coupled modes. */
typedef struct {
    const CoupledModes *modes;
    const double *diagonal;
    double *radiation, *total;
    double *vectors; /* room for one as long as u for each mode */
    const Trim **trims;
    Arena *scratch;
} Losses;

/* The body gives a coupled mode what the air's decay rate lacks, over its share of the energy. */
typedef struct {
    double air, share;
} BodyPart;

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

/* Shrinks the air's losses on the modes whose trims ask for a slower decay than those give. Rows
 * and columns are scaled alike, so both matrices stay positive and one a part of the other. Returns
 * whether any changed. */
static bool fit_air_to_trims(const Losses *self, const Ringing *ringing)
{
    const size_t count = self->modes->count;
    bool changed = false;
    for (size_t j = 0; j < count; j++) {
        const size_t c = bs_ringing_trimmed(ringing, j);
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
 * the damped mode that has most of it and of the body, and the body adds what is lacking. */
static BodyPart body_part_of(const Losses *self, const Ringing *ringing, size_t mode)
{
    const size_t trimmed = bs_ringing_trimmed(ringing, mode);
    self->trims[mode] = trimmed == BS_NONE ? NULL : ringing->trims[trimmed];
    const size_t c = bs_trim_has_rate(self->trims[mode]) ? trimmed : bs_ringing_of(ringing, mode);
    return c == BS_NONE
               ? (BodyPart){HUGE_VAL, 1.0}
               : (BodyPart){-creal(ringing->damped.roots[c]), fmax(ringing->shares[c], 0.5)};
}

static void add_body_parts(const Losses *self, const BodyPart *parts)
{
    const CoupledModes *modes = self->modes;
    for (size_t j = 0; j < modes->count; j++) {
        const Trim *trim = self->trims[j];
        for (size_t s = 0; s < modes->plan->mode_count; s++) {
            const BodyLoss loss =
                bs_trim_has_rate(trim)
                    ? (BodyLoss){.measured = bs_trim_rate(trim, modes->omegas[j])}
                    : bs_body_loss(modes->field->system, modes->plan->coordinates[s].mode,
                                   modes->omegas[j]);
            self->vectors[j * modes->size + s] =
                bs_coupled_strain(modes, j, s) *
                sqrt(2.0 * (loss.own + fmax(loss.measured - parts[j].air, 0.0)) / parts[j].share);
        }
    }
    add_gram(self, 1.0, self->total);
}

/* Corrects the body's loss on the modes whose decay, with it, is not their trim's. Returns whether
 * any changed. */
static bool fit_body_to_trims(const Losses *self, const Ringing *ringing, BodyPart *parts)
{
    bool changed = false;
    for (size_t j = 0; j < self->modes->count; j++) {
        const size_t c = bs_ringing_trimmed(ringing, j);
        if (c == BS_NONE || !bs_trim_has_rate(self->trims[j]) ||
            ringing->trims[c] != self->trims[j]) {
            continue;
        }
        const double wanted = bs_trim_rate(self->trims[j], self->modes->omegas[j]);
        const double rate = -creal(ringing->damped.roots[c]);
        if (wanted > parts[j].air && fabs(rate / wanted - 1.0) > rate_tolerance) {
            const double excess = (rate - parts[j].air) / (wanted - parts[j].air);
            parts[j].share = fmax(parts[j].share * fmax(excess, 0.5), least_fitted_share);
            changed = true;
        }
    }
    return changed;
}

static bool has_rates(const Losses *self)
{
    bool found = false;
    for (size_t j = 0; j < self->modes->count; j++) {
        found = found || bs_trim_has_rate(self->trims[j]);
    }
    return found;
}

static bool find_ringing(const Losses *self, Ringing *ringing, Error *error)
{
    return bs_ringing_find(self->modes, self->total, ringing, self->scratch, error);
}

/* Where modes overlap, a decay does not follow a loss in proportion. So for a trim's sake the air's
 * losses and then the body's are fitted by iteration. */
static bool add_body(const Losses *self, Error *error)
{
    const size_t count = self->modes->count;
    Ringing ringing;
    bool ok = find_ringing(self, &ringing, error);
    for (int pass = 0; ok && pass < MOST_FITS && fit_air_to_trims(self, &ringing); pass++) {
        ok = find_ringing(self, &ringing, error);
    }
    BodyPart *parts = BS_NEW(self->scratch, BodyPart, count);
    const double *air = bs_arena_copy(self->scratch, self->total, count * count, 0, sizeof(double));
    if (!ok || !bs_arena_ok(self->scratch, error)) {
        return false;
    }
    for (size_t j = 0; j < count; j++) {
        parts[j] = body_part_of(self, &ringing, j);
    }
    add_body_parts(self, parts);
    for (int pass = 0; pass < MOST_FITS && has_rates(self); pass++) {
        ok = find_ringing(self, &ringing, error);
        if (!ok || !fit_body_to_trims(self, &ringing, parts)) {
            break;
        }
        memcpy(self->total, air, count * count * sizeof(double));
        add_body_parts(self, parts);
    }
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
    for (size_t j = 0; j < size; j++) {
        for (size_t i = 0; i < size; i++) {
            vectors[j * size + i] = scales[j] * damping[j * size + i] * scales[i];
        }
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
