#include "solver/continuum/plate_sound.h"

#include <string.h>

enum { MOST_POINTS = 700 };

size_t bs_plate_point_count(double length, double wavenumber)
{
    return length > 0.0 ? (size_t)fmin(0.3 * wavenumber * length + 16.0, MOST_POINTS) : 1;
}

/* The distances are bounded by those to the rectangle round the plate. */
PlateHearing bs_plate_hearing(const SheetBasis *basis, Listener listener)
{
    const Vec3 to = listener.position;
    const double half[2] = {0.5 * basis->continuum->length, 0.5 * basis->continuum->width};
    const double least = 2.0 * fmax(half[0], half[1]) / MOST_POINTS;
    const double height = hypot(to.z, least);
    const double near =
        hypot(hypot(fmax(0.0, fabs(to.x) - half[0]), fmax(0.0, fabs(to.y) - half[1])), height);
    const double aside = hypot(fabs(to.x) + half[0], fabs(to.y) + half[1]);
    const double middle = 0.5 * (near + hypot(aside, height));
    return (PlateHearing){
        .basis = basis,
        .listener = listener,
        .least = least,
        .middle = middle,
        .wavenumber = basis->top_omega / BS_SOUND_SPEED * aside / hypot(aside, height) + 8.0 / near,
        .waves = bs_wavenumber_grid(basis->top_omega, middle - near)};
}

/* Adds one wavenumber's share to the modes that are interpolated from it. */
static void hear_wavenumber(const PlateHearing *hearing, const PlateGrid *grid,
                            const double complex *kernel, size_t index, double complex *transfers)
{
    const SheetBasis *basis = hearing->basis;
    for (int imaginary = 0; imaginary < 2; imaginary++) {
        for (size_t i = 0; i < grid->count; i++) {
            grid->values[i] = imaginary ? cimag(kernel[i]) : creal(kernel[i]);
        }
        grid->integrate(grid);
        for (size_t m = 0; m < basis->count; m++) {
            double weights[BS_DELAY_TAPS];
            const size_t tap =
                index - bs_wavenumber_weights(hearing->waves, basis->omegas[m], weights);
            if (tap < BS_DELAY_TAPS) {
                const double share = weights[tap] * grid->of_mode(grid, m);
                transfers[m] += imaginary ? bs_complex(0.0, share) : share;
            }
        }
    }
}

bool bs_plate_radiate(const PlateHearing *hearing, const PlateGrid *grid, double complex *transfers,
                      Error *error)
{
    const SheetBasis *basis = hearing->basis;
    const Listener listener = hearing->listener;
    Arena scratch = {0};
    double complex *kernel = BS_NEW(&scratch, double complex, grid->count);
    double complex *turns = BS_NEW(&scratch, double complex, grid->count);
    const bool ok = bs_arena_ok(&scratch, error);
    for (size_t i = 0; ok && i < grid->count; i++) {
        const double distance =
            hypot(bs_length(bs_sub(listener.position, grid->points[i])), hearing->least);
        const double facing = listener.side != 0.0 ? listener.side : listener.position.z / distance;
        turns[i] = cexp(bs_complex(0.0, hearing->waves.step * (hearing->middle - distance)));
        kernel[i] = conj(turns[i]) * BS_AIR_DENSITY * facing / (2.0 * M_PI * distance);
    }
    memset(transfers, 0, basis->count * sizeof(*transfers));
    for (size_t index = 0; ok && index < hearing->waves.count; index++) {
        hear_wavenumber(hearing, grid, kernel, index, transfers);
        for (size_t i = 0; i < grid->count; i++) {
            kernel[i] *= turns[i];
        }
    }
    for (size_t m = 0; m < basis->count; m++) {
        transfers[m] *= cexp(bs_complex(0.0, -basis->omegas[m] * hearing->middle / BS_SOUND_SPEED));
    }
    bs_arena_free(&scratch);
    return ok;
}
