#include "solver/leapfrog/low_modes.h"

#include "model/mass.h"
#include "solver/loading/block_rows.h"

typedef struct LowMode {
    double cosine;            /* of its turn in a tick */
    double reach;             /* its travel in a tick after a unit impulse, s */
    double stiffness_damping; /* s */
} LowMode;

/* What one microphone's paths make of the modes, negated, at each of its delays. It is summed from
 * increments, which floats hold finely enough, and in which no jump is heard. */
typedef struct PathShare {
    BlockRows taps;
    float *increments;
    double *sums;
    const Microphone *microphone;
    DelayLine *line;
} PathShare;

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

static LowMode constants_of(const LowModes *low, const Mode *mode, double dt)
{
    const BeadSystem *system = low->system;
    const double turn = mode->omega * low->tick;
    LowMode own = {cos(turn), turn > 0.0 ? dt * sin(turn) / sin(mode->omega * dt) : low->tick, 0.0};
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        own.stiffness_damping += 2.0 * part->damping.sigma1 *
                                 bs_part_mass_product(system, part, mode->shape, mode->shape);
    }
    return own;
}

bool bs_low_modes_create(LowModes *low, AirModel *model, size_t group, Stepper *stepper,
                         SampledPickups *pickups, double dt, Arena *arena, Error *error)
{
    const size_t count = model->groups[group].count;
    *low = (LowModes){.system = pickups->body->system,
                      .modes = model->groups[group].modes,
                      .count = count,
                      .stepper = stepper,
                      .tick = 1.0 / pickups->schedule->tick_rate,
                      .by_mode = BS_NEW(arena, float, bs_whole_blocks(count)),
                      .positions = BS_NEW(arena, double, count),
                      .impulses = BS_NEW(arena, double, count),
                      .increments = BS_NEW(arena, double, count),
                      .earlier = BS_NEW(arena, double, count),
                      .speeds = BS_NEW(arena, double, count),
                      .last_impulses = BS_NEW(arena, double, count),
                      .constants = BS_NEW(arena, LowMode, count)};
    if (!bs_mode_tiles_create(&low->tiles, low->system, low->modes, count, stepper,
                              pickups->sum.kernels, arena, error)) {
        return false;
    }
    low->corotation = bs_corotation_create(low->system, &low->tiles, arena);
    low->places = BS_NEW(arena, RowF64, low->tiles.row_count);
    low->earlier_places = BS_NEW(arena, RowF64, low->tiles.row_count);
    low->travels = BS_NEW(arena, float, (low->tiles.row_count * BS_BLOCK));
    low->masses = BS_NEW(arena, double, (low->tiles.row_count * BS_BLOCK));
    low->kicks = BS_NEW(arena, float, (low->tiles.row_count * BS_BLOCK));
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    for (size_t m = 0; m < count; m++) {
        low->constants[m] = constants_of(low, &low->modes[m], dt);
    }
    for (size_t k = 0; k < 3 * low->system->node_count; k++) {
        if (low->tiles.indices[k] != BS_NONE) {
            low->masses[low->tiles.indices[k]] = bs_mass_diagonal(low->system, k / 3);
        }
    }
    stepper->methods->read_rows(stepper, low->tiles.rows, low->tiles.row_count, false, low->places);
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

void bs_low_modes_push(LowModes *low)
{
    for (const PathShare *share = low->shares; share < low->shares + low->share_count; share++) {
        const Microphone *microphone = share->microphone;
        bs_delay_line_add(share->line, microphone->first, share->sums,
                          (size_t)(microphone->end - microphone->first));
    }
    double work = 0.0;
    for (size_t m = 0; m < low->count; m++) {
        low->by_mode[m] = (float)low->impulses[m];
        const LowMode *own = &low->constants[m];
        const double next = 2.0 * own->cosine * low->increments[m] - low->earlier[m] +
                            own->reach * (low->impulses[m] - low->last_impulses[m]);
        work += 0.5 * low->impulses[m] * (low->increments[m] + next) / own->reach;
    }
    bs_mode_tiles_expand(&low->tiles, low->by_mode, low->kicks);
    bs_corotation_turn(&low->corotation, low->kicks);
    low->stepper->methods->add_velocities(low->stepper, low->tiles.rows, low->tiles.row_count,
                                          low->kicks);
    low->work = work;
}

/* The work is each kick's momentum times the mean of the velocities before it and after the step.
 */
void bs_low_modes_measure(LowModes *low, bool stepped)
{
    RowF64 *velocities = low->earlier_places;
    low->stepper->methods->read_rows(low->stepper, low->tiles.rows, low->tiles.row_count, true,
                                     velocities);
    RowF64 sums = {0};
    for (size_t r = 0; r < low->tiles.row_count; r++) {
        for (size_t lane = 0; lane < BS_BLOCK; lane++) {
            const double kick = (double)low->kicks[r * BS_BLOCK + lane];
            sums[lane] += low->masses[r * BS_BLOCK + lane] * kick *
                          (velocities[r][lane] - (stepped ? 0.0 : kick));
        }
    }
    low->work = (stepped ? low->work : 0.0) + 0.5 * bs_block_sum(sums);
    low->measured = stepped;
}

static void subtract_row(const double *restrict now, const double *restrict earlier,
                         float *restrict travel)
{
    for (size_t lane = 0; lane < BS_BLOCK; lane++) {
        travel[lane] = (float)(now[lane] - earlier[lane]);
    }
}

/* Leaves in `by_mode` how far the modes have moved since they were last read. */
static void read_travel(LowModes *low, bool steady)
{
    RowF64 *now = low->earlier_places;
    low->earlier_places = low->places;
    low->places = now;
    low->stepper->methods->read_rows(low->stepper, low->tiles.rows, low->tiles.row_count, false,
                                     now);
    for (size_t r = 0; r < low->tiles.row_count; r++) {
        subtract_row(now[r], low->earlier_places[r], low->travels + r * BS_BLOCK);
    }
    bs_corotation_follow(&low->corotation, steady, low->travels);
    bs_mode_tiles_project(&low->tiles, low->travels, low->by_mode);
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

/* The air works through the modes' travel, and the beads gain only what their velocity gives. These
 * differ because stiffness damping moves the beads by 2 sigma1 times each kick, and because a force
 * may change the velocity in the middle of a tick. The difference is heat. */
void bs_low_modes_read(LowModes *low)
{
    read_travel(low, true);
    double heat = 0.0;
    double given = 0.0;
    for (size_t m = 0; m < low->count; m++) {
        low->earlier[m] = low->increments[m];
        low->increments[m] = (double)low->by_mode[m];
        const LowMode *own = &low->constants[m];
        const double kick = low->increments[m] - low->earlier[m] - own->reach * low->impulses[m];
        heat += own->stiffness_damping * low->impulses[m] * kick;
        given += 0.5 * low->impulses[m] * (low->earlier[m] + low->increments[m]) / own->reach;
        low->last_impulses[m] = low->impulses[m];
        low->impulses[m] = 0.0;
    }
    low->heat += low->measured ? given - low->work : heat / (low->tick * low->tick);
    low->measured = false;
    for (const PathShare *share = low->shares; share < low->shares + low->share_count; share++) {
        low->tiles.kernels->multiply_rows(&share->taps, low->by_mode, share->increments);
        for (size_t row = 0; row < share->taps.slice_count * BS_BLOCK; row += BS_BLOCK) {
            add_row(share->increments + row, share->sums + row);
        }
    }
}

void bs_low_modes_jump(LowModes *low, const Vec3 *velocity)
{
    read_travel(low, false);
    for (size_t m = 0; m < low->count; m++) {
        low->speeds[m] =
            velocity ? bs_mass_product(low->system, low->modes[m].shape, velocity) : 0.0;
        low->increments[m] += low->tick * low->speeds[m];
        low->earlier[m] += low->tick * low->speeds[m];
    }
}
