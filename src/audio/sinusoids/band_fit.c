#include "audio/sinusoids/band_fit.h"

#include "audio/analysis/quantile.h"
#include "base/complex_number.h"
#include "base/lapack.h"
#include "base/least_squares.h"

#include <math.h>
#include <string.h>

enum { MOST_UNKNOWNS = 6, MOST_SHIFTS = 4 * BS_MAX_BAND_SAMPLES, FEWEST_SAMPLES = 8 };

static const double difference = 1e-6;
static const double tiny_energy = 1e-30;

/* The amplitudes' solution for given poles. */
typedef struct {
    BandSignal units[2]; /* an orthonormal basis of the group's waveforms */
    BandSignal residuals[BS_MAX_KEPT_CHANNELS];
    double energies[2]; /* what each sine explains that the other cannot */
} Projection;

static void project(const Baseband *band, SineGroup *group, Projection *projection)
{
    BandSignal *units = projection->units;
    bs_baseband_waveforms(band, group, units);
    double norms[2] = {1.0, 1.0};
    double complex cross = 0.0;
    for (size_t m = 0; m < group->count; m++) {
        for (size_t k = 0; k < band->neighbour_count; k++) {
            bs_baseband_remove(band, band->neighbours[k], units[m]);
        }
        cross = m > 0 ? bs_baseband_remove(band, units[0], units[m]) : 0.0;
        norms[m] = fmax(bs_baseband_normalise(band, units[m]), 1e-100);
    }
    for (size_t c = 0; c < band->spectrum->channels; c++) {
        memcpy(projection->residuals[c], band->samples[c], band->count * sizeof(double complex));
        double complex later = 0.0;
        for (size_t m = group->count; m-- > 0;) {
            const double complex part =
                bs_baseband_remove(band, units[m], projection->residuals[c]);
            later = (part - cross * later) / norms[m];
            group->members[m].amplitudes[c] = later;
        }
    }
    const double apart = norms[1] * norms[1] / (norms[1] * norms[1] + bs_squared_modulus(cross));
    for (size_t m = 0; m < group->count; m++) {
        projection->energies[m] = bs_total_power(group->members[m].amplitudes) * norms[m] *
                                  norms[m] * (m == 0 ? apart : 1.0);
    }
}

typedef struct {
    const Baseband *band;
    const BandFit *start;
    Projection projection;
} Problem;

static size_t count_unknowns(const BandFit *fit)
{
    if (fit->freedom == BS_FIT_COMMON_RATE) {
        return 1 + fit->group.count;
    }
    return 2 * fit->group.count + (fit->freedom >= BS_FIT_GLIDE) +
           (fit->freedom >= BS_FIT_GLIDE_RATE);
}

/* The last residual holds the glide's rate near what is assumed, unless the sound decides. */
static size_t count_residuals(const Baseband *band)
{
    return 2 * band->count * band->spectrum->channels + 1;
}

/* The unknowns are offsets from the start, in linewidths. */
static SineGroup group_at(const Problem *problem, const double *x)
{
    const double unit = problem->band->linewidth;
    SineGroup group = problem->start->group;
    if (problem->start->freedom == BS_FIT_COMMON_RATE) {
        for (size_t m = 0; m < group.count; m++) {
            group.members[m].pole += unit * bs_complex(x[0], x[1 + m]);
        }
        return group;
    }
    for (size_t m = 0; m < group.count; m++, x += 2) {
        group.members[m].pole += unit * bs_complex(x[0], x[1]);
    }
    if (problem->start->freedom >= BS_FIT_GLIDE) {
        group.glide += 4.0 * unit * x[0];
    }
    if (problem->start->freedom >= BS_FIT_GLIDE_RATE) {
        /* From a fifth to five times the start's. */
        group.glide_rate *= pow(5.0, tanh(0.5 * x[1]));
    }
    return group;
}

static bool lies_in_band(const Baseband *band, const SineGroup *group)
{
    bool inside = fabs(group->glide) < fmin(4.0 / band->sigma, 0.4 * band->centre);
    for (size_t m = 0; m < group->count; m++) {
        const GroupMember *member = &group->members[m];
        inside = inside && fabs(bs_member_omega(member) - band->centre) * band->sigma < 3.0 &&
                 bs_member_omega(member) > 0.0 && bs_member_rate(member) * band->sigma < 1.0 &&
                 bs_member_rate(member) * band->span > -1.0;
    }
    return inside;
}

/* A rate that suited the last band may be too fast for this one, or grow too much within it. */
static void limit_rates(const Baseband *band, SineGroup *group)
{
    for (size_t m = 0; m < group->count; m++) {
        GroupMember *member = &group->members[m];
        const double rate =
            fmin(fmax(bs_member_rate(member), -0.5 / band->span), 0.8 / band->sigma);
        member->pole = bs_complex(-rate, bs_member_omega(member));
    }
}

static void fill_residuals(Problem *problem, SineGroup *group, const double *x, double *residuals)
{
    const Baseband *band = problem->band;
    project(band, group, &problem->projection);
    for (size_t c = 0; c < band->spectrum->channels; c++, residuals += 2 * band->count) {
        memcpy(residuals, problem->projection.residuals[c], band->count * sizeof(double complex));
    }
    const BandFit *start = problem->start;
    *residuals = start->freedom == BS_FIT_GLIDE_RATE
                     ? sqrt(start->near_density) * x[count_unknowns(start) - 1]
                     : 0.0;
}

static Evaluation evaluate(void *context, const double *x, double *residuals, Error *error)
{
    Problem *problem = context;
    SineGroup group = group_at(problem, x);
    if (!lies_in_band(problem->band, &group)) {
        bs_error_set(error, BS_SIMULATION_FAILED, "a partial has left its band");
        return BS_INFEASIBLE;
    }
    fill_residuals(problem, &group, x, residuals);
    return BS_EVALUATED;
}

/* The energy that `unit` takes from the signals at each shift in frequency. */
typedef struct {
    double energies[MOST_SHIFTS];
    ptrdiff_t half; /* the index of no shift, and half their number */
    double step;    /* rad/s */
} Scan;

static void scan_shifts(Baseband *band, const BandSignal unit, BandSignal *signals, Scan *scan)
{
    SoundSpectrum *spectrum = band->spectrum;
    const size_t size = bs_spectrum_transform_size(spectrum, 3.0 * (double)band->count);
    scan->half = (ptrdiff_t)size / 2;
    scan->step = 2.0 * M_PI / (band->hop * (double)size);
    memset(scan->energies, 0, size * sizeof(double));
    for (size_t c = 0; c < spectrum->channels; c++) {
        memset(spectrum->work, 0, size * sizeof(double complex));
        for (size_t i = 0; i < band->count; i++) {
            spectrum->work[i] = unit[i] * conj(signals[c][i]);
        }
        bs_spectrum_invert(spectrum, size);
        for (size_t k = 0; k < size; k++) {
            scan->energies[(k + size / 2) % size] += bs_squared_modulus(spectrum->work[k]);
        }
    }
}

double bs_band_align(Baseband *band, SineGroup *group, double lowest, double highest, double likely)
{
    BandSignal waveforms[2];
    bs_baseband_waveforms(band, group, waveforms);
    bs_baseband_normalise(band, waveforms[0]);
    Scan scan;
    scan_shifts(band, waveforms[0], band->samples, &scan);
    double best = 0.0;
    double best_shift = 0.0;
    for (ptrdiff_t k = -scan.half; k < scan.half; k++) {
        const double shift = (double)k * scan.step;
        const double energy = scan.energies[scan.half + k] / (1.0 + pow(shift / likely, 2));
        if (shift >= lowest && shift <= highest && energy > best) {
            best = energy;
            best_shift = shift;
        }
    }
    for (size_t m = 0; m < group->count; m++) {
        group->members[m].pole += bs_complex(0.0, best_shift);
    }
    return best;
}

static void survey_residual(Baseband *band, Projection *projection, BandFit *fit)
{
    const SineGroup first = bs_sine_group_single(&fit->group, 0);
    BandSignal unit[1];
    bs_baseband_waveforms(band, &first, unit);
    bs_baseband_normalise(band, unit[0]);
    Scan scan;
    scan_shifts(band, unit[0], projection->residuals, &scan);
    double passed[MOST_SHIFTS];
    size_t count = 0;
    double near_sum = 0.0;
    double near_count = 0.0;
    fit->peak_energy = 0.0;
    for (ptrdiff_t k = -scan.half; k < scan.half; k++) {
        const double omega = bs_sine_group_omega(&first) + (double)k * scan.step;
        const double offset = (omega - band->centre) * band->sigma;
        const double energy = scan.energies[scan.half + k];
        if (fabs(offset) < 1.2) {
            passed[count++] = energy * exp(offset * offset);
        }
        if (fabs((double)k * scan.step) < 8.0 * band->linewidth) {
            near_sum += energy;
            near_count++;
        }
        if (energy > fit->peak_energy && fabs(offset) < 2.5) {
            fit->peak_energy = energy;
            fit->peak_omega = omega;
        }
    }
    /* The factors make up for what the fit itself has taken from the noise. */
    fit->noise_density = (count > 0 ? 2.5 * bs_quantile(passed, count, 0.3) : 0.0) + tiny_energy;
    fit->near_density = fmax(1.5 * near_sum / near_count, fit->noise_density);
}

bool bs_band_fit(Baseband *band, Freedom freedom, BandFit *fit, Error *error)
{
    fit->freedom = freedom;
    Problem problem;
    problem.band = band;
    problem.start = fit;
    const bool moves = freedom != BS_FIT_NOTHING && band->count >= FEWEST_SAMPLES;
    if (moves) {
        limit_rates(band, &fit->group);
    }
    const bool usable = moves && lies_in_band(band, &fit->group);
    if (usable) {
        double x[MOST_UNKNOWNS] = {0};
        const LeastSquares search = {.unknown_count = count_unknowns(fit),
                                     .residual_count = count_residuals(band),
                                     .residuals = evaluate,
                                     .difference = difference,
                                     .context = &problem,
                                     .first_step = 1.0,
                                     .tolerance = 1e-3,
                                     .most_iterations = 20};
        if (!bs_least_squares_solve(&search, x, error)) {
            return false;
        }
        fit->group = group_at(&problem, x);
    }
    project(band, &fit->group, &problem.projection);
    survey_residual(band, &problem.projection, fit);
    fit->residual = tiny_energy;
    for (size_t c = 0; c < band->spectrum->channels; c++) {
        fit->residual += bs_baseband_energy(band, problem.projection.residuals[c]);
    }
    for (size_t m = 0; m < fit->group.count; m++) {
        const double energy = usable ? problem.projection.energies[m] : 0.0;
        fit->group.members[m].explained = energy * band->hop;
        fit->group.members[m].clarity = energy / fit->near_density;
        fit->group.members[m].signal_to_noise = energy / fit->noise_density;
    }
    return true;
}

/* The upper triangle of J^T J, by forward differences, one channel's rows at a time. */
static void normal_matrix(const Baseband *band, const BandFit *fit, double *matrix)
{
    const size_t count = count_unknowns(fit);
    Problem problem;
    problem.band = band;
    problem.start = fit;
    SineGroup group = fit->group;
    Projection centre;
    project(band, &group, &centre);
    for (size_t c = 0; c < band->spectrum->channels; c++) {
        BandSignal columns[MOST_UNKNOWNS];
        for (size_t u = 0; u < count; u++) {
            double x[MOST_UNKNOWNS] = {0};
            x[u] = difference;
            group = group_at(&problem, x);
            project(band, &group, &problem.projection);
            for (size_t i = 0; i < band->count; i++) {
                columns[u][i] =
                    (problem.projection.residuals[c][i] - centre.residuals[c][i]) / difference;
                for (size_t v = 0; v <= u; v++) {
                    matrix[u * count + v] += creal(conj(columns[v][i]) * columns[u][i]);
                }
            }
        }
    }
}

void bs_band_fit_errors(const Baseband *band, BandFit *fit)
{
    const size_t count = count_unknowns(fit);
    double matrix[MOST_UNKNOWNS * MOST_UNKNOWNS] = {0};
    normal_matrix(band, fit, matrix);
    if (fit->freedom == BS_FIT_GLIDE_RATE) {
        matrix[count * count - 1] += fit->near_density;
    }
    const lapack_int size = (lapack_int)count;
    const bool regular = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', size, matrix, size) == 0 &&
                         LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'U', size, matrix, size) == 0;
    const double variance = 0.5 * fit->near_density / (double)band->spectrum->channels;
    for (size_t m = 0; m < fit->group.count; m++) {
        double errors[2];
        for (size_t k = 0; k < 2; k++) {
            const double share = sqrt(variance * matrix[(2 * m + k) * (count + 1)]);
            errors[k] = band->linewidth * (regular ? fmin(share, 10.0) : 10.0);
        }
        fit->group.members[m].error = bs_complex(errors[0], errors[1]);
    }
}
