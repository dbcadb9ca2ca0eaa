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
    /* The wave from the rim runs along the plate. */
    const double detour =
        listener.optics ? bs_optics_longest_detour(listener.optics, fmin(half[0], half[1])) : 0.0;
    const double along = top / BS_SOUND_SPEED;
    return (PlateHearing){
        .basis = basis,
        .listener = listener,
        .least = least,
        .middle = middle,
        .wavenumber = (listener.optics ? along : along * aside / hypot(aside, height)) + 8.0 / near,
        .waves = listener.optics ? bs_optics_grid(top, middle - near + detour)
                                 : bs_wavenumber_grid(top, middle - near)};
}

/* The integral's kernel at one wavenumber after another. */
typedef struct {
    double complex *values, *turns; /* at each point, in a baffle or a vacuum */
    OpticsSweep *rims;              /* NULL without optics */
    OpticsBand band;
} PlateKernel;

/* The nearest of several straight rims, by the sum of their distances to the power -4. */
static RimBearing bearing_of(const Continuum *plate, Vec3 point)
{
    const Vec3 axes[2] = {plate->round ? bs_unit(point) : bs_axis(0), bs_axis(1)};
    double sum = 0.0;
    Vec3 slope = {0};
    for (size_t side = 0; side < (plate->round ? 2U : 4U); side++) {
        const Vec3 outwards = bs_scale(side % 2 ? -1.0 : 1.0, axes[side / 2]);
        const double inset =
            0.5 * (side < 2 ? plate->length : plate->width) - bs_dot(point, outwards);
        const double term = 1.0 / (inset * inset * inset * inset);
        sum += term;
        slope = bs_add_scaled(slope, term / inset, outwards);
    }
    const double inset = 1.0 / sqrt(sqrt(sum));
    return (RimBearing){inset, bs_scale(inset / sum, slope)};
}

static PlateKernel start_kernel(const PlateHearing *hearing, const PlateGrid *grid, Arena *arena)
{
    const Listener listener = hearing->listener;
    const PlateKernel kernel = {.values = BS_NEW(arena, double complex, grid->count),
                                .turns = BS_NEW(arena, double complex, grid->count),
                                .rims = listener.optics ? BS_NEW(arena, OpticsSweep, grid->count)
                                                        : NULL,
                                .band = {.optics = listener.optics}};
    for (size_t i = 0; !arena->failed && i < grid->count; i++) {
        const Vec3 ray = bs_sub(listener.position, grid->points[i]);
        const double distance = hypot(bs_length(ray), hearing->least);
        const double facing = listener.optics        ? 1.0
                              : listener.side != 0.0 ? listener.side
                                                     : listener.position.z / distance;
        kernel.turns[i] = cexp(bs_complex(0.0, hearing->waves.step * (hearing->middle - distance)));
        kernel.values[i] =
            conj(kernel.turns[i]) * BS_AIR_DENSITY * facing / (2.0 * M_PI * distance);
        if (kernel.rims) {
            const OpticsPlace place = bs_optics_place(
                ray, bs_axis(2), bearing_of(hearing->basis->continuum, grid->points[i]));
            kernel.rims[i] = bs_optics_sweep(place, -hearing->waves.step, hearing->waves.step);
        }
    }
    return kernel;
}

static void follow_optics(const PlateHearing *hearing, size_t count, size_t index,
                          PlateKernel *kernel)
{
    if (kernel->rims &&
        bs_optics_follow(&kernel->band, ((double)index - 1.0) * hearing->waves.step)) {
        for (OpticsSweep *rim = kernel->rims; rim < kernel->rims + count; rim++) {
            rim->weight = bs_optics_weight(&kernel->band, rim->place);
        }
    }
}

static double complex value_at(const PlateKernel *kernel, size_t point)
{
    if (!kernel->rims) {
        return kernel->values[point];
    }
    const OpticsSweep *rim = &kernel->rims[point];
    return kernel->values[point] * (rim->weight.direct + rim->weight.diffracted * rim->lag);
}

/* Adds one wavenumber's share to the modes that are interpolated from it. */
static void hear_wavenumber(const PlateHearing *hearing, const PlateGrid *grid,
                            const PlateKernel *kernel, size_t index, double complex *transfers)
{
    const Listener *listener = &hearing->listener;
    for (int imaginary = 0; imaginary < 2; imaginary++) {
        for (size_t i = 0; i < grid->count; i++) {
            const double complex value = value_at(kernel, i);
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
            follow_optics(hearing, grid->count, index, &kernel);
            hear_wavenumber(hearing, grid, &kernel, index, transfers);
        }
        for (size_t i = 0; i < grid->count; i++) {
            kernel.values[i] *= kernel.turns[i];
            if (kernel.rims) {
                kernel.rims[i].lag *= kernel.rims[i].turn;
            }
        }
    }
    for (size_t m = listener->first; m < listener->end; m++) {
        transfers[m] *=
            cexp(bs_complex(0.0, -listener->omegas[m] * hearing->middle / BS_SOUND_SPEED));
    }
    bs_arena_free(&scratch);
    return ok;
}
