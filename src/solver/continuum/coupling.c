#include "solver/continuum/coupling.h"

#include "solver/continuum/stress_basis.h"

#include <string.h>

enum { FINE_PER_SPAN = 4, SPARE_COLUMNS = 4 };

/* The smooth stresses reach this share of the highest mode's wavenumber. */
static const double stress_reach = 0.8;
/* Modes that move along the wall more than in and out are condensed too, from this share of the
 * basis's top frequency up, as in von Karman's theory. They would follow the bending with many
 * times its energy, at a frequency that the step only just resolves. */
static const double least_normal_share = 0.1;
static const double lowest_condensed = 0.1;
/* The turn about the normal is left out if its mean square is under this share of the slopes'. */
static const double least_turn = 2e-3;

/* One harmonic's part of the coupling, before it is packed. */
typedef struct {
    ModeProfile *profiles;
    size_t count, driven; /* the coupled ones come first */
    StressBasis stresses;
} Unpacked;

/* The share of a profile's kinetic energy that is along the normal, roughly. */
static double normal_share(const Condensation *condensation, const ModeProfile *profile)
{
    double normal = 0.0;
    double all = 0.0;
    for (size_t q = 0; q < condensation->fine_count; q += FINE_PER_SPAN / 2) {
        const MeridianNode *node = &condensation->nodes[q];
        const Vec3 motion =
            bs_shape_at(profile->shape, node->point.basis.first, node->point.basis.values);
        normal += node->area * node->point.thickness * pow(bs_dot(motion, node->point.normal), 2);
        all += node->area * node->point.thickness * bs_dot(motion, motion);
    }
    return normal / all;
}

static Unpacked kept_modes(const Condensation *condensation, size_t n, double driven_omega,
                           Arena *arena)
{
    const Revolution *body = condensation->body;
    const size_t count = n < body->harmonic_count ? body->harmonics[n].count : 0;
    Unpacked kept = {.profiles = BS_NEW(arena, ModeProfile, count)};
    for (size_t m = 0;
         kept.profiles && m < count && kept.count + kept.driven < BS_MAX_RING_VECTORS / 2; m++) {
        const ModeProfile *profile = &body->harmonics[n].profiles[m];
        if (profile->omega > 0.0 && profile->omega < driven_omega &&
            (profile->omega < lowest_condensed * body->base.top_omega ||
             normal_share(condensation, profile) > least_normal_share)) {
            kept.profiles[kept.count + kept.driven] = *profile;
            ++*(profile->omega < condensation->top_omega ? &kept.count : &kept.driven);
        }
    }
    return kept;
}

/* Each mode counts as it would if all had the same energy. */
static bool needs_turn(const Coupling *coupling, const Unpacked *harmonics, size_t count)
{
    double slopes = 0.0;
    double turns = 0.0;
    for (size_t n = 0; n < count; n++) {
        for (size_t i = 0; i < harmonics[n].count * coupling->grid.count; i++) {
            const ModeProfile *profile = &harmonics[n].profiles[i / coupling->grid.count];
            const MeridianNode *ring = &coupling->grid.rings[i % coupling->grid.count];
            const MiddleStrain at = bs_shape_strain(profile->shape, n, &ring->point);
            const double weight = ring->area / (profile->omega * profile->omega);
            slopes += weight * (at.turns[0] * at.turns[0] + at.turns[1] * at.turns[1]);
            turns += weight * at.turns[2] * at.turns[2];
        }
    }
    return turns > least_turn * slopes;
}

static size_t packed_rows(const RingFields *fields, const HarmonicMatrix *matrix)
{
    return (matrix->vectors + matrix->driven + 1) / 2 * matrix->blocks * fields->field_count;
}

static void lay_out(Coupling *coupling, RingFields *fields, const Unpacked *harmonics, size_t count,
                    bool of_stresses, size_t *total)
{
    Arena *arena = &coupling->arena;
    const size_t blocks = coupling->rings.block_count;
    fields->harmonics = BS_NEW(arena, HarmonicMatrix, count);
    fields->reached = BS_NEW(arena, size_t, blocks);
    size_t results = 0;
    size_t columns = SPARE_COLUMNS * blocks * fields->field_count;
    for (size_t n = 0; n < count && !arena->failed; n++) {
        HarmonicMatrix *matrix = &fields->harmonics[n];
        matrix->vectors = of_stresses ? harmonics[n].stresses.count : harmonics[n].count;
        matrix->driven = of_stresses ? 0 : harmonics[n].driven;
        matrix->first = *total;
        matrix->first_result = results;
        *total += matrix->vectors;
        results += matrix->vectors + matrix->driven;
        fields->harmonic_count = results > matrix->first_result ? n + 1 : fields->harmonic_count;
        while (matrix->blocks < blocks && n < coupling->rings.blocks[matrix->blocks].half) {
            matrix->blocks++;
        }
        columns += packed_rows(fields, matrix);
    }
    PackedWords *all = BS_NEW(arena, PackedWords, columns);
    for (size_t n = 0; n < fields->harmonic_count && !arena->failed; n++) {
        HarmonicMatrix *matrix = &fields->harmonics[n];
        matrix->columns = all;
        all += packed_rows(fields, matrix);
        for (size_t b = 0; b < matrix->blocks; b++) {
            fields->reached[b] = n + 1;
        }
    }
    fields->spectrum = BS_NEW(arena, RowF32, 2 * count * blocks * fields->field_count);
    for (size_t part = 0; part < 2; part++) {
        fields->values[part] = BS_NEW(arena, float, *total + BS_BLOCK);
        fields->results[part] = BS_NEW(arena, float, results + BS_BLOCK);
    }
}

/* Vectors are set in order. An even one's word is just its float until the next joins it. */
static void set_entries(const RingFields *fields, size_t n, size_t vector, size_t ring,
                        double scale, const double *values)
{
    const HarmonicMatrix *matrix = &fields->harmonics[n];
    PackedWords *columns =
        matrix->columns + (vector / 2 * matrix->blocks + ring / BS_BLOCK) * fields->field_count;
    for (size_t f = 0; f < fields->field_count; f++) {
        uint32_t *word = &columns[f][ring % BS_BLOCK];
        const float value = (float)(0.5 * scale * values[f]);
        if (vector % 2 == 1) {
            *word = bs_pack_floating(bs_unpack_floating(*word, false), value);
        } else if (vector + 1 == matrix->vectors + matrix->driven) {
            *word = bs_pack_floating(value, 0.0F);
        } else {
            memcpy(word, &value, sizeof(value));
        }
    }
}

/* Returns where the next harmonic's mixing goes. */
static float *pack_harmonic(Coupling *coupling, size_t n, const Unpacked *own, float *mixing)
{
    const RingCoupling *rings = &coupling->rings;
    const size_t reached = rings->turns.harmonics[n].blocks * BS_BLOCK;
    const size_t stresses = own->stresses.count;
    const double turn =
        n < coupling->body->harmonic_count ? coupling->body->harmonics[n].turn : 0.0;
    if (turn != 0.0) {
        coupling->turned_count = rings->turns.harmonics[n].first + own->count;
    }
    for (size_t m = 0; m < own->count + own->driven; m++) {
        const ModeProfile *profile = &own->profiles[m];
        const bool driven = m >= own->count;
        const double scale =
            driven ? 1.0 / sqrt(bs_kick_factor(profile->omega, coupling->reach.interval)) : 1.0;
        for (size_t ring = 0; ring < reached; ring++) {
            set_entries(
                &rings->turns, n, m, ring, scale / profile->omega,
                bs_shape_strain(profile->shape, n, &coupling->grid.rings[ring].point).turns);
        }
        ModePair *pair = driven ? &coupling->driven[coupling->driven_count++]
                                : &coupling->pairs[rings->turns.harmonics[n].first + m];
        *pair = (ModePair){.result = (uint32_t)(rings->turns.harmonics[n].first_result + m),
                           .turn = {(float)cos(turn), (float)sin(turn)}};
        for (size_t phase = 0; phase < 2; phase++) {
            const size_t mode = profile->modes[phase];
            pair->modes[phase] = (uint32_t)(mode == BS_NONE ? coupling->body->base.count : mode);
            if (mode != BS_NONE && mode >= coupling->mode_count) {
                coupling->mode_count = mode + 1;
            }
        }
    }
    for (size_t s = 0; s < stresses; s++) {
        for (size_t ring = 0; ring < reached; ring++) {
            set_entries(&rings->stresses, n, s, ring, bs_ring_point_area(&coupling->grid, ring),
                        own->stresses.stresses + 3 * (s * coupling->grid.count + ring));
        }
        for (size_t m = 0; m < own->count; m++) {
            mixing[s * own->count + m] = mixing[(own->count + m) * stresses + s] =
                (float)own->stresses.mixing[s * own->count + m];
        }
    }
    return mixing + 2 * own->count * stresses;
}

static bool pack(Coupling *coupling, const Unpacked *harmonics, size_t count, Error *error)
{
    Arena *arena = &coupling->arena;
    RingCoupling *rings = &coupling->rings;
    rings->turns.field_count = needs_turn(coupling, harmonics, count) ? 3 : 2;
    rings->stresses.field_count = 3;
    lay_out(coupling, &rings->turns, harmonics, count, false, &coupling->pair_count);
    lay_out(coupling, &rings->stresses, harmonics, count, true, &coupling->stress_count);
    size_t entries = BS_BLOCK;
    size_t driven = 0;
    for (size_t n = 0; n < count; n++) {
        driven += harmonics[n].driven;
        entries += 2 * harmonics[n].count * harmonics[n].stresses.count;
    }
    float *mixing = BS_NEW(arena, float, entries);
    rings->mixing = mixing;
    for (size_t part = 0; part < 2; part++) {
        rings->unmixed[part] = BS_NEW(arena, float, coupling->pair_count + BS_BLOCK);
        rings->mixed[part] = BS_NEW(arena, float, coupling->pair_count + BS_BLOCK);
    }
    rings->points = BS_NEW(arena, float, 6 * count * BS_BLOCK);
    rings->partial = BS_NEW(arena, RowF32, BS_MAX_RING_VECTORS / 2);
    coupling->pairs = BS_NEW(arena, ModePair, coupling->pair_count);
    coupling->driven = BS_NEW(arena, ModePair, driven);
    for (size_t n = 0; n < count && !arena->failed; n++) {
        mixing = pack_harmonic(coupling, n, &harmonics[n], mixing);
    }
    return bs_arena_ok(arena, error);
}

static void bound_modes(Coupling *coupling)
{
    const size_t none = coupling->body->base.count;
    coupling->first_driven = none;
    for (size_t i = 0; i < 2 * coupling->pair_count; i++) {
        const size_t mode = coupling->pairs[i / 2].modes[i % 2];
        coupling->coupled_end =
            mode < none && mode >= coupling->coupled_end ? mode + 1 : coupling->coupled_end;
    }
    for (size_t i = 0; i < 2 * coupling->driven_count; i++) {
        const size_t mode = coupling->driven[i / 2].modes[i % 2];
        coupling->first_driven = mode < coupling->first_driven ? mode : coupling->first_driven;
    }
}

bool bs_coupling_create(Coupling *coupling, const Revolution *body, CouplingReach reach,
                        Error *error)
{
    *coupling = (Coupling){.body = body, .reach = reach};
    const RingGrid grid = bs_ring_grid(body, reach.coupled, reach.fineness, &coupling->arena);
    if (!bs_arena_ok(&coupling->arena, error)) {
        return false;
    }
    coupling->grid = grid;
    coupling->rings = (RingCoupling){.blocks = grid.blocks, .block_count = grid.count / BS_BLOCK};
    const size_t count = grid.blocks[0].half;
    const size_t fine_count = FINE_PER_SPAN * body->shell.meridian.span_count;
    Arena scratch = {0};
    const MeridianNode *fine = bs_meridian_nodes(&body->shell.meridian, FINE_PER_SPAN, &scratch);
    MeridianNode *nodes =
        bs_arena_copy(&scratch, fine, fine ? fine_count : 0, grid.count, sizeof(MeridianNode));
    Unpacked *harmonics = BS_NEW(&scratch, Unpacked, count);
    bool ok = bs_arena_ok(&scratch, error);
    for (size_t ring = 0; ok && ring < grid.count; ring++) {
        nodes[fine_count + ring] = grid.rings[ring];
    }
    const Condensation condensation = {body,       nodes,         fine_count,
                                       grid.count, reach.coupled, stress_reach};
    for (size_t n = 0; ok && n < count; n++) {
        Unpacked *own = &harmonics[n];
        *own = kept_modes(&condensation, n, reach.driven, &scratch);
        ok = bs_arena_ok(&scratch, error) &&
             bs_stress_basis_find(&condensation, n, own->profiles, own->count, &own->stresses,
                                  &scratch, error);
    }
    ok = ok && pack(coupling, harmonics, count, error);
    if (ok) {
        bound_modes(coupling);
    }
    bs_arena_free(&scratch);
    return ok;
}
