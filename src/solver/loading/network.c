#include "solver/loading/network.h"

#include "solver/loading/block_rows.h"

#include <string.h>

/* The radiated power only divides the heat, so it is sampled once in this many intervals. */
enum { RADIATION_STRIDE = 7 };

typedef struct {
    size_t first_mode, mode_count, first_oscillator;
} Placement;

struct NetworkState {
    NetworkArrays arrays;
    const Kernels *kernels;
    const Placement *placements;
    BlockRows radiation;
    size_t motion_size; /* its arrays follow one another */
    size_t since_sample;
};

size_t bs_networks_slot(const Networks *networks, size_t network, size_t coordinate)
{
    const Placement *place = &networks->state->placements[network];
    return coordinate < place->mode_count
               ? place->first_mode + coordinate
               : networks->state->arrays.modes + place->first_oscillator + coordinate -
                     place->mode_count;
}

typedef enum { MASS, COUPLINGS, TRANSPOSED, DAMPING, RADIATION } MatrixKind;

static void scatter(const AirNetwork *network, MatrixKind kind, const Networks *networks,
                    size_t index, size_t rows, float *dense)
{
    const double *const sources[] = {network->mass, network->couplings, network->couplings,
                                     network->damping, network->radiation};
    const Placement *place = &networks->state->placements[index];
    const size_t m = network->mode_count, o = network->oscillator_count;
    const size_t height = kind >= DAMPING ? m + o : m;
    const size_t width = kind == COUPLINGS || kind == TRANSPOSED ? o : height;
    for (size_t j = 0; sources[kind] && j < width; j++) {
        const size_t column = kind == COUPLINGS || kind == TRANSPOSED
                                  ? place->first_oscillator + j
                                  : bs_networks_slot(networks, index, j);
        for (size_t i = 0; i < height; i++) {
            const size_t row = bs_networks_slot(networks, index, i);
            dense[kind == TRANSPOSED ? row * rows + column : column * rows + row] =
                (float)sources[kind][j * height + i];
        }
    }
}

static BlockRows assemble(const AirNetwork *list, size_t count, MatrixKind kind,
                          const Networks *networks, Arena *arena)
{
    const size_t m = networks->state->arrays.modes, o = networks->state->arrays.oscillators;
    const size_t rows = (const size_t[]){m, m, o, m + o, m + o}[kind];
    const size_t columns = (const size_t[]){m, o, m, m + o, m + o}[kind];
    Arena scratch = {0};
    float *dense = BS_NEW(&scratch, float, (rows * columns));
    if (!dense) {
        arena->failed = true;
        return (BlockRows){0};
    }
    for (size_t n = 0; n < count; n++) {
        scatter(&list[n], kind, networks, n, rows, dense);
    }
    const BlockRows matrix = bs_block_rows_create(dense, rows, columns, arena);
    bs_arena_free(&scratch);
    return matrix;
}

static void allocate(NetworkState *self, Arena *arena)
{
    const size_t m = self->arrays.modes, o = self->arrays.oscillators;
    self->arrays.stiffnesses = BS_NEW(arena, double, m);
    self->arrays.drags = BS_NEW(arena, double, m);
    self->arrays.omegas = BS_NEW(arena, double, o);
    self->arrays.displacements = BS_NEW(arena, double, m);
    self->arrays.forces = BS_NEW(arena, double, m);
    self->arrays.drag_forces = BS_NEW(arena, double, m);
    self->arrays.damping_forces = BS_NEW(arena, float, m + o);
    self->arrays.vector = BS_NEW(arena, float, m + o);
    self->arrays.product = BS_NEW(arena, float, m + o);
    self->motion_size = 7 * m + 5 * o;
    double *all = BS_NEW(arena, double, self->motion_size);
    if (all) {
        double *by_mode = all + 3 * (m + o);
        self->arrays.motion = (NetworkMotion){.u = all,
                                              .increment = all + m + o,
                                              .earlier = all + 2 * (m + o),
                                              .lag = by_mode,
                                              .w_increment = by_mode + m,
                                              .weighted_lag = by_mode + 2 * m,
                                              .weighted_increment = by_mode + 3 * m,
                                              .strain = by_mode + 4 * m,
                                              .strain_increment = by_mode + 4 * m + o};
    }
}

static void set_constants(NetworkState *self, const AirNetwork *network, const Placement *place,
                          double interval)
{
    for (size_t i = 0; network->mass && i < network->mode_count; i++) {
        self->arrays.stiffnesses[place->first_mode + i] = network->corner * network->corner;
        self->arrays.drags[place->first_mode + i] = network->drag / interval;
    }
    for (size_t k = 0; k < network->oscillator_count; k++) {
        self->arrays.omegas[place->first_oscillator + k] =
            2.0 / interval * sin(0.5 * interval * network->omegas[k]);
    }
}

Networks bs_networks_create(const AirNetwork *networks, size_t network_count, double interval,
                            const Kernels *kernels, Arena *arena)
{
    NetworkState *self = BS_NEW(arena, NetworkState, 1);
    Placement *placements = BS_NEW(arena, Placement, network_count);
    if (arena->failed) {
        return (Networks){0};
    }
    size_t count = 0, oscillators = 0;
    for (size_t n = 0; n < network_count; n++) {
        placements[n] = (Placement){count, networks[n].mode_count, oscillators};
        count += networks[n].mode_count;
        oscillators += networks[n].oscillator_count;
    }
    *self = (NetworkState){.kernels = kernels,
                           .placements = placements,
                           .arrays = {.modes = bs_whole_blocks(count),
                                      .oscillators = bs_whole_blocks(oscillators),
                                      .interval = interval}};
    size_t *modes = BS_NEW(arena, size_t, count);
    allocate(self, arena);
    if (arena->failed) {
        return (Networks){0};
    }
    for (size_t n = 0; n < network_count; n++) {
        for (size_t i = 0; i < networks[n].mode_count; i++) {
            modes[placements[n].first_mode + i] = networks[n].modes[i];
        }
        set_constants(self, &networks[n], &placements[n], interval);
    }
    const Networks made = {.count = count,
                           .modes = modes,
                           .interval = interval,
                           .coordinates = self->arrays.motion.u,
                           .slot_count = self->arrays.modes + self->arrays.oscillators,
                           .state = self};
    self->arrays.mass = assemble(networks, network_count, MASS, &made, arena);
    self->arrays.couplings = assemble(networks, network_count, COUPLINGS, &made, arena);
    self->arrays.transposed = assemble(networks, network_count, TRANSPOSED, &made, arena);
    self->arrays.damping = assemble(networks, network_count, DAMPING, &made, arena);
    self->radiation = assemble(networks, network_count, RADIATION, &made, arena);
    return made;
}

/* The product is good until the next one. */
static const float *multiply(const NetworkState *self, const BlockRows *matrix,
                             const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        self->arrays.vector[i] = (float)values[i];
    }
    self->kernels->multiply_rows(matrix, self->arrays.vector, self->arrays.product);
    return self->arrays.product;
}

const double *bs_networks_kick(Networks *networks)
{
    const NetworkState *self = networks->state;
    networks->heat += self->kernels->networks.kick(&self->arrays);
    return self->arrays.forces;
}

static void sample_radiation(Networks *networks)
{
    const NetworkState *self = networks->state;
    self->kernels->multiply_rows(&self->radiation, self->arrays.vector, self->arrays.product);
    double power = 0.0;
    for (size_t i = 0; i < networks->slot_count; i++) {
        power += (double)self->arrays.vector[i] * (double)self->arrays.product[i];
    }
    networks->radiated += RADIATION_STRIDE / networks->interval * power;
}

void bs_networks_move(Networks *networks, const double *displacements)
{
    NetworkState *self = networks->state;
    memcpy(self->arrays.displacements, displacements, networks->count * sizeof(double));
    networks->heat += self->kernels->networks.move(&self->arrays);
    if (++self->since_sample == RADIATION_STRIDE) {
        self->since_sample = 0;
        sample_radiation(networks);
    }
}

/* The kinetic energy is the last interval's, and the potential is a product of its two ends. */
double bs_networks_energy(const Networks *networks)
{
    const NetworkState *self = networks->state;
    const NetworkMotion *at = &self->arrays.motion;
    const float *momenta = multiply(self, &self->arrays.mass, at->w_increment, self->arrays.modes);
    double kinetic = 0.0, potential = 0.0;
    for (size_t i = 0; i < self->arrays.modes; i++) {
        kinetic += at->w_increment[i] * momenta[i];
        potential += self->arrays.stiffnesses[i] * at->lag[i] *
                     (at->weighted_lag[i] - at->weighted_increment[i]);
    }
    for (size_t k = 0; k < self->arrays.oscillators; k++) {
        kinetic += at->increment[self->arrays.modes + k] * at->increment[self->arrays.modes + k];
        potential += at->strain[k] * (at->strain[k] - at->strain_increment[k]);
    }
    return 0.5 * (kinetic / (networks->interval * networks->interval) + potential);
}

/* The couplings' transpose times a value for each mode. */
static const float *push_oscillators(const Networks *networks, const double *values)
{
    const NetworkState *self = networks->state;
    memset(self->arrays.vector, 0, self->arrays.modes * sizeof(float));
    return multiply(self, &self->arrays.transposed, values, networks->count);
}

static void displace(Networks *networks, const double *displacements)
{
    const NetworkState *self = networks->state;
    const NetworkMotion *at = &self->arrays.motion;
    for (size_t i = 0; i < networks->count; i++) {
        at->u[i] += displacements[i];
    }
    const float *pushed = push_oscillators(networks, displacements);
    for (size_t k = 0; k < self->arrays.oscillators; k++) {
        if (self->arrays.omegas[k] > 0.0) {
            at->u[self->arrays.modes + k] += pushed[k] / self->arrays.omegas[k];
        } else {
            at->strain[k] -= pushed[k];
        }
    }
}

/* It is as if the modes had had these velocities too in the last two intervals. */
static void set_moving(Networks *networks, const double *velocities)
{
    const NetworkState *self = networks->state;
    const NetworkMotion *at = &self->arrays.motion;
    for (size_t i = 0; i < networks->count; i++) {
        const double step = networks->interval * velocities[i];
        at->increment[i] += step;
        at->earlier[i] += step;
        at->w_increment[i] += step;
    }
    const float *pushed = push_oscillators(networks, velocities);
    for (size_t k = 0; k < self->arrays.oscillators; k++) {
        at->strain_increment[k] -= networks->interval * pushed[k];
    }
}

double bs_networks_jump(Networks *networks, const double *displacements, const double *velocities)
{
    const double before = bs_networks_energy(networks);
    if (displacements) {
        displace(networks, displacements);
    }
    if (velocities) {
        set_moving(networks, velocities);
    }
    return bs_networks_energy(networks) - before;
}

void bs_networks_assign(Networks *networks, const Networks *from)
{
    const NetworkState *self = networks->state;
    if (from) {
        memcpy(self->arrays.motion.u, from->state->arrays.motion.u,
               self->motion_size * sizeof(double));
    } else {
        memset(self->arrays.motion.u, 0, self->motion_size * sizeof(double));
    }
}

void bs_networks_rebase(Networks *networks, const double *displacements)
{
    memcpy(networks->state->arrays.motion.u, displacements, networks->count * sizeof(double));
}
