#include "solver/loading/network_sound.h"

static void fold(const AirModel *model, const Networks *networks, const TapRow *row, float *weights)
{
    for (size_t n = 0; n < model->network_count; n++) {
        const AirNetwork *network = &model->networks[n];
        const size_t size = network->mode_count + network->oscillator_count;
        for (size_t i = 0; i < size; i++) {
            double sum = 0.0;
            for (size_t c = 0; c < network->coupled_count && network->first_coupled + c < row->end;
                 c++) {
                sum +=
                    row->weights[network->first_coupled + c] * network->projections[c * size + i];
            }
            weights[bs_networks_slot(networks, n, i)] = (float)sum;
        }
    }
}

NetworkSound bs_network_sound_create(const AirModel *model, const Networks *networks,
                                     const double complex *transfers, TapRange range,
                                     const Kernels *kernels, Arena *arena)
{
    NetworkSound sound = {.kernels = kernels};
    Arena scratch = {0};
    double *omegas = BS_NEW(&scratch, double, model->coupled_count);
    for (size_t n = 0; omegas && n < model->network_count; n++) {
        const AirNetwork *network = &model->networks[n];
        for (size_t c = 0; c < network->coupled_count; c++) {
            omegas[network->first_coupled + c] = network->coupled_omegas[c];
        }
    }
    const ModeTaps taps = bs_mode_taps(range, omegas, transfers, model->coupled_count, &scratch);
    arena->failed = arena->failed || scratch.failed;
    for (const TapRow *row = taps.rows; row < taps.rows + taps.count && !arena->failed; row++) {
        float *weights = BS_NEW(arena, float, networks->slot_count);
        sound.rows[sound.count].delay = row->delay;
        sound.rows[sound.count++].weights = weights;
        if (weights) {
            fold(model, networks, row, weights);
        }
    }
    bs_arena_free(&scratch);
    return sound;
}

static double read_row(const NetworkSound *sound, const Networks *networks, size_t row)
{
    return sound->kernels->modes.read(sound->rows[row].weights, networks->coordinates,
                                      networks->slot_count);
}

void bs_network_sound_listen(const NetworkSound *sound, const Networks *networks, DelayLine *line)
{
    for (size_t r = 0; r < sound->count; r++) {
        const double value = read_row(sound, networks, r) - sound->rows[r].datum;
        bs_delay_line_add(line, sound->rows[r].delay, &value, 1);
    }
}

void bs_network_sound_ignore(NetworkSound *sound, const Networks *networks, double sign)
{
    for (size_t r = 0; r < sound->count; r++) {
        sound->rows[r].datum += sign * read_row(sound, networks, r);
    }
}
