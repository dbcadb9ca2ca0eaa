#include "solver/fem/stiffness.h"

#include "model/elements/blocks.h"

#include <stdlib.h>
#include <string.h>

/* Rows fill from the end while the pattern is listed; until then `ends` counts. */
typedef struct {
    const BeadSystem *system;
    size_t *ends;
    size_t *columns;
} Pattern;

static size_t carrier(const BeadSystem *system, size_t node)
{
    return system->nodes[node].kind == BS_SLIDER ? system->nodes[node].leader : node;
}

static bool is_sparse(const Support *support)
{
    return !support->whole_body && !support->wide;
}

static void list_group(Pattern *pattern, const size_t *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t *end = &pattern->ends[carrier(pattern->system, nodes[i])];
        for (size_t j = 0; j < count; j++) {
            if (pattern->columns) {
                pattern->columns[--*end] = carrier(pattern->system, nodes[j]);
            } else {
                ++*end;
            }
        }
    }
}

static void list_groups(Pattern *pattern)
{
    const BeadSystem *system = pattern->system;
    for (size_t i = 0; i < system->node_count; i++) {
        list_group(pattern, &i, 1);
    }
    for (size_t b = 0; b < bs_block_count(system); b++) {
        const ElementBlock block = bs_block(system, b);
        for (size_t i = 0; block.type->tangent && i < block.count; i++) {
            size_t nodes[BS_MAX_ELEMENT_NODES];
            list_group(pattern, nodes,
                       bs_element_nodes(system, block.type, bs_element_at(block, i), nodes));
        }
    }
    for (size_t s = 0; s < system->support_count; s++) {
        if (is_sparse(&system->supports[s])) {
            list_group(pattern, system->supports[s].port.nodes, system->supports[s].port.count);
        }
    }
    for (size_t c = 0; c < system->contact_count; c++) {
        list_group(pattern, system->contacts[c].ports[0].nodes, system->contacts[c].ports[0].count);
    }
}

static int compare_indices(const void *left, const void *right)
{
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    return (a > b) - (a < b);
}

/* Packs each row's distinct columns to the front, sorted. */
static void compact(const Pattern *pattern, size_t rows, size_t *seen_in, size_t *starts)
{
    size_t kept = 0;
    for (size_t row = 0; row < rows; row++) {
        for (size_t k = pattern->ends[row]; k < pattern->ends[row + 1]; k++) {
            const size_t column = pattern->columns[k];
            if (seen_in[column] != row + 1) {
                seen_in[column] = row + 1;
                pattern->columns[kept++] = column;
            }
        }
        qsort(pattern->columns + starts[row], kept - starts[row], sizeof(size_t), compare_indices);
        starts[row + 1] = kept;
    }
}

bool bs_stiffness_create(const BeadSystem *system, Stiffness *stiffness, Arena *arena, Error *error)
{
    const size_t rows = system->node_count;
    Arena scratch = {0};
    Pattern pattern = {.system = system, .ends = BS_NEW(&scratch, size_t, rows + 1)};
    size_t *seen_in = BS_NEW(&scratch, size_t, rows);
    *stiffness = (Stiffness){.rows = rows, .starts = BS_NEW(arena, size_t, rows + 1)};
    if (pattern.ends && seen_in && stiffness->starts) {
        list_groups(&pattern);
        for (size_t row = 0; row < rows; row++) {
            pattern.ends[row + 1] += pattern.ends[row];
        }
        pattern.columns = BS_NEW(&scratch, size_t, pattern.ends[rows]);
    }
    if (pattern.columns) {
        list_groups(&pattern);
        compact(&pattern, rows, seen_in, stiffness->starts);
        const size_t count = stiffness->starts[rows];
        stiffness->columns = bs_arena_copy(arena, pattern.columns, count, 0, sizeof(size_t));
        stiffness->blocks = BS_NEW(arena, Block, count);
    }
    const bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error);
    bs_arena_free(&scratch);
    return ok;
}

typedef struct {
    Tangent base;
    const BeadSystem *system;
    Stiffness *matrix;
} Assembly;

static Block *block_at(const Stiffness *matrix, size_t row, size_t column)
{
    size_t low = matrix->starts[row];
    for (size_t count = matrix->starts[row + 1] - low; count > 1; count -= count / 2) {
        low += matrix->columns[low + count / 2] <= column ? count / 2 : 0;
    }
    return &matrix->blocks[low];
}

/* Adds the outer product of a and b. */
static void add(const Assembly *assembly, size_t row, Vec3 a, size_t column, Vec3 b)
{
    const BeadSystem *system = assembly->system;
    a.x = system->nodes[row].kind == BS_SLIDER ? 0.0 : a.x;
    b.x = system->nodes[column].kind == BS_SLIDER ? 0.0 : b.x;
    Block *block = block_at(assembly->matrix, carrier(system, row), carrier(system, column));
    const double left[3] = {a.x, a.y, a.z};
    for (size_t i = 0; i < 3; i++) {
        double *entries = block->at[i];
        entries[0] += left[i] * b.x;
        entries[1] += left[i] * b.y;
        entries[2] += left[i] * b.z;
    }
}

static void add_product(const Tangent *tangent, const Strain *a, const Strain *b, double factor)
{
    const Assembly *assembly = (const Assembly *)tangent;
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            add(assembly, a->nodes[i], bs_scale(factor, a->gradient[i]), b->nodes[j],
                b->gradient[j]);
        }
    }
}

/* Its nodes are beads, never sliders. */
static void add_block(const Tangent *tangent, size_t row, size_t column, const Vec3 rows[3])
{
    const Stiffness *matrix = ((const Assembly *)tangent)->matrix;
    Block *block = block_at(matrix, row, column);
    Block *mirror = row == column ? &(Block){0} : block_at(matrix, column, row);
    for (size_t i = 0; i < 3; i++) {
        block->at[i][0] += rows[i].x;
        block->at[i][1] += rows[i].y;
        block->at[i][2] += rows[i].z;
        mirror->at[0][i] += rows[i].x;
        mirror->at[1][i] += rows[i].y;
        mirror->at[2][i] += rows[i].z;
    }
}

static void add_port(const Assembly *assembly, const Port *port, double stiffness)
{
    for (size_t i = 0; i < port->count; i++) {
        for (size_t j = 0; j < port->count; j++) {
            add(assembly, port->nodes[i], bs_scale(stiffness, port->weights[i]), port->nodes[j],
                port->weights[j]);
        }
    }
}

void bs_stiffness_assemble(const BeadSystem *system, const Vec3 *displacement, Stiffness *stiffness)
{
    const Assembly assembly = {{add_product, add_block}, system, stiffness};
    memset(stiffness->blocks, 0, stiffness->starts[stiffness->rows] * sizeof(Block));
    for (size_t b = 0; b < bs_block_count(system); b++) {
        const ElementBlock block = bs_block(system, b);
        for (size_t i = 0; block.type->tangent && i < block.count; i++) {
            block.type->tangent(system, bs_element_at(block, i), displacement, &assembly.base);
        }
    }
    for (size_t s = 0; s < system->support_count; s++) {
        if (is_sparse(&system->supports[s])) {
            add_port(&assembly, &system->supports[s].port, system->supports[s].stiffness);
        }
    }
    for (size_t c = 0; c < system->contact_count; c++) {
        const Contact *contact = &system->contacts[c];
        const double depth = bs_port_read(&contact->ports[0], displacement) - contact->gap;
        if (depth > 0.0) {
            add_port(&assembly, &contact->ports[0],
                     contact->law.exponent * bs_contact_force(&contact->law, depth) / depth);
        }
    }
}

void bs_stiffness_apply(const BeadSystem *system, const Stiffness *stiffness, const Vec3 *field,
                        Vec3 *product)
{
    for (size_t row = 0; row < stiffness->rows; row++) {
        double sum[3] = {0.0, 0.0, 0.0};
        for (size_t k = stiffness->starts[row]; k < stiffness->starts[row + 1]; k++) {
            const Vec3 v = field[stiffness->columns[k]];
            for (size_t i = 0; i < 3; i++) {
                const double *entries = stiffness->blocks[k].at[i];
                sum[i] += entries[0] * v.x + entries[1] * v.y + entries[2] * v.z;
            }
        }
        product[row] = (Vec3){sum[0], sum[1], sum[2]};
    }
    for (size_t s = 0; s < system->support_count; s++) {
        const Support *support = &system->supports[s];
        if (support->wide) {
            bs_port_push(&support->port, support->stiffness * bs_port_read(&support->port, field),
                         product);
        }
    }
}
