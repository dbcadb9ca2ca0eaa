#include "solver/leapfrog/mode_tiles.h"

#include "base/lapack.h"
#include "model/mass.h"
#include "model/part_kind.h"
#include "solver/loading/block_rows.h"
#include "solver/sparse/eigenpairs.h"

#include <stdlib.h>

/* A mode has no more than rounding along an axis, or in a bead, under these shares of its mass. */
static const double least_axis_share = 1e-6;
static const double least_bead_share = 1e-16;
/* The mass that a tile may leave out of all the modes together, over that of one. A mode then lacks
 * about a thousandth of its added mass. */
static const double most_left_out = 2e-3;

/* A tile of a sheet that has this many modes' share of it needs about a block of shapes. */
enum { MODES_PER_TILE = 3 };

typedef struct ModeTile {
    Span coordinates, shapes;
    BlockRows weights, fields;
    const double *mixtures; /* each shape's share in each mode */
} ModeTile;

/* One component of one bead's motion. */
typedef struct {
    size_t node, axis;
    size_t index; /* in the rows */
    double key;
} Coordinate;

typedef struct {
    const BeadSystem *system;
    const Mode *modes;
    size_t count;
    Coordinate *coordinates;
    Arena *scratch;
} Tiling;

/* Whether only motion along z matters: the air is bounded by level sheets, and no elastic mode
 * mixes that motion with any other. */
static bool is_level(const Tiling *tiling)
{
    const BeadSystem *system = tiling->system;
    bool level = true;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        const size_t count = bs_part_bounds_air(system, part) ? part->count : 0;
        for (size_t i = part->first; i < part->first + count; i++) {
            const Vec3 up = bs_node_up(&system->nodes[i]);
            level = level && up.x == 0.0 && up.y == 0.0;
        }
    }
    for (const Mode *mode = tiling->modes; level && mode < tiling->modes + tiling->count; mode++) {
        double share = 0.0;
        for (size_t i = 0; i < system->node_count; i++) {
            share += bs_mass_diagonal(system, i) * mode->shape[i].z * mode->shape[i].z;
        }
        level = mode->rigid || fmin(share, 1.0 - share) < least_axis_share;
    }
    return level;
}

/* A mode's motion, times the root of the bead's mass. */
static double weighted(const Tiling *tiling, size_t mode, const Coordinate *own)
{
    return sqrt(bs_mass_diagonal(tiling->system, own->node)) *
           bs_component(tiling->modes[mode].shape[own->node], own->axis);
}

static bool moves(const Tiling *tiling, size_t node)
{
    const double mass = bs_mass_diagonal(tiling->system, node);
    for (size_t m = 0; tiling->system->nodes[node].kind == BS_FREE && m < tiling->count; m++) {
        const Vec3 motion = tiling->modes[m].shape[node];
        if (mass * bs_dot(motion, motion) > least_bead_share) {
            return true;
        }
    }
    return false;
}

/* And the rows that hold them. On failure the arenas are marked. */
static void list_coordinates(Tiling *tiling, const Stepper *stepper, ModeTiles *tiles, Arena *arena)
{
    const size_t total = 3 * tiling->system->node_count;
    const size_t blocks = bs_whole_blocks(stepper->place_count) / BS_BLOCK;
    size_t *numbers = BS_NEW(tiling->scratch, size_t, 3 * blocks); /* of the rows, from 1 */
    tiling->coordinates = BS_NEW(tiling->scratch, Coordinate, total);
    tiles->rows = BS_NEW(arena, PlaceRow, 3 * blocks);
    tiles->indices = BS_NEW(arena, size_t, total);
    tiles->level = is_level(tiling);
    for (size_t k = 0; !tiling->scratch->failed && !arena->failed && k < total; k++) {
        Coordinate own = {.node = k / 3, .axis = k % 3, .index = BS_NONE};
        if ((own.axis == 2 || !tiles->level) && moves(tiling, own.node)) {
            const size_t place = stepper->places[own.node];
            size_t *number = &numbers[own.axis * blocks + place / BS_BLOCK];
            if (*number == 0) {
                tiles->rows[tiles->row_count++] = (PlaceRow){own.axis, place - place % BS_BLOCK};
                *number = tiles->row_count;
            }
            own.index = (*number - 1) * BS_BLOCK + place % BS_BLOCK;
            tiling->coordinates[tiles->coordinate_count++] = own;
        }
        tiles->indices[k] = own.index;
    }
}

static int compare_keys(const void *first, const void *second)
{
    const Coordinate *a = first;
    const Coordinate *b = second;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

static void sort_lengthwise(const BeadSystem *system, Coordinate *coordinates, size_t count)
{
    size_t longest = 0;
    double most = 0.0;
    for (size_t axis = 0; axis < 3; axis++) {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (const Coordinate *own = coordinates; own < coordinates + count; own++) {
            low = fmin(low, bs_component(system->nodes[own->node].position, axis));
            high = fmax(high, bs_component(system->nodes[own->node].position, axis));
        }
        longest = high - low > most ? axis : longest;
        most = fmax(most, high - low);
    }
    for (Coordinate *own = coordinates; own < coordinates + count; own++) {
        own->key = bs_component(system->nodes[own->node].position, longest);
    }
    qsort(coordinates, count, sizeof(Coordinate), compare_keys);
}

/* Shares some coordinates among some tiles, in whole blocks, by recursive coordinate bisection. */
static void bisect(const Tiling *tiling, Span span, ModeTile *tiles, size_t count)
{
    if (count == 1) {
        tiles->coordinates = span;
        return;
    }
    sort_lengthwise(tiling->system, tiling->coordinates + span.first, span.count);
    const size_t half = count / 2;
    const size_t cut = bs_whole_blocks(span.count) / BS_BLOCK * half / count * BS_BLOCK;
    bisect(tiling, (Span){span.first, cut}, tiles, half);
    bisect(tiling, (Span){span.first + cut, span.count - cut}, tiles + half, count - half);
}

/* From the modes' Gram matrix on a tile, which is overwritten. Those that fill out the last block
 * cost nothing. */
static bool find_mixtures(ModeTile *tile, double *gram, size_t count, Arena *scratch, Error *error)
{
    double *values = BS_NEW(scratch, double, count);
    if (!bs_arena_ok(scratch, error) || !bs_eigen_dense(count, gram, values, error)) {
        return false;
    }
    size_t dropped = 0;
    double left_out = values[0];
    while (dropped + 1 < count && left_out < most_left_out) {
        left_out += values[++dropped];
    }
    const size_t kept = bs_whole_blocks(count - dropped);
    tile->shapes.count = kept < count ? kept : count;
    tile->mixtures = gram + (count - tile->shapes.count) * count;
    return true;
}

/* `shapes` has a column for each, times the root of the mass. On failure the arenas are marked. */
static void pack_tile(const Tiling *tiling, ModeTile *tile, const double *shapes, Arena *scratch,
                      Arena *arena)
{
    const size_t count = tile->coordinates.count;
    const size_t rows = bs_whole_blocks(count);
    const size_t padded = bs_whole_blocks(tile->shapes.count);
    float *weights = BS_NEW(scratch, float, (padded * rows));
    float *fields = BS_NEW(scratch, float, (rows * padded));
    if (scratch->failed) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t node = tiling->coordinates[tile->coordinates.first + i].node;
        const double root = sqrt(bs_mass_diagonal(tiling->system, node));
        for (size_t s = 0; s < tile->shapes.count; s++) {
            weights[i * padded + s] = (float)(shapes[s * count + i] * root);
            fields[s * rows + i] = (float)(shapes[s * count + i] / root);
        }
    }
    tile->weights = bs_block_rows_create(weights, padded, rows, arena);
    tile->fields = bs_block_rows_create(fields, rows, padded, arena);
}

static bool compress(const Tiling *tiling, ModeTile *tile, Arena *arena, Error *error)
{
    const size_t count = tiling->count;
    const size_t places = tile->coordinates.count;
    Arena scratch = {0};
    double *modes = BS_NEW(&scratch, double, (places * count));
    double *shapes = BS_NEW(&scratch, double, (places * count));
    double *gram = BS_NEW(tiling->scratch, double, (count * count));
    bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(tiling->scratch, error);
    for (size_t k = 0; ok && k < places * count; k++) {
        modes[k] = weighted(tiling, k / places,
                            &tiling->coordinates[tile->coordinates.first + k % places]);
    }
    if (ok) {
        cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, (int)count, (int)places, 1.0, modes,
                    (int)places, 0.0, gram, (int)count);
        ok = find_mixtures(tile, gram, count, &scratch, error);
    }
    if (ok) {
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)places, (int)tile->shapes.count,
                    (int)count, 1.0, modes, (int)places, tile->mixtures, (int)count, 0.0, shapes,
                    (int)places);
        pack_tile(tiling, tile, shapes, &scratch, arena);
    }
    ok = ok && bs_arena_ok(&scratch, error);
    bs_arena_free(&scratch);
    return ok;
}

static void pack_mixtures(const Tiling *tiling, ModeTiles *tiles, Arena *arena)
{
    size_t total = 0;
    for (ModeTile *tile = tiles->tiles; tile < tiles->tiles + tiles->tile_count; tile++) {
        tile->shapes.first = total;
        total += bs_whole_blocks(tile->shapes.count);
    }
    const size_t modes = bs_whole_blocks(tiling->count);
    float *to_modes = BS_NEW(tiling->scratch, float, (modes * total));
    float *from_modes = BS_NEW(tiling->scratch, float, (total * modes));
    if (tiling->scratch->failed) {
        return;
    }
    for (ModeTile *tile = tiles->tiles; tile < tiles->tiles + tiles->tile_count; tile++) {
        for (size_t s = 0; s < tile->shapes.count; s++) {
            const size_t shape = tile->shapes.first + s;
            for (size_t m = 0; m < tiling->count; m++) {
                const float share = (float)tile->mixtures[s * tiling->count + m];
                to_modes[shape * modes + m] = from_modes[m * total + shape] = share;
            }
        }
        tile->mixtures = NULL;
    }
    tiles->to_modes = bs_block_rows_create(to_modes, modes, total, arena);
    tiles->from_modes = bs_block_rows_create(from_modes, total, modes, arena);
    tiles->amplitudes = BS_NEW(arena, float, total);
}

/* With fewer coordinates than modes, a tile would cost more to mix than to read. */
static size_t count_tiles(size_t modes, size_t coordinates)
{
    const size_t by_modes = modes / MODES_PER_TILE;
    const size_t by_size = coordinates / (modes / BS_BLOCK * BS_BLOCK + BS_BLOCK);
    const size_t count = by_modes < by_size ? by_modes : by_size;
    return count == 0 && coordinates > 0 ? 1 : count;
}

bool bs_mode_tiles_create(ModeTiles *tiles, const BeadSystem *system, const Mode *modes,
                          size_t count, const Stepper *stepper, const Kernels *kernels,
                          Arena *arena, Error *error)
{
    Arena scratch = {0};
    Tiling tiling = {.system = system, .modes = modes, .count = count, .scratch = &scratch};
    *tiles = (ModeTiles){.kernels = kernels};
    list_coordinates(&tiling, stepper, tiles, arena);
    const size_t total = tiles->coordinate_count;
    tiles->tile_count = count_tiles(count, total);
    tiles->tiles = BS_NEW(arena, ModeTile, tiles->tile_count);
    tiles->order = BS_NEW(arena, size_t, total);
    tiles->values = BS_NEW(arena, float, bs_whole_blocks(total));
    bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error) && bs_lapack_prepare(error);
    if (ok && total > 0) {
        bisect(&tiling, (Span){0, total}, tiles->tiles, tiles->tile_count);
    }
    for (size_t i = 0; ok && i < total; i++) {
        tiles->order[i] = tiling.coordinates[i].index;
    }
    for (size_t t = 0; ok && t < tiles->tile_count; t++) {
        ok = compress(&tiling, &tiles->tiles[t], arena, error);
    }
    if (ok) {
        pack_mixtures(&tiling, tiles, arena);
    }
    ok = ok && bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error);
    bs_arena_free(&scratch);
    return ok;
}

void bs_mode_tiles_project(const ModeTiles *tiles, const float *by_row, float *by_mode)
{
    for (size_t i = 0; i < tiles->coordinate_count; i++) {
        tiles->values[i] = by_row[tiles->order[i]];
    }
    for (const ModeTile *tile = tiles->tiles; tile < tiles->tiles + tiles->tile_count; tile++) {
        tiles->kernels->multiply_rows(&tile->weights, tiles->values + tile->coordinates.first,
                                      tiles->amplitudes + tile->shapes.first);
    }
    tiles->kernels->multiply_rows(&tiles->to_modes, tiles->amplitudes, by_mode);
}

void bs_mode_tiles_expand(const ModeTiles *tiles, const float *by_mode, float *by_row)
{
    tiles->kernels->multiply_rows(&tiles->from_modes, by_mode, tiles->amplitudes);
    for (const ModeTile *tile = tiles->tiles; tile < tiles->tiles + tiles->tile_count; tile++) {
        tiles->kernels->multiply_rows(&tile->fields, tiles->amplitudes + tile->shapes.first,
                                      tiles->values + tile->coordinates.first);
    }
    for (size_t i = 0; i < tiles->coordinate_count; i++) {
        by_row[tiles->order[i]] = tiles->values[i];
    }
}
