#include "solver/wet_modes/ritz.h"

#include "base/disjoint_sets.h"
#include "base/lapack.h"
#include "model/rigid.h"
#include "solver/air/model_parts.h"
#include "solver/air/network_mass.h"

/* Smaller amplitudes are the eigensolver's rounding. */
static const double least_amplitude = 1e-4;

/* A coordinate of the air's, as a sum of the problem's. */
typedef struct {
    size_t *places;
    double *weights;
    size_t count;
} Combination;

static Combination combination_of(const Modes *vacuum, const double *row, Arena *arena)
{
    size_t count = 0;
    for (size_t i = 0; i < vacuum->count; i++) {
        count += fabs(row[i]) > least_amplitude;
    }
    Combination sum = {BS_NEW(arena, size_t, count), BS_NEW(arena, double, count), 0};
    for (size_t i = 0; !arena->failed && i < vacuum->count; i++) {
        if (fabs(row[i]) > least_amplitude) {
            sum.places[sum.count] = i;
            sum.weights[sum.count++] = row[i];
        }
    }
    return sum;
}

static void add(const RitzProblem *problem, double *matrix, const Combination *a,
                const Combination *b, double value)
{
    for (size_t i = 0; value != 0.0 && i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            matrix[a->places[i] * problem->size + b->places[j]] +=
                value * a->weights[i] * b->weights[j];
        }
        bs_sets_join(problem->sets, a->places[i], b->count > 0 ? b->places[0] : a->places[i]);
    }
}

static bool is_in_network(const AirModel *model, size_t number)
{
    bool found = false;
    for (const AirNetwork *network = model->networks;
         network < model->networks + model->network_count; network++) {
        for (size_t s = 0; s < network->mode_count; s++) {
            found = found || network->modes[s] == number;
        }
    }
    return found;
}

/* A rigid motion that is in no network is left as it is. The vacuum's damping is there already, on
 * the body's own mass. */
static void add_loading(const RitzProblem *problem, const AirModel *model, size_t number,
                        const Combination *own)
{
    const ModeLoading loading = model->loadings[number];
    const PlayedMode *mode = &model->parts->modes[number];
    const double mass = 1.0 / (loading.scale * loading.scale);
    const double rate = bs_body_rate(model->parts->field.system, mode, mode->vacuum_omega);
    if (mode->vacuum_omega > 0.0 || is_in_network(model, number)) {
        add(problem, problem->mass, own, own, mass - 1.0);
        add(problem, problem->damping, own, own, 2.0 * (mass * (rate + loading.rate) - rate));
    }
    /* Beads' modes have the soft support in them, and a basis's do not. */
    const AirGroup *group = &model->groups[model->parts->field.modes[number].group];
    if (mode->vacuum_omega == 0.0 && group->plan && is_in_network(model, number) &&
        bs_part_is_hung(model->parts->field.system, group->plan->parts[group->part].part)) {
        add(problem, problem->stiffness, own, own, pow(BS_SUPPORT_OMEGA, 2));
        add(problem, problem->damping, own, own, 2.0 * BS_SUPPORT_DAMPING_RATIO * BS_SUPPORT_OMEGA);
    }
}

/* w is left out, by taking its effect at each mode's own frequency. */
static void add_mass(const RitzProblem *problem, const AirModel *model, const AirNetwork *network,
                     const Combination *members)
{
    const size_t count = network->mode_count;
    for (size_t k = 0; network->mass && k < count * count; k++) {
        const double omegas[2] = {model->omegas[network->modes[k / count]],
                                  model->omegas[network->modes[k % count]]};
        const double complex a = bs_network_mass_factor(network, omegas[0]);
        const double complex b = bs_network_mass_factor(network, omegas[1]);
        add(problem, problem->mass, &members[k / count], &members[k % count],
            network->mass[k] * sqrt(fabs(creal(a) * creal(b))));
        add(problem, problem->damping, &members[k / count], &members[k % count],
            network->mass[k] * sqrt(omegas[0] * omegas[1] * cimag(a) * cimag(b)));
    }
}

/* An oscillator's e for a unit of one of the network's coordinates. */
static double extension_of(const AirNetwork *network, size_t oscillator, size_t coordinate)
{
    const size_t count = network->mode_count;
    if (coordinate < count) {
        return -network->couplings[oscillator * count + coordinate];
    }
    return coordinate == count + oscillator ? network->omegas[oscillator] : 0.0;
}

static void add_network(const RitzProblem *problem, const AirModel *model,
                        const AirNetwork *network, const Combination *members)
{
    const size_t size = network->mode_count + network->oscillator_count;
    add_mass(problem, model, network, members);
    for (size_t a = 0; a < size; a++) {
        for (size_t b = 0; b < size; b++) {
            double stiffness = 0.0;
            for (size_t j = 0; j < network->oscillator_count; j++) {
                stiffness += extension_of(network, j, a) * extension_of(network, j, b);
            }
            add(problem, problem->stiffness, &members[a], &members[b], stiffness);
            add(problem, problem->damping, &members[a], &members[b],
                network->damping[a * size + b]);
        }
    }
}

/* Sealed air has no coordinate. `next` is the place of the next oscillator. */
static Combination *members_of(const AirNetwork *network, const Combination *modes, size_t *next,
                               Arena *arena)
{
    Combination *members =
        BS_NEW(arena, Combination, network->mode_count + network->oscillator_count);
    for (size_t s = 0; members && s < network->mode_count; s++) {
        members[s] = modes[network->modes[s]];
    }
    for (size_t j = 0; members && j < network->oscillator_count; j++) {
        if (network->omegas[j] > 0.0) {
            members[network->mode_count + j] =
                (Combination){bs_arena_copy(arena, next, 1, 0, sizeof(size_t)),
                              bs_arena_copy(arena, &(double){1.0}, 1, 0, sizeof(double)), 1};
            ++*next;
        }
    }
    return members;
}

RitzProblem bs_ritz_project(const AirModel *model, const Modes *vacuum, const double *rows,
                            Arena *arena)
{
    size_t size = vacuum->count;
    for (size_t n = 0; n < model->network_count; n++) {
        size += model->networks[n].coupled_count - model->networks[n].mode_count;
    }
    const RitzProblem problem = {size, BS_NEW(arena, double, size *size),
                                 BS_NEW(arena, double, size *size),
                                 BS_NEW(arena, double, size *size), bs_sets_create(size, arena)};
    Combination *modes = BS_NEW(arena, Combination, model->mode_count);
    if (!problem.sets) {
        return problem;
    }
    for (size_t i = 0; !arena->failed && i < size; i++) {
        const Mode mode = i < vacuum->count ? vacuum->modes[i] : (Mode){0};
        problem.mass[i * size + i] = 1.0;
        problem.stiffness[i * size + i] =
            pow(mode.hz > 0.0 ? hypot(2.0 * M_PI * mode.hz, mode.rate) : mode.omega, 2);
        problem.damping[i * size + i] = 2.0 * mode.rate;
    }
    for (size_t m = 0; !arena->failed && m < model->mode_count; m++) {
        modes[m] = combination_of(vacuum, rows + m * vacuum->count, arena);
        add_loading(&problem, model, m, &modes[m]);
    }
    size_t next = vacuum->count;
    for (size_t n = 0; !arena->failed && n < model->network_count; n++) {
        const Combination *members = members_of(&model->networks[n], modes, &next, arena);
        if (!arena->failed) {
            add_network(&problem, model, &model->networks[n], members);
        }
    }
    return problem;
}
