#include "solver/modal_ear.h"

typedef struct {
    const Body *body;
    const Score *score;
    size_t count;
    Vec3 *normals, *scratch;
    double *taps;
} Wiring;

static void wire_microphone(const Wiring *wiring, const Microphone *microphone, const Mode *mode,
                            const Oscillator *oscillator, const ModalChannel *channel,
                            double *gains)
{
    memset(wiring->taps, 0, channel->rows * sizeof(double));
    for (const SoundPath *path = microphone->paths; path < microphone->paths + microphone->count;
         path++) {
        const double height = bs_dot(mode->shape[path->node], wiring->normals[path->node]);
        for (ptrdiff_t tap = 0; tap < BS_DELAY_TAPS; tap++) {
            wiring->taps[path->delay - microphone->first + tap] += path->taps[tap] * height;
        }
    }
    Linear sum = {0.0, 0.0};
    for (size_t row = 0; row < channel->rows; row++) {
        const double tap = wiring->taps[row] * oscillator->scale;
        sum = (Linear){sum.x * oscillator->next_x.x + sum.v * oscillator->next_v.x +
                           tap * oscillator->speed.x,
                       sum.x * oscillator->next_x.v + sum.v * oscillator->next_v.v +
                           tap * oscillator->speed.v};
        gains[2 * row * wiring->count] = sum.x;
        gains[(2 * row + 1) * wiring->count] = sum.v;
    }
}

/* Motions are read as velocities where they can be, so a jump in displacement makes no click. */
static void wire_contact(const Wiring *wiring, const Probe *probe, const Mode *mode,
                         const Oscillator *oscillator, double *gains)
{
    const Port *port = &wiring->score->ports[probe->port];
    double share = bs_port_read(port, mode->shape);
    if (probe->kind == BS_PROBE_REACTION) {
        bs_stiffness_apply(wiring->body->system, &wiring->body->stiffness, mode->shape,
                           wiring->scratch);
        share = -bs_port_read(port, wiring->scratch);
    }
    const Linear reading = probe->derivative > 0 ? oscillator->speed : (Linear){1.0, 0.0};
    gains[0] = share * oscillator->scale * reading.x;
    gains[wiring->count] = share * oscillator->scale * reading.v;
}

ModalEar bs_modal_ear_create(const Body *body, const Score *score, const Modes *modes,
                             const Oscillator *oscillators, size_t count, const Kernels *kernels,
                             Arena *arena)
{
    const BeadSystem *system = body->system;
    const ModalEar ear = {kernels, 2 * count, BS_NEW(arena, ModalChannel, score->probe_count),
                          score->probe_count};
    Wiring wiring = {body,
                     score,
                     count,
                     BS_NEW(arena, Vec3, system->node_count),
                     BS_NEW(arena, Vec3, system->node_count),
                     NULL};
    for (size_t i = 0; i < system->node_count && !arena->failed; i++) {
        wiring.normals[i] = bs_node_up(&system->nodes[i]);
    }
    for (size_t p = 0; p < score->probe_count && !arena->failed; p++) {
        const Probe *probe = &score->probes[p];
        const Microphone *microphone = &probe->microphone;
        ModalChannel *channel = &ear.channels[p];
        channel->first = microphone->first;
        channel->rows = microphone->count > 0 ? (size_t)(microphone->end - microphone->first) : 1;
        channel->gains = BS_NEW(arena, double, channel->rows *ear.size);
        channel->track = bs_track_create(score->tick_rate, 1, (size_t)microphone->end,
                                         probe->derivative > 0 ? probe->derivative - 1 : 0, arena);
        wiring.taps = BS_NEW(arena, double, channel->rows);
        for (size_t m = 0; m < modes->count && !arena->failed; m++) {
            if (probe->kind == BS_PROBE_MICROPHONE) {
                wire_microphone(&wiring, microphone, &modes->modes[m], &oscillators[m], channel,
                                channel->gains + m);
            } else if (probe->kind != BS_PROBE_MALLETS) {
                wire_contact(&wiring, probe, &modes->modes[m], &oscillators[m], channel->gains + m);
            }
        }
    }
    return ear;
}

void bs_modal_ear_listen(ModalEar *ear, const double *state, const double *surprise)
{
    for (ModalChannel *channel = ear->channels; channel < ear->channels + ear->channel_count;
         channel++) {
        const size_t last = channel->rows - 1;
        for (size_t row = surprise ? 0 : last; row <= last; row++) {
            const double value = ear->kernels->dot(channel->gains + row * ear->size,
                                                   row == last ? state : surprise, ear->size);
            bs_track_add(&channel->track, channel->first + (ptrdiff_t)row, &value, 1);
        }
    }
}

void bs_modal_ear_hear(ModalEar *ear, double *frame)
{
    for (size_t c = 0; c < ear->channel_count; c++) {
        frame[c] = bs_track_next(&ear->channels[c].track);
    }
}
