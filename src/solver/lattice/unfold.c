#include "solver/lattice/unfold.h"

#include "solver/simd/block.h"

#include <limits.h>
#include <stdlib.h>

/* How many cells a patch may extend from its first triangle, which bounds its stride. */
enum { RADIUS = (BS_MAX_STRIDE - 10) / 2, ROWS = 2 * RADIUS + 9 };

typedef struct {
    int i, j;
} Point;

/* A triangle's corners on the lattice, in the triangle's own order. */
typedef struct {
    size_t triangle;
    Point corners[3];
} Laid;

/* An entry of the hash table of occupied points; those of earlier patches count as empty. */
typedef struct {
    size_t patch, node;
    Point point;
} Entry;

typedef struct {
    const BeadSystem *system;
    bool wings;
    size_t (*sides)[2]; /* the triangles on each edge */
    bool *placed;
    Laid *laid;
    size_t laid_count;
    Entry *table;
    size_t table_mask;
    size_t *entries; /* this patch's */
    size_t entry_count;
    size_t patch; /* from 1 */
} Unfolding;

static Entry *look_up(const Unfolding *unfolding, Point point)
{
    size_t index = (size_t)(point.i + ROWS) * 2654435761U + (size_t)(point.j + ROWS) * 40503U;
    for (;; index++) {
        Entry *entry = &unfolding->table[index & unfolding->table_mask];
        if (entry->patch != unfolding->patch ||
            (entry->point.i == point.i && entry->point.j == point.j)) {
            return entry;
        }
    }
}

/* The mirror image of a corner in the side opposite it. */
static Point across(const Laid *laid, size_t corner)
{
    const Point *p = laid->corners;
    return (Point){p[0].i + p[1].i + p[2].i - 2 * p[corner].i,
                   p[0].j + p[1].j + p[2].j - 2 * p[corner].j};
}

/* Lays a triangle, unless one of its corners or wings would fall on another node. */
static void try_laying(Unfolding *unfolding, const Laid *laid)
{
    const Triangle *triangle = &unfolding->system->triangles[laid->triangle];
    Entry wanted[6];
    size_t count = 0;
    for (size_t c = 0; c < 3; c++) {
        const Edge *edge = &unfolding->system->edges[triangle->edges[c]];
        const Point corner = laid->corners[c];
        if (abs(corner.i) > RADIUS || abs(corner.j) > RADIUS || abs(corner.i + corner.j) > RADIUS) {
            return;
        }
        wanted[count++] = (Entry){unfolding->patch, triangle->corners[c], corner};
        if (unfolding->wings && edge->hinge != BS_NO_HINGE) {
            const size_t wing = edge->wings[edge->wings[0] == triangle->corners[c]];
            wanted[count++] = (Entry){unfolding->patch, wing, across(laid, c)};
        }
    }
    for (size_t k = 0; k < count; k++) {
        const Entry *entry = look_up(unfolding, wanted[k].point);
        if (entry->patch == unfolding->patch && entry->node != wanted[k].node) {
            return;
        }
    }
    for (size_t k = 0; k < count; k++) {
        Entry *entry = look_up(unfolding, wanted[k].point);
        if (entry->patch != unfolding->patch) {
            *entry = wanted[k];
            unfolding->entries[unfolding->entry_count++] = (size_t)(entry - unfolding->table);
        }
    }
    unfolding->placed[laid->triangle] = true;
    unfolding->laid[unfolding->laid_count++] = *laid;
}

static void try_neighbour(Unfolding *unfolding, const Laid *laid, size_t corner)
{
    const Triangle *triangles = unfolding->system->triangles;
    const Triangle *triangle = &triangles[laid->triangle];
    const size_t *sides = unfolding->sides[triangle->edges[corner]];
    Laid next = {.triangle = sides[sides[0] == laid->triangle]};
    if (next.triangle == BS_NONE || unfolding->placed[next.triangle] ||
        triangles[next.triangle].zone != triangle->zone) {
        return;
    }
    for (size_t c = 0; c < 3; c++) {
        next.corners[c] = across(laid, corner);
        for (size_t shared = 0; shared < 3; shared++) {
            if (shared != corner &&
                triangles[next.triangle].corners[c] == triangle->corners[shared]) {
                next.corners[c] = laid->corners[shared];
            }
        }
    }
    try_laying(unfolding, &next);
}

static void spread_from(Unfolding *unfolding, size_t seed)
{
    unfolding->patch++;
    unfolding->laid_count = 0;
    unfolding->entry_count = 0;
    try_laying(unfolding, &(Laid){seed, {{0, 0}, {1, 0}, {0, 1}}});
    for (size_t next = 0; next < unfolding->laid_count; next++) {
        for (size_t corner = 0; corner < 3; corner++) {
            try_neighbour(unfolding, &unfolding->laid[next], corner);
        }
    }
}

/* One of the lattice's three directions as rows, packed as tightly as they go. */
typedef struct {
    int turns;
    long stride, first, last;
    long cost;
} Packing;

static Point turned(Point point, int turns)
{
    for (int t = 0; t < turns; t++) {
        point = (Point){-point.i - point.j, point.i};
    }
    return point;
}

/* A down triangle's cell starts at the mirror image of its top corner; an up one's at a corner. */
static Point cell_of(const Laid *laid, int turns, bool *up)
{
    Point low = {INT_MAX, INT_MAX};
    int sum = 0;
    for (size_t c = 0; c < 3; c++) {
        const Point corner = turned(laid->corners[c], turns);
        low = (Point){corner.i < low.i ? corner.i : low.i, corner.j < low.j ? corner.j : low.j};
        sum += corner.j;
    }
    *up = sum == 3 * low.j + 1;
    return low;
}

static Packing pack(const Unfolding *unfolding, int turns)
{
    int starts[ROWS];
    int ends[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        starts[row] = INT_MAX / 2;
        ends[row] = INT_MIN / 2;
    }
    for (size_t k = 0; k < unfolding->entry_count + unfolding->laid_count; k++) {
        bool up = false;
        const Point point = k < unfolding->entry_count
                                ? turned(unfolding->table[unfolding->entries[k]].point, turns)
                                : cell_of(&unfolding->laid[k - unfolding->entry_count], turns, &up);
        const int row = point.j + ROWS / 2;
        starts[row] = point.i < starts[row] ? point.i : starts[row];
        ends[row] = point.i > ends[row] ? point.i : ends[row];
    }
    Packing packing = {.turns = turns, .stride = 2, .first = LONG_MAX};
    for (size_t row = 0; row + 1 < ROWS; row++) {
        const long needed = (long)ends[row] - starts[row + 1] + 1;
        packing.stride = needed > packing.stride ? needed : packing.stride;
    }
    for (long row = 0; row < ROWS; row++) {
        if (starts[row] <= ends[row]) {
            const long origin = (row - ROWS / 2) * packing.stride;
            const long length = ends[row] - starts[row] + BS_BLOCK; /* With a part-filled block. */
            packing.first = packing.first == LONG_MAX ? origin + starts[row] : packing.first;
            packing.last = origin + ends[row];
            packing.cost += length < packing.stride ? length : packing.stride;
        }
    }
    packing.cost += 2 * packing.stride;
    return packing;
}

static Site *site_at(const LatticePatch *patch, const Packing *packing, Point point)
{
    return &patch
                ->sites[point.i + point.j * packing->stride - packing->first + packing->stride + 1];
}

static void fill_sites(const Unfolding *unfolding, const Packing *packing,
                       const LatticePatch *patch)
{
    for (size_t s = 0; s < patch->count; s++) {
        patch->sites[s] = (Site){.node = BS_NONE, .up = BS_NONE, .down = BS_NONE};
    }
    for (size_t k = 0; k < unfolding->entry_count; k++) {
        const Entry *entry = &unfolding->table[unfolding->entries[k]];
        site_at(patch, packing, turned(entry->point, packing->turns))->node = entry->node;
    }
    for (const Laid *laid = unfolding->laid; laid < unfolding->laid + unfolding->laid_count;
         laid++) {
        for (size_t c = 0; c < 3; c++) {
            site_at(patch, packing, turned(laid->corners[c], packing->turns))->corner = true;
        }
        bool up = false;
        Site *cell = site_at(patch, packing, cell_of(laid, packing->turns, &up));
        *(up ? &cell->up : &cell->down) = laid->triangle;
        /* Side c is found as b - a, which is precise only if the cell's first slot moves too. */
        if (cell->node == BS_NONE) {
            cell->node = cell[1].node;
        }
    }
}

static LatticePatch *make_patch(const Unfolding *unfolding, Arena *arena)
{
    Packing best = pack(unfolding, 0);
    for (int turns = 1; turns < 3; turns++) {
        const Packing packing = pack(unfolding, turns);
        best = packing.cost < best.cost ? packing : best;
    }
    const size_t count = (size_t)(best.last - best.first + 2 * best.stride + 3);
    LatticePatch *patch = BS_NEW(arena, LatticePatch, 1);
    Site *sites = BS_NEW(arena, Site, count);
    if (!patch || !sites) {
        return NULL;
    }
    *patch = (LatticePatch){.stride = (size_t)best.stride, .count = count, .sites = sites};
    fill_sites(unfolding, &best, patch);
    return patch;
}

static void find_sides(const BeadSystem *system, size_t (*sides)[2])
{
    for (size_t e = 0; e < system->edge_count; e++) {
        sides[e][0] = sides[e][1] = BS_NONE;
    }
    for (size_t t = 0; t < system->triangle_count; t++) {
        for (size_t c = 0; c < 3; c++) {
            size_t *pair = sides[system->triangles[t].edges[c]];
            pair[pair[0] != BS_NONE] = t;
        }
    }
}

bool bs_unfold(const BeadSystem *system, const Part *part, bool wings, LatticePatch **patches,
               Arena *arena, Error *error)
{
    const size_t most_entries = 4 * system->triangle_count + 6;
    size_t table_size = 16;
    while (table_size <= most_entries) {
        table_size *= 2;
    }
    Arena scratch = {0};
    Unfolding unfolding = {
        .system = system,
        .wings = wings,
        .sides = bs_arena_take(&scratch, system->edge_count, sizeof(*unfolding.sides)),
        .placed = BS_NEW(&scratch, bool, system->triangle_count),
        .laid = BS_NEW(&scratch, Laid, system->triangle_count),
        .table = BS_NEW(&scratch, Entry, table_size),
        .table_mask = table_size - 1,
        .entries = BS_NEW(&scratch, size_t, most_entries),
    };
    bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        find_sides(system, unfolding.sides);
    }
    *patches = NULL;
    for (size_t t = 0; ok && t < system->triangle_count; t++) {
        const Triangle *triangle = &system->triangles[t];
        if (!unfolding.placed[t] && bs_triangle_on_lattice(triangle) &&
            bs_part_has(part, triangle->corners[0])) {
            spread_from(&unfolding, t);
            *patches = make_patch(&unfolding, arena);
            ok = *patches || BS_FAIL_MEMORY(error);
            patches = ok ? &(*patches)->next : patches;
        }
    }
    bs_arena_free(&scratch);
    return ok;
}
