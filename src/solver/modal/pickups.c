#include "solver/modal/pickups.h"

#include "solver/modal/air.h"

#include <string.h>

/* Each row of `gains` is the row before it advanced by one tick, plus that row of `shapes`. */
static void fold_taps(const ModalChannel *channel, const Oscillator *oscillator, size_t m,
                      size_t stride)
{
    const Linear reading = channel->reads_speed ? oscillator->speed : (Linear){1.0, 0.0};
    Linear sum = {0.0, 0.0};
    for (size_t row = 0; row < channel->rows; row++) {
        const double tap = channel->shapes[row * stride + m] * oscillator->scale;
        sum =
            (Linear){sum.x * oscillator->next_x.x + sum.v * oscillator->next_v.x + tap * reading.x,
                     sum.x * oscillator->next_x.v + sum.v * oscillator->next_v.v + tap * reading.v};
        channel->gains[2 * row * stride + m] = sum.x;
        channel->gains[(2 * row + 1) * stride + m] = sum.v;
    }
}

/* Its rows cover the taps if there are any, and otherwise the paths. */
static ModalChannel empty_channel(const ModalPickups *pickups, const Probe *probe,
                                  const ModeTaps *taps, Arena *arena)
{
    const Microphone *microphone = &probe->microphone;
    const ptrdiff_t first = taps->count > 0 ? taps->rows[0].delay : microphone->first;
    ptrdiff_t end = taps->count == 0 && microphone->count > 0 ? microphone->end : first + 1;
    for (const TapRow *row = taps->rows; row < taps->rows + taps->count; row++) {
        end = row->delay < end ? end : row->delay + 1;
    }
    const size_t rows = (size_t)(end - first);
    /* Motions are read as velocities where they can be, so a jump makes no click. */
    const bool reads_speed = probe->derivative > 0;
    return (ModalChannel){
        .line = bs_delay_line_create(pickups->tick_rate, 1, (size_t)end,
                                     probe->derivative - reads_speed, arena),
        .rim = bs_shelf_filter(taps->count > 0 ? (Shelf){0} : microphone->rim, pickups->tick_rate),
        .first = first,
        .rows = rows,
        .gains = BS_NEW(arena, double, rows * pickups->size),
        .shapes = BS_NEW(arena, double, rows * pickups->bank.padded),
        .reads_speed = reads_speed,
        .reads_force = probe->kind == BS_PROBE_REACTION};
}

/* `hearing` is {0} in a vacuum, and for any probe but a microphone. A residual vector has no taps.
 */
static void fill_channel(const ModalChannel *channel, const HeardBank *bank,
                         const ModalBasis *basis, const Probe *probe, const ModeHearing *hearing,
                         const ModeTaps *taps, Vec3 *field)
{
    for (const TapRow *row = taps->rows; row < taps->rows + taps->count; row++) {
        memcpy(channel->shapes + (size_t)(row->delay - channel->first) * bank->padded, row->weights,
               row->end * sizeof(double));
    }
    for (size_t m = 0; m < bank->count; m++) {
        const bool residual = m >= bank->first_residual;
        if (!hearing->sound && (residual || !hearing->by_paths || hearing->by_paths[m])) {
            bs_basis_transfer(basis, m, probe, channel->shapes + m, bank->padded, field);
        }
        const Trim *trim = basis->vectors.modes[m].trim;
        for (size_t row = 0; trim && row < channel->rows; row++) {
            channel->shapes[row * bank->padded + m] *= bs_trim_gain(trim, probe->channel);
        }
        if (!residual) {
            fold_taps(channel, &bank->oscillators[m], m, bank->padded);
        }
    }
}

/* Leapfrog hears by the paths all that the field does not have. */
static bool hear_as_leapfrog(ModeHearing *hearing, const HeardBank *bank, const Probe *probe,
                             Arena *arena, Error *error)
{
    const AirSound *sound = bs_air_listen(bank->air, probe->part, probe->position, error);
    hearing->by_paths = BS_NEW(arena, bool, bank->count);
    for (size_t m = 0; sound && hearing->by_paths && m < bank->count; m++) {
        hearing->by_paths[m] =
            m >= bank->air->mode_count || sound->hearings[m] == BS_HEARD_BY_PATHS;
    }
    return sound != NULL;
}

static bool create_channel(ModalChannel *channel, const ModalPickups *pickups,
                           const ModalBasis *basis, const Probe *probe, Arena *arena, Error *error)
{
    const BeadSystem *system = basis->body->system;
    AirModel *air = pickups->bank.air;
    Arena scratch = {0};
    ModeHearing hearing = {0};
    ModeTaps taps = {0};
    bool ok =
        !air || !bs_hearing_needs_air(air, system, probe) ||
        (air->groups->stepped
             ? hear_as_leapfrog(&hearing, &pickups->bank, probe, &scratch, error)
             : bs_hearing_find(&hearing, air, system, probe, pickups->tick_rate, &scratch, error));
    if (ok && hearing.sound) {
        ok = bs_hearing_add_paths(&hearing, air, 0, system, probe, error);
        taps = bs_mode_taps(hearing.range, hearing.omegas, hearing.transfers, air->mode_count,
                            &scratch);
    }
    *channel = empty_channel(pickups, probe, &taps, arena);
    Vec3 *field = BS_NEW(&scratch, Vec3, system->node_count);
    ok = ok && bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error);
    if (ok) {
        fill_channel(channel, &pickups->bank, basis, probe, &hearing, &taps, field);
    }
    bs_arena_free(&scratch);
    return ok;
}

bool bs_modal_pickups_create(ModalPickups *pickups, const ModalBasis *basis,
                             const Schedule *schedule, HeardBank bank, const Kernels *kernels,
                             Arena *arena, Error *error)
{
    *pickups = (ModalPickups){.kernels = kernels,
                              .size = 2 * bank.padded,
                              .channels = BS_NEW(arena, ModalChannel, schedule->probe_count),
                              .channel_count = schedule->probe_count,
                              .bank = bank,
                              .tick_rate = schedule->tick_rate,
                              .speeds = BS_NEW(arena, double, bank.padded),
                              .displacements = BS_NEW(arena, double, bank.padded),
                              .deflections = BS_NEW(arena, double, bank.padded),
                              .earlier = BS_NEW(arena, double, bank.padded)};
    bool ok = bs_arena_ok(arena, error);
    for (size_t p = 0; ok && p < schedule->probe_count; p++) {
        ok = create_channel(&pickups->channels[p], pickups, basis, &schedule->probes[p], arena,
                            error);
    }
    return ok;
}

void bs_modal_pickups_listen(ModalPickups *pickups, const double *state,
                             const double *forced_increment)
{
    for (ModalChannel *channel = pickups->channels;
         channel < pickups->channels + pickups->channel_count; channel++) {
        const size_t last = channel->rows - 1;
        for (size_t row = forced_increment ? 0 : last; row <= last; row++) {
            const double value =
                pickups->kernels->dot(channel->gains + row * pickups->size,
                                      row == last ? state : forced_increment, pickups->size);
            bs_delay_line_add(&channel->line, channel->first + (ptrdiff_t)row, &value, 1);
        }
    }
}

void bs_modal_pickups_note_force(ModalPickups *pickups, const double *force, size_t step)
{
    const HeardBank *bank = &pickups->bank;
    const double steps = (double)bank->steps_per_tick;
    for (size_t m = 0; step == 0 && m < bank->first_residual; m++) {
        const double loaded = bs_modal_loading(bank->air, m).scale;
        pickups->speeds[m] = 0.5 / (steps * pickups->tick_rate) * force[m] /
                             bank->oscillators[m].scale * (loaded * loaded);
    }
    for (size_t m = bank->first_residual; m < bank->count; m++) {
        const Oscillator *oscillator = &bank->oscillators[m];
        pickups->deflections[m] += oscillator->scale * force[m] / (oscillator->stiffness * steps);
    }
    pickups->forced_ticks = 2;
}

void bs_modal_pickups_stiffen(ModalPickups *pickups, const double *factors)
{
    for (ModalChannel *channel = pickups->channels;
         channel < pickups->channels + pickups->channel_count; channel++) {
        for (size_t m = 0; channel->reads_force && m < pickups->bank.first_residual; m++) {
            channel->shapes[m] *= factors[m];
            fold_taps(channel, &pickups->bank.oscillators[m], m, pickups->bank.padded);
        }
    }
}

static void hear_force(ModalPickups *pickups)
{
    const HeardBank *bank = &pickups->bank;
    for (size_t m = bank->first_residual; m < bank->count; m++) {
        pickups->speeds[m] = (pickups->deflections[m] - pickups->earlier[m]) * pickups->tick_rate;
        pickups->displacements[m] = 0.5 * (pickups->deflections[m] + pickups->earlier[m]);
        pickups->earlier[m] = pickups->deflections[m];
        pickups->deflections[m] = 0.0;
    }
    for (ModalChannel *channel = pickups->channels;
         channel < pickups->channels + pickups->channel_count; channel++) {
        const double *motion = channel->reads_speed ? pickups->speeds : pickups->displacements;
        for (size_t row = 0; row < channel->rows; row++) {
            const double value =
                pickups->kernels->dot(channel->shapes + row * bank->padded, motion, bank->padded);
            bs_delay_line_add(&channel->line, channel->first + (ptrdiff_t)row, &value, 1);
        }
    }
    memset(pickups->speeds, 0, bank->first_residual * sizeof(double));
}

void bs_modal_pickups_hear(ModalPickups *pickups, double *frame)
{
    if (pickups->forced_ticks > 0) {
        pickups->forced_ticks--;
        hear_force(pickups);
    }
    for (size_t c = 0; c < pickups->channel_count; c++) {
        ModalChannel *channel = &pickups->channels[c];
        frame[c] = bs_shelf_next(&channel->rim, bs_delay_line_next(&channel->line));
    }
}
