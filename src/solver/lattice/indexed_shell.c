#include "solver/lattice/indexed_shell.h"

#include "model/elements/triangle.h"

enum { LANE_GAP = 6 };

typedef struct {
    IndexedShell *shell;
    const BeadSystem *system;
    const size_t *slots; /* of each node */
    size_t ratio;
    size_t *triangles; /* the part's */
    size_t *hinges;    /* the part's edges that have one */
    size_t triangle_count, hinge_count;
    size_t *hinge_of; /* for each edge, its place in `hinges` plus one, or 0 */
    size_t *user_counts;
    size_t *sides; /* for each edge, the exclusive or of its triangles' numbers, counted from 1 */
    bool *listed;  /* for each triangle */
} Packing;

/* The kernels' sides a, b and c lie opposite the corners 2, 1 and 0. */
static size_t opposite(size_t side)
{
    return 2 - side;
}

static ShellRows rows_of(size_t count, size_t ratio, Arena *arena)
{
    return ratio > 1 ? (ShellRows){.f32 = BS_NEW(arena, RowF32, count)}
                     : (ShellRows){.f64 = BS_NEW(arena, RowF64, count)};
}

static void set_entry(ShellRows rows, size_t row, size_t lane, double value)
{
    if (rows.f32) {
        rows.f32[row][lane] = (float)value;
    } else {
        rows.f64[row][lane] = value;
    }
}

static uint32_t record_of(const Packing *packing, size_t node)
{
    return (uint32_t)(4 * (packing->slots[node] - packing->shell->slots.first));
}

static void find_sides(Packing *packing)
{
    const BeadSystem *system = packing->system;
    for (size_t s = 0; s < 3 * system->triangle_count; s++) {
        const Triangle *triangle = &system->triangles[s / 3];
        packing->sides[triangle->edges[s % 3]] ^= s / 3 + 1;
    }
}

static void enlist(Packing *packing, size_t triangle)
{
    if (!packing->listed[triangle]) {
        packing->listed[triangle] = true;
        packing->triangles[packing->triangle_count++] = triangle;
    }
}

/* A breadth-first order lets the triangles at a node find it still in the cache. */
static void list_triangles(Packing *packing, const Part *part)
{
    const BeadSystem *system = packing->system;
    packing->triangle_count = 0;
    for (size_t seed = 0, next = 0; seed < system->triangle_count; seed++) {
        const Triangle *triangle = &system->triangles[seed];
        if (!bs_triangle_on_lattice(triangle) && bs_part_has(part, triangle->corners[0])) {
            enlist(packing, seed);
        }
        for (; next < packing->triangle_count; next++) {
            const size_t t = packing->triangles[next];
            for (size_t i = 0; i < 3; i++) {
                const size_t other = packing->sides[system->triangles[t].edges[i]] ^ (t + 1);
                if (other > 0) {
                    enlist(packing, other - 1);
                }
            }
        }
    }
}

/* The lanes of a block are some way apart in the list, because a triangle that added to the same
 * nodes as the one before it would wait for that sum. The result is past the list's end in the
 * padding. */
static size_t listed_at(const Packing *packing, size_t block, size_t lane)
{
    const size_t first = block - block % LANE_GAP;
    const size_t left = bs_whole_blocks(packing->triangle_count) / BS_BLOCK - first;
    return first * BS_BLOCK + lane * (left < LANE_GAP ? left : LANE_GAP) + block - first;
}

/* Hinges are listed as the kernels first meet them, which keeps neighbours near in memory. */
static void list_hinges(Packing *packing)
{
    const BeadSystem *system = packing->system;
    packing->hinge_count = 0;
    for (size_t k = 0; k < bs_whole_blocks(packing->triangle_count); k++) {
        const size_t t = listed_at(packing, k / BS_BLOCK, k % BS_BLOCK);
        for (size_t i = 0; t < packing->triangle_count && i < 3; i++) {
            const size_t edge = system->triangles[packing->triangles[t]].edges[i];
            if (system->edges[edge].hinge != BS_NO_HINGE && packing->hinge_of[edge] == 0) {
                packing->hinges[packing->hinge_count++] = edge;
                packing->hinge_of[edge] = packing->hinge_count;
            }
        }
    }
}

static IndexedShell allocate(const Packing *packing, Span slots, Arena *arena)
{
    const size_t ratio = packing->ratio;
    const size_t nodes = bs_whole_blocks(slots.count);
    const size_t triangles = bs_whole_blocks(packing->triangle_count) / BS_BLOCK;
    const size_t hinges = bs_whole_blocks(packing->hinge_count) / BS_BLOCK;
    return (IndexedShell){
        .slots = {slots.first, nodes},
        .triangle_blocks = triangles,
        .hinge_blocks = hinges,
        .rest = BS_NEW(arena, double, 3 * nodes),
        .displacements = BS_NEW(arena, double, 4 * nodes),
        .positions = BS_NEW(arena, double, 4 * nodes),
        .shifts = rows_of(ratio > 1 ? 4 * nodes / BS_BLOCK : 0, ratio, arena),
        .forces = rows_of(4 * nodes / BS_BLOCK, ratio, arena),
        .corners = bs_arena_take(arena, 3 * triangles, sizeof(IndexRow)),
        .hinges_of = bs_arena_take(arena, BS_SHELL_ANGLES * triangles, sizeof(IndexRow)),
        .sides = bs_arena_take(arena, 6 * triangles, sizeof(RowF64)),
        .stretching = rows_of(BS_STRETCHING_ROWS * triangles, ratio, arena),
        .bending = rows_of(BS_BENDING_ROWS * triangles, ratio, arena),
        .torques = rows_of(BS_SHELL_ANGLES * triangles + 1, ratio, arena),
        .energies = rows_of(2 * triangles, ratio, arena),
        .hinges = BS_NEW(arena, HingeBlock, hinges),
        .users = bs_arena_take(arena, BS_HINGE_USERS * hinges, sizeof(IndexRow)),
        .folds = rows_of(3 * hinges, ratio, arena),
        .angles = rows_of(hinges + 1, ratio, arena),
        .gains = rows_of(hinges, ratio, arena),
        .loads = rows_of(hinges + 1, ratio, arena),
    };
}

/* Positions are taken from the part's first node, so that a distant part loses no precision. */
static void pack_nodes(const Packing *packing, const Part *part)
{
    const IndexedShell *shell = packing->shell;
    for (size_t node = part->first; node < part->first + part->count; node++) {
        const Vec3 position = bs_span(packing->system, part->first, node);
        bs_slot_set(shell->rest, shell->slots.count, record_of(packing, node) / 4, position);
        bs_slot_set(shell->positions, 1, record_of(packing, node), position);
    }
}

/* Padding repeats the last hinge, which no triangle reads there. */
static void pack_hinges(const Packing *packing, const Kernels *kernels)
{
    const IndexedShell *shell = packing->shell;
    const size_t padded = shell->hinge_blocks * BS_BLOCK;
    for (size_t h = 0; h < padded; h++) {
        const size_t listed = h < packing->hinge_count ? h : packing->hinge_count - 1;
        const Edge *edge = &packing->system->edges[packing->hinges[listed]];
        for (size_t k = 0; k < 4; k++) {
            shell->hinges[h / BS_BLOCK].nodes[k][h % BS_BLOCK] =
                record_of(packing, k < 2 ? edge->ends[k] : edge->wings[k - 2]);
        }
        for (size_t k = 0; k < BS_HINGE_USERS; k++) {
            shell->users[h / BS_BLOCK][k][h % BS_BLOCK] =
                (uint32_t)(shell->triangle_blocks * BS_SHELL_ANGLES * BS_BLOCK);
        }
        packing->user_counts[h] = 0;
    }
    kernels->shell.measure_rest(shell);
    /* The scale keeps a fold's change within the range of floats. */
    for (size_t h = 0; h < padded; h++) {
        double *sine = &shell->hinges[h / BS_BLOCK].rest[0][h % BS_BLOCK];
        double *cosine = &shell->hinges[h / BS_BLOCK].rest[1][h % BS_BLOCK];
        const int power = -2 * ilogb(hypot(*sine, *cosine));
        *sine = ldexp(*sine, power);
        *cosine = ldexp(*cosine, power);
    }
}

static void pack_geometry(const Packing *packing, const Triangle *triangle, size_t block,
                          size_t lane)
{
    const IndexedShell *shell = packing->shell;
    for (size_t c = 0; c < 3; c++) {
        shell->corners[block][c][lane] = record_of(packing, triangle->corners[c]);
    }
    for (size_t row = 0; row < 6; row++) {
        const Vec3 side =
            bs_span(packing->system, triangle->corners[0], triangle->corners[1 + row / 3]);
        shell->sides[block][row][lane] = bs_component(side, row % 3);
    }
    for (size_t k = 0; k < BS_SHELL_ANGLES; k++) {
        shell->hinges_of[block][k][lane] = (uint32_t)(shell->hinge_blocks * BS_BLOCK);
    }
}

/* A kernel's strain is 2 L times the elongation, and its stress is the tension over L. */
static void pack_stiffness(const Packing *packing, const Triangle *triangle, size_t block,
                           size_t lane)
{
    const Edge *edges = packing->system->edges;
    size_t row = 0;
    for (size_t first = 0; first < 3; first++) {
        for (size_t second = first; second < 3; second++, row++) {
            const size_t i = opposite(first);
            const size_t j = opposite(second);
            const double lengths =
                edges[triangle->edges[i]].rest_length * edges[triangle->edges[j]].rest_length;
            set_entry(packing->shell->stretching, block * BS_STRETCHING_ROWS + row, lane,
                      triangle->stretch[i][j] / (2.0 * lengths));
            set_entry(packing->shell->bending, block * BS_BENDING_ROWS + row, lane,
                      (double)packing->ratio * triangle->bend[i][j]);
        }
    }
}

static void use_hinge(const Packing *packing, size_t edge, size_t block, size_t angle, size_t lane)
{
    if (packing->hinge_of[edge] > 0) {
        const size_t h = packing->hinge_of[edge] - 1;
        packing->shell->hinges_of[block][angle][lane] = (uint32_t)h;
        packing->shell->users[h / BS_BLOCK][packing->user_counts[h]++][h % BS_BLOCK] =
            (uint32_t)((block * BS_SHELL_ANGLES + angle) * BS_BLOCK + lane);
    }
}

static void pack_turn(const Packing *packing, const Triangle *triangle, size_t side, size_t block,
                      size_t lane)
{
    const size_t own = triangle->edges[opposite(side)];
    const Edge *edge = &packing->system->edges[own];
    use_hinge(packing, own, block, side, lane);
    double weights[BS_TURN_WEIGHTS] = {0};
    size_t beyond = 0;
    for (size_t k = 0; edge->hinge != BS_NO_HINGE && k < BS_SPLIT_ANGLES; k++) {
        const size_t other = own + (size_t)edge->split.offsets[k];
        size_t place = 0;
        while (place < 3 && triangle->edges[opposite(place)] != other) {
            place++;
        }
        if (place == 3) {
            use_hinge(packing, other, block, 3 + 2 * side + beyond, lane);
            place += beyond++;
        }
        weights[place] += bs_triangle_split_weight(packing->system, triangle, opposite(side), k);
    }
    for (size_t k = 0; k < BS_TURN_WEIGHTS; k++) {
        set_entry(packing->shell->bending,
                  block * BS_BENDING_ROWS + BS_SYMMETRIC_ROWS + side * BS_TURN_WEIGHTS + k, lane,
                  weights[k]);
    }
}

/* Padding has the last triangle's shape. */
static void pack_triangles(const Packing *packing)
{
    for (size_t k = 0; k < packing->shell->triangle_blocks * BS_BLOCK; k++) {
        const size_t block = k / BS_BLOCK;
        const size_t lane = k % BS_BLOCK;
        const size_t t = listed_at(packing, block, lane);
        const bool real = t < packing->triangle_count;
        const Triangle *triangle =
            &packing->system->triangles[packing->triangles[real ? t : packing->triangle_count - 1]];
        pack_geometry(packing, triangle, block, lane);
        if (real) {
            pack_stiffness(packing, triangle, block, lane);
        }
        for (size_t side = 0; real && side < 3; side++) {
            pack_turn(packing, triangle, side, block, lane);
        }
    }
}

IndexedShells bs_indexed_shells_create(const BeadSystem *system, const Layout *layout, size_t ratio,
                                       const Kernels *kernels, Arena *arena)
{
    IndexedShells made = {.shells = BS_NEW(arena, IndexedShell, system->part_count)};
    Arena scratch = {0};
    Packing packing = {.system = system,
                       .slots = layout->slots,
                       .ratio = ratio,
                       .triangles = BS_NEW(&scratch, size_t, system->triangle_count),
                       .hinges = BS_NEW(&scratch, size_t, system->edge_count),
                       .sides = BS_NEW(&scratch, size_t, system->edge_count),
                       .listed = BS_NEW(&scratch, bool, system->triangle_count),
                       .hinge_of = BS_NEW(&scratch, size_t, system->edge_count),
                       .user_counts =
                           BS_NEW(&scratch, size_t, bs_whole_blocks(system->edge_count))};
    arena->failed = arena->failed || scratch.failed;
    if (!arena->failed) {
        find_sides(&packing);
    }
    for (size_t p = 0; !arena->failed && p < system->part_count; p++) {
        list_triangles(&packing, &system->parts[p]);
        if (packing.triangle_count == 0) {
            continue;
        }
        list_hinges(&packing);
        packing.shell = &made.shells[made.count++];
        *packing.shell = allocate(&packing, layout->loose[p], arena);
        if (!arena->failed) {
            pack_nodes(&packing, &system->parts[p]);
            pack_hinges(&packing, kernels);
            pack_triangles(&packing);
        }
    }
    bs_arena_free(&scratch);
    return made;
}

double bs_indexed_shells_energy(const IndexedShells *shells, size_t ratio)
{
    double sums[2] = {0};
    for (size_t s = 0; s < shells->count; s++) {
        const ShellRows rows = shells->shells[s].energies;
        for (size_t i = 0; i < 2 * shells->shells[s].triangle_blocks * BS_BLOCK; i++) {
            const size_t row = i / BS_BLOCK;
            sums[row % 2] +=
                rows.f32 ? (double)rows.f32[row][i % BS_BLOCK] : rows.f64[row][i % BS_BLOCK];
        }
    }
    return sums[0] + sums[1] / (double)ratio;
}
