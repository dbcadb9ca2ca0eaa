#include "acoustics/panels/elements.h"

#include "base/disjoint_sets.h"
#include "geometry/box.h"

#include <stdlib.h>

/* sigma may jump between faces whose normals' cosine is less. */
static const double crease_cosine = 0.85;
static const double core_over_spacing = 0.02;

/* A side of an element, by its points in rising order. `slot` is 3 times the element, plus the
 * opposite corner. */
typedef struct {
    size_t low, high, slot;
} Side;

typedef struct {
    double key;
    size_t index;
} Ranked;

typedef struct {
    PanelElements *elements;
    const AirMesh *mesh;
    size_t axis;
    Side *sides; /* sorted, so that those of one edge are together */
    Ranked *ranks;
    size_t *numbers;
} Builder;

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int compare_sides(const void *first, const void *second)
{
    const Side *a = first, *b = second;
    return a->low != b->low     ? compare_sizes(a->low, b->low)
           : a->high != b->high ? compare_sizes(a->high, b->high)
                                : compare_sizes(a->slot, b->slot);
}

static int compare_ranks(const void *first, const void *second)
{
    const Ranked *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : compare_sizes(a->index, b->index);
}

static bool same_edge(const Side *a, const Side *b)
{
    return a->low == b->low && a->high == b->high;
}

/* Sorts the first ranks, and writes the place of each one's index among the numbers. */
static void number_by_rank(const Builder *builder, size_t count)
{
    qsort(builder->ranks, count, sizeof(Ranked), compare_ranks);
    for (size_t i = 0; i < count; i++) {
        builder->numbers[builder->ranks[i].index] = i;
    }
}

static void copy_triangles(const Builder *builder, JumpTerm *terms)
{
    const AirMesh *mesh = builder->mesh;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const AirTriangle *triangle = &mesh->triangles[i];
        Vec3 corners[3];
        for (size_t c = 0; c < 3; c++) {
            const size_t a = triangle->corners[(c + 1) % 3], b = triangle->corners[(c + 2) % 3];
            builder->sides[3 * i + c] = (Side){a < b ? a : b, a < b ? b : a, 3 * i + c};
            corners[c] = bs_sub(mesh->points[triangle->corners[c]], builder->elements->centre);
        }
        builder->elements->items[i] = (PanelElement){
            .face = bs_face_make(corners[0], corners[1], corners[2]),
            .terms = terms + triangle->first_term,
            .term_count = triangle->term_count,
            .fluxes = {BS_NONE, BS_NONE, BS_NONE},
            .shell = triangle->solid == BS_NONE ? BS_NONE : i,
        };
    }
    for (size_t i = 0; i < mesh->motion_count; i++) {
        builder->elements->items[mesh->motions[i].triangle].moves = true;
    }
    qsort(builder->sides, 3 * mesh->triangle_count, sizeof(Side), compare_sides);
}

static void number_jumps(const Builder *builder, JumpTerm *terms)
{
    const PanelElements *elements = builder->elements;
    for (size_t i = 0; i < elements->jump_count; i++) {
        builder->ranks[i] = (Ranked){-HUGE_VAL, i};
    }
    for (size_t i = 0; i < elements->count; i++) {
        const PanelElement *element = &elements->items[i];
        for (size_t t = 0; t < element->term_count; t++) {
            Ranked *rank = &builder->ranks[element->terms[t].unknown];
            rank->key = fmax(rank->key, bs_component(element->face.centre, builder->axis));
        }
    }
    number_by_rank(builder, elements->jump_count);
    for (size_t t = 0; t < builder->mesh->term_count; t++) {
        terms[t].unknown = builder->numbers[terms[t].unknown];
    }
}

static Vec3 middle_of(const Builder *builder, const Side *side)
{
    const Vec3 *points = builder->mesh->points;
    return bs_sub(bs_scale(0.5, bs_add(points[side->low], points[side->high])),
                  builder->elements->centre);
}

static FloatVec3 narrow(Vec3 a)
{
    return (FloatVec3){(float)a.x, (float)a.y, (float)a.z};
}

static void number_sites(const Builder *builder)
{
    PanelElements *elements = builder->elements;
    const Side *sides = builder->sides;
    for (size_t i = 0; i < 3 * elements->count; i++) {
        if (i == 0 || !same_edge(&sides[i], &sides[i - 1])) {
            builder->ranks[elements->site_count++] =
                (Ranked){bs_component(middle_of(builder, &sides[i]), builder->axis), i};
        }
    }
    number_by_rank(builder, elements->site_count);
    size_t site = 0;
    for (size_t i = 0; i < 3 * elements->count; i++) {
        if (i == 0 || !same_edge(&sides[i], &sides[i - 1])) {
            site = builder->numbers[i];
            elements->sites[site] = narrow(middle_of(builder, &sides[i]));
        }
        elements->items[sides[i].slot / 3].sites[sides[i].slot % 3] = site;
    }
}

/* Joins two sides of one edge of a solid: their elements, and their corners unless it is a crease.
 */
static void join_sides(const Builder *builder, size_t first, size_t second, size_t *shells,
                       size_t *corners)
{
    const size_t a = first / 3, b = second / 3;
    const AirTriangle *triangles = builder->mesh->triangles;
    if (triangles[a].solid == BS_NONE || triangles[a].solid != triangles[b].solid) {
        return;
    }
    bs_sets_join(shells, a, b);
    const PanelElement *items = builder->elements->items;
    if (bs_dot(items[a].face.normal, items[b].face.normal) < crease_cosine) {
        return;
    }
    for (size_t i = 0; i < 9; i++) {
        if (triangles[a].corners[i / 3] == triangles[b].corners[i % 3]) {
            bs_sets_join(corners, 3 * a + i / 3, 3 * b + i % 3);
        }
    }
}

static void number_fluxes(const Builder *builder, size_t *shells, size_t *corners)
{
    PanelElements *elements = builder->elements;
    const Side *sides = builder->sides;
    const size_t slots = 3 * elements->count;
    for (size_t i = 0; i < slots; i++) {
        for (size_t j = i + 1; j < slots && same_edge(&sides[i], &sides[j]); j++) {
            join_sides(builder, sides[i].slot, sides[j].slot, shells, corners);
        }
    }
    for (size_t i = 0; i < slots; i++) {
        const PanelElement *element = &elements->items[i / 3];
        if (bs_element_is_solid(element) && corners[i] == i) {
            builder->ranks[elements->flux_count++] =
                (Ranked){bs_component(element->face.corners[i % 3], builder->axis), i};
        }
    }
    number_by_rank(builder, elements->flux_count);
    for (size_t i = 0; i < slots; i++) {
        PanelElement *element = &elements->items[i / 3];
        if (bs_element_is_solid(element)) {
            element->fluxes[i % 3] = builder->numbers[bs_sets_find(corners, i)];
            element->shell = bs_sets_find(shells, i / 3);
        }
    }
}

typedef struct {
    SiteWeight *items;
    size_t count;
} WeightList;

/* Sites are visited one at a time, so an earlier weight for the same pair is among the last. */
static void add_weight(WeightList *list, size_t unknown, size_t site, Vec3 value)
{
    if (bs_dot(value, value) == 0.0) {
        return;
    }
    for (size_t i = list->count; i-- > 0 && list->items[i].site == site;) {
        if (list->items[i].unknown == unknown) {
            list->items[i].value = narrow(bs_add(bs_widen(list->items[i].value), value));
            return;
        }
    }
    list->items[list->count++] = (SiteWeight){(uint32_t)unknown, (uint32_t)site, narrow(value)};
}

static void weigh_side(const PanelElement *element, size_t side, WeightList lists[3])
{
    const Face *face = &element->face;
    const size_t site = element->sites[side], from = (side + 1) % 3, to = (side + 2) % 3;
    const double weight = face->area / 3.0;
    for (size_t t = 0; t < element->term_count; t++) {
        const JumpTerm *term = &element->terms[t];
        const double value = 0.5 * (term->values[from] + term->values[to]);
        add_weight(&lists[0], term->unknown, site,
                   bs_scale(weight, bs_cross(face->normal, bs_term_gradient(face, term))));
        add_weight(&lists[1], term->unknown, site, bs_scale(weight * value, face->normal));
    }
    if (bs_element_is_solid(element)) {
        add_weight(&lists[2], element->fluxes[from], site, (Vec3){.x = 0.5 * weight});
        add_weight(&lists[2], element->fluxes[to], site, (Vec3){.x = 0.5 * weight});
    }
}

/* A counting sort by site or by unknown. */
static SiteWeight *sort_weights(WeightList list, bool by_site, size_t keys, size_t **starts,
                                Arena *arena)
{
    SiteWeight *sorted = BS_NEW(arena, SiteWeight, list.count);
    size_t *places = *starts = BS_NEW(arena, size_t, keys + 2);
    if (!sorted || !places) {
        return NULL;
    }
    for (size_t i = 0; i < list.count; i++) {
        places[2 + (by_site ? list.items[i].site : list.items[i].unknown)]++;
    }
    for (size_t key = 0; key < keys; key++) {
        places[key + 2] += places[key + 1];
    }
    for (size_t i = 0; i < list.count; i++) {
        sorted[places[1 + (by_site ? list.items[i].site : list.items[i].unknown)]++] =
            list.items[i];
    }
    return sorted;
}

static SiteWeights index_weights(WeightList list, size_t unknowns, size_t sites, Arena *arena)
{
    SiteWeights weights;
    weights.by_site = sort_weights(list, true, sites, &weights.site_starts, arena);
    weights.by_unknown = sort_weights(list, false, unknowns, &weights.unknown_starts, arena);
    return weights;
}

static void weigh_sites(const Builder *builder, WeightList lists[3], Arena *arena)
{
    PanelElements *elements = builder->elements;
    for (size_t i = 0; i < 3 * elements->count; i++) {
        const size_t slot = builder->sides[i].slot;
        weigh_side(&elements->items[slot / 3], slot % 3, lists);
    }
    elements->curls = index_weights(lists[0], elements->jump_count, elements->site_count, arena);
    elements->normals = index_weights(lists[1], elements->jump_count, elements->site_count, arena);
    elements->fluxes = index_weights(lists[2], elements->flux_count, elements->site_count, arena);
}

bool bs_panel_elements_create(PanelElements *elements, const AirMesh *mesh, Arena *arena,
                              Error *error)
{
    const Box box = mesh->point_count ? bs_box_round(mesh->points, mesh->point_count) : (Box){0};
    const size_t slots = 3 * mesh->triangle_count;
    *elements = (PanelElements){
        .items = BS_NEW(arena, PanelElement, mesh->triangle_count),
        .sites = BS_NEW(arena, FloatVec3, slots),
        .count = mesh->triangle_count,
        .jump_count = mesh->unknown_count,
        .centre = bs_scale(0.5, bs_add(box.low, box.high)),
        .spacing = mesh->spacing,
        .core = core_over_spacing * mesh->spacing,
    };
    JumpTerm *terms = bs_arena_copy(arena, mesh->terms, mesh->term_count, 0, sizeof(JumpTerm));

    Arena scratch = {0};
    const Builder builder = {
        .elements = elements,
        .mesh = mesh,
        .axis = bs_box_longest_axis(box),
        .sides = BS_NEW(&scratch, Side, slots),
        .ranks = BS_NEW(&scratch, Ranked, slots + mesh->unknown_count),
        .numbers = BS_NEW(&scratch, size_t, slots + mesh->unknown_count),
    };
    size_t *shells = bs_sets_create(mesh->triangle_count, &scratch);
    size_t *corners = bs_sets_create(slots, &scratch);
    size_t term_count = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        term_count += mesh->triangles[i].term_count;
    }
    WeightList lists[3] = {{BS_NEW(&scratch, SiteWeight, 3 * term_count), 0},
                           {BS_NEW(&scratch, SiteWeight, 3 * term_count), 0},
                           {BS_NEW(&scratch, SiteWeight, 2 * slots), 0}};
    const bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error);
    if (ok) {
        copy_triangles(&builder, terms);
        number_jumps(&builder, terms);
        number_sites(&builder);
        number_fluxes(&builder, shells, corners);
        weigh_sites(&builder, lists, arena);
    }
    bs_arena_free(&scratch);
    return ok && bs_arena_ok(arena, error);
}
