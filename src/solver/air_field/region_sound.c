#include "solver/air_field/region_sound.h"

#include "base/lapack.h"

static size_t resonance_count(const AirRegion *region, size_t block)
{
    size_t count = 0;
    bs_response_resonances(region->response, block, &count);
    return count;
}

/* Writes a field for each of a block's resonances, and returns how many. */
static size_t list_resonances(const AirRegion *region, size_t block, BoundaryField *fields)
{
    size_t count = 0;
    const Resonance *all = bs_response_resonances(region->response, block, &count);
    for (size_t j = 0; j < count; j++) {
        const double k = fmax(all[j].wavenumber, 1e-3 * region->shapes.boundary->step);
        fields[j] = (BoundaryField){block, k, NULL, all[j].jump};
    }
    return count;
}

/* Takes a pressure that was found at another wavenumber to the solution's own. */
static double complex delay_to(const AirSolution *solution, const BoundaryField *field,
                               double distance)
{
    return cexp(bs_complex(0.0, (field->wavenumber - solution->wavenumber) * distance));
}

bool bs_region_receive(const AirRegion *region, Vec3 point, const AirSolution *solutions,
                       size_t count, double complex (*pressures)[2], Error *error)
{
    const Boundary *boundary = region->shapes.boundary;
    size_t total = count;
    for (size_t b = 0; b < boundary->block_count; b++) {
        total += resonance_count(region, b);
    }
    Arena scratch = {0};
    size_t *firsts = BS_NEW(&scratch, size_t, boundary->block_count);
    BoundaryField *fields = BS_NEW(&scratch, BoundaryField, total);
    double complex(*found)[2] = bs_arena_take(&scratch, total, sizeof(*found));
    bool ok = bs_arena_ok(&scratch, error);
    for (size_t b = 0, next = count; ok && b < boundary->block_count; b++) {
        firsts[b] = next;
        next += list_resonances(region, b, fields + next);
    }
    for (size_t s = 0; ok && s < count; s++) {
        fields[s] = solutions[s].field;
    }
    ok = ok && boundary->methods->receive(boundary, point, fields, total, found, error);
    const double distance =
        fmax(bs_length(bs_sub(point, boundary->centre)) - 0.25 * boundary->diameter, 0.0);
    for (size_t s = 0; ok && s < 2 * count; s++) {
        const AirSolution *own = &solutions[s / 2];
        const size_t first = firsts[own->field.block];
        double complex sum = found[s / 2][s % 2] * delay_to(own, &own->field, distance);
        for (size_t j = 0; j < resonance_count(region, own->field.block); j++) {
            sum += own->corrections[j] * found[first + j][s % 2] *
                   delay_to(own, &fields[first + j], distance);
        }
        pressures[s / 2][s % 2] = sum;
    }
    bs_arena_free(&scratch);
    return ok;
}

const double complex *bs_region_far_fields(const AirRegion *region, const AirSolution *solutions,
                                           size_t count, size_t *size, Arena *arena, Error *error)
{
    const Boundary *boundary = region->shapes.boundary;
    const size_t block = solutions->field.block;
    size_t resonances = resonance_count(region, block);
    BoundaryField *fields = BS_NEW(arena, BoundaryField, count + resonances);
    if (!bs_arena_ok(arena, error)) {
        return NULL;
    }
    list_resonances(region, block, fields + count);
    double reach = 0.0;
    for (size_t s = 0; s < count; s++) {
        fields[s] = solutions[s].field;
        reach = fmax(reach, fields[s].wavenumber);
    }
    /* A resonance's correction has faded to under 1% an octave below it. */
    while (resonances > 0 && fields[count + resonances - 1].wavenumber > 2.0 * reach) {
        resonances--;
    }
    reach = fmax(reach, fields[count + resonances - 1].wavenumber);
    *size = boundary->methods->far_size(boundary, block, reach);
    double complex *far = BS_NEW(arena, double complex, (count + resonances) * *size);
    if (!bs_arena_ok(arena, error) ||
        !boundary->methods->far_fields(boundary, reach, fields, count + resonances, far, error)) {
        return NULL;
    }
    for (size_t s = 0; s < count; s++) {
        for (size_t j = 0; j < resonances; j++) {
            cblas_zaxpy((int)*size, &solutions[s].corrections[j], far + (count + j) * *size, 1,
                        far + s * *size, 1);
        }
    }
    return far;
}
