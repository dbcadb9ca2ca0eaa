#include "solver/continuum/plate_sound.h"

#include "acoustics/optics.h"

#include <string.h>

enum { MOST_POINTS = 700 };

size_t bs_plate_point_count(double length, double wavenumber)
{
    return length > 0.0 ? (size_t)fmin(0.3 * wavenumber * length + 16.0, MOST_POINTS) : 1;
}

/* The distances are bounded by those to the rectangle round the plate. */
PlateHearing bs_plate_hearing(const SheetBasis *basis, Listener listener)
{
    double top = 0.0;
    listener = bs_listener_complete(basis, listener, &top);
    const Vec3 to = listener.position;
    const double half[2] = {0.5 * basis->continuum->length, 0.5 * basis->continuum->width};
    const double least = 2.0 * fmax(half[0], half[1]) / MOST_POINTS;
    const double height = hypot(to.z, least);
    const double near =
        hypot(hypot(fmax(0.0, fabs(to.x) - half[0]), fmax(0.0, fabs(to.y) - half[1])), height);
    const double aside = hypot(fabs(to.x) + half[0], fabs(to.y) + half[1]);
    const double middle = 0.5 * (near + hypot(aside, height));
    return (PlateHearing){.basis = basis,
                          .listener = listener,
                          .least = least,
                          .middle = middle,
                          .wavenumber =
                              top / BS_SOUND_SPEED * aside / hypot(aside, height) + 8.0 / near,
                          .waves = bs_wavenumber_grid(top, middle - near)};
}

/* The integral's kernel at each point of the grid, at one wavenumber after another. */
typedef struct {
    double complex *values, *turns;
    double complex *weights; /* those of the band; NULL without optics */
    OpticsBand band;
} PlateKernel;

static PlateKernel start_kernel(const PlateHearing *hearing, const PlateGrid *grid, Arena *arena)
{
    const Listener listener = hearing->listener;
    const PlateKernel kernel = {
        .values = BS_NEW(arena, double complex, grid->count),
        .turns = BS_NEW(arena, double complex, grid->count),
        .weights = listener.optics ? BS_NEW(arena, double complex, grid->count) : NULL,
        .band = {.optics = listener.optics}};
    for (size_t i = 0; !arena->failed && i < grid->count; i++) {
        const double distance =
            hypot(bs_length(bs_sub(listener.position, grid->points[i])), hearing->least);
        const double facing = listener.optics        ? 1.0
                              : listener.side != 0.0 ? listener.side
                                                     : listener.position.z / distance;
        kernel.turns[i] = cexp(bs_complex(0.0, hearing->waves.step * (hearing->middle - distance)));
        kernel.values[i] =
            conj(kernel.turns[i]) * BS_AIR_DENSITY * facing / (2.0 * M_PI * distance);
    }
    return kernel;
}

/* The distance from the rim, made smooth where two parts of the rim are equally near. */
static double inset_of(const Continuum *plate, Vec3 point)
{
    if (plate->round) {
        return fmax(0.0, 0.25 * plate->length - bs_dot(point, point) / plate->length);
    }
    const double along = 0.25 * plate->length - point.x * point.x / plate->length;
    const double across = 0.25 * plate->width - point.y * point.y / plate->width;
    return along * across / sqrt(along * along + across * across);
}

static void follow_optics(const PlateHearing *hearing, const PlateGrid *grid, size_t index,
                          PlateKernel *kernel)
{
    OpticsBand *band = &kernel->band;
    if (kernel->weights && bs_optics_follow(band, ((double)index - 1.0) * hearing->waves.step)) {
        const double complex inside = bs_optics_inside(band, hearing->listener.position.z);
        for (size_t i = 0; i < grid->count; i++) {
            const double inset = inset_of(hearing->basis->continuum, grid->points[i]);
            kernel->weights[i] = bs_optics_weight(band, bs_optics_taper(band, inset), inside);
        }
    }
}

/* Adds one wavenumber's share to the modes that are interpolated from it. */
static void hear_wavenumber(const PlateHearing *hearing, const PlateGrid *grid,
                            const PlateKernel *kernel, size_t index, double complex *transfers)
{
    const Listener *listener = &hearing->listener;
    for (int imaginary = 0; imaginary < 2; imaginary++) {
        for (size_t i = 0; i < grid->count; i++) {
            const double complex value =
                kernel->weights ? kernel->weights[i] * kernel->values[i] : kernel->values[i];
            grid->values[i] = imaginary ? cimag(value) : creal(value);
        }
        grid->integrate(grid);
        for (size_t m = listener->first; m < listener->end; m++) {
            double weights[BS_DELAY_TAPS];
            const size_t tap =
                index - bs_wavenumber_weights(hearing->waves, listener->omegas[m], weights);
            if (tap < BS_DELAY_TAPS) {
                const double share = weights[tap] * grid->of_mode(grid, m);
                transfers[m] += imaginary ? bs_complex(0.0, share) : share;
            }
        }
    }
}

static bool is_needed(const PlateHearing *hearing, size_t index)
{
    bool needed = false;
    for (size_t m = hearing->listener.first; !needed && m < hearing->listener.end; m++) {
        double weights[BS_DELAY_TAPS];
        needed =
            index - bs_wavenumber_weights(hearing->waves, hearing->listener.omegas[m], weights) <
            BS_DELAY_TAPS;
    }
    return needed;
}

bool bs_plate_radiate(const PlateHearing *hearing, const PlateGrid *grid, double complex *transfers,
                      Error *error)
{
    const Listener *listener = &hearing->listener;
    Arena scratch = {0};
    PlateKernel kernel = start_kernel(hearing, grid, &scratch);
    const bool ok = bs_arena_ok(&scratch, error);
    memset(transfers, 0, hearing->basis->count * sizeof(*transfers));
    for (size_t index = 0; ok && index < hearing->waves.count; index++) {
        if (is_needed(hearing, index)) {
            follow_optics(hearing, grid, index, &kernel);
            hear_wavenumber(hearing, grid, &kernel, index, transfers);
        }
        for (size_t i = 0; i < grid->count; i++) {
            kernel.values[i] *= kernel.turns[i];
        }
    }
    for (size_t m = listener->first; m < listener->end; m++) {
        transfers[m] *=
            cexp(bs_complex(0.0, -listener->omegas[m] * hearing->middle / BS_SOUND_SPEED));
    }
    bs_arena_free(&scratch);
    return ok;
}
