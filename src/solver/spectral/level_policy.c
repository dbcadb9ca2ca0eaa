#include "solver/spectral/level_policy.h"

#include "solver/engine/probe_gain.h"

enum { WINDOW_SAMPLES = 12 };

/* These limits hold for a mode or a band that is all that a pickup hears. docs/validation.md
 * compares the sound that they give with that of the top level alone. */
static const double audible_shift = 8.7e-4;    /* 1.5 cents */
static const double audible_transfer = 0.25;   /* of what the band's damping takes */
static const double audible_feeding = 0.15;    /* the same, for a faint band that others feed */
static const double audible_distortion = 1e-3; /* of the power */
/* The least shares of a pickup's power at which a mode's pitch is judged, and the energy that a
 * band loses or gains. Fainter measurements are mostly of the motion that follows other modes. */
static const double least_pitch_share = 3e-3;
static const double least_losing_share = 0.03;
static const double least_gaining_share = 1e-3;
/* Under this share a band need only be driven. Over it, its own modes feed each other. */
static const double least_coupled_share = 4e-3;
/* Where more modes than this share a pickup's power, counted by the entropy of their shares, it
 * hears a noise. The limits on pitch and distortion then
 * widen in proportion. */
static const double most_distinct = 8.0;
/* Above this frequency, rad/s, a share counts for less and less. */
static const double hearing_corner = 2.0 * M_PI * 14000.0;
/* The force comes from the modes that hold all but this share of the energy. */
static const double spare_share = 0.1;
/* Bands also lend each other energy and take it back, so a transfer is averaged over windows, each
 * of which counts this much less than the next. */
static const double window_memory = 0.7;
/* A band swells if it gains this share of its energy in a window. */
static const double swelling = 0.5;
/* The growth in the highest band's energy that brings the next level in. */
static const double filling = 3.0;

/* Seconds in which a level is faded in, as a band fills and as the sound dies. */
static const double rising_fade = 5e-3;
static const double falling_fade = 0.015;

LevelPolicy bs_level_policy_create(Kicks *kicks, const SheetPickups *pickups, double duration,
                                   Arena *arena)
{
    return (LevelPolicy){.kicks = kicks,
                         .pickups = pickups,
                         .duration = duration,
                         .modes = BS_NEW(arena, ModeSums, kicks->bank->capacity)};
}

void bs_level_policy_reset(LevelPolicy *policy)
{
    policy->samples = 0;
    policy->last_verdict = BS_NONE;
}

bool bs_level_policy_excite(LevelPolicy *policy, double energy, Error *error)
{
    if (policy->kicks->level == 0 || energy <= policy->trusted_energy) {
        return true;
    }
    bs_level_policy_reset(policy);
    return bs_kicks_choose(policy->kicks, 0, policy->trusted_energy > 0.0 ? BS_SUDDEN_FADE : 0.0,
                           error);
}

/* A mode well above what drives it follows the force, at x = -g, and rings about that place. This
 * is twice the potential energy of that ringing. */
static double own_swing(const Kicks *kicks, size_t m)
{
    const KickedModes *modes = &kicks->modes;
    const double swing = (double)modes->x[m] + (double)modes->gradient[m];
    return (1.0 - bs_kicks_gains(kicks, kicks->period)->share[m]) * swing * swing;
}

static bool is_kicked(const Kicks *kicks, size_t m)
{
    return m < kicks->modes.count && kicks->modes.impulse[m] != 0.0;
}

/* Radians between kicks. */
static double turn_of(const Kicks *kicks, size_t m)
{
    return kicks->bank->omegas[m] * (double)kicks->period * kicks->bank->modes.dt;
}

/* The energy that it will have besides, after the kick. */
static double following_energy(const Kicks *kicks, size_t m)
{
    if (!is_kicked(kicks, m)) {
        return 0.0;
    }
    const double velocity = kicks->bank->modes.velocity[m];
    const double impulse = kicks->modes.impulse[m];
    const double own =
        velocity + 0.5 * impulse - (impulse - kicks->earlier[0][m]) / pow(turn_of(kicks, m), 2);
    return bs_oscillators_energy_of(kicks->bank, m, m + 1) + impulse * (velocity + 0.5 * impulse) -
           0.5 * (own * own + own_swing(kicks, m));
}

static size_t band_start(const Kicks *kicks, size_t band)
{
    return band + 1 < kicks->level_count ? kicks->ends[band + 1]
                                         : kicks->plan->parts[kicks->part].basis->rigid_count;
}

/* That is coupled or driven. */
static size_t highest_band(const Kicks *kicks)
{
    return kicks->level - (kicks->level > 0);
}

static size_t mode_end(const Kicks *kicks)
{
    return kicks->plan->parts[kicks->part].basis->count;
}

/* The mean over the window. */
static double energy_in(const LevelPolicy *policy, size_t first, size_t end)
{
    double sum = 0.0;
    for (size_t m = first; m < end; m++) {
        sum += policy->modes[m].energy;
    }
    return sum / (double)policy->samples;
}

static void start_window(LevelPolicy *policy)
{
    Kicks *kicks = policy->kicks;
    for (size_t m = 0; m < kicks->bank->capacity; m++) {
        policy->modes[m] = (ModeSums){.following = following_energy(kicks, m)};
        kicks->modes.work[m] = 0.0;
        kicks->modes.virial[m] = 0.0F;
    }
    policy->first_kick = kicks->kick_count;
    policy->start = kicks->seconds;
    policy->peak_energy = 0.0;
}

static void add_forces(const Kicks *kicks, size_t m, ModeSums *sums)
{
    const double gradient = (double)kicks->modes.gradient[m];
    const double turn = turn_of(kicks, m);
    const double rise = kicks->modes.impulse[m] - kicks->earlier[0][m];
    const double rate = rise / (turn * turn);
    const double change =
        (rise - kicks->earlier[0][m] + kicks->earlier[1][m]) / (turn * turn * turn);
    sums->gradient += gradient;
    sums->forces[0] += gradient * gradient;
    sums->forces[1] += rate * rate;
    sums->forces[2] += change * change;
}

/* Returns the energy in the level's highest band. */
static double add_sample(LevelPolicy *policy)
{
    const Kicks *kicks = policy->kicks;
    const size_t top = band_start(kicks, kicks->level);
    double total = 0.0;
    double highest = 0.0;
    for (size_t m = band_start(kicks, kicks->level_count), end = mode_end(kicks);
         m < end && m < kicks->bank->modes.count; m++) {
        const double whole = bs_oscillators_energy_of(kicks->bank, m, m + 1);
        double swing = whole;
        if (is_kicked(kicks, m)) {
            swing = own_swing(kicks, m);
            add_forces(kicks, m, &policy->modes[m]);
        }
        policy->modes[m].energy += whole;
        policy->modes[m].swing += swing;
        total += whole;
        highest += m >= top && m < kicks->ends[kicks->level] ? fmin(whole, swing) : 0.0;
    }
    policy->peak_energy = fmax(policy->peak_energy, total);
    policy->samples++;
    return highest;
}

/* The sum of the squares of a mode's forced motion, or of its first or second derivative over a
 * power of omega. A force under the mode's frequency moves it by g, and no force gives it more
 * acceleration than omega g. */
static double forced_motion(const LevelPolicy *policy, size_t m, int derivative)
{
    const ModeSums *sums = &policy->modes[m];
    const double variance =
        sums->forces[0] - sums->gradient * sums->gradient / (double)policy->samples;
    const double response = fmin(1.0, pow(variance / sums->forces[1], 2 - derivative));
    return variance > 0.0 ? response * fmin(variance, sums->forces[derivative]) : 0.0;
}

/* How many times its limit the worst effect is, and the highest level that any needs. */
typedef struct {
    double excess;
    size_t level;
    double crowding; /* the least at any pickup: its modes over `most_distinct`, and at least 1 */
    bool swells;
} Verdict;

static void consider(Verdict *verdict, double excess, size_t level)
{
    verdict->excess = fmax(verdict->excess, excess);
    verdict->level = excess > 1.0 && level < verdict->level ? level : verdict->level;
}

/* A mode's pitch is right only if it is well under the top of the level. */
static size_t level_above(const Kicks *kicks, size_t mode)
{
    size_t level = 0;
    while (level + 2 < kicks->level_count && mode < kicks->ends[level + 2]) {
        level++;
    }
    return level + (level + 2 == kicks->level_count && 2 * mode < kicks->ends[level + 1]);
}

/* A mode's power at a pickup, for each joule of it. */
static double loudness(const SheetProbe *own, size_t m, double omega)
{
    const double height = pow(omega / hearing_corner, 2);
    return own->gains[m] * pow(bs_probe_gain(own->probe, omega) / omega, 2) /
           (1.0 + height * height * height * height);
}

/* Raises the modes' shares to those at one pickup, and judges its distortion. */
static void listen_to(LevelPolicy *policy, const SheetProbe *own, Verdict *verdict)
{
    const Kicks *kicks = policy->kicks;
    ModeSums *const first = policy->modes + band_start(kicks, kicks->level_count);
    const ModeSums *const end = policy->modes + mode_end(kicks);
    double power = 0.0;
    for (ModeSums *sums = first; sums < end; sums++) {
        const size_t m = (size_t)(sums - policy->modes);
        sums->power = loudness(own, m, kicks->bank->omegas[m]) * sums->energy;
        power += sums->power;
    }
    if (!(power > 0.0)) {
        return;
    }
    double entropy = 0.0;
    for (ModeSums *sums = first; sums < end; sums++) {
        const double share = sums->power / power;
        sums->share = fmax(sums->share, share);
        entropy -= share > 1e-6 ? share * log(share) : 0.0;
    }
    const double crowding = fmax(1.0, exp(entropy) / most_distinct);
    verdict->crowding = fmin(verdict->crowding, crowding);
    double distortion = 0.0;
    for (size_t band = kicks->level; band < kicks->level_count; band++) {
        for (size_t m = band_start(kicks, band); m < kicks->ends[band]; m++) {
            const ModeSums *sums = &policy->modes[m];
            distortion += sums->energy > 0.0 ? sums->power / sums->energy *
                                                   forced_motion(policy, m, own->probe->derivative)
                                             : 0.0;
        }
        consider(verdict, distortion / (audible_distortion * crowding * power), band);
    }
}

/* The mean of g (x + g) over twice the energy is the shift. Forced motion adds to it too, and a
 * generous estimate of that is taken off. */
static void judge_pitch(const LevelPolicy *policy, Verdict *verdict)
{
    const Kicks *kicks = policy->kicks;
    const double per_kick =
        (double)policy->samples / (double)(kicks->kick_count - policy->first_kick);
    for (size_t m = 0; m < kicks->ends[kicks->level]; m++) {
        const ModeSums *sums = &policy->modes[m];
        if (sums->share > least_pitch_share) {
            const double forced = fmin(sums->forces[0], sums->forces[1]);
            const double shift = (per_kick * fabs((double)kicks->modes.virial[m]) - 3.0 * forced) /
                                 (2.0 * sums->energy);
            consider(verdict, shift * sqrt(sqrt(sums->share)) / (audible_shift * verdict->crowding),
                     level_above(kicks, m));
        }
    }
}

/* Where nothing is damped, a transfer matters by what it adds up to before the render ends. A faint
 * band at the top of a cymbal's sound lives on what it is fed, and a band that swells will soon
 * fill those above it. */
static void judge_transfer(LevelPolicy *policy, const double *transfers, double time,
                           Verdict *verdict)
{
    const Kicks *kicks = policy->kicks;
    const double least_rate = 1.0 / fmax(policy->duration - time, 0.1);
    const double seconds = (kicks->seconds - policy->start) / (double)policy->samples;
    for (size_t band = highest_band(kicks); band < kicks->level_count; band++) {
        const size_t first = band_start(kicks, band);
        double *transfer = &policy->transfers[band];
        double loss = 0.0;
        double share = 0.0;
        for (size_t m = first; m < kicks->ends[band]; m++) {
            loss +=
                policy->modes[m].energy * fmax(2.0 * kicks->bank->rates[m], least_rate) * seconds;
            share += policy->modes[m].share;
        }
        const double ratio = loss > 0.0 ? fmax(-2.0, fmin(transfers[band] / loss, 2.0)) : 0.0;
        *transfer =
            ratio + (policy->last_verdict == BS_NONE ? 0.0 : window_memory * (*transfer - ratio));
        if (share > (*transfer > 0.0 ? least_gaining_share : least_losing_share)) {
            const bool swells =
                transfers[band] > swelling * energy_in(policy, first, kicks->ends[band]);
            const size_t level = swells ? (band > 2 ? band - 2 : 0)
                                 : share < least_coupled_share && band + 1 < kicks->level_count
                                     ? band + 1
                                     : band;
            verdict->swells = verdict->swells || swells;
            consider(verdict,
                     share < least_losing_share
                         ? *transfer / audible_feeding
                         : fabs(*transfer) * pow(fmin(share, 1.0), 0.125) / audible_transfer,
                     level);
        }
    }
}

static size_t level_of_energy(const LevelPolicy *policy)
{
    size_t m = mode_end(policy->kicks);
    double spare = spare_share * energy_in(policy, 0, m) * (double)policy->samples;
    while (m > 0 && spare >= policy->modes[m - 1].energy) {
        spare -= policy->modes[--m].energy;
    }
    return level_above(policy->kicks, m);
}

/* Finds what the force has given each band in this window, and settles each mode's own energy. */
static void close_sums(LevelPolicy *policy, double *transfers)
{
    const Kicks *kicks = policy->kicks;
    for (size_t band = highest_band(kicks); band < kicks->level_count; band++) {
        for (size_t m = band_start(kicks, band); m < kicks->ends[band]; m++) {
            ModeSums *sums = &policy->modes[m];
            transfers[band] += kicks->modes.work[m];
            if (sums->swing < 0.5 * sums->energy) {
                transfers[band] += sums->following - following_energy(kicks, m);
                sums->energy = sums->swing;
            }
        }
    }
}

/* Without a pickup of its own, a part is heard through others, and each mode counts by its energy.
 */
static Verdict judge(LevelPolicy *policy, double time)
{
    const Kicks *kicks = policy->kicks;
    double transfers[BS_MAX_COUPLINGS] = {0};
    close_sums(policy, transfers);
    const double total = energy_in(policy, 0, mode_end(kicks)) * (double)policy->samples;
    Verdict verdict = {.level = kicks->level_count, .crowding = HUGE_VAL};
    for (size_t p = 0; p < policy->pickups->count; p++) {
        listen_to(policy, &policy->pickups->probes[p], &verdict);
    }
    for (size_t m = 0; policy->pickups->count == 0 && total > 0.0 && m < mode_end(kicks); m++) {
        policy->modes[m].share = policy->modes[m].energy / total;
        verdict.crowding = 1.0;
    }
    judge_pitch(policy, &verdict);
    judge_transfer(policy, transfers, time, &verdict);
    return verdict;
}

/* The level rises at once. It falls only as far as two windows in a row allow, and not while a band
 * swells, unless the first window finds nothing at all. */
static size_t next_level(LevelPolicy *policy, Verdict verdict)
{
    const Kicks *kicks = policy->kicks;
    const bool first = policy->last_verdict == BS_NONE;
    const size_t source =
        verdict.level < kicks->level_count ? level_of_energy(policy) : verdict.level;
    const size_t last =
        first ? (verdict.excess < 1.0 ? kicks->level_count : kicks->level) : policy->last_verdict;
    policy->last_verdict = source < verdict.level ? source : verdict.level;
    const size_t allowed = last < policy->last_verdict ? last : policy->last_verdict;
    const bool holds = allowed < kicks->level || (verdict.swells && verdict.excess > 1.0);
    return verdict.level < kicks->level ? verdict.level : holds ? kicks->level : allowed;
}

static bool end_window(LevelPolicy *policy, double time, Error *error)
{
    Kicks *kicks = policy->kicks;
    const Verdict verdict = judge(policy, time);
    const size_t level = next_level(policy, verdict);
    const bool linear = level == kicks->level_count;
    const bool changes = level != kicks->level;
    if (changes) {
        policy->trusted_energy =
            policy->peak_energy * (linear ? fmin(16.0, fmax(1.5, 0.7 / verdict.excess)) : 1.5);
        policy->top_band =
            linear ? 0.0
                   : fmax(energy_in(policy, band_start(kicks, level), kicks->ends[level]),
                          1e-7 * policy->peak_energy);
    }
    policy->samples = 0;
    return !changes ||
           bs_kicks_choose(kicks, level, level < kicks->level ? rising_fade : falling_fade, error);
}

bool bs_level_policy_sample(LevelPolicy *policy, double time, Error *error)
{
    Kicks *kicks = policy->kicks;
    if (kicks->plan->options.insists || kicks->period == 0 || kicks->level == kicks->level_count ||
        kicks->weights[kicks->level] < 1.0) {
        return true;
    }
    if (policy->samples == 0) {
        start_window(policy);
    }
    const double highest = add_sample(policy);
    if (kicks->level > 0 && highest > filling * policy->top_band) {
        const size_t level = kicks->level - 1;
        policy->top_band = fmax(
            bs_oscillators_energy_of(kicks->bank, band_start(kicks, level), kicks->ends[level]),
            0.03 * highest);
        policy->samples = 0;
        return bs_kicks_choose(kicks, level, rising_fade, error);
    }
    return policy->samples < WINDOW_SAMPLES || end_window(policy, time, error);
}
