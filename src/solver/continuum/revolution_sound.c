/* The Rayleigh integral of each mode of a surface of revolution. Seen from a microphone, each ring
 * is even about the microphone's meridian, so one cosine transform gives all of its harmonics. */
#include "acoustics/optics.h"
#include "base/lapack.h"
#include "solver/continuum/revolution.h"
#include "solver/continuum/wavenumber_grid.h"

#include <string.h>

enum { MOST_ANGLES = 1024 };

/* Harmonics of a ring's kernel that have fallen by this many nepers are not heard. */
static const double inaudible = 14.0;

typedef struct {
    const Revolution *self;
    Listener listener; /* complete */
    bool retuned;      /* whether its frequencies are not the basis's own */
    double low_omega, top_omega;
} RingHearing;

/* A ring as the microphone sees it: at the angle phi, the squared distance is mean - swing
 * cos(phi), and the ray's part along the normal is facing + turning cos(phi). */
typedef struct {
    double mean, swing, facing, turning;
    double middle, spread; /* of the distance */
    size_t harmonics, angles;
    WavenumberGrid grid;
    RimBearing rim; /* with optics */
    size_t first;   /* of the wavenumbers that are needed */
} RingView;

/* The nearer rim along the meridian, by the sum of their distances to the power -4. Across a pole
 * the one rim is met again. A small hole matters only close by. */
static RimBearing bearing_of(const Meridian *meridian, const MeridianNode *node)
{
    double sum = 0.0;
    double slope = 0.0;
    for (size_t end = 0; end < 2; end++) {
        const double rim = meridian->profile.points[end ? meridian->profile.count - 1 : 0].r;
        const double along = end ? meridian->length - node->s : node->s;
        const double inset = rim > 0.0 ? along * fmax(1.0, 0.5 + 0.5 * node->point.middle.x / rim)
                                       : along + meridian->length;
        sum += pow(inset, -4);
        slope += (end ? 1.0 : -1.0) * pow(inset, -5);
    }
    const double inset = pow(sum, -0.25);
    return (RimBearing){inset, bs_scale(slope * inset / sum, node->point.tangent)};
}

/* The distance is kept above a quarter of the ring's width, as a strip's mean would be. */
static RingView view_of(const RingHearing *hearing, const MeridianNode *node)
{
    const Vec3 position = hearing->listener.position;
    const double top_omega = hearing->top_omega;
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
    double detour = 0.0;
    if (hearing->listener.optics) {
        view.rim = bearing_of(&hearing->self->shell.meridian, node);
        detour = bs_optics_longest_detour(hearing->listener.optics, view.rim.inset);
    }
    const double turns = top_omega / BS_SOUND_SPEED * (view.spread + 0.3 * detour);
    const double reach = fmin(turns + 4.0 * cbrt(turns) + 2.0 +
                                  inaudible / acosh(view.mean / fmax(view.swing, 1e-9 * view.mean)),
                              MOST_ANGLES);
    view.harmonics = (size_t)fmin(reach, (double)hearing->self->harmonic_count);
    view.angles = (size_t)(0.5 * (reach + (double)view.harmonics)) + 1;
    view.grid = hearing->listener.optics ? bs_optics_grid(top_omega, view.spread + detour)
                                         : bs_wavenumber_grid(top_omega, view.spread);
    view.first = (size_t)(hearing->low_omega / BS_SOUND_SPEED / view.grid.step);
    return view;
}

static double cosine_of(const RingView *view, size_t angle)
{
    return cos(M_PI * ((double)angle + 0.5) / (double)view->angles);
}

static void weigh_ring(const RingHearing *hearing, const MeridianNode *node, const RingView *view,
                       double complex *kernel, Arena *arena)
{
    const Vec3 position = hearing->listener.position;
    const Vec3 microphone = {hypot(position.x, position.y), 0.0, position.z};
    const double start = ((double)view->first - 1.0) * view->grid.step;
    OpticsSweep *rims = BS_NEW(arena, OpticsSweep, view->angles);
    for (size_t a = 0; rims && a < view->angles; a++) {
        const Vec3 ray =
            bs_sub(bs_profile_turn(microphone, acos(cosine_of(view, a))), node->point.middle);
        const OpticsPlace place = bs_optics_place(ray, node->point.normal, view->rim);
        rims[a] = bs_optics_sweep(place, start, view->grid.step);
    }
    OpticsBand band = {.optics = hearing->listener.optics};
    for (size_t i = view->first; rims && i < view->grid.count; i++) {
        const bool moved = bs_optics_follow(&band, ((double)i - 1.0) * view->grid.step);
        for (size_t a = 0; a < view->angles; a++) {
            OpticsSweep *rim = &rims[a];
            rim->weight = moved ? bs_optics_weight(&band, rim->place) : rim->weight;
            kernel[a * view->grid.count + i] *=
                rim->weight.direct + rim->weight.diffracted * rim->lag;
            rim->lag *= rim->turn;
        }
    }
}

/* Returns the kernel's real and imaginary parts at each wavenumber, for each harmonic in turn. */
static double *transform_ring(const RingHearing *hearing, const MeridianNode *node,
                              const RingView *view, Arena *arena)
{
    const double side = hearing->listener.optics ? 1.0 : hearing->listener.side;
    const size_t rows = 2 * view->grid.count;
    double *kernel = BS_NEW(arena, double, rows * view->angles);
    double *cosines = BS_NEW(arena, double, view->harmonics * view->angles);
    double *harmonics = BS_NEW(arena, double, rows * view->harmonics);
    if (arena->failed) {
        return NULL;
    }
    for (size_t a = 0; a < view->angles; a++) {
        const double cosine = cosine_of(view, a);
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
    if (hearing->listener.optics) {
        weigh_ring(hearing, node, view, (double complex *)kernel, arena);
    }
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, (int)rows, (int)view->harmonics,
                (int)view->angles, 1.0, kernel, (int)rows, cosines, (int)view->harmonics, 0.0,
                harmonics, (int)rows);
    return harmonics;
}

static bool is_heard(const RingHearing *hearing, const ModeProfile *profile)
{
    return profile->modes[0] >= hearing->listener.first &&
           profile->modes[0] < hearing->listener.end;
}

/* A pair's two modes are heard at one frequency: the unsplit one's, or the listener's for the
 * first. */
static double omega_of(const RingHearing *hearing, const ModeProfile *profile)
{
    return hearing->retuned ? hearing->listener.omegas[profile->modes[0]] : profile->omega;
}

/* A pair's sound is kept with its first mode. */
static void add_ring(const RingHearing *hearing, const MeridianNode *node, const RingView *view,
                     const double *harmonics, double complex *transfers)
{
    const SplinePoint *at = &node->point.basis;
    for (size_t n = 0; n < view->harmonics; n++) {
        const Harmonic *harmonic = &hearing->self->harmonics[n];
        for (const ModeProfile *profile = harmonic->profiles;
             profile < harmonic->profiles + harmonic->count; profile++) {
            const double height =
                is_heard(hearing, profile)
                    ? bs_dot(node->point.normal, bs_shape_at(profile->shape, at->first, at->values))
                    : 0.0;
            if (height == 0.0) {
                continue;
            }
            const double omega = omega_of(hearing, profile);
            double weights[BS_DELAY_TAPS];
            const double *values =
                harmonics +
                2 * (n * view->grid.count + bs_wavenumber_weights(view->grid, omega, weights));
            double complex kernel = 0.0;
            for (size_t k = 0; k < BS_DELAY_TAPS; k++) {
                kernel += weights[k] * bs_complex(values[2 * k], values[2 * k + 1]);
            }
            const float lag = (float)(omega / BS_SOUND_SPEED * view->middle);
            transfers[profile->modes[0]] +=
                node->area * height * kernel * bs_complex((double)cosf(lag), -(double)sinf(lag));
        }
    }
}

/* Shares each pair's sound between its two modes, and mixes them. The common delay is taken out
 * meanwhile, and put back at each mode's own frequency. */
static void share_pairs(const RingHearing *hearing, double complex *transfers)
{
    const Revolution *self = hearing->self;
    const Vec3 position = hearing->listener.position;
    const Vec3 middle =
        bs_meridian_at(&self->shell.meridian, 0.5 * self->shell.meridian.length).middle;
    const double delay = bs_length(bs_sub(position, (Vec3){0.0, 0.0, middle.z})) / BS_SOUND_SPEED;
    for (size_t n = 0; n < self->harmonic_count; n++) {
        const Harmonic *harmonic = &self->harmonics[n];
        const double psi = (double)n * atan2(position.y, position.x) + harmonic->turn;
        for (size_t m = 0; m < harmonic->count; m++) {
            const ModeProfile *profile = &harmonic->profiles[m];
            const double complex pair =
                !is_heard(hearing, profile)
                    ? 0.0
                    : transfers[profile->modes[0]] *
                          cexp(bs_complex(0.0, omega_of(hearing, profile) * delay));
            for (size_t phase = 0; phase < 2; phase++) {
                if (profile->modes[phase] != BS_NONE) {
                    transfers[profile->modes[phase]] = pair * (phase ? sin(psi) : cos(psi));
                }
            }
        }
    }
    bs_mixing_apply(&self->mixing, (double *)transfers, 2);
    for (size_t m = 0; m < self->base.count; m++) {
        transfers[m] *= cexp(bs_complex(0.0, -hearing->listener.omegas[m] * delay));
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
    RingHearing hearing = {.self = self, .retuned = listener.omegas != NULL};
    hearing.listener = bs_listener_complete(basis, listener, &hearing.top_omega);
    hearing.low_omega = hearing.retuned ? hearing.top_omega : 0.0;
    for (size_t m = hearing.listener.first; m < hearing.listener.end; m++) {
        hearing.low_omega = fmin(hearing.low_omega, hearing.listener.omegas[m]);
    }
    const size_t per_span = rings_per_span(self);
    Arena arena = {0};
    const MeridianNode *nodes = bs_meridian_nodes(&self->shell.meridian, per_span, &arena);
    bool ok = bs_arena_ok(&arena, error);
    memset(transfers, 0, basis->count * sizeof(*transfers));
    const size_t rings = self->harmonic_count > 0 ? per_span * self->shell.meridian.span_count : 0;
    for (size_t q = 0; ok && q < rings; q++) {
        Arena scratch = {0};
        const RingView view = view_of(&hearing, &nodes[q]);
        const double *harmonics = transform_ring(&hearing, &nodes[q], &view, &scratch);
        ok = bs_arena_ok(&scratch, error);
        if (ok) {
            add_ring(&hearing, &nodes[q], &view, harmonics, transfers);
        }
        bs_arena_free(&scratch);
    }
    share_pairs(&hearing, transfers);
    bs_arena_free(&arena);
    return ok;
}
