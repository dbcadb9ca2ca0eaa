#include "solver/air/candidates.h"

#include "model/rigid.h"

#include <stdlib.h>

/* A network is stepped once a tick, which limits its frequencies, rad/s. */
static const double highest_omega = 2.0 * M_PI * 5000.0;
/* At normal quality. */
static const double most_modes = 320.0;
static const double most_oscillators = 120.0;
/* A mixed mode's smaller shares are left out. */
static const double least_weight = 0.02;

static void list_terms(Coordinate *own, const AirField *field, Arena *arena)
{
    const PlayedMode *mode = own->mode;
    ChannelTerm *terms = BS_NEW(arena, ChannelTerm, 2 * mode->count * field->region_count);
    own->terms = terms;
    for (size_t k = 0; terms && k < mode->count; k++) {
        const FieldMode *unmixed = &field->modes[mode->first + k];
        const ShortWaves *waves = field->waves[unmixed->group];
        const double share = mode->mixing[k] * mode->mixing[k];
        const double complex local = bs_short_wave_mass(waves, unmixed->index, unmixed->omega);
        own->local_mass += share * unmixed->local_share * creal(local);
        own->local_radiated -=
            share * cimag(bs_slender_mass(waves, unmixed->index, unmixed->omega) +
                          (unmixed->resolved ? 0.0 : local));
        for (size_t t = 0; unmixed->resolved && t < 2 * unmixed->term_count; t++) {
            const ShapeTerm *term = &unmixed->terms[t / 2];
            const double weight = mode->mixing[k] * term->weights[t % 2];
            const size_t block = field->regions[term->region].shapes.shapes[term->shape].block;
            if (fabs(weight) > (mode->count > 1 ? least_weight : 1e-6)) {
                terms[own->term_count++] =
                    (ChannelTerm){{term->region, block, t % 2}, term->shape, weight};
            }
        }
    }
}

static int compare_coordinates(const void *left, const void *right)
{
    const PlayedMode *a = ((const Coordinate *)left)->mode;
    const PlayedMode *b = ((const Coordinate *)right)->mode;
    if (a->stepped != b->stepped) {
        return a->stepped ? -1 : 1;
    }
    if (a->omega != b->omega) {
        return a->omega < b->omega ? -1 : 1;
    }
    return (a->number > b->number) - (a->number < b->number);
}

static void list_coordinates(NetworkPlan *plan, const AirField *field, const PlayedMode *modes,
                             double effort, Arena *arena)
{
    plan->coordinates = BS_NEW(arena, Coordinate, field->mode_count);
    size_t most = (size_t)(most_modes * sqrt(effort));
    for (size_t m = 0; plan->coordinates && m < field->mode_count; m++) {
        const PlayedMode *mode = &modes[m];
        if (bs_mode_needs_network(mode) || (mode->resolved > 0.8 && mode->omega < highest_omega)) {
            plan->coordinates[plan->mode_count++] = (Coordinate){
                .mode = mode,
                .vacuum_omega = mode->vacuum_omega > 0.0 ? mode->vacuum_omega : BS_SUPPORT_OMEGA};
            most += mode->stepped;
        }
    }
    if (plan->mode_count > 0) {
        qsort(plan->coordinates, plan->mode_count, sizeof(Coordinate), compare_coordinates);
    }
    plan->mode_count = plan->mode_count < most ? plan->mode_count : most;
    for (size_t s = 0; s < plan->mode_count; s++) {
        list_terms(&plan->coordinates[s], field, arena);
    }
}

static int compare_oscillators(const void *left, const void *right)
{
    const AirOscillator *a = left;
    const AirOscillator *b = right;
    if (a->omega != b->omega) {
        return a->omega < b->omega ? -1 : 1;
    }
    const size_t keys[2][4] = {{a->channel.region, a->channel.block, a->index, a->channel.phase},
                               {b->channel.region, b->channel.block, b->index, b->channel.phase}};
    size_t k = 0;
    while (k < 3 && keys[0][k] == keys[1][k]) {
        k++;
    }
    return (keys[0][k] > keys[1][k]) - (keys[0][k] < keys[1][k]);
}

/* Returns how many there are. `oscillators` may be NULL. */
static size_t find_oscillators(const AirField *field, AirOscillator *oscillators)
{
    size_t total = 0;
    for (size_t r = 0; r < field->region_count; r++) {
        const Boundary *boundary = field->regions[r].shapes.boundary;
        for (size_t b = 0; b < boundary->block_count; b++) {
            const size_t phases = boundary->blocks[b].phases;
            size_t count = 0;
            const Resonance *all = bs_response_resonances(field->regions[r].response, b, &count);
            for (size_t k = 0; k < count * phases; k++) {
                const Resonance *own = &all[k / phases];
                const AirOscillator oscillator = {{r, b, k % phases},
                                                  k / phases,
                                                  bs_resonance_omega(own),
                                                  own->wall_loss,
                                                  BS_SOUND_SPEED * own->width};
                if (oscillator.omega < highest_omega && oscillators) {
                    oscillators[total] = oscillator;
                }
                total += oscillator.omega < highest_omega;
            }
        }
    }
    return total;
}

static void list_oscillators(NetworkPlan *plan, const AirField *field, double effort, Arena *arena)
{
    plan->oscillators = BS_NEW(arena, AirOscillator, find_oscillators(field, NULL));
    const size_t count = plan->oscillators ? find_oscillators(field, plan->oscillators) : 0;
    if (count > 0) {
        qsort(plan->oscillators, count, sizeof(AirOscillator), compare_oscillators);
    }
    plan->oscillator_count = (size_t)fmin((double)count, most_oscillators * sqrt(effort));
}

static void find_couplings(const NetworkPlan *plan, const AirField *field)
{
    for (size_t k = 0; k < plan->oscillator_count * plan->mode_count; k++) {
        const AirOscillator *oscillator = &plan->oscillators[k / plan->mode_count];
        const Coordinate *own = &plan->coordinates[k % plan->mode_count];
        for (const ChannelTerm *term = own->terms; term < own->terms + own->term_count; term++) {
            if (bs_channels_equal(term->channel, oscillator->channel)) {
                plan->couplings[k] +=
                    term->weight * bs_region_coupling(&field->regions[term->channel.region],
                                                      term->shape, oscillator->index);
            }
        }
    }
}

/* Writes the added mass between one coordinate, moving at its own frequency, and each of them. */
static void find_column(const NetworkPlan *plan, const AirField *field, size_t index,
                        Arena *scratch)
{
    const Coordinate *moving = &plan->coordinates[index];
    double *column = plan->mass + index * plan->mode_count;
    for (const ChannelTerm *term = moving->terms; term < moving->terms + moving->term_count;
         term++) {
        const AirRegion *region = &field->regions[term->channel.region];
        const float *smooth = bs_region_smooth(
            region, term->shape, fmax(moving->mode->omega, BS_SUPPORT_OMEGA), scratch);
        for (size_t s = 0; smooth && s < plan->mode_count; s++) {
            const Coordinate *other = &plan->coordinates[s];

            for (size_t t = 0; t < other->term_count; t++) {
                if (bs_channels_equal(term->channel, other->terms[t].channel)) {
                    column[s] += term->weight * other->terms[t].weight *
                                 bs_region_product(region, other->terms[t].shape, smooth);
                }
            }
        }
    }
    column[index] += moving->local_mass;
}

NetworkPlan bs_network_candidates(const AirField *field, const PlayedMode *modes, double effort,
                                  Arena *arena)
{
    NetworkPlan plan = {0};
    list_coordinates(&plan, field, modes, effort, arena);
    list_oscillators(&plan, field, effort, arena);
    const size_t count = plan.mode_count;
    plan.mass = BS_NEW(arena, double, count *count);
    plan.couplings = BS_NEW(arena, double, count *plan.oscillator_count);
    if (arena->failed) {
        return (NetworkPlan){0};
    }
    find_couplings(&plan, field);
    for (size_t s = 0; s < count; s++) {
        Arena scratch = {0};
        find_column(&plan, field, s, &scratch);
        arena->failed |= scratch.failed;
        bs_arena_free(&scratch);
        Coordinate *own = &plan.coordinates[s];
        own->mass = fmax(plan.mass[s * count + s], 0.0);
        own->omega = own->vacuum_omega / sqrt(1.0 + own->mass);
        for (size_t t = 0; t < s; t++) {
            /* The lower mode is mixed into the higher far more than the reverse. */
            const double weight = 1.0 / (1.0 + pow(plan.coordinates[t].omega / own->omega, 4));
            const double mean =
                weight * plan.mass[s * count + t] + (1.0 - weight) * plan.mass[t * count + s];
            plan.mass[s * count + t] = plan.mass[t * count + s] = mean;
        }
    }
    return plan;
}
