#include "solver/air_field/short_waves.h"

#include "solver/air_field/mode_waves.h"

struct ShortWaves {
    const BeadSystem *whole;
    const PartWaves *parts;
    size_t count;
};

ShortWaves *bs_short_waves_create(const BeadSystem *whole, const AirGroup *group, Arena *arena,
                                  Error *error)
{
    ShortWaves *waves = BS_NEW(arena, ShortWaves, 1);
    if (waves) {
        waves->whole = whole;
        waves->parts = bs_mode_waves(whole, group, &waves->count, arena);
    }
    return bs_arena_ok(arena, error) ? waves : NULL;
}

/* The share of its power that a multipole of this order sends from the radius x / k out to where
 * its waves travel, by Debye's form of the Hankel function. It goes as x^(2 order). */
static double escaping(double order, double x)
{
    return x >= order ? 1.0 : exp(2.0 * (sqrt(order * order - x * x) - order * acosh(order / x)));
}

/* A solid's thickness lengthens the way round it. */
static double leak_of(const PartWaves *part, const SurfaceWave *wave)
{
    return (part->faces > 1.0 ? 1.0 : 0.7) * wave->leak;
}

/* The wavenumber on an endless sheet that carries as much still air. A rigid disc's or strip's is
 * about its leak, and a held rim lengthens the waves a little. No shape carries more than a rigid
 * sphere's does. */
static double effective_wavenumber(const PartWaves *part, const SurfaceWave *wave)
{
    return fmax(hypot(wave->wavenumber, 1.05 * leak_of(part, wave)) - 0.2 * part->held_rim,
                2.0 / part->radius);
}

/* The cosine of the angle at which sound leaves an edge, from the edge's normal. The waves along
 * the edge set it, and no sound leaves where those are slower than it. Unless the part is turned,
 * it is a mean over all directions of the waves. */
static double leaving_cosine(const PartWaves *part, const SurfaceWave *wave, double kappa, double k)
{
    const double x = k * part->radius;
    if (wave->diameters == BS_NONE) {
        return 0.5 * fmin(1.0, k / kappa) * escaping(2.3, x);
    }
    const double order = (double)wave->diameters + 1.0;
    return sqrt(fmax(1.0 - pow(order / x, 2), 0.3 / pow(order, 2.0 / 3.0))) * escaping(order, x);
}

/* What the edges radiate, times (kappa^2 - k^2)^(3/2). An open edge goes as k, by the Wiener-Hopf
 * solution for a half-plane, in which a clamped edge is (1 + sqrt 2)^2 times as loud as a pinned
 * one. One that joins a wall goes as kappa, as Maidanik's do in a baffle. */
static double edge_strength(const PartWaves *part, const SurfaceWave *wave, double kappa, double k)
{
    const double held =
        part->held_rim * fmax(0.25 * part->open * k * (part->clamped ? 5.83 : 1.0),
                              0.35 * part->joined * kappa * (part->clamped ? 2.0 : 1.0));
    const double loose = 0.15 * part->open * k * leak_of(part, wave);
    return (held + loose) * leaving_cosine(part, wave, kappa, k) * fmin(1.0, pow(kappa / k, 4));
}

/* The complex depth of air that one face carries, m. A narrow part radiates as a dipole. */
static double complex depth_of(const PartWaves *part, const SurfaceWave *wave, double k)
{
    const double kappa = effective_wavenumber(part, wave);
    /* The peak at coincidence is lower unless the part is turned, since a mode's waves then have a
     * spread of lengths in both directions. */
    const double spread = wave->diameters == BS_NONE && part->faces > 1.0
                              ? 1.5 + 2.5 * fmin(1.0, pow(k / kappa, 4))
                              : 1.5;
    const double complex decay = bs_complex(kappa * kappa - k * k, spread * k / part->radius);
    const double complex endless = 1.0 / csqrt(decay);
    if (k == 0.0) {
        return creal(endless);
    }
    const double faces = -cimag(endless) * part->open *
                         escaping(fmax(1.0, wave->wavenumber * part->radius), k * part->radius);
    const double edges = edge_strength(part, wave, kappa, k) * pow(cabs(decay), -1.5);
    const double narrow = wave->leak > 0.0 ? escaping(1.0, 8.0 * k / leak_of(part, wave)) : 1.0;
    return bs_complex(creal(endless), -narrow * (faces + edges));
}

double complex bs_short_wave_mass(const ShortWaves *waves, size_t mode, double omega)
{
    double complex mass = 0.0;
    for (const PartWaves *part = waves->parts; part < waves->parts + waves->count; part++) {
        if (part->surface && part->surface[mode].square > 0.0) {
            mass += BS_AIR_DENSITY * part->faces * part->surface[mode].square *
                    depth_of(part, &part->surface[mode], omega / BS_SOUND_SPEED);
        }
    }
    return mass;
}

/* The square of the air's wavenumber across a line. Waves that are faster than sound radiate all
 * along it, if it is long, and slower ones only from its two ends. */
static double across_squared(double kappa, double length, double k)
{
    const double along = fmax(0.0, k * k - kappa * kappa) * k * length / (k * length + 1.5 * M_PI);
    return along + 8.0 / (3.0 * M_PI) * pow(k, 3) * kappa * kappa /
                       (length * pow(kappa * kappa + k * k + 1.0 / (length * length), 2));
}

double complex bs_slender_mass(const ShortWaves *waves, size_t mode, double omega)
{
    const double k = omega / BS_SOUND_SPEED;
    double lost = 0.0;
    for (const PartWaves *part = waves->parts; part < waves->parts + waves->count; part++) {
        if (part->line) {
            const LineWave *wave = &part->line[mode];
            const double depth = 8.0 / (3.0 * M_PI) * waves->whole->parts[part->part].baffle_size;
            const double compact =
                pow(depth, 3) * across_squared(wave->wavenumber, part->length, k) / (4.0 * M_PI);
            lost += BS_AIR_DENSITY * wave->square * compact / hypot(1.0, compact * k / M_PI_2);
        }
    }
    return bs_complex(0.0, -lost);
}

static double square_of(const PartWaves *part, size_t mode)
{
    return part->surface ? part->faces * part->surface[mode].square : 0.0;
}

double bs_short_wave_number(const ShortWaves *waves, size_t mode)
{
    double square = 0.0;
    double slope = 0.0;
    for (const PartWaves *part = waves->parts; part < waves->parts + waves->count; part++) {
        if (part->surface) {
            square += square_of(part, mode);
            slope += square_of(part, mode) * pow(part->surface[mode].wavenumber, 2);
        }
    }
    return square > 0.0 ? sqrt(slope / square) : 0.0;
}

double bs_short_wave_share(const ShortWaves *waves, size_t mode, size_t part)
{
    double all = 0.0;
    double own = 0.0;
    for (const PartWaves *each = waves->parts; each < waves->parts + waves->count; each++) {
        all += square_of(each, mode);
        own += each->part == part ? square_of(each, mode) : 0.0;
    }
    return all > 0.0 ? own / all : 0.0;
}
