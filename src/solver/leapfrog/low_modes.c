#include "solver/leapfrog/low_modes.h"

#include "model/mass.h"
#include "model/part_kind.h"
#include "solver/loading/block_rows.h"

/* A mode has no more than rounding along an axis, or in a bead, under these shares of its mass. */
static const double least_axis_share = 1e-6;
static const double least_bead_share = 1e-16;

/* What one microphone's paths make of the modes, negated, at each of its delays. It is summed from
 * increments, which floats hold finely enough, and in which no jump is heard. */
typedef struct PathShare {
    BlockRows taps;
    float *increments;
    double *sums;
    const Microphone *microphone;
    DelayLine *line;
} PathShare;

/* Whether only motion along z matters: the air is bounded by level sheets, and no elastic mode
 * mixes that motion with any other. */
static bool is_level(const LowModes *low)
{
    const BeadSystem *system = low->system;
    bool level = true;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        const size_t count = bs_part_bounds_air(system, part) ? part->count : 0;
        for (size_t i = part->first; i < part->first + count; i++) {
            const Vec3 up = bs_node_up(&system->nodes[i]);
            level = level && up.x == 0.0 && up.y == 0.0;
        }
    }
    for (const Mode *mode = low->modes; level && mode < low->modes + low->count; mode++) {
        double share = 0.0;
        for (size_t i = 0; i < system->node_count; i++) {
            share += bs_mass_diagonal(system, i) * mode->shape[i].z * mode->shape[i].z;
        }
        level = mode->rigid || fmin(share, 1.0 - share) < least_axis_share;
    }
    return level;
}

static double component(const LowModes *low, size_t mode, size_t node, size_t axis)
{
    const double value = bs_component(low->modes[mode].shape[node], axis);
    const bool moves = low->system->nodes[node].kind == BS_FREE &&
                       bs_mass_diagonal(low->system, node) * value * value > least_bead_share;
    return moves ? value : 0.0;
}

/* Lists the rows in which some mode moves. Returns one more than the number of each, or 0, by axis
 * and then by block. */
static size_t *list_rows(LowModes *low, size_t blocks, Arena *arena)
{
    size_t *numbers = BS_NEW(arena, size_t, 3 * blocks);
    low->rows = BS_NEW(arena, PlaceRow, 3 * blocks);
    if (arena->failed) {
        return NULL;
    }
    for (size_t axis = is_level(low) ? 2 : 0; axis < 3; axis++) {
        for (size_t i = 0; i < low->system->node_count; i++) {
            size_t *number = &numbers[axis * blocks + low->stepper->places[i] / BS_BLOCK];
            for (size_t m = 0; m < low->count && *number == 0; m++) {
                *number = component(low, m, i, axis) != 0.0;
            }
        }
    }
    for (size_t k = 0; k < 3 * blocks; k++) {
        if (numbers[k] > 0) {
            low->rows[low->row_count] = (PlaceRow){k / blocks, k % blocks * BS_BLOCK};
            numbers[k] = ++low->row_count;
        }
    }
    return numbers;
}

/* Rigid motions are only read. */
static void make_matrices(LowModes *low, Arena *arena)
{
    const size_t blocks = bs_whole_blocks(low->stepper->place_count) / BS_BLOCK;
    const size_t *numbers = list_rows(low, blocks, arena);
    const size_t modes = bs_whole_blocks(low->count);
    const size_t places = low->row_count * BS_BLOCK;
    Arena scratch = {0};
    float *weights = BS_NEW(&scratch, float, (modes * places));
    float *shapes = BS_NEW(&scratch, float, (places * modes));
    arena->failed |= scratch.failed;
    for (size_t k = 0; !arena->failed && k < 3 * low->system->node_count; k++) {
        const size_t node = k / 3;
        const size_t place = low->stepper->places[node];
        const size_t number = numbers[k % 3 * blocks + place / BS_BLOCK];
        for (size_t m = 0; number > 0 && m < low->count; m++) {
            const size_t own = (number - 1) * BS_BLOCK + place % BS_BLOCK;
            const double value = component(low, m, node, k % 3);
            weights[own * modes + m] += (float)(bs_mass_diagonal(low->system, node) * value);
            shapes[m * places + own] += low->modes[m].rigid ? 0.0F : (float)value;
        }
    }
    if (!arena->failed) {
        low->weights = bs_block_rows_create(weights, modes, places, arena);
        low->shapes = bs_block_rows_create(shapes, places, modes, arena);
    }
    bs_arena_free(&scratch);
}

/* `hearings` is by mode. On failure the arena is marked. */
static PathShare share_of(const LowModes *low, const Hearing *hearings,
                          const Microphone *microphone, DelayLine *line, Arena *arena)
{
    const size_t rows = bs_whole_blocks((size_t)(microphone->end - microphone->first));
    PathShare share = {.increments = BS_NEW(arena, float, rows),
                       .sums = BS_NEW(arena, double, rows),
                       .microphone = microphone,
                       .line = line};
    Arena scratch = {0};
    double *sums = BS_NEW(&scratch, double, (rows * low->count));
    float *taps = BS_NEW(&scratch, float, (rows * low->count));
    arena->failed |= scratch.failed;
    for (size_t m = 0; !arena->failed && m < low->count; m++) {
        for (size_t k = 0; hearings[m] != BS_HEARD_BY_PATHS && k < microphone->count; k++) {
            const SoundPath *path = &microphone->paths[k];
            const double height = bs_face_height(low->system, path->face, low->modes[m].shape);
            const size_t first = m * rows + (size_t)(path->delay - microphone->first);
            for (size_t tap = 0; tap < BS_DELAY_TAPS; tap++) {
                sums[first + tap] -= path->taps[tap] * height;
                taps[first + tap] = (float)sums[first + tap];
            }
        }
    }
    if (!arena->failed) {
        share.taps = bs_block_rows_create(taps, rows, low->count, arena);
    }
    bs_arena_free(&scratch);
    return share;
}

static size_t part_of_whole(const Subsystem *subsystem, size_t part)
{
    size_t whole = subsystem ? 0 : part;
    while (subsystem && subsystem->parts[whole] != part) {
        whole++;
    }
    return whole;
}

static bool share_paths(LowModes *low, AirModel *model, size_t group, SampledPickups *pickups,
                        Arena *arena, Error *error)
{
    const Schedule *schedule = pickups->schedule;
    low->shares = BS_NEW(arena, PathShare, schedule->probe_count);
    for (size_t p = 0; !arena->failed && p < schedule->probe_count; p++) {
        const Probe *probe = &schedule->probes[p];
        if (!bs_hearing_in_field(low->system, probe)) {
            continue;
        }
        const AirSound *sound =
            bs_air_listen(model, part_of_whole(model->groups[group].subsystem, probe->part),
                          probe->position, error);
        if (!sound) {
            return false;
        }
        low->shares[low->share_count++] = share_of(low, sound->hearings + model->firsts[group],
                                                   &probe->microphone, &pickups->lines[p], arena);
    }
    return bs_arena_ok(arena, error);
}

static double stiffness_damping(const BeadSystem *system, const Mode *mode)
{
    double sum = 0.0;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        sum += part->damping.sigma1 * bs_part_mass_product(system, part, mode->shape, mode->shape);
    }
    return 2.0 * sum;
}

bool bs_low_modes_create(LowModes *low, AirModel *model, size_t group, Stepper *stepper,
                         SampledPickups *pickups, Arena *arena, Error *error)
{
    const size_t count = model->groups[group].count;
    *low = (LowModes){.system = pickups->body->system,
                      .modes = model->groups[group].modes,
                      .count = count,
                      .stepper = stepper,
                      .kernels = pickups->sum.kernels,
                      .tick = 1.0 / pickups->schedule->tick_rate,
                      .by_mode = BS_NEW(arena, float, bs_whole_blocks(count)),
                      .positions = BS_NEW(arena, double, count),
                      .impulses = BS_NEW(arena, double, count),
                      .increments = BS_NEW(arena, double, count),
                      .earlier = BS_NEW(arena, double, count),
                      .speeds = BS_NEW(arena, double, count),
                      .stiffness_dampings = BS_NEW(arena, double, count)};
    make_matrices(low, arena);
    low->places = BS_NEW(arena, RowF64, low->row_count);
    low->earlier_places = BS_NEW(arena, RowF64, low->row_count);
    low->by_place = BS_NEW(arena, float, (low->row_count * BS_BLOCK));
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    for (size_t m = 0; m < count; m++) {
        low->stiffness_dampings[m] = stiffness_damping(low->system, &low->modes[m]);
    }
    stepper->methods->read_rows(stepper, low->rows, low->row_count, low->places);
    return share_paths(low, model, group, pickups, arena, error);
}

void bs_low_modes_link(const LowModes *low, BankMode *modes)
{
    for (size_t m = 0; m < low->count; m++) {
        modes[m] = (BankMode){.position = low->positions + m,
                              .impulse = low->impulses + m,
                              .scale = 1.0,
                              .omega = low->modes[m].omega,
                              .rate = low->modes[m].rate};
    }
}

double bs_low_modes_push(LowModes *low)
{
    for (const PathShare *share = low->shares; share < low->shares + low->share_count; share++) {
        const Microphone *microphone = share->microphone;
        bs_delay_line_add(share->line, microphone->first, share->sums,
                          (size_t)(microphone->end - microphone->first));
    }
    double work = 0.0;
    for (size_t m = 0; m < low->count; m++) {
        low->by_mode[m] = (float)low->impulses[m];
        work += low->impulses[m] * (3.0 * low->increments[m] - low->earlier[m]);
    }
    low->kernels->multiply_rows(&low->shapes, low->by_mode, low->by_place);
    low->stepper->methods->add_velocities(low->stepper, low->rows, low->row_count, low->by_place);
    return 0.5 * work / low->tick;
}

static void subtract_row(const double *restrict now, const double *restrict earlier,
                         float *restrict travel)
{
    for (size_t lane = 0; lane < BS_BLOCK; lane++) {
        travel[lane] = (float)(now[lane] - earlier[lane]);
    }
}

/* Leaves in `by_mode` how far the modes have moved since they were last read. */
static void read_travel(LowModes *low)
{
    RowF64 *now = low->earlier_places;
    low->earlier_places = low->places;
    low->places = now;
    low->stepper->methods->read_rows(low->stepper, low->rows, low->row_count, now);
    for (size_t r = 0; r < low->row_count; r++) {
        subtract_row(now[r], low->earlier_places[r], low->by_place + r * BS_BLOCK);
    }
    low->kernels->multiply_rows(&low->weights, low->by_place, low->by_mode);
    for (size_t m = 0; m < low->count; m++) {
        low->positions[m] += (double)low->by_mode[m];
    }
}

static void add_row(const float *restrict increments, double *restrict sums)
{
    for (size_t lane = 0; lane < BS_BLOCK; lane++) {
        sums[lane] += (double)increments[lane];
    }
}

/* A stepper's stiffness damping moves the beads by 2 sigma1 times each kick, besides their
 * velocity. An impulse works through that travel too, and the stepper's heat does not count it. */
void bs_low_modes_read(LowModes *low)
{
    read_travel(low);
    double heat = 0.0;
    for (size_t m = 0; m < low->count; m++) {
        low->earlier[m] = low->increments[m];
        low->increments[m] = (double)low->by_mode[m];
        const double kick = low->increments[m] - low->earlier[m] - low->tick * low->impulses[m];
        heat += low->stiffness_dampings[m] * low->impulses[m] * kick;
        low->impulses[m] = 0.0;
    }
    low->heat += heat / (low->tick * low->tick);
    for (const PathShare *share = low->shares; share < low->shares + low->share_count; share++) {
        low->kernels->multiply_rows(&share->taps, low->by_mode, share->increments);
        for (size_t row = 0; row < share->taps.slice_count * BS_BLOCK; row += BS_BLOCK) {
            add_row(share->increments + row, share->sums + row);
        }
    }
}

void bs_low_modes_jump(LowModes *low, const Vec3 *velocity)
{
    read_travel(low);
    for (size_t m = 0; m < low->count; m++) {
        low->speeds[m] =
            velocity ? bs_mass_product(low->system, low->modes[m].shape, velocity) : 0.0;
        low->increments[m] += low->tick * low->speeds[m];
        low->earlier[m] += low->tick * low->speeds[m];
    }
}
