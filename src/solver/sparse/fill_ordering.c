#include "solver/sparse/fill_ordering.h"

#include "base/sigterm.h"

/* Dissection takes longer than it saves, unless minimum degree leaves this many operations for each
 * entry of the graph. */
static const double dissection_flops = 300.0;

static cholmod_sparse *graph_of(const Stiffness *stiffness, const size_t *offsets,
                                cholmod_common *common)
{
    size_t size = 0;
    for (size_t node = 0; node < stiffness->rows; node++) {
        size += offsets[node] != BS_NONE;
    }
    cholmod_sparse *graph = cholmod_allocate_sparse(size, size, stiffness->starts[stiffness->rows],
                                                    true, true, 1, CHOLMOD_PATTERN, common);
    int count = 0;
    for (size_t node = 0; graph && node < stiffness->rows; node++) {
        if (offsets[node] == BS_NONE) {
            continue;
        }
        for (size_t k = stiffness->starts[node]; k < stiffness->starts[node + 1]; k++) {
            if (offsets[stiffness->columns[k]] <= offsets[node]) {
                ((int *)graph->i)[count++] = (int)(offsets[stiffness->columns[k]] / 3);
            }
        }
        ((int *)graph->p)[offsets[node] / 3 + 1] = count;
    }
    return graph;
}

/* The best of the first `methods`. */
static cholmod_factor *analyse(cholmod_sparse *graph, int methods, cholmod_common *common)
{
    common->supernodal = CHOLMOD_SIMPLICIAL;
    common->nmethods = methods;
    common->method[0].ordering = CHOLMOD_AMD;
    common->method[1].ordering = CHOLMOD_METIS;
    return cholmod_analyze(graph, common);
}

bool bs_fill_ordering(const Stiffness *stiffness, const size_t *offsets, bool thorough, int *order,
                      cholmod_common *common)
{
    cholmod_sparse *graph = graph_of(stiffness, offsets, common);
    cholmod_factor *symbolic = graph ? analyse(graph, 1, common) : NULL;
    if (symbolic && thorough && common->fl > dissection_flops * common->anz) {
        cholmod_free_factor(&symbolic, common);
        /* METIS would take SIGTERM for an error of its own, which CHOLMOD passes over. */
        SigtermGuard guard;
        bs_sigterm_guard(&guard);
        symbolic = analyse(graph, 2, common);
        bs_sigterm_release(&guard);
    }
    const bool ok = symbolic != NULL;
    for (size_t k = 0; ok && k < 3 * symbolic->n; k++) {
        order[k] = 3 * ((const int *)symbolic->Perm)[k / 3] + (int)(k % 3);
    }
    cholmod_free_factor(&symbolic, common);
    cholmod_free_sparse(&graph, common);
    return ok;
}
