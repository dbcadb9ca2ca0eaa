#include "solver/sparse/factor.h"

#include "model/mass.h"
#include "solver/fem/potential.h"
#include "solver/sparse/fill_ordering.h"
#include "solver/sparse/ldl_solve.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Above this many operations for each entry of the factor, the supernodal form is the quicker. */
static const double supernodal_flops = 80.0;

/* A support on many nodes, such as a cavity, adds a dense term p p' to the matrix. It is left out
 * of the factor and applied by the Sherman-Morrison formula, which subtracts response (p . x) /
 * pivot from the solution x that was found without it. */
typedef struct {
    double *port, *response; /* p, and the solution for it with the earlier terms alone */
    double pivot;            /* 1 + p . response */
} RankOneTerm;

struct Factor {
    Arena arena;
    const BeadSystem *system;
    size_t size;
    size_t *offsets; /* of each node in a vector, or BS_NONE */
    double *gains;   /* each node's mass to the power -1/2 */
    int *order;      /* of the elimination */
    double *vector, *work;
    size_t work_count; /* of vectors that `work` can solve for at once, if more than one */
    double scale;
    RankOneTerm *terms;
    size_t term_count;
    cholmod_common common;
    cholmod_sparse *matrix;
    cholmod_factor *ldl;
    cholmod_factor *cholesky; /* supernodal, with the same ordering; NULL if not worth it */
    bool definite;            /* whether that is the one in use */
};

/* Lists the upper triangle of one column. Exact zeros are left out, so that uncoupled motions, such
 * as a flat plate's bending and stretching, cause no fill between them. */
static size_t list_column(Factor *factor, const Stiffness *stiffness, size_t node, size_t axis,
                          size_t count)
{
    int *rows = factor->matrix->i;
    double *values = factor->matrix->x;
    for (size_t k = stiffness->starts[node];
         k < stiffness->starts[node + 1] && stiffness->columns[k] <= node; k++) {
        const size_t other = stiffness->columns[k];
        const size_t height = factor->offsets[other] == BS_NONE ? 0 : other == node ? axis + 1 : 3;
        const double gain = factor->gains[node] * factor->gains[other];
        for (size_t i = 0; i < height; i++) {
            rows[count] = (int)(factor->offsets[other] + i);
            values[count] = gain * stiffness->blocks[k].at[axis][i];
            count += values[count] != 0.0 || (other == node && i == axis);
        }
    }
    factor->scale = fmax(factor->scale, values[count - 1]);
    ((int *)factor->matrix->p)[factor->offsets[node] + axis + 1] = (int)count;
    return count;
}

static void list_entries(Factor *factor, const Stiffness *stiffness)
{
    const size_t most = 9 * (stiffness->starts[stiffness->rows] + stiffness->rows) / 2;
    factor->matrix = cholmod_allocate_sparse(factor->size, factor->size, most, true, true, 1,
                                             CHOLMOD_REAL, &factor->common);
    size_t count = 0;
    for (size_t node = 0; factor->matrix && node < stiffness->rows; node++) {
        for (size_t axis = 0; axis < 3 && factor->offsets[node] != BS_NONE; axis++) {
            count = list_column(factor, stiffness, node, axis, count);
        }
    }
}

static void list_terms(Factor *factor)
{
    const BeadSystem *system = factor->system;
    factor->terms = BS_NEW(&factor->arena, RankOneTerm, system->support_count);
    for (size_t s = 0; s < system->support_count && !factor->arena.failed; s++) {
        const Support *support = &system->supports[s];
        double *port = support->wide ? BS_NEW(&factor->arena, double, 2 * factor->size) : NULL;
        for (size_t i = 0; port && i < 3 * support->port.count; i++) {
            const size_t node = support->port.nodes[i / 3];
            if (factor->offsets[node] != BS_NONE) {
                port[factor->offsets[node] + i % 3] +=
                    sqrt(support->stiffness / bs_mass_diagonal(system, node)) *
                    bs_component(support->port.weights[i / 3], i % 3);
            }
        }
        if (port) {
            factor->terms[factor->term_count++] = (RankOneTerm){port, port + factor->size, 1.0};
        }
    }
}

/* Lays out a factor in the order that has been chosen. */
static cholmod_factor *analyse(Factor *factor, int form)
{
    factor->common.supernodal = form;
    factor->common.supernodal_switch = supernodal_flops;
    /* Small supernodes are merged more freely than by default, since each costs a call to BLAS. */
    factor->common.nrelax[0] = 12;
    factor->common.nrelax[1] = 32;
    factor->common.nmethods = 1;
    factor->common.method[0].ordering = CHOLMOD_GIVEN;
    return cholmod_analyze_p(factor->matrix, factor->order, NULL, 0, &factor->common);
}

static bool prepare(Factor *factor, const Stiffness *stiffness, FactorUse use)
{
    const BeadSystem *system = factor->system;
    factor->offsets = BS_NEW(&factor->arena, size_t, system->node_count);
    factor->gains = BS_NEW(&factor->arena, double, system->node_count);
    factor->order = BS_NEW(&factor->arena, int, 3 * system->node_count);
    factor->vector = BS_NEW(&factor->arena, double, 3 * system->node_count);
    factor->work = BS_NEW(&factor->arena, double, 6 * system->node_count);
    if (factor->arena.failed) {
        return false;
    }
    for (size_t i = 0; i < system->node_count; i++) {
        const bool moves = system->nodes[i].kind == BS_FREE;
        factor->offsets[i] = moves ? factor->size : BS_NONE;
        factor->gains[i] = moves ? 1.0 / sqrt(bs_mass_diagonal(system, i)) : 0.0;
        factor->size += moves ? 3 : 0;
    }
    list_terms(factor);
    list_entries(factor, stiffness);
    if (!factor->matrix || factor->arena.failed ||
        !bs_fill_ordering(stiffness, factor->offsets, use == BS_MANY_SOLVES, factor->order,
                          &factor->common)) {
        return false;
    }
    cholmod_factor *laid = analyse(factor, factor->term_count ? CHOLMOD_SIMPLICIAL : CHOLMOD_AUTO);
    *(laid && laid->is_super ? &factor->cholesky : &factor->ldl) = laid;
    return laid != NULL;
}

Factor *bs_factor_create(const BeadSystem *system, const Stiffness *stiffness, FactorUse use,
                         Error *error)
{
    Factor *factor = calloc(1, sizeof(*factor));
    if (factor) {
        factor->system = system;
        factor->scale = 1.0;
        cholmod_start(&factor->common);
        factor->common.print = 0;
    }
    if (!factor || !prepare(factor, stiffness, use)) {
        bs_factor_destroy(factor);
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    return factor;
}

void bs_factor_destroy(Factor *factor)
{
    if (factor) {
        cholmod_free_factor(&factor->ldl, &factor->common);
        cholmod_free_factor(&factor->cholesky, &factor->common);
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
    FactorWork work = {factor->common.fl, factor->common.lnz, factor->cholesky != NULL, false};
    for (size_t p = 0; p < factor->system->part_count; p++) {
        work.solid = work.solid || factor->system->parts[p].solid;
    }
    return work;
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
        for (size_t t = 0; t < factor->term_count; t++) {
            const double *port = factor->terms[t].port;
            for (size_t row = 0; row <= column; row++) {
                matrix[column * factor->size + row] += port[row] * port[column];
            }
        }
    }
}

static double port_product(const Factor *factor, const RankOneTerm *term, const double *vector)
{
    double sum = 0.0;
    for (size_t i = 0; i < factor->size; i++) {
        sum += term->port[i] * vector[i];
    }
    return sum;
}

static void solve_with(Factor *factor, size_t terms, double *vector)
{
    if (factor->definite) {
        bs_cholesky_solve(factor->cholesky, vector, 1, factor->work);
        return;
    }
    bs_ldl_solve(factor->ldl, vector, factor->work);
    for (size_t t = 0; t < terms; t++) {
        const RankOneTerm *term = &factor->terms[t];
        const double amount = port_product(factor, term, vector) / term->pivot;
        for (size_t i = 0; i < factor->size; i++) {
            vector[i] -= amount * term->response[i];
        }
    }
}

/* Prepares the rank-one terms, and returns how many eigenvalues they raise past the shift. A pivot
 * is the ratio of the determinants with and without its term, so a negative one means that one has
 * crossed. */
static size_t add_terms(Factor *factor)
{
    size_t lifted = 0;
    for (size_t t = 0; t < factor->term_count; t++) {
        RankOneTerm *term = &factor->terms[t];
        memcpy(term->response, term->port, factor->size * sizeof(double));
        solve_with(factor, t, term->response);
        term->pivot = 1.0 + port_product(factor, term, term->response);
        lifted += term->pivot < 0.0;
    }
    return lifted;
}

/* CHOLMOD's supernodal code starts OpenMP threads, whatever the environment says, and a process
 * that is forked after that hangs when it next does so. No active level means no threads. */
static void forbid_threads(void)
{
    void (*set_levels)(int) = NULL;
    *(void **)&set_levels = dlsym(RTLD_DEFAULT, "omp_set_max_active_levels");
    if (set_levels) {
        set_levels(0);
    }
}

bool bs_factor_shift(Factor *factor, double shift, size_t *below, Error *error)
{
    double added[2] = {-shift, 0.0};
    forbid_threads();
    factor->definite =
        factor->cholesky && shift <= 0.0 &&
        cholmod_factorize_p(factor->matrix, added, NULL, 0, factor->cholesky, &factor->common) &&
        factor->cholesky->minor == factor->size;
    if (factor->definite) {
        if (below) {
            *below = 0;
        }
        return true;
    }
    /* Only the simplicial L D L' takes a matrix that is not positive definite. */
    factor->ldl = factor->ldl ? factor->ldl : analyse(factor, CHOLMOD_SIMPLICIAL);
    cholmod_factorize_p(factor->matrix, added, NULL, 0, factor->ldl, &factor->common);
    if (factor->common.status < CHOLMOD_OK) {
        return BS_FAIL_MEMORY(error);
    }
    if (factor->ldl->minor < factor->size) {
        return BS_FAIL(error, BS_SIMULATION_FAILED,
                       "the stiffness matrix is singular; hold every loose bead with a spring");
    }
    /* The inertia: each column of the factor starts with its entry of D. */
    size_t negative = 0;
    for (size_t i = 0; i < factor->size; i++) {
        negative += ((const double *)factor->ldl->x)[((const int *)factor->ldl->p)[i]] < 0;
    }
    negative -= add_terms(factor);
    if (below) {
        *below = negative;
    }
    return true;
}

void bs_factor_solve(Factor *factor, double *vector)
{
    solve_with(factor, factor->term_count, vector);
}

bool bs_factor_solve_block(Factor *factor, double *vectors, size_t count, Error *error)
{
    if (!factor->definite) {
        for (size_t k = 0; k < count; k++) {
            bs_factor_solve(factor, vectors + k * factor->size);
        }
        return true;
    }
    if (count > factor->work_count) {
        factor->work = BS_NEW(&factor->arena, double, 2 * count * factor->size);
        factor->work_count = count;
    }
    if (factor->work) {
        bs_cholesky_solve(factor->cholesky, vectors, count, factor->work);
    }
    return bs_arena_ok(&factor->arena, error);
}

void bs_factor_expand(const Factor *factor, const double *vector, Vec3 *field)
{
    const BeadSystem *system = factor->system;
    for (size_t i = 0; i < system->node_count; i++) {
        field[i] = (Vec3){0};
        if (factor->offsets[i] != BS_NONE) {
            const double *v = vector + factor->offsets[i];
            field[i] = bs_scale(factor->gains[i], (Vec3){v[0], v[1], v[2]});
        }
    }
    bs_sliders_follow(system, field);
}

void bs_factor_deflect(Factor *factor, Vec3 *field)
{
    const BeadSystem *system = factor->system;
    for (size_t i = 0; i < system->node_count; i++) {
        for (size_t axis = 0; axis < 3 && factor->offsets[i] != BS_NONE; axis++) {
            factor->vector[factor->offsets[i] + axis] =
                bs_component(field[i], axis) * factor->gains[i];
        }
    }
    bs_factor_solve(factor, factor->vector);
    bs_factor_expand(factor, factor->vector, field);
}
