#include "solver/loading/network.h"

#include "solver/loading/block_rows.h"

#include <string.h>

/* The radiated power only divides the heat, so it is sampled once in this many intervals. */
enum { RADIATION_STRIDE = 7 };

/* The lag w - q and the strain e are summed from increments, so that a body far from where it began
 * loses no precision in the matrices' floats. An increment is the change in the last interval. */
typedef struct {
    double *u, *increment, *earlier;           /* by slot; `earlier` is the increment before */
    double *lag, *w_increment;                 /* by mode */
    double *weighted_lag, *weighted_increment; /* the mass times the lag, and its increment */
    double *strain, *strain_increment;         /* by oscillator */
} Motion;

typedef struct {
    size_t first_mode, mode_count, first_oscillator;
} Placement;

struct NetworkState {
    const Kernels *kernels;
    const Placement *placements;
    size_t modes, oscillators; /* each in whole blocks */
    BlockRows mass, couplings, transposed, damping, radiation;
    double *stiffnesses, *drags; /* corner^2, and drag over the interval; 0 without mass */
    double *omegas;              /* pre-warped */
    Motion motion;
    size_t motion_size; /* its arrays follow one another */
    size_t since_sample;
    double sampled; /* the radiated energy by those samples, J */
    double *forces, *drag_forces;
    float *damping_forces, *vector, *product;
};

size_t bs_networks_slot(const Networks *networks, size_t network, size_t coordinate)
{
    const Placement *place = &networks->state->placements[network];
    return coordinate < place->mode_count
               ? place->first_mode + coordinate
               : networks->state->modes + place->first_oscillator + coordinate - place->mode_count;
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
    const size_t m = networks->state->modes, o = networks->state->oscillators;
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
    const size_t m = self->modes, o = self->oscillators;
    self->stiffnesses = BS_NEW(arena, double, m);
    self->drags = BS_NEW(arena, double, m);
    self->omegas = BS_NEW(arena, double, o);
    self->forces = BS_NEW(arena, double, m);
    self->drag_forces = BS_NEW(arena, double, m);
    self->damping_forces = BS_NEW(arena, float, m + o);
    self->vector = BS_NEW(arena, float, m + o);
    self->product = BS_NEW(arena, float, m + o);
    self->motion_size = 7 * m + 5 * o;
    double *all = BS_NEW(arena, double, self->motion_size);
    if (all) {
        double *by_mode = all + 3 * (m + o);
        self->motion = (Motion){.u = all,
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
        self->stiffnesses[place->first_mode + i] = network->corner * network->corner;
        self->drags[place->first_mode + i] = network->drag / interval;
    }
    for (size_t k = 0; k < network->oscillator_count; k++) {
        self->omegas[place->first_oscillator + k] =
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
                           .modes = bs_whole_blocks(count),
                           .oscillators = bs_whole_blocks(oscillators)};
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
                           .coordinates = self->motion.u,
                           .slot_count = self->modes + self->oscillators,
                           .state = self};
    self->mass = assemble(networks, network_count, MASS, &made, arena);
    self->couplings = assemble(networks, network_count, COUPLINGS, &made, arena);
    self->transposed = assemble(networks, network_count, TRANSPOSED, &made, arena);
    self->damping = assemble(networks, network_count, DAMPING, &made, arena);
    self->radiation = assemble(networks, network_count, RADIATION, &made, arena);
    return made;
}

/* The product is good until the next one. */
static const float *multiply(const NetworkState *self, const BlockRows *matrix,
                             const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        self->vector[i] = (float)values[i];
    }
    self->kernels->multiply_rows(matrix, self->vector, self->product);
    return self->product;
}

const double *bs_networks_kick(Networks *networks)
{
    const NetworkState *self = networks->state;
    const Motion *at = &self->motion;
    const size_t m = self->modes, o = self->oscillators;
    const double half_rate = 0.5 / networks->interval;
    const double square = networks->interval * networks->interval;
    for (size_t i = 0; i < m + o; i++) {
        self->vector[i] = (float)(half_rate * (3.0 * at->increment[i] - at->earlier[i]));
    }
    self->kernels->multiply_rows(&self->damping, self->vector, self->damping_forces);
    const float *coupled = multiply(self, &self->couplings, at->strain, o);
    double heat = 0.0;
    for (size_t i = 0; i < m; i++) {
        const double lag_increment = at->w_increment[i] - at->increment[i];
        at->w_increment[i] -=
            square * (self->stiffnesses[i] * at->lag[i] + self->drags[i] * lag_increment);
        self->drag_forces[i] = self->drags[i] * at->weighted_increment[i];
        heat += 0.5 * self->drag_forces[i] * lag_increment;
        self->forces[i] = self->stiffnesses[i] * at->weighted_lag[i] + self->drag_forces[i] +
                          coupled[i] - self->damping_forces[i];
    }
    memcpy(at->earlier, at->increment, (m + o) * sizeof(double));
    for (size_t k = 0; k < o; k++) {
        at->increment[m + k] -=
            square * (self->omegas[k] * at->strain[k] + self->damping_forces[m + k]);
    }
    networks->heat += heat;
    return self->forces;
}

/* The damping's forces work through the mean of the increments before and after them. */
static void book_damping(Networks *networks)
{
    NetworkState *self = networks->state;
    const Motion *at = &self->motion;
    const size_t slots = networks->slot_count;
    double heat = 0.0;
    for (size_t i = 0; i < slots; i++) {
        self->vector[i] = (float)(0.5 * (at->earlier[i] + at->increment[i]));
        heat += (double)self->vector[i] * self->damping_forces[i];
    }
    networks->heat += heat;
    if (++self->since_sample < RADIATION_STRIDE) {
        return;
    }
    self->since_sample = 0;
    self->kernels->multiply_rows(&self->radiation, self->vector, self->product);
    for (size_t i = 0; i < slots; i++) {
        self->sampled += RADIATION_STRIDE / networks->interval * self->vector[i] * self->product[i];
    }
    networks->radiated = fmax(networks->radiated, fmin(self->sampled, networks->heat));
}

void bs_networks_move(Networks *networks, const double *displacements)
{
    const NetworkState *self = networks->state;
    const Motion *at = &self->motion;
    const size_t m = self->modes;
    double heat = 0.0;
    for (size_t i = 0; i < networks->count; i++) {
        at->increment[i] = displacements[i] - at->u[i];
        at->u[i] = displacements[i];
        const double lag_increment = at->w_increment[i] - at->increment[i];
        at->lag[i] += lag_increment;
        heat += 0.5 * self->drag_forces[i] * lag_increment;
    }
    networks->heat += heat;
    const float *weighted = multiply(self, &self->mass, at->lag, m);
    for (size_t i = 0; i < m; i++) {
        at->weighted_increment[i] = weighted[i] - at->weighted_lag[i];
        at->weighted_lag[i] = weighted[i];
    }
    const float *pushed = multiply(self, &self->transposed, at->increment, m);
    for (size_t k = 0; k < self->oscillators; k++) {
        at->u[m + k] += at->increment[m + k];
        at->strain_increment[k] = self->omegas[k] * at->increment[m + k] - pushed[k];
        at->strain[k] += at->strain_increment[k];
    }
    book_damping(networks);
}

/* The kinetic energy is the last interval's, and the potential is a product of its two ends. */
double bs_networks_energy(const Networks *networks)
{
    const NetworkState *self = networks->state;
    const Motion *at = &self->motion;
    const float *momenta = multiply(self, &self->mass, at->w_increment, self->modes);
    double kinetic = 0.0, potential = 0.0;
    for (size_t i = 0; i < self->modes; i++) {
        kinetic += at->w_increment[i] * momenta[i];
        potential +=
            self->stiffnesses[i] * at->lag[i] * (at->weighted_lag[i] - at->weighted_increment[i]);
    }
    for (size_t k = 0; k < self->oscillators; k++) {
        kinetic += at->increment[self->modes + k] * at->increment[self->modes + k];
        potential += at->strain[k] * (at->strain[k] - at->strain_increment[k]);
    }
    return 0.5 * (kinetic / (networks->interval * networks->interval) + potential);
}

/* The couplings' transpose times a value for each mode. */
static const float *push_oscillators(const Networks *networks, const double *values)
{
    const NetworkState *self = networks->state;
    memset(self->vector, 0, self->modes * sizeof(float));
    return multiply(self, &self->transposed, values, networks->count);
}

static void displace(Networks *networks, const double *displacements)
{
    const NetworkState *self = networks->state;
    const Motion *at = &self->motion;
    for (size_t i = 0; i < networks->count; i++) {
        at->u[i] += displacements[i];
    }
    const float *pushed = push_oscillators(networks, displacements);
    for (size_t k = 0; k < self->oscillators; k++) {
        if (self->omegas[k] > 0.0) {
            at->u[self->modes + k] += pushed[k] / self->omegas[k];
        } else {
            at->strain[k] -= pushed[k];
        }
    }
}

/* It is as if the modes had had these velocities too in the last two intervals. */
static void set_moving(Networks *networks, const double *velocities)
{
    const NetworkState *self = networks->state;
    const Motion *at = &self->motion;
    for (size_t i = 0; i < networks->count; i++) {
        const double step = networks->interval * velocities[i];
        at->increment[i] += step;
        at->earlier[i] += step;
        at->w_increment[i] += step;
    }
    const float *pushed = push_oscillators(networks, velocities);
    for (size_t k = 0; k < self->oscillators; k++) {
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
        memcpy(self->motion.u, from->state->motion.u, self->motion_size * sizeof(double));
    } else {
        memset(self->motion.u, 0, self->motion_size * sizeof(double));
    }
}

void bs_networks_rebase(Networks *networks, const double *displacements)
{
    memcpy(networks->state->motion.u, displacements, networks->count * sizeof(double));
}
