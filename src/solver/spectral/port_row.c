#include "solver/spectral/port_row.h"

static void pack(PackedRow *packed, size_t count)
{
    const float *tail = packed->head + BS_BLOCK;
    double largest = 0.0;
    for (size_t m = 0; m + BS_BLOCK < count; m++) {
        largest = fmax(largest, fabs((double)tail[m]));
    }
    packed->unit = largest / BS_FIXED_ONE;
    const double scale = largest > 0.0 ? 1.0 / largest : 0.0;
    for (size_t m = 0; m + BS_BLOCK < count; m += (size_t)2 * BS_BLOCK) {
        for (size_t lane = 0; lane < BS_BLOCK; lane++) {
            packed->words[m / BS_BLOCK / 2][lane] = bs_pack_fixed(
                scale * (double)tail[m + lane], scale * (double)tail[m + BS_BLOCK + lane]);
        }
    }
}

bool bs_port_row_set(PortRow *own, const double *values, const double *scales, size_t count,
                     Arena *arena)
{
    float *row = own->row ? own->row : BS_NEW(arena, float, count + BS_BLOCK);
    PackedWords *words = own->row
                             ? own->packed.words
                             : BS_NEW(arena, PackedWords, (count + BS_PACKED_RUN) / BS_BLOCK / 2);
    if (arena->failed) {
        return false;
    }
    *own = (PortRow){.row = row, .packed = {.head = row, .words = words}};
    bool moves = false;
    for (size_t m = 0; m < count; m++) {
        row[m] = (float)(scales[m] * values[m]);
        moves = moves || row[m] != 0.0F;
    }
    pack(&own->packed, count);
    return moves;
}

/* In double precision a sheet has few rows, so each reads every kick once and keeps that. In single
 * precision the ripple is taken from the modes, once for all the rows. */
static double ripple_on(PortRow *own, const Kicks *kicks, Ripple ripple)
{
    if (ripple.count == 0) {
        return 0.0;
    }
    if (own->kick_count != kicks->kick_count) {
        const double last = kicks->bank->kernels->read(own->row, ripple.kicks[0], ripple.count);
        own->kicks[1] = own->kick_count + 1 == kicks->kick_count ? own->kicks[0] : last;
        own->kicks[0] = last;
        own->kick_count = kicks->kick_count;
    }
    return ripple.weights[0] * own->kicks[0] + ripple.weights[1] * own->kicks[1];
}

static double read_position(PortRow *own, const Kicks *kicks)
{
    Oscillators *bank = kicks->bank;
    bs_oscillators_update(bank);
    if (!bank->modes.single.position) {
        return bank->kernels->read(own->row, bank->modes.position, bank->modes.count) -
               ripple_on(own, kicks, bs_kicks_ripple(kicks, 0));
    }
    if (bank->rounded[0] != bank->version) {
        bank->rounded[0] = bank->version;
        const Ripple ripple = bs_kicks_ripple(kicks, 0);
        bank->kernels->round_positions(&bank->modes, &ripple);
    }
    return bank->kernels->read_single(&own->packed, &bank->modes);
}

double bs_port_row_position(PortRow *own, const Kicks *kicks)
{
    if (own->version != kicks->bank->version) {
        own->reading = read_position(own, kicks);
        own->version = kicks->bank->version;
    }
    return own->reading;
}

static Ripple ripple_velocity(const Kicks *kicks)
{
    const Ripple now = bs_kicks_ripple(kicks, 0);
    Ripple next = bs_kicks_ripple(kicks, 1);
    for (size_t k = 0; k < 2; k++) {
        next.weights[k] = (next.weights[k] - now.weights[k]) / kicks->bank->modes.dt;
    }
    return next;
}

double bs_port_row_increment(PortRow *own, const Kicks *kicks)
{
    Oscillators *bank = kicks->bank;
    bs_oscillators_update(bank);
    if (!bank->modes.single.position) {
        return bank->kernels->increment(own->row, &bank->modes) -
               bank->modes.dt * ripple_on(own, kicks, ripple_velocity(kicks));
    }
    if (bank->rounded[1] != bank->version) {
        bank->rounded[1] = bank->version;
        const Ripple ripple = ripple_velocity(kicks);
        bank->kernels->round_velocities(&bank->modes, &ripple);
    }
    return bank->kernels->increment_single(&own->packed, &bank->modes);
}

void bs_port_row_push(const PortRow *own, Oscillators *bank, double impulse)
{
    bs_oscillators_prepare_push(bank, bank->capacity);
    bank->modes.count = bank->capacity;
    bank->ungathered = bank->modes.single.position != NULL;
    if (bank->ungathered) {
        bank->kernels->push_single(&own->packed, impulse, &bank->modes);
    } else {
        bank->kernels->push(own->row, impulse, &bank->modes);
    }
}
