#include "solver/sparse/eigen.h"

#include "solver/sparse/block_lanczos.h"
#include "solver/sparse/lanczos.h"

#include <math.h>
#include <string.h>

enum { DENSE_SIZE = 400, SLICE = 48, MAX_FAILED_RUNS = 6, FEW_MODES = 200 };

typedef struct {
    Factor *factor;
    size_t size;
    Eigenpairs *pairs;
    double zero;
    double floor; /* every eigenvalue under it is known */
    uint64_t seed;
} Search;

static bool fail_unstable(Error *error)
{
    return BS_FAIL(error, BS_BAD_INPUT,
                   "the body would buckle from its rest positions, so it has no modes; shorten the "
                   "rest_length of springs that are compressed");
}

static bool solve_dense(const Search *search, Error *error)
{
    Eigenpairs *pairs = search->pairs;
    if (!bs_eigen_reserve(pairs, search->size, search->size, error)) {
        return false;
    }
    bs_factor_dense(search->factor, pairs->vectors);
    pairs->count = search->size;
    return bs_eigen_dense(search->size, pairs->vectors, pairs->values, error) &&
           (pairs->values[0] >= -search->zero || fail_unstable(error));
}

static size_t count_under(const Eigenpairs *pairs, double limit)
{
    size_t count = 0;
    while (count < pairs->count && pairs->values[count] < limit) {
        count++;
    }
    return count;
}

static void insert(const Search *search, double value, const double *vector)
{
    Eigenpairs *pairs = search->pairs;
    const size_t at = count_under(pairs, value);
    const size_t later = pairs->count++ - at;
    double *slot = pairs->vectors + at * search->size;
    memmove(pairs->values + at + 1, pairs->values + at, later * sizeof(double));
    memmove(slot + search->size, slot, later * search->size * sizeof(double));
    pairs->values[at] = value;
    memcpy(slot, vector, search->size * sizeof(double));
}

/* Adds what one run of Lanczos finds above the floor. */
static bool add_lanczos_run(Search *search, double shift, size_t wanted, Error *error)
{
    Eigenpairs *pairs = search->pairs;
    const size_t left = search->size - pairs->count;
    wanted = wanted < SLICE ? wanted : SLICE;
    wanted = wanted < left ? wanted : left;
    Arena scratch = {0};
    double *values = BS_NEW(&scratch, double, wanted);
    double *vectors = BS_NEW(&scratch, double, wanted * search->size);
    bool ok = bs_arena_ok(&scratch, error) &&
              bs_eigen_reserve(pairs, pairs->count + wanted, search->size, error);
    size_t found = 0;
    if (ok) {
        const size_t sure = count_under(pairs, search->floor);
        const LanczosQuery query = {shift, wanted, pairs->vectors + sure * search->size,
                                    pairs->count - sure, ++search->seed};
        ok = bs_lanczos_nearest(search->factor, &query, values, vectors, &found, error);
    }
    for (size_t i = 0; i < found; i++) {
        /* Rounding can bring a deflated vector back, with an enormous eigenvalue. */
        if (values[i] >= search->floor && values[i] < 100.0 * bs_factor_scale(search->factor)) {
            insert(search, values[i], vectors + i * search->size);
        }
    }
    bs_arena_free(&scratch);
    return ok;
}

/* Finds every eigenvalue under `shift`. With `ahead`, it asks for as many again above the shift. */
static bool complete_to(Search *search, double shift, bool ahead, Error *error)
{
    size_t below = 0;
    if (!bs_factor_shift(search->factor, shift, &below, error)) {
        return false;
    }
    for (size_t failed_runs = 0, have; (have = count_under(search->pairs, shift)) < below;) {
        const size_t missing = below - have;
        const size_t wanted = (ahead ? 2 * missing : missing) + 4 + 8 * failed_runs;
        const size_t before = search->pairs->count;
        if (!add_lanczos_run(search, shift, wanted, error)) {
            return false;
        }
        failed_runs = search->pairs->count > before ? 0 : failed_runs + 1;
        if (failed_runs == MAX_FAILED_RUNS) {
            return BS_FAIL(error, BS_SIMULATION_FAILED,
                           "%zu modes under %.6g Hz could not be found; change instrument.spacing "
                           "a little, or use --engine leapfrog",
                           missing, sqrt(shift) / (2.0 * M_PI));
        }
    }
    search->floor = shift;
    return true;
}

/* If the last wanted eigenvalue has been found, the next shift is just above it. Otherwise it is
 * about half a slice above the highest found, going by the mean spacing of the latest
 * frequencies. */
static double next_shift(const Search *search, size_t wanted, double ceiling, bool *ahead)
{
    const Eigenpairs *pairs = search->pairs;
    const size_t zeros = count_under(pairs, search->zero);
    const size_t seen = pairs->count - zeros;
    *ahead = false;
    if (seen >= wanted && seen > 0) {
        return fmin(ceiling, fmax(pairs->values[zeros + wanted - 1], search->floor) * 1.00013);
    }
    const double top = fmax(seen > 0 ? pairs->values[pairs->count - 1] : 0.0, search->floor);
    const size_t recent = seen < SLICE ? seen : SLICE;
    const double mode_spacing =
        recent > 0 ? (sqrt(top) - sqrt(pairs->values[pairs->count - recent])) / (double)recent
                   : 0.0;
    const double further = pow(sqrt(fmax(top, 0.0)) + mode_spacing * 0.42 * SLICE, 2);
    const double shift =
        fmax(further, fmax((mode_spacing > 0.0 ? 1.001 : 4.0) * top, 1e4 * search->zero));
    *ahead = shift < ceiling;
    return fmin(shift, ceiling);
}

/* Where the factor is large, block Lanczos finds what it can from this one shift. Many modes are
 * quicker by slices, but not a solid's, whose later shifts cost too much. */
static bool open_search(Search *search, size_t wanted, double ceiling, Error *error)
{
    const FactorWork work = bs_factor_work(search->factor);
    const double shift = search->floor;
    if (work.supernodal && (wanted <= FEW_MODES || work.solid)) {
        const BlockQuery query = {shift, search->zero, wanted, ceiling};
        return bs_block_lanczos(search->factor, query, search->pairs, &search->floor, error);
    }
    return add_lanczos_run(search, shift, wanted < SLICE ? wanted + 8 : SLICE / 2, error);
}

static bool slice(Search *search, size_t wanted, double ceiling, Error *error)
{
    const Eigenpairs *pairs = search->pairs;
    size_t negative = 0;
    /* The first shift is slightly negative: near enough to favour the lowest modes, and far enough
     * that the rigid motions' zero eigenvalues do not dominate the inverse. */
    search->floor = -2e4 * search->zero;
    if (!bs_factor_shift(search->factor, search->floor, &negative, error) ||
        (negative > 0 && !fail_unstable(error)) || !open_search(search, wanted, ceiling, error)) {
        return false;
    }
    while (search->floor < ceiling && count_under(pairs, search->floor) < search->size &&
           (search->floor < 0.0 ||
            count_under(pairs, search->floor) - count_under(pairs, search->zero) < wanted)) {
        bool ahead = false;
        const double shift = next_shift(search, wanted, ceiling, &ahead);
        if (!complete_to(search, shift, ahead, error)) {
            return false;
        }
    }
    search->pairs->count = count_under(pairs, search->floor);
    return pairs->count == 0 || pairs->values[0] >= -search->zero || fail_unstable(error);
}

bool bs_eigen_lowest(Factor *factor, size_t wanted, double ceiling, Eigenpairs *pairs, Error *error)
{
    *pairs = (Eigenpairs){0};
    Search search = {.factor = factor,
                     .size = bs_factor_size(factor),
                     .pairs = pairs,
                     .zero = BS_ZERO_EIGENVALUE * bs_factor_scale(factor)};
    if (search.size == 0) {
        return true;
    }
    return search.size <= DENSE_SIZE ? solve_dense(&search, error)
                                     : slice(&search, wanted, ceiling, error);
}
