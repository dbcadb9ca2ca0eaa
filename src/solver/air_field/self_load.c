#include "solver/air_field/self_load.h"

#include "base/lapack.h"
#include "solver/air_field/region_sound.h"

/* Sealed air's stiffness shows as a negative mass. Where it is large, the mode is in a network. */
static const double least_mass = -0.3;

/* A rigid motion is taken at this share of the first sample's frequency. */
static const double rigid_share = 0.5;

static double lowest_omega(const AirRegion *region)
{
    return 0.5 * rigid_share * BS_SOUND_SPEED * region->shapes.boundary->step;
}

/* A rigid motion has no frequency at which to meet a resonance. */
static AirLoad element_load(const AirField *field, const FieldMode *mode, Arena *scratch)
{
    AirLoad sum = {0};
    for (const ShapeTerm *term = mode->terms; term < mode->terms + mode->term_count; term++) {
        const AirRegion *region = &field->regions[term->region];
        AirLoad own = {0};
        if (mode->vacuum_omega > 0.0) {
            own =
                bs_region_load(region, bs_shape_motion(region, &term->shape), mode->omega, scratch);
        } else {
            const float *smooth =
                bs_region_smooth(region, term->shape, lowest_omega(region), scratch);
            own.mass = smooth ? fmax(bs_region_product(region, term->shape, smooth), 0.0) : 0.0;
        }
        sum.mass += bs_term_norm(term) * own.mass;
        sum.absorbed += bs_term_norm(term) * own.absorbed;
    }
    return sum;
}

/* Near a resonance the plain iteration can swing, so its later steps are shorter. */
static void load_mode(const AirField *field, FieldMode *mode, Arena *scratch)
{
    enum { PASSES = 5 };
    const ShortWaves *waves = field->waves[mode->group];
    for (int pass = 0; pass < PASSES; pass++) {
        const double complex local = bs_short_wave_mass(waves, mode->index, mode->omega);
        const AirLoad load = element_load(field, mode, scratch);
        const double mass = (mode->resolved ? load.mass : 0.0) + mode->local_share * creal(local);
        const double change = fmax(mass, least_mass) - mode->mass;
        mode->mass += change * (pass < 2 ? 1.0 : 0.5);
        mode->omega = mode->vacuum_omega / sqrt(1.0 + mode->mass);
        mode->absorbed = load.absorbed;
        mode->radiated = mode->term_count > 0 ? 0.0 : -cimag(local);
        if (fabs(change) < 2e-5 || (!mode->resolved && pass > 0)) {
            break;
        }
    }
    mode->radiated -= cimag(bs_slender_mass(waves, mode->index, mode->omega));
}

static void solve_terms(AirField *field, const FieldMode *mode)
{
    for (const ShapeTerm *term = mode->terms; term < mode->terms + mode->term_count; term++) {
        const AirRegion *region = &field->regions[term->region];
        field->solutions[term->region][term->shape] = bs_region_solution(
            region, bs_shape_motion(region, &term->shape),
            mode->omega > 0.0 ? mode->omega : lowest_omega(region), &field->arena);
    }
}

/* Writes the radiated power of each of a block's shapes. */
static bool radiate_block(const AirRegion *region, const AirSolution *solutions, size_t block,
                          double *powers, Error *error)
{
    Arena scratch = {0};
    AirSolution *own = BS_NEW(&scratch, AirSolution, region->shapes.count);
    size_t count = 0;
    for (size_t s = 0; own && s < region->shapes.count; s++) {
        if (solutions[s].field.block == block) {
            own[count++] = solutions[s];
        }
    }
    bool ok = bs_arena_ok(&scratch, error);
    if (ok && count > 0) {
        size_t size = 0;
        const double complex *far =
            bs_region_far_fields(region, own, count, &size, &scratch, error);
        ok = far != NULL;
        for (size_t s = 0; ok && s < region->shapes.count; s++) {
            if (solutions[s].field.block == block) {
                powers[s] = pow(cblas_dznrm2((int)size, far, 1), 2);
                far += size;
            }
        }
    }
    bs_arena_free(&scratch);
    return ok;
}

static bool radiate_region(AirField *field, size_t index, Error *error)
{
    const AirRegion *region = &field->regions[index];
    double *powers = BS_NEW(&field->arena, double, region->shapes.count);
    bool ok = bs_arena_ok(&field->arena, error);
    for (size_t b = 0; ok && b < region->shapes.boundary->block_count; b++) {
        ok = radiate_block(region, field->solutions[index], b, powers, error);
    }
    for (FieldMode *mode = field->modes; ok && mode < field->modes + field->mode_count; mode++) {
        for (const ShapeTerm *term = mode->terms; term < mode->terms + mode->term_count; term++) {
            mode->radiated +=
                term->region == index ? bs_term_norm(term) * powers[term->shape] : 0.0;
        }
    }
    return ok;
}

bool bs_self_load_find(AirField *field, Error *error)
{
    for (size_t r = 0; r < field->region_count; r++) {
        field->solutions[r] = BS_NEW(&field->arena, AirSolution, field->regions[r].shapes.count);
    }
    bool ok = bs_arena_ok(&field->arena, error);
    for (FieldMode *mode = field->modes; ok && mode < field->modes + field->mode_count; mode++) {
        if (mode->twin == BS_NONE) {
            Arena scratch = {0};
            load_mode(field, mode, &scratch);
            solve_terms(field, mode);
            ok = bs_arena_ok(&scratch, error) && bs_arena_ok(&field->arena, error);
            bs_arena_free(&scratch);
        }
    }
    for (FieldMode *mode = field->modes; ok && mode < field->modes + field->mode_count; mode++) {
        const FieldMode *twin = mode->twin == BS_NONE ? mode : &field->modes[mode->twin];
        mode->mass = twin->mass;
        mode->omega = mode->vacuum_omega / sqrt(1.0 + mode->mass);
        mode->radiated = twin->radiated;
        mode->absorbed = twin->absorbed;
    }
    for (size_t r = 0; ok && r < field->region_count; r++) {
        ok = radiate_region(field, r, error);
    }
    return ok;
}
