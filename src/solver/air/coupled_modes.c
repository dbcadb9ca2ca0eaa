#include "solver/air/coupled_modes.h"

#include "base/lapack.h"

#include <string.h>

/* A coordinate's share in a mode is left out of its field below this fraction of the largest. */
static const double least_share = 3e-4;

static void add_channel(CoupledModes *modes, Channel channel)
{
    size_t c = 0;
    while (c < modes->channel_count && !bs_channels_equal(modes->channels[c], channel)) {
        c++;
    }
    modes->channels[c] = channel;
    modes->channel_count += c == modes->channel_count;
}

CoupledModes bs_coupled_modes_create(const AirField *field, const NetworkPlan *plan, Arena *arena)
{
    const size_t size = plan->mode_count + plan->oscillator_count;
    size_t terms = 0;
    CoupledModes modes = {.field = field, .plan = plan, .size = size, .count = plan->mode_count};
    for (size_t j = 0; j < plan->oscillator_count; j++) {
        modes.count += plan->oscillators[j].omega > 0.0;
    }
    for (size_t s = 0; s < plan->mode_count; s++) {
        terms += plan->coordinates[s].term_count;
    }
    modes.omegas = BS_NEW(arena, double, size);
    modes.shapes = BS_NEW(arena, double, size *size);
    modes.projections = BS_NEW(arena, double, size *size);
    modes.channels = BS_NEW(arena, Channel, terms);
    for (size_t s = 0; !arena->failed && s < plan->mode_count; s++) {
        for (size_t t = 0; t < plan->coordinates[s].term_count; t++) {
            add_channel(&modes, plan->coordinates[s].terms[t].channel);
        }
    }
    return modes;
}

static void write_mass(const CoupledModes *modes, double *mass)
{
    const size_t count = modes->plan->mode_count;
    memset(mass, 0, modes->size * modes->size * sizeof(double));
    for (size_t s = 0; s < modes->size; s++) {
        if (s < count) {
            memcpy(mass + s * modes->size, modes->plan->mass + s * count, count * sizeof(double));
        }
        mass[s * modes->size + s] += 1.0;
    }
}

/* Only the upper triangle. */
static void write_stiffness(const CoupledModes *modes, double *stiffness)
{
    const NetworkPlan *plan = modes->plan;
    const size_t count = plan->mode_count;
    const size_t size = modes->size;
    memset(stiffness, 0, size * size * sizeof(double));
    for (size_t s = 0; s < count; s++) {
        stiffness[s * size + s] = pow(plan->coordinates[s].vacuum_omega, 2);
    }
    for (size_t j = 0; j < plan->oscillator_count; j++) {
        const double *couplings = plan->couplings + j * count;
        const double omega = plan->oscillators[j].omega;
        double *column = stiffness + (count + j) * size;
        cblas_dsyr(CblasColMajor, CblasUpper, (int)count, 1.0, couplings, 1, stiffness, (int)size);
        cblas_daxpy((int)count, -omega, couplings, 1, column, 1);
        column[count + j] = omega * omega;
    }
}

bool bs_coupled_modes_solve(const CoupledModes *modes, Error *error)
{
    const lapack_int size = (lapack_int)modes->size;
    const lapack_int count = (lapack_int)modes->count;
    Arena scratch = {0};
    double *mass = BS_NEW(&scratch, double, modes->size * modes->size);
    double *work = BS_NEW(&scratch, double, 66 * modes->size);
    bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        write_mass(modes, mass);
        write_stiffness(modes, modes->shapes);
        ok = LAPACKE_dsygv_work(LAPACK_COL_MAJOR, 1, 'V', 'U', count, modes->shapes, size, mass,
                                size, modes->omegas, work, 66 * size) == 0 ||
             BS_FAIL(error, BS_BAD_INPUT,
                     "the air's load cannot be found, as surfaces lie almost on one another; move "
                     "them apart or join them, or set air to false");
    }
    if (ok) {
        for (size_t j = 0; j < modes->count; j++) {
            modes->omegas[j] = sqrt(fmax(modes->omegas[j], 1e-6));
        }
        write_mass(modes, mass);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, size, count, size, 1.0, mass, size,
                    modes->shapes, size, 0.0, modes->projections, size);
    }
    bs_arena_free(&scratch);
    return ok;
}

static const double *extensions_of(const CoupledModes *modes, const double *shape, Channel channel,
                                   Arena *arena)
{
    const NetworkPlan *plan = modes->plan;
    size_t count = 0;
    bs_response_resonances(modes->field->regions[channel.region].response, channel.block, &count);
    double *extensions = BS_NEW(arena, double, count);
    for (size_t j = 0; extensions && j < count; j++) {
        extensions[j] = NAN;
    }
    for (size_t j = 0; extensions && j < plan->oscillator_count; j++) {
        const AirOscillator *own = &plan->oscillators[j];
        if (bs_channels_equal(own->channel, channel)) {
            extensions[own->index] =
                own->omega * shape[plan->mode_count + j] -
                cblas_ddot((int)plan->mode_count, plan->couplings + j * plan->mode_count, 1, shape,
                           1);
        }
    }
    return extensions;
}

static AirMotion motion_of(const CoupledModes *modes, size_t mode, Channel channel, Arena *arena)
{
    const NetworkPlan *plan = modes->plan;
    const double *shape = modes->shapes + mode * modes->size;
    const size_t room = modes->field->regions[channel.region].shapes.count;
    size_t *shapes = BS_NEW(arena, size_t, room);
    double *weights = BS_NEW(arena, double, room);
    AirMotion motion = {channel.block, shapes, weights, 0,
                        extensions_of(modes, shape, channel, arena)};
    const double least = least_share * fabs(shape[cblas_idamax((int)plan->mode_count, shape, 1)]);
    for (size_t s = 0; !arena->failed && s < plan->mode_count; s++) {
        const Coordinate *own = &plan->coordinates[s];
        for (size_t t = 0; fabs(shape[s]) > least && t < own->term_count; t++) {
            if (bs_channels_equal(own->terms[t].channel, channel)) {
                size_t place = 0;
                while (place < motion.count && shapes[place] != own->terms[t].shape) {
                    place++;
                }
                shapes[place] = own->terms[t].shape;
                weights[place] += shape[s] * own->terms[t].weight;
                motion.count += place == motion.count;
            }
        }
    }
    return motion;
}

static double solved_omega(const CoupledModes *modes, size_t mode, Channel channel)
{
    const Boundary *boundary = modes->field->regions[channel.region].shapes.boundary;
    return fmin(modes->omegas[mode], fmin(BS_SOUND_SPEED * boundary->top, modes->field->highest));
}

AirLoad bs_coupled_load(const CoupledModes *modes, size_t mode, Arena *scratch)
{
    AirLoad sum = {0};
    for (size_t c = 0; c < modes->channel_count; c++) {
        const Channel channel = modes->channels[c];
        const AirLoad own = bs_region_load(&modes->field->regions[channel.region],
                                           motion_of(modes, mode, channel, scratch),
                                           solved_omega(modes, mode, channel), scratch);
        sum.mass += own.mass;
        sum.absorbed += own.absorbed;
    }
    for (size_t s = 0; s < modes->plan->mode_count; s++) {
        sum.mass +=
            pow(modes->shapes[mode * modes->size + s], 2) * modes->plan->coordinates[s].local_mass;
    }
    return sum;
}

AirSolution bs_coupled_solution(const CoupledModes *modes, size_t mode, Channel channel,
                                Arena *arena)
{
    Arena scratch = {0};
    const AirSolution solution = bs_region_solution(&modes->field->regions[channel.region],
                                                    motion_of(modes, mode, channel, &scratch),
                                                    solved_omega(modes, mode, channel), arena);
    arena->failed |= scratch.failed;
    bs_arena_free(&scratch);
    return solution;
}

double bs_coupled_form(const CoupledModes *modes, size_t mode, const double *matrix)
{
    const size_t count = modes->plan->mode_count;
    const double *shape = modes->shapes + mode * modes->size;
    double sum = 0.0;
    for (size_t s = 0; s < count; s++) {
        sum += shape[s] * cblas_ddot((int)count, matrix + s * count, 1, shape, 1);
    }
    return sum;
}
