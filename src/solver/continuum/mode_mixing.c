#include "solver/continuum/mode_mixing.h"

#include "base/lapack.h"
#include "solver/sparse/eigen.h"

/* The integral round the axis of a wave of so many cycles, times cos(cycles theta + angle), over
 * pi. */
static double overlap(const ThicknessWave *waves, size_t cycles, double angle)
{
    const size_t n = cycles / 2;
    return cycles % 2 == 0 && n >= 1 && n <= BS_THICKNESS_WAVES
               ? waves[n - 1].size * cos(angle - waves[n - 1].phase)
               : 0.0;
}

/* A product of two cosines, or of two sines, has a term at the sum of the harmonics and one at
 * their difference. */
double bs_mixing_entry(const ThicknessWave *waves, const UnmixedMode *a, const UnmixedMode *b)
{
    const UnmixedMode *high = a->n > b->n ? a : b;
    const UnmixedMode *low = a->n > b->n ? b : a;
    const double sum = overlap(waves, a->n + b->n, a->angle + b->angle);
    const double difference = overlap(waves, high->n - low->n, high->angle - low->angle);
    if ((sum == 0.0 && difference == 0.0) || a->omega == 0.0 || b->omega == 0.0) {
        return 0.0;
    }
    double products[2];
    for (size_t sine = 0; sine < 2; sine++) {
        const RootSet *left = &a->roots.sets[sine];
        const RootSet *right = &b->roots.sets[sine];
        products[sine] =
            (double)cblas_sdot((int)left->strain_count, left->strains, 1, right->strains, 1) -
            a->omega * b->omega *
                (double)cblas_sdot((int)left->motion_count, left->motions, 1, right->motions, 1);
    }
    return 0.5 * (sum * (products[0] - products[1]) + difference * (products[0] + products[1])) /
           sqrt((a->n > 0 ? 1.0 : 2.0) * (b->n > 0 ? 1.0 : 2.0));
}

/* A group ends at the widest gap in the last quarter of its room. */
static size_t group_size(const double *omegas, size_t left)
{
    if (left <= BS_MOST_MIXED) {
        return left;
    }
    size_t size = 3 * BS_MOST_MIXED / 4;
    for (size_t k = size; k <= BS_MOST_MIXED; k++) {
        size = omegas[k] / omegas[k - 1] > omegas[size] / omegas[size - 1] ? k : size;
    }
    return size;
}

static double entry_of(const MixedGroup *group, MixingSense sense, size_t row, size_t column)
{
    const size_t size = group->count;
    return row >= size || column >= size ? row == column
           : sense == BS_TO_UNMIXED      ? group->vectors[column * size + row]
                                         : group->vectors[row * size + column];
}

static void pack_columns(const MixedGroup *group, MixingSense sense)
{
    for (size_t column = 0; column < BS_MOST_MIXED; column++) {
        for (size_t row = 0; row < BS_BLOCK; row++) {
            group->columns[sense][column][row] =
                bs_pack_fixed(entry_of(group, sense, row, column),
                              entry_of(group, sense, row + BS_BLOCK, column));
        }
    }
}

/* `modes` and `omegas` start at the group. */
static bool diagonalise(const MixedGroup *group, const ThicknessWave *waves,
                        const UnmixedMode *modes, double *omegas, Error *error)
{
    const size_t size = group->count;
    for (size_t j = 0; j < size; j++) {
        for (size_t i = 0; i <= j; i++) {
            group->vectors[j * size + i] =
                i == j ? omegas[j] * omegas[j] : bs_mixing_entry(waves, &modes[i], &modes[j]);
        }
    }
    double values[BS_MOST_MIXED];
    if (!bs_eigen_dense(size, group->vectors, values, error)) {
        return false;
    }
    for (size_t j = 0; j < size; j++) {
        double *vector = group->vectors + j * size;
        cblas_dscal((int)size, copysign(1.0, vector[j]), vector, 1);
        omegas[j] = sqrt(fmax(values[j], 0.25 * omegas[j] * omegas[j]));
    }
    pack_columns(group, BS_TO_UNMIXED);
    pack_columns(group, BS_TO_MIXED);
    return true;
}

bool bs_mixing_create(Mixing *mixing, const ThicknessWave *waves, const UnmixedMode *modes,
                      double *omegas, size_t count, Arena *arena, Error *error)
{
    *mixing = (Mixing){.groups = BS_NEW(arena, MixedGroup, 1 + 2 * count / BS_MOST_MIXED)};
    bool ok = bs_arena_ok(arena, error);
    size_t first = 0;
    while (first < count && omegas[first] == 0.0) {
        first++;
    }
    while (ok && first < count) {
        const size_t size = group_size(omegas + first, count - first);
        MixedGroup *group = &mixing->groups[mixing->count++];
        *group = (MixedGroup){
            first,
            size,
            BS_NEW(arena, double, size *size),
            {BS_NEW(arena, PackedWords, BS_MOST_MIXED), BS_NEW(arena, PackedWords, BS_MOST_MIXED)}};
        ok = bs_arena_ok(arena, error) &&
             diagonalise(group, waves, modes + first, omegas + first, error);
        first += size;
    }
    return ok;
}

size_t bs_mixing_end(const Mixing *mixing, size_t mode)
{
    for (size_t g = 0; g < mixing->count && mixing->groups[g].first < mode; g++) {
        const size_t end = mixing->groups[g].first + mixing->groups[g].count;
        mode = end > mode ? end : mode;
    }
    return mode;
}

static void transform(const Mixing *mixing, bool undoes, double *values, size_t stride)
{
    for (size_t g = 0; g < mixing->count; g++) {
        const MixedGroup *group = &mixing->groups[g];
        const int size = (int)group->count;
        double given[BS_MOST_MIXED];
        cblas_dcopy(size, values + group->first * stride, (int)stride, given, 1);
        cblas_dgemv(CblasColMajor, undoes ? CblasNoTrans : CblasTrans, size, size, 1.0,
                    group->vectors, size, given, 1, 0.0, values + group->first * stride,
                    (int)stride);
    }
}

void bs_mixing_apply(const Mixing *mixing, double *values, size_t width)
{
    for (size_t k = 0; k < width; k++) {
        transform(mixing, false, values + k, width);
    }
}

void bs_mixing_undo(const Mixing *mixing, double *amplitudes)
{
    transform(mixing, true, amplitudes, 1);
}
