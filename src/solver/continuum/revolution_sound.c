/* The Rayleigh integral of each mode of a surface of revolution. Seen from a microphone, each ring
 * is even about the microphone's meridian, so one cosine transform gives all of its harmonics. */
#include "base/lapack.h"
#include "solver/continuum/revolution.h"
#include "solver/continuum/wavenumber_grid.h"

#include <string.h>

enum { MOST_ANGLES = 1024 };

/* Harmonics of a ring's kernel that have fallen by this many nepers are not heard. */
static const double inaudible = 14.0;

/* A ring as the microphone sees it: at the angle phi, the squared distance is mean - swing
 * cos(phi), and the ray's part along the normal is facing + turning cos(phi). */
typedef struct {
    double mean, swing, facing, turning;
    double middle, spread; /* of the distance */
    size_t harmonics, angles;
    WavenumberGrid grid;
} RingView;

/* The distance is kept above a quarter of the ring's width, as a strip's mean would be. */
static RingView view_of(const Revolution *self, const MeridianNode *node, Vec3 position,
                        double top_omega)
{
    const MeridianPoint *at = &node->point;
    const double out = hypot(position.x, position.y);
    const double rise = position.z - at->middle.z;
    const double r = at->middle.x;
    RingView view = {.mean = r * r + out * out + rise * rise + pow(0.25 * node->area / r, 2),
                     .swing = 2.0 * r * out,
                     .facing = at->normal.z * rise - at->normal.x * r,
                     .turning = at->normal.x * out};
    view.middle = 0.5 * (sqrt(view.mean + view.swing) + sqrt(view.mean - view.swing));
    view.spread = 0.5 * view.swing / view.middle;
    const double turns = top_omega / BS_SOUND_SPEED * view.spread;
    const double reach = fmin(turns + 4.0 * cbrt(turns) + 2.0 +
                                  inaudible / acosh(view.mean / fmax(view.swing, 1e-9 * view.mean)),
                              MOST_ANGLES);
    view.harmonics = (size_t)fmin(reach, (double)self->harmonic_count);
    view.angles = (size_t)(0.5 * (reach + (double)view.harmonics)) + 1;
    view.grid = bs_wavenumber_grid(top_omega, view.spread);
    return view;
}

/* Returns the kernel's real and imaginary parts at each wavenumber, for each harmonic in turn. */
static double *transform_ring(const RingView *view, double side, Arena *arena)
{
    const size_t rows = 2 * view->grid.count;
    double *kernel = BS_NEW(arena, double, rows * view->angles);
    double *cosines = BS_NEW(arena, double, view->harmonics * view->angles);
    double *harmonics = BS_NEW(arena, double, rows * view->harmonics);
    if (arena->failed) {
        return NULL;
    }
    for (size_t a = 0; a < view->angles; a++) {
        const double cosine = cos(M_PI * ((double)a + 0.5) / (double)view->angles);
        const double distance = sqrt(view->mean - view->swing * cosine);
        const double facing =
            side != 0.0 ? side : (view->facing + view->turning * cosine) / distance;
        const double complex turn =
            cexp(bs_complex(0.0, view->grid.step * (view->middle - distance)));
        double complex value =
            conj(turn) * BS_AIR_DENSITY * facing / (distance * (double)view->angles);
        for (size_t row = 0; row < rows; row += 2, value *= turn) {
            kernel[a * rows + row] = creal(value);
            kernel[a * rows + row + 1] = cimag(value);
        }
        double *column = cosines + a * view->harmonics;
        for (size_t n = 0; n < view->harmonics; n++) {
            column[n] = n == 0   ? 1.0
                        : n == 1 ? cosine
                                 : 2.0 * cosine * column[n - 1] - column[n - 2];
        }
    }
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, (int)rows, (int)view->harmonics,
                (int)view->angles, 1.0, kernel, (int)rows, cosines, (int)view->harmonics, 0.0,
                harmonics, (int)rows);
    return harmonics;
}

/* A pair's two modes are heard at the frequency of the unsplit one, which is kept with the first.
 */
static void add_ring(const Revolution *self, const MeridianNode *node, const RingView *view,
                     const double *harmonics, double complex *transfers)
{
    const SplinePoint *at = &node->point.basis;
    for (size_t n = 0; n < view->harmonics; n++) {
        const Harmonic *harmonic = &self->harmonics[n];
        for (const ModeProfile *profile = harmonic->profiles;
             profile < harmonic->profiles + harmonic->count; profile++) {
            const double height =
                bs_dot(node->point.normal, bs_shape_at(profile->shape, at->first, at->values));
            if (profile->modes[0] == BS_NONE || height == 0.0) {
                continue;
            }
            double weights[BS_DELAY_TAPS];
            const double *values =
                harmonics + 2 * (n * view->grid.count +
                                 bs_wavenumber_weights(view->grid, profile->omega, weights));
            double complex kernel = 0.0;
            for (size_t k = 0; k < BS_DELAY_TAPS; k++) {
                kernel += weights[k] * bs_complex(values[2 * k], values[2 * k + 1]);
            }
            const float lag = (float)(profile->omega / BS_SOUND_SPEED * view->middle);
            transfers[profile->modes[0]] +=
                node->area * height * kernel * bs_complex((double)cosf(lag), -(double)sinf(lag));
        }
    }
}

/* Shares each pair's sound between its two modes, and mixes them. The common delay is taken out
 * meanwhile, and put back at each mode's own frequency. */
static void share_pairs(const Revolution *self, Vec3 position, double complex *transfers)
{
    const Vec3 middle =
        bs_meridian_at(&self->shell.meridian, 0.5 * self->shell.meridian.length).middle;
    const double delay = bs_length(bs_sub(position, (Vec3){0.0, 0.0, middle.z})) / BS_SOUND_SPEED;
    for (size_t n = 0; n < self->harmonic_count; n++) {
        const Harmonic *harmonic = &self->harmonics[n];
        const double psi = (double)n * atan2(position.y, position.x) + harmonic->turn;
        for (size_t m = 0; m < harmonic->count; m++) {
            const ModeProfile *profile = &harmonic->profiles[m];
            const double complex pair =
                profile->modes[0] == BS_NONE
                    ? 0.0
                    : transfers[profile->modes[0]] * cexp(bs_complex(0.0, profile->omega * delay));
            for (size_t phase = 0; phase < 2; phase++) {
                if (profile->modes[phase] != BS_NONE) {
                    transfers[profile->modes[phase]] = pair * (phase ? sin(psi) : cos(psi));
                }
            }
        }
    }
    bs_mixing_apply(&self->mixing, (double *)transfers, 2);
    for (size_t m = 0; m < self->base.count; m++) {
        transfers[m] *= cexp(bs_complex(0.0, -self->base.omegas[m] * delay));
    }
}

/* Enough of Gauss's points for a mode's wave times that in the air, to a few parts in a thousand.
 */
static size_t rings_per_span(const Revolution *self)
{
    const Meridian *meridian = &self->shell.meridian;
    double longest = 0.0;
    for (size_t span = 0; span < meridian->span_count; span++) {
        longest = fmax(longest, meridian->breaks[span + 1] - meridian->breaks[span]);
    }
    const double phase = BS_WAVE_PER_SPAN + longest * self->base.top_omega / BS_SOUND_SPEED;
    return (size_t)fmax(3.0, fmin(ceil(1.0 + phase / 2.3), BS_SPLINE_ORDER));
}

bool bs_revolution_radiate(const SheetBasis *basis, Listener listener, double complex *transfers,
                           Error *error)
{
    const Revolution *self = (const Revolution *)basis;
    const size_t per_span = rings_per_span(self);
    Arena arena = {0};
    const MeridianNode *nodes = bs_meridian_nodes(&self->shell.meridian, per_span, &arena);
    bool ok = bs_arena_ok(&arena, error);
    memset(transfers, 0, basis->count * sizeof(*transfers));
    const size_t rings = self->harmonic_count > 0 ? per_span * self->shell.meridian.span_count : 0;
    for (size_t q = 0; ok && q < rings; q++) {
        Arena scratch = {0};
        const RingView view = view_of(self, &nodes[q], listener.position, basis->top_omega);
        const double *harmonics = transform_ring(&view, listener.side, &scratch);
        ok = bs_arena_ok(&scratch, error);
        if (ok) {
            add_ring(self, &nodes[q], &view, harmonics, transfers);
        }
        bs_arena_free(&scratch);
    }
    share_pairs(self, listener.position, transfers);
    bs_arena_free(&arena);
    return ok;
}
