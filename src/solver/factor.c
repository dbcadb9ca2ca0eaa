#include "solver/factor.h"

#include "solver/potential.h"
#include "solver/substitution.h"

#include <stdlib.h>
#include <string.h>

struct Factor {
    Arena arena;
    const BeadSystem *system;
    size_t size;
    size_t *offsets; /* of each node in a vector, or BS_NONE */
    double *vector, *work;
    double scale;
    cholmod_common common;
    cholmod_sparse *matrix;
    cholmod_factor *triangle;
};

/* Lists the upper triangle of one column, or only counts it. Exact zeros are left out, so that
 * motions which do not couple, such as those in and out of a flat plate, are factorised apart. */
static size_t list_column(Factor *factor, const Stiffness *stiffness, size_t node, size_t axis,
                          size_t count)
{
    const Node *nodes = factor->system->nodes;
    const size_t column = factor->offsets[node] + axis;
    for (size_t k = stiffness->starts[node]; k < stiffness->starts[node + 1]; k++) {
        const size_t other = stiffness->columns[k];
        for (size_t i = 0; i < 3 && factor->offsets[other] != BS_NONE; i++) {
            const size_t row = factor->offsets[other] + i;
            const double value =
                stiffness->blocks[k].at[axis][i] / sqrt(nodes[node].mass * nodes[other].mass);
            if (row == column) {
                factor->scale = fmax(factor->scale, value);
            } else if (row > column || value == 0.0) {
                continue;
            }
            if (factor->matrix) {
                ((int *)factor->matrix->i)[count] = (int)row;
                ((double *)factor->matrix->x)[count] = value;
                ((int *)factor->matrix->p)[column + 1] = (int)count + 1;
            }
            count++;
        }
    }
    return count;
}

static size_t list_entries(Factor *factor, const Stiffness *stiffness)
{
    size_t count = 0;
    for (size_t node = 0; node < stiffness->rows; node++) {
        for (size_t axis = 0; axis < 3 && factor->offsets[node] != BS_NONE; axis++) {
            count = list_column(factor, stiffness, node, axis, count);
        }
    }
    return count;
}

static bool prepare(Factor *factor, const Stiffness *stiffness)
{
    const BeadSystem *system = factor->system;
    factor->offsets = BS_NEW(&factor->arena, size_t, system->node_count);
    factor->vector = BS_NEW(&factor->arena, double, 3 * system->node_count);
    factor->work = BS_NEW(&factor->arena, double, 6 * system->node_count);
    if (factor->arena.failed) {
        return false;
    }
    for (size_t i = 0; i < system->node_count; i++) {
        factor->offsets[i] = system->nodes[i].kind == BS_FREE ? factor->size : BS_NONE;
        factor->size += system->nodes[i].kind == BS_FREE ? 3 : 0;
    }
    factor->matrix =
        cholmod_allocate_sparse(factor->size, factor->size, list_entries(factor, stiffness), true,
                                true, 1, CHOLMOD_REAL, &factor->common);
    if (factor->matrix) {
        list_entries(factor, stiffness);
        factor->triangle = cholmod_analyze(factor->matrix, &factor->common);
    }
    return factor->triangle != NULL;
}

Factor *bs_factor_create(const BeadSystem *system, const Stiffness *stiffness, Error *error)
{
    Factor *factor = calloc(1, sizeof(*factor));
    if (factor) {
        factor->system = system;
        factor->scale = 1.0;
        cholmod_start(&factor->common);
        factor->common.print = 0;
        /* Only the simplicial L D L' takes a matrix that is not positive definite. */
        factor->common.supernodal = CHOLMOD_SIMPLICIAL;
        /* Nested dissection suits a sheet, but by default it is not even tried. */
        factor->common.nmethods = 2;
        factor->common.method[0].ordering = CHOLMOD_AMD;
        factor->common.method[1].ordering = CHOLMOD_METIS;
    }
    if (!factor || !prepare(factor, stiffness)) {
        bs_factor_destroy(factor);
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    return factor;
}

void bs_factor_destroy(Factor *factor)
{
    if (factor) {
        cholmod_free_factor(&factor->triangle, &factor->common);
        cholmod_free_sparse(&factor->matrix, &factor->common);
        cholmod_finish(&factor->common);
        bs_arena_free(&factor->arena);
        free(factor);
    }
}

size_t bs_factor_size(const Factor *factor)
{
    return factor->size;
}

double bs_factor_scale(const Factor *factor)
{
    return factor->scale;
}

FactorWork bs_factor_work(const Factor *factor)
{
    return (FactorWork){factor->common.fl, factor->common.lnz};
}

void bs_factor_dense(const Factor *factor, double *matrix)
{
    const int *starts = factor->matrix->p;
    memset(matrix, 0, factor->size * factor->size * sizeof(double));
    for (size_t column = 0; column < factor->size; column++) {
        for (int k = starts[column]; k < starts[column + 1]; k++) {
            const size_t row = (size_t)((const int *)factor->matrix->i)[k];
            matrix[column * factor->size + row] = ((const double *)factor->matrix->x)[k];
        }
    }
}

bool bs_factor_shift(Factor *factor, double shift, size_t *below, Error *error)
{
    double added[2] = {-shift, 0.0};
    cholmod_factorize_p(factor->matrix, added, NULL, 0, factor->triangle, &factor->common);
    if (factor->common.status < CHOLMOD_OK) {
        return BS_FAIL_MEMORY(error);
    }
    if (factor->triangle->minor < factor->size) {
        return BS_FAIL(error, BS_SIMULATION_FAILED,
                       "the stiffness matrix is singular; hold every loose bead with a spring");
    }
    /* By Sylvester's law of inertia, D has as many negative entries as the matrix has negative
     * eigenvalues. */
    size_t negative = 0;
    for (size_t i = 0; i < factor->size; i++) {
        negative +=
            ((const double *)factor->triangle->x)[((const int *)factor->triangle->p)[i]] < 0;
    }
    if (below) {
        *below = negative;
    }
    return true;
}

void bs_factor_solve(Factor *factor, double *vector)
{
    bs_substitute(factor->triangle, vector, factor->work);
}

void bs_factor_expand(const Factor *factor, const double *vector, Vec3 *field)
{
    const BeadSystem *system = factor->system;
    for (size_t i = 0; i < system->node_count; i++) {
        field[i] = (Vec3){0};
        if (factor->offsets[i] != BS_NONE) {
            const double *v = vector + factor->offsets[i];
            field[i] = bs_scale(1.0 / sqrt(system->nodes[i].mass), (Vec3){v[0], v[1], v[2]});
        }
    }
    bs_rings_follow(system, field);
}

void bs_factor_deflect(Factor *factor, Vec3 *field)
{
    const BeadSystem *system = factor->system;
    for (size_t i = 0; i < system->node_count; i++) {
        for (size_t axis = 0; axis < 3 && factor->offsets[i] != BS_NONE; axis++) {
            factor->vector[factor->offsets[i] + axis] =
                bs_component(field[i], axis) / sqrt(system->nodes[i].mass);
        }
    }
    bs_factor_solve(factor, factor->vector);
    bs_factor_expand(factor, factor->vector, field);
}
