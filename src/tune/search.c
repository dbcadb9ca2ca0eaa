#include "tune/search.h"

#include "base/lapack.h"
#include "base/note.h"

enum { MAX_TRIALS = 40, DIGITS = 6 };

static const double per_cent = M_LN2 / 1200.0;
/* No material is tuned to a stretch beyond this, where the model means nothing. */
static const double max_stretch = 0.25;
/* The longest stride in the logarithm of the lever, so that a held mesh stays of some use. */
static const double max_stride = 1.5;
static const double partial_cents = 0.5;

typedef struct {
    const Bench *bench;
    size_t index;
    double low, high; /* of the lever */
    double slope;     /* of the logarithm of the pitch in that of the lever */
} Slide;

/* Moves by `stride` in the logarithm, within the range, and learns the slope. */
static bool slide_by(Slide *slide, double stride, Setting *setting, Error *error)
{
    const double from = setting->value;
    const double from_hz = setting->hz[slide->index];
    setting->value =
        bs_round_digits(fmax(slide->low, fmin(slide->high, from * exp(stride))), DIGITS);
    if (setting->value == from) {
        return true;
    }
    if (!bs_bench_try(slide->bench, setting, error)) {
        return false;
    }
    const double moved = log(setting->value / from);
    if (fabs(moved) > 1e-4) {
        slide->slope = log(setting->hz[slide->index] / from_hz) / moved;
    }
    return true;
}

/* The pitch at one end of the range, or as near to it as the body can still be built and rings. */
static double pitch_at_end(Slide *slide, double direction, Setting setting)
{
    double hz = setting.hz[slide->index];
    Error ignored;
    for (double before = NAN; setting.value != before;) {
        before = setting.value;
        if (!slide_by(slide, 3.0 * direction, &setting, &ignored)) {
            break;
        }
        hz = setting.hz[slide->index];
    }
    return hz;
}

static bool refuse_note(Slide *slide, double note, double ratio, const Setting *setting,
                        Error *error)
{
    const double ends[2] = {pitch_at_end(slide, -1.0, *setting) / ratio,
                            pitch_at_end(slide, 1.0, *setting) / ratio};
    const double here = setting->hz[slide->index] / ratio;
    const double hz[3] = {note, fmin(here, fmin(ends[0], ends[1])),
                          fmax(here, fmax(ends[0], ends[1]))};
    char names[3][8];
    for (size_t i = 0; i < 3; i++) {
        double cents = 0.0;
        bs_note_nearest(hz[i], names[i], &cents);
    }
    return BS_FAIL(
        error, BS_BAD_INPUT,
        "instrument.tune is %.6g Hz (%s), which %s cannot reach; the reachable range is "
        "%.4g Hz (%s) to %.4g Hz (%s), so choose a note in it or change another dimension",
        note, names[0], slide->bench->lever.name, hz[1], names[1], hz[2], names[2]);
}

/* The secant method on logarithms, where pitch is nearly a power of any dimension. */
bool bs_search_pitch(const Bench *bench, size_t index, double note, double ratio, double cents,
                     Setting *setting, Error *error)
{
    const Lever *lever = &bench->lever;
    const bool pulls =
        lever->key && (lever->key->unit == BS_NEWTON || lever->key->unit == BS_NEWTON_PER_METRE);
    Slide slide = {bench, index, lever->low, lever->high,
                   !lever->key ? -1.0
                   : pulls     ? 0.5
                               : (double)NAN};
    if (pulls) {
        slide.high = fmin(slide.high, setting->value * max_stretch / setting->rest_stretch);
    }
    for (int trial = 0; trial < MAX_TRIALS; trial++) {
        const double lacking = log(note * ratio / setting->hz[index]);
        if (fabs(lacking) <= cents * per_cent && setting->value <= slide.high * 1.00001) {
            return true;
        }
        const double before = setting->value;
        const double probe = before * 1.02 < slide.high ? 0.02 : -0.02;
        const double stride = isnan(slide.slope) ? probe : lacking / slide.slope;
        const double limit = lever->key && !pulls ? max_stride : 8.0;
        Setting moved = *setting;
        if (!slide_by(&slide, fmax(-limit, fmin(limit, stride)), &moved, error)) {
            return error->status == BS_BAD_INPUT &&
                   refuse_note(&slide, note, ratio, setting, error);
        }
        *setting = moved;
        if (setting->value == before) {
            break;
        }
    }
    return refuse_note(&slide, note, ratio, setting, error);
}

/* The ratios' errors as logarithms; returns the sum of their squares. */
static double misses(const Setting *setting, const double *ratios, size_t count, double *errors)
{
    double sum = 0.0;
    for (size_t p = 0; p < count; p++) {
        errors[p] = log(setting->hz[p + 1] / setting->hz[0] / ratios[p]);
        sum += errors[p] * errors[p];
    }
    return sum;
}

typedef struct {
    const Bench *bench;
    const double *ratios;
    size_t count;
    double errors[BS_MAX_KNOBS];
    double slopes[BS_MAX_KNOBS][BS_MAX_KNOBS]; /* of each error in each knob */
} Shaping;

static bool measure_slopes(Shaping *shaping, const Setting *setting, Error *error)
{
    const double nudge = -0.01;
    for (size_t k = 0; k < BS_MAX_KNOBS; k++) {
        Setting nudged = *setting;
        nudged.knobs[k] += nudge;
        if (!bs_bench_try(shaping->bench, &nudged, error)) {
            return false;
        }
        double errors[BS_MAX_KNOBS];
        misses(&nudged, shaping->ratios, shaping->count, errors);
        for (size_t p = 0; p < shaping->count; p++) {
            shaping->slopes[p][k] = (errors[p] - shaping->errors[p]) / nudge;
        }
    }
    return true;
}

/* The Levenberg-Marquardt step, which with knobs to spare is also the shortest. */
static void turn_knobs(const Shaping *shaping, double restraint, Setting *setting)
{
    double matrix[BS_MAX_KNOBS][BS_MAX_KNOBS] = {{0}};
    double step[BS_MAX_KNOBS] = {0};
    for (size_t a = 0; a < BS_MAX_KNOBS; a++) {
        matrix[a][a] = restraint;
        for (size_t p = 0; p < shaping->count; p++) {
            step[a] -= shaping->slopes[p][a] * shaping->errors[p];
            for (size_t b = 0; b < BS_MAX_KNOBS; b++) {
                matrix[a][b] += shaping->slopes[p][a] * shaping->slopes[p][b];
            }
        }
    }
    const int order = BS_MAX_KNOBS;
    const int one = 1;
    int info = 0;
    dposv_("U", &order, &one, &matrix[0][0], &order, step, &order, &info, 1);
    const Shaper *shaper = shaping->bench->request->instrument->tuner.shaper;
    for (size_t k = 0; k < BS_MAX_KNOBS; k++) {
        setting->knobs[k] =
            fmax(shaper->low[k], fmin(shaper->high[k], setting->knobs[k] + step[k]));
    }
}

static bool refuse_partials(const Shaping *shaping, const Setting *setting, Error *error)
{
    char nearest[100] = "1";
    for (size_t p = 0; p < shaping->count; p++) {
        snprintf(nearest + strlen(nearest), sizeof(nearest) - strlen(nearest), ", %.3g",
                 setting->hz[p + 1] / setting->hz[0]);
    }
    return BS_FAIL(
        error, BS_BAD_INPUT,
        "instrument.tune.partials cannot be reached by shaping the %s; the nearest found is [%s]",
        shaping->bench->request->instrument->tuner.shaper->key, nearest);
}

bool bs_search_partials(const Bench *bench, const double *ratios, size_t count, Setting *setting,
                        Error *error)
{
    Shaping shaping = {.bench = bench, .ratios = ratios, .count = count};
    double restraint = 1e-4;
    bool fresh = false; /* whether the slopes were measured at this setting */
    bool known = false;
    for (int trial = 0; trial < MAX_TRIALS && restraint < 1.0; trial++) {
        const double miss = misses(setting, ratios, count, shaping.errors);
        if (sqrt(miss) <= partial_cents * per_cent) {
            return true;
        }
        if (!known && !measure_slopes(&shaping, setting, error)) {
            return false;
        }
        fresh = fresh || !known;
        Setting turned = *setting;
        turn_knobs(&shaping, restraint, &turned);
        if (!bs_bench_try(bench, &turned, error)) {
            return false;
        }
        double errors[BS_MAX_KNOBS];
        const double new_miss = misses(&turned, ratios, count, errors);
        /* Slopes are kept for as long as they give quick progress. */
        known = new_miss < miss ? new_miss < 0.2 * miss : fresh;
        restraint *= new_miss < miss ? 0.3 : fresh ? 10.0 : 1.0;
        if (new_miss < miss) {
            *setting = turned;
            fresh = false;
        }
    }
    return refuse_partials(&shaping, setting, error);
}
