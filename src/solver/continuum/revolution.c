#include "solver/continuum/revolution.h"

#include <stdlib.h>

static const SheetBasisMethods methods = {
    .sample = bs_revolution_sample,
    .sweep = bs_revolution_sweep,
    .radiate = bs_revolution_radiate,
    .expand = bs_revolution_expand,
};

/* A mode that is waiting for its index. */
typedef struct {
    double omega;
    size_t order;
    size_t *index;
    UnmixedMode mode;
} Unranked;

typedef struct {
    Arena arena;
    Unranked *modes;
    size_t count, capacity;
} Ranking;

static void enter(Ranking *ranking, double omega, size_t *index, UnmixedMode mode)
{
    if (ranking->count == ranking->capacity) {
        ranking->capacity = 2 * ranking->count + 256;
        ranking->modes = bs_arena_copy(&ranking->arena, ranking->modes, ranking->count,
                                       ranking->capacity - ranking->count, sizeof(Unranked));
    }
    if (!ranking->arena.failed) {
        ranking->modes[ranking->count] = (Unranked){omega, ranking->count, index, mode};
        ranking->count++;
    } else {
        ranking->count = ranking->capacity = 0;
    }
}

static int compare_modes(const void *left, const void *right)
{
    const Unranked *a = left;
    const Unranked *b = right;
    if (a->omega != b->omega) {
        return a->omega < b->omega ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

static bool twists(const Vec3 *shape, size_t count)
{
    double excess = 0.0;
    for (size_t k = 0; k < count; k++) {
        excess += 2.0 * shape[k].y * shape[k].y - bs_dot(shape[k], shape[k]);
    }
    return excess > 0.0;
}

static void keep_profiles(Revolution *self, size_t n, const ShellHarmonic *problem,
                          const BandModes *found, Ranking *ranking)
{
    const SolidShell *shell = &self->shell;
    const size_t splines = shell->meridian.spline.count;
    const ThicknessWave wave =
        n - 1 < BS_THICKNESS_WAVES ? self->base.continuum->waves[n - 1] : (ThicknessWave){0};
    Harmonic *harmonic = &self->harmonics[n];
    *harmonic = (Harmonic){.profiles = BS_NEW(&self->base.arena, ModeProfile, found->count),
                           .count = found->count,
                           .turn = wave.size > 0.0 ? 0.5 * wave.phase : 0.0};
    Vec3 *shapes = BS_NEW(&self->base.arena, Vec3, found->count * splines);
    const ThicknessWave *waves = self->base.continuum->waves;
    EnergyRoots *roots = BS_NEW(&ranking->arena, EnergyRoots, found->count);
    if (roots && waves[0].size > 0.0) {
        bs_shell_energy_roots(shell, n, problem, found, roots, &ranking->arena);
    }
    for (size_t m = 0; m < found->count && !self->base.arena.failed && !ranking->arena.failed;
         m++) {
        const double *vector = found->vectors + m * problem->pencil.size;
        Vec3 *shape = shapes + m * splines;
        for (size_t k = 0; k < problem->count; k++) {
            const double *middle = vector + k * shell->width;
            shape[problem->first + k] =
                bs_scale(1.0 / sqrt(bs_harmonic_norm(n)), (Vec3){middle[0], middle[1], middle[2]});
        }
        ModeProfile *profile = &harmonic->profiles[m];
        *profile = (ModeProfile){sqrt(fmax(found->values[m], 0.0)), shape, {BS_NONE, BS_NONE}};
        for (size_t phase = 0; phase < 2; phase++) {
            if (n > 0 || twists(shape, splines) == (phase == 1)) {
                const UnmixedMode mode = {profile->omega, n,
                                          harmonic->turn - 0.5 * M_PI * (double)phase, roots[m]};
                const double entry = bs_mixing_entry(waves, &mode, &mode);
                enter(ranking,
                      entry != 0.0 ? mode.omega * exp(0.5 * entry / (mode.omega * mode.omega))
                                   : mode.omega,
                      &profile->modes[phase], mode);
            }
        }
    }
}

/* How many half waves fit along the meridian. */
static size_t expected_modes(const Revolution *self)
{
    double phase = 0.0;
    for (size_t q = 0; q < self->shell.node_count; q++) {
        const MeridianNode *node = &self->shell.nodes[q];
        phase += node->area / node->point.middle.x *
                 bs_continuum_wavenumber(self->base.continuum, node->point.thickness,
                                         self->base.top_omega);
    }
    return (size_t)(phase / M_PI);
}

static bool solve_harmonic(Revolution *self, size_t n, Ranking *ranking, Error *error)
{
    Arena scratch = {0};
    ShellHarmonic problem;
    BandModes found;
    /* A tube has far fewer than a plate of its thickness would. */
    const size_t expected = n > 0 ? self->harmonics[n - 1].count : expected_modes(self) / 3;
    const bool ok = bs_shell_harmonic(&self->shell, n, &problem, &scratch, error) &&
                    bs_pencil_modes(&problem.pencil, problem.rigid, pow(self->base.top_omega, 2),
                                    expected, &found, &scratch, error);
    if (ok) {
        keep_profiles(self, n, &problem, &found, ranking);
    }
    bs_arena_free(&scratch);
    return ok && bs_arena_ok(&self->base.arena, error) && bs_arena_ok(&ranking->arena, error);
}

/* A curved wall may have no mode in one harmonic and some in the next, so the search goes on for as
 * long as a wave could travel round a flat one. Waves along a free rim go a little further. */
bool bs_revolution_solve(Revolution *self, BasisReach reach, Error *error)
{
    SheetBasis *base = &self->base;
    base->methods = &methods;
    if (!bs_shell_create(&self->shell, base->continuum, reach.resolved, &base->arena, error)) {
        return false;
    }
    const size_t least = 2 + (size_t)bs_shell_highest_harmonic(&self->shell, reach.ceiling);
    const size_t most = 2 * least + 8;
    self->harmonics = BS_NEW(&base->arena, Harmonic, most);
    Ranking ranking = {0};
    bool ok = bs_arena_ok(&base->arena, error);
    for (size_t n = 0; ok && n < most && (n < least || self->harmonic_count == n); n++) {
        ok = solve_harmonic(self, n, &ranking, error);
        self->harmonic_count = self->harmonics[n].count > 0 ? n + 1 : self->harmonic_count;
    }
    base->omegas = BS_NEW(&base->arena, double, ranking.count);
    UnmixedMode *unmixed = BS_NEW(&ranking.arena, UnmixedMode, ranking.count);
    ok = ok && bs_arena_ok(&base->arena, error) && bs_arena_ok(&ranking.arena, error);
    if (ok && ranking.count > 0) {
        qsort(ranking.modes, ranking.count, sizeof(Unranked), compare_modes);
        base->count = ranking.count;
    }
    for (size_t m = 0; m < base->count; m++) {
        base->omegas[m] = ranking.modes[m].omega;
        base->rigid_count += base->omegas[m] == 0.0;
        *ranking.modes[m].index = m;
        unmixed[m] = ranking.modes[m].mode;
    }
    const ThicknessWave *waves = base->continuum->waves;
    ok =
        ok && (waves[0].size == 0.0 || bs_mixing_create(&self->mixing, waves, unmixed, base->omegas,
                                                        base->count, &base->arena, error));
    bs_arena_free(&ranking.arena);
    return ok;
}
