#include "report/page/display_mesh.h"

#include "model/mesh/mesh.h"
#include "model/part_kind.h"
#include "model/pbd.h"

#include <assert.h>
#include <stdlib.h>

static_assert(BS_DISPLAY_VERTICES <= UINT16_MAX, "corners are 16 bits wide");

static const double crease_cosine = 0.85;

typedef struct {
    uint64_t key;
    size_t index;
} Keyed;

static int by_key(const void *left, const void *right)
{
    const Keyed *a = left;
    const Keyed *b = right;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

/* Returns how many different keys there are. */
static size_t sort_keys(Keyed *items, size_t count)
{
    qsort(items, count, sizeof *items, by_key);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        distinct += i == 0 || items[i].key != items[i - 1].key;
    }
    return distinct;
}

typedef struct {
    const BeadSystem *system;
    Vec3 low, high;      /* the box round the beads */
    Keyed *items;        /* room for every node, triangle or spring */
    bool *on_rim;        /* or on a crease */
    bool *inside;        /* a solid or a rod, and so not drawn */
    uint16_t *vertex_of; /* each node's */
} Draft;

static void measure(Draft *draft)
{
    const BeadSystem *system = draft->system;
    Vec3 low = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    Vec3 high = bs_scale(-1.0, low);
    for (size_t i = 0; i < system->node_count; i++) {
        const Vec3 at = system->nodes[i].position;
        if (bs_node_is_bead(&system->nodes[i])) {
            low = (Vec3){fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
            high = (Vec3){fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
        }
    }
    draft->low = low;
    draft->high = high;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        const bool stiff = bs_part_kind(system, part) == BS_STIFF_PART;
        for (size_t i = part->first; stiff && i < part->first + part->count; i++) {
            draft->inside[i] = bs_length(system->nodes[i].area) == 0.0;
        }
    }
    for (size_t k = 0; k < 3 * system->panel_count; k++) {
        const size_t *corners = system->panels[k / 3].corners;
        const Vec3 flat = bs_unit(bs_area_between(system, corners));
        draft->on_rim[corners[k % 3]] |=
            bs_dot(flat, bs_node_up(&system->nodes[corners[k % 3]])) < crease_cosine;
    }
    for (const Edge *edge = system->edges; edge && edge < system->edges + system->edge_count;
         edge++) {
        if (edge->wings[0] == BS_NONE || edge->wings[1] == BS_NONE) {
            draft->on_rim[edge->ends[0]] = draft->on_rim[edge->ends[1]] = true;
        }
    }
}

/* An anchor outside the beads' box counts as being on its wall. */
static uint64_t cube_of(const Draft *draft, Vec3 position, double side)
{
    uint64_t key = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const double low = bs_component(draft->low, axis);
        const double at = fmin(bs_component(position, axis), bs_component(draft->high, axis));
        key = key << 20 | (uint64_t)(fmax(at - low, 0.0) / side);
    }
    return key;
}

/* Gives each node the key of its cube, or its own if `side` is 0. One that is not drawn joins the
 * last that is, which on a rod is beside it. Sorts them, and returns how many keys there are. */
static size_t key_nodes(const Draft *draft, double side)
{
    const BeadSystem *system = draft->system;
    for (size_t i = 0; i < system->node_count; i++) {
        const uint64_t own = side > 0.0 ? cube_of(draft, system->nodes[i].position, side) : i;
        draft->items[i] = (Keyed){i > 0 && draft->inside[i] ? draft->items[i - 1].key : own, i};
    }
    return sort_keys(draft->items, system->node_count);
}

/* Sorts the nodes into groups that share a key, and returns how many groups there are. */
static size_t group_nodes(const Draft *draft, bool *thinned)
{
    size_t groups = key_nodes(draft, 0.0);
    *thinned = groups > BS_DISPLAY_VERTICES;
    double side = fmax(bs_length(bs_sub(draft->high, draft->low)), 1e-9) / BS_DISPLAY_VERTICES;
    while (groups > BS_DISPLAY_VERTICES) {
        groups = key_nodes(draft, side);
        side *= fmax(1.1, cbrt((double)groups / BS_DISPLAY_VERTICES));
    }
    return groups;
}

static int prominence(const Draft *draft, size_t node)
{
    return draft->on_rim[node] - draft->inside[node];
}

/* The node nearest a group's middle, but one on a rim or a crease if any is, to keep the outline.
 */
static size_t choose_node(const Draft *draft, const Keyed *group, size_t count)
{
    const Node *nodes = draft->system->nodes;
    Vec3 sum = {0};
    double drawn = 0.0;
    for (size_t i = 0; i < count; i++) {
        sum = bs_add_scaled(sum, !draft->inside[group[i].index], nodes[group[i].index].position);
        drawn += !draft->inside[group[i].index];
    }
    const Vec3 middle = bs_scale(1.0 / fmax(drawn, 1.0), sum);
    size_t best = group[0].index;
    for (size_t i = 1; i < count; i++) {
        const size_t node = group[i].index;
        const bool nearer = bs_length(bs_sub(nodes[node].position, middle)) <
                            bs_length(bs_sub(nodes[best].position, middle));
        const int lead = prominence(draft, node) - prominence(draft, best);
        if (lead > 0 || (lead == 0 && nearer)) {
            best = node;
        }
    }
    return best;
}

static NodeKind kind_of(const BeadSystem *system, size_t node)
{
    const Part *part = bs_system_part_of(system, node);
    return !part->pbd                                                ? system->nodes[node].kind
           : part->pbd->anchors[node - part->first] < BS_MAX_ANCHORS ? BS_PINNED
                                                                     : BS_FREE;
}

static void place_vertices(DisplayMesh *mesh, const Draft *draft, const Vec3 *settled)
{
    const BeadSystem *system = draft->system;
    for (size_t vertex = 0, end = 0; vertex < mesh->count; vertex++) {
        const size_t first = end;
        for (; end < system->node_count && draft->items[end].key == draft->items[first].key;
             end++) {
            draft->vertex_of[draft->items[end].index] = (uint16_t)vertex;
        }
        const size_t node = choose_node(draft, draft->items + first, end - first);
        const Vec3 at = bs_sub(bs_add(system->nodes[node].position, settled[node]), mesh->origin);
        mesh->nodes[vertex] = node;
        mesh->kinds[vertex] = (uint8_t)(draft->inside[node] ? BS_ANCHOR : kind_of(system, node));
        for (size_t axis = 0; axis < 3; axis++) {
            mesh->rest[3 * vertex + axis] = (float)bs_component(at, axis);
        }
    }
}

/* Packs a cell's vertices in cyclic order from the lowest, so that a triangle keeps its winding.
 * Zero if two of them have merged. */
static uint64_t cell_key(const uint16_t *vertex_of, const size_t *nodes, size_t corners)
{
    size_t lowest = 0;
    for (size_t c = 0; c < corners; c++) {
        if (vertex_of[nodes[c]] == vertex_of[nodes[(c + 1) % corners]]) {
            return 0;
        }
        lowest = vertex_of[nodes[c]] < vertex_of[nodes[lowest]] ? c : lowest;
    }
    uint64_t key = 0;
    for (size_t c = 0; c < corners; c++) {
        key |= (uint64_t)vertex_of[nodes[(lowest + c) % corners]] << 16 * c;
    }
    return key;
}

/* Adds a cell to `count` items, unless it has collapsed. Its nodes are numbered from `first`. */
static size_t add_cell(const Draft *draft, const size_t *nodes, size_t first, size_t corners,
                       size_t count)
{
    draft->items[count] = (Keyed){cell_key(draft->vertex_of + first, nodes, corners), count};
    return count + (draft->items[count].key != 0);
}

/* Lists the triangles or the lines, and returns how many. A cloth's links are not drawn. */
static size_t list_cells(const Draft *draft, size_t corners)
{
    const BeadSystem *system = draft->system;
    const bool lines = corners == 2;
    size_t count = 0;
    for (size_t i = 0; i < (lines ? system->spring_count : system->panel_count); i++) {
        count = add_cell(draft, lines ? system->springs[i].ends : system->panels[i].corners, 0,
                         corners, count);
    }
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        if (!part->pbd || bs_pbd_is_cloth(part->pbd) == lines) {
            continue;
        }
        const ConstraintMesh *own = &part->pbd->mesh;
        for (size_t i = 0; i < (lines ? own->link_count : own->triangle_count); i++) {
            count = add_cell(draft, lines ? own->links[i].ends : own->triangles[i].corners,
                             part->first, corners, count);
        }
    }
    return count;
}

static Cells gather_cells(DisplayMesh *mesh, const Draft *draft, size_t corners, Arena *arena)
{
    const size_t count = list_cells(draft, corners);
    const size_t distinct = sort_keys(draft->items, count);
    const size_t stride = (distinct + BS_DISPLAY_CELLS - 1) / BS_DISPLAY_CELLS;
    mesh->thinned = mesh->thinned || stride > 1;
    Cells cells = {.corners = BS_NEW(arena, uint16_t, (size_t)BS_DISPLAY_CELLS * corners)};
    for (size_t i = 0, seen = 0; cells.corners && i < count; i++) {
        const uint64_t key = draft->items[i].key;
        if ((i == 0 || key != draft->items[i - 1].key) && seen++ == cells.count * stride) {
            for (size_t c = 0; c < corners; c++) {
                cells.corners[corners * cells.count + c] = (uint16_t)(key >> 16 * c);
            }
            cells.count++;
        }
    }
    return cells;
}

bool bs_display_mesh_create(DisplayMesh *mesh, const BeadSystem *system, const Vec3 *settled,
                            Arena *arena, Error *error)
{
    Arena scratch = {0};
    const size_t items = system->node_count + system->panel_count + bs_system_springs(system);
    Draft draft = {.system = system,
                   .items = BS_NEW(&scratch, Keyed, items),
                   .on_rim = BS_NEW(&scratch, bool, system->node_count),
                   .inside = BS_NEW(&scratch, bool, system->node_count),
                   .vertex_of = BS_NEW(arena, uint16_t, system->node_count)};
    *mesh = (DisplayMesh){.nodes = BS_NEW(arena, size_t, BS_DISPLAY_VERTICES),
                          .rest = BS_NEW(arena, float, (size_t)3 * BS_DISPLAY_VERTICES),
                          .kinds = BS_NEW(arena, uint8_t, BS_DISPLAY_VERTICES)};
    const bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error);
    if (ok) {
        measure(&draft);
        mesh->origin = bs_scale(0.5, bs_add(draft.low, draft.high));
        mesh->count = group_nodes(&draft, &mesh->thinned);
        mesh->vertex_of = draft.vertex_of;
        place_vertices(mesh, &draft, settled);
        mesh->triangles = gather_cells(mesh, &draft, 3, arena);
        mesh->lines = gather_cells(mesh, &draft, 2, arena);
    }
    bs_arena_free(&scratch);
    return ok && bs_arena_ok(arena, error);
}

double bs_display_mesh_pack(const DisplayMesh *mesh, const Vec3 *field, int8_t *shape)
{
    double largest = 0.0;
    for (size_t v = 0; v < mesh->count; v++) {
        largest = fmax(largest, bs_length(field[mesh->nodes[v]]));
    }
    const double step = isfinite(largest) ? largest / INT8_MAX : 0.0;
    for (size_t i = 0; i < 3 * mesh->count; i++) {
        const double steps = bs_component(field[mesh->nodes[i / 3]], i % 3) / step;
        shape[i] = (int8_t)(fabs(steps) < INT8_MAX + 0.5 ? lround(steps) : 0);
    }
    return step;
}

void bs_display_mesh_refine(const DisplayMesh *mesh, const Vec3 *field, double step,
                            const int8_t *shape, int8_t *detail)
{
    for (size_t i = 0; i < 3 * mesh->count; i++) {
        const double left = bs_component(field[mesh->nodes[i / 3]], i % 3) / step - shape[i];
        detail[i] = (int8_t)(fabs(left) <= 0.5 ? lround(2.0 * INT8_MAX * left) : 0);
    }
}

void bs_display_mesh_write(const DisplayMesh *mesh, Page *page)
{
    bs_json_write_bool(&page->facts, "thinned", mesh->thinned);
    bs_page_write_array(page, "rest", mesh->rest, 3 * mesh->count * sizeof(float));
    bs_page_write_array(page, "kinds", mesh->kinds, mesh->count);
    bs_page_write_array(page, "triangles", mesh->triangles.corners,
                        3 * mesh->triangles.count * sizeof(uint16_t));
    bs_page_write_array(page, "lines", mesh->lines.corners,
                        2 * mesh->lines.count * sizeof(uint16_t));
}
