#include "model/cavity_wall.h"

#include "geometry/proximity.h"
#include "geometry/ruled.h"
#include "model/merge.h"
#include "model/part_kind.h"

#include <assert.h>
#include <stdlib.h>

enum { RAYS = 200 };

/* Rays may leave an enclosed space by its vents and holes, but no more than this share of them. */
static const double most_leak = 0.1;

/* Surfaces touch if they are nearer than this times the rim's radius. */
static const double touching = 0.01;

/* A can's depth keeps within these multiples of its radius, whatever its volume, so that the air's
 * first resonance stays high as the joint supposes. */
static const double least_depth = 0.1, most_depth = 2.0;

typedef struct {
    const Part *part;
    Loop rim;      /* the longest */
    bool holed;    /* whether it has another */
    double radius; /* of a circle of the rim's area */
    Vec3 inwards;  /* a unit vector */
    Vec3 inmost;   /* the bead that lies furthest that way */
} Head;

typedef struct {
    BeadSystem *system;
    Head heads[2];
    size_t count;
    Arena scratch;
} Enclosure;

/* Follows the edges that have one triangle, with the sheet on their left. */
static void find_rim(const BeadSystem *system, Head *head, Arena *arena)
{
    size_t *next = BS_NEW(arena, size_t, system->node_count); /* each plus 1 */
    Vec3 *points = BS_NEW(arena, Vec3, head->part->count);
    for (size_t e = 0; next && e < system->edge_count; e++) {
        const Edge *edge = &system->edges[e];
        if (bs_part_has(head->part, edge->ends[0]) &&
            (edge->wings[0] == BS_NONE || edge->wings[1] == BS_NONE)) {
            const size_t from = edge->wings[0] == BS_NONE;
            next[edge->ends[from]] = edge->ends[1 - from] + 1;
        }
    }
    for (size_t start = 0; !arena->failed && start < system->node_count; start++) {
        Loop loop = {points, 0};
        for (size_t i = start; next[i] > 0;) {
            const size_t after = next[i] - 1;
            points[loop.count++] = system->nodes[i].position;
            next[i] = 0;
            i = after;
        }
        points += loop.count;
        head->holed = head->holed || (loop.count > 0 && head->rim.count > 0);
        head->rim = bs_loop_length(&loop) > bs_loop_length(&head->rim) ? loop : head->rim;
    }
}

static Head head_of(const BeadSystem *system, const Part *part, int outside, Arena *arena)
{
    Head head = {.part = part, .inmost = system->nodes[part->first].position};
    find_rim(system, &head, arena);
    head.radius = sqrt(bs_length(bs_loop_vector_area(&head.rim)) / M_PI);
    const Node *nodes = system->nodes + part->first;
    for (size_t i = 0; i < part->count; i++) {
        head.inwards = bs_add_scaled(head.inwards, -outside, nodes[i].area);
    }
    head.inwards = bs_unit(head.inwards);
    for (size_t i = 0; i < part->count; i++) {
        if (bs_dot(bs_sub(nodes[i].position, head.inmost), head.inwards) > 0.0) {
            head.inmost = nodes[i].position;
        }
    }
    return head;
}

static void append_triangle(Surface *surface, const size_t corners[3], size_t offset)
{
    for (size_t c = 0; c < 3; c++) {
        surface->triangles[surface->triangle_count][c] = offset + corners[c];
    }
    surface->triangle_count++;
}

/* The walls and the parts that bound the air, but for two parts, which may be NULL. */
static Surface surroundings(const BeadSystem *system, const Part *one, const Part *other,
                            Arena *arena)
{
    size_t points = system->node_count;
    size_t triangles = system->panel_count;
    for (size_t w = 0; w < system->wall_count; w++) {
        points += system->walls[w].surface.point_count;
        triangles += system->walls[w].surface.triangle_count;
    }
    Surface all = {.points = BS_NEW(arena, Vec3, points)};
    all.triangles = bs_arena_take(arena, triangles, sizeof(*all.triangles));
    for (size_t i = 0; !arena->failed && i < system->node_count; i++) {
        all.points[all.point_count++] = system->nodes[i].position;
    }
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        const bool bounds = part != one && part != other && bs_part_bounds_air(system, part);
        for (size_t p = 0; bounds && !arena->failed && p < system->panel_count; p++) {
            if (bs_part_has(part, system->panels[p].corners[0])) {
                append_triangle(&all, system->panels[p].corners, 0);
            }
        }
    }
    for (size_t w = 0; !arena->failed && w < system->wall_count; w++) {
        const Surface *own = &system->walls[w].surface;
        for (size_t t = 0; t < own->triangle_count; t++) {
            append_triangle(&all, own->triangles[t], all.point_count);
        }
        for (size_t i = 0; i < own->point_count; i++) {
            all.points[all.point_count++] = own->points[i];
        }
    }
    return all;
}

static bool touches_rim(const Surface *surface, const Head *head, Arena *scratch)
{
    const size_t near = bs_surface_count_near(surface, head->rim.points, head->rim.count,
                                              touching * head->radius, scratch);
    return (double)near >= (1.0 - most_leak) * (double)head->rim.count;
}

/* Looks in all directions from half-way across the space behind the first sheet. */
static bool is_enclosed(Enclosure *space)
{
    Arena *scratch = &space->scratch;
    for (const Head *head = space->heads; head < space->heads + space->count; head++) {
        const Surface others = surroundings(space->system, head->part, NULL, scratch);
        if (!touches_rim(&others, head, scratch)) {
            return false;
        }
    }
    const Head *head = space->heads;
    const Surface all = surroundings(space->system, NULL, NULL, scratch);
    const Surface others = surroundings(space->system, head->part, NULL, scratch);
    const double far = 1000.0 * head->radius;
    const Vec3 middle = bs_loop_middle(&head->rim);
    const double depth = bs_dot(bs_sub(head->inmost, middle), head->inwards);
    const Vec3 start = bs_add_scaled(middle, depth - 1e-3 * head->radius, head->inwards);
    Ray across = {start, bs_add_scaled(start, head->radius, head->inwards)};
    bs_surface_stop_rays(&others, &across, 1, scratch);
    const Vec3 eye = bs_scale(0.5, bs_add(across.from, across.to));
    Ray rays[RAYS];
    for (size_t r = 0; r < RAYS; r++) { /* Fibonacci's lattice on a sphere */
        const double z = (2.0 * (double)r + 1.0) / RAYS - 1.0;
        const double angle = M_PI * (3.0 - sqrt(5.0)) * ((double)r + 0.5);
        rays[r] =
            (Ray){eye, bs_add_scaled(eye, far,
                                     bs_profile_turn((Vec3){sqrt(1.0 - z * z), 0.0, z}, angle))};
    }
    return (double)bs_surface_stop_rays(&all, rays, RAYS, scratch) >= (1.0 - most_leak) * RAYS;
}

/* Where a turned sheet's rim lies about a frame's z, if that is its own axis. */
static bool rim_about(const Head *head, const Frame *frame, ProfilePoint *rim)
{
    const Part *part = head->part;
    if (!part->continuum || !bs_continuum_is_turned(part->continuum)) {
        return false;
    }
    const Profile line = part->continuum->profile;
    const ProfilePoint end = line.points[line.points[0].r > 0.0 ? 0 : line.count - 1];
    const Vec3 centre =
        bs_frame_inside(frame, bs_add_scaled(part->frame.origin, end.z, part->frame.axes[2]));
    *rim = (ProfilePoint){end.r, centre.z, 0.0};
    return hypot(centre.x, centre.y) < 1e-9 &&
           bs_length(bs_cross(part->frame.axes[2], frame->axes[2])) < 1e-9;
}

/* From the rim to the bottom of a can. */
static Vec3 can_depth(const Head *head, double volume)
{
    const double sunk = bs_dot(bs_sub(head->inmost, bs_loop_middle(&head->rim)), head->inwards);
    const double depth = volume / (M_PI * pow(head->radius, 3));
    return bs_scale(sunk + head->radius * fmax(least_depth, fmin(depth, most_depth)),
                    head->inwards);
}

/* `far` is the other sheet's rim, or the edge of a can's bottom. */
static bool add_wall(Enclosure *space, Loop far, double volume, Error *error)
{
    BeadSystem *system = space->system;
    const Frame *frame = &space->heads[0].part->frame;
    ProfilePoint line[3] = {0};
    if (!rim_about(&space->heads[0], frame, &line[0]) ||
        !rim_about(&space->heads[space->count - 1], frame, &line[1])) {
        const Wall loft = {
            .surface = bs_loft_surface(space->heads[0].rim, far, space->count == 1, &system->arena),
            .volume = volume};
        return bs_system_add_wall(system, loft,
                                  &(Frame){.axes = {bs_axis(0), bs_axis(1), bs_axis(2)}}, error);
    }
    if (space->count == 1) {
        line[1].z = line[2].z = bs_frame_inside(frame, far.points[0]).z;
    }
    Wall turned = bs_wall_turned((Profile){line, 4 - space->count}, NULL, 0, &system->arena);
    turned.volume = volume;
    return bs_system_add_wall(system, turned, frame, error);
}

/* Whether lines from the first rim to `far`, and across a can's bottom, keep clear of all else. */
static bool has_room(Enclosure *space, Loop far)
{
    const Head *head = space->heads;
    const size_t count = head->rim.count * (space->count == 1 ? 2 : 1);
    Ray *rays = BS_NEW(&space->scratch, Ray, count);
    Vec3 *middles = BS_NEW(&space->scratch, Vec3, count);
    const Surface others =
        surroundings(space->system, head->part, head[space->count - 1].part, &space->scratch);
    for (size_t i = 0; !space->scratch.failed && i < count; i++) {
        const bool side = i < head->rim.count;
        const Vec3 from = side ? head->rim.points[i] : far.points[i - head->rim.count];
        const Vec3 way =
            bs_sub(side ? bs_loop_nearest_point(&far, from) : bs_loop_middle(&far), from);
        if (bs_length(way) < 2.0 * touching * head->radius) {
            return false;
        }
        rays[i] = (Ray){bs_add_scaled(from, 0.02, way), bs_add_scaled(from, 0.98, way)};
        middles[i] = bs_add_scaled(from, 0.5, way);
    }
    return !space->scratch.failed &&
           bs_surface_stop_rays(&others, rays, count, &space->scratch) == 0 &&
           bs_surface_count_near(&others, middles, count, touching * head->radius,
                                 &space->scratch) == 0;
}

static bool close_space(Enclosure *space, double volume, bool *enclosed, Error *error)
{
    const Head *last = &space->heads[space->count - 1];
    Vec3 *points =
        bs_arena_copy(&space->scratch, last->rim.points, last->rim.count, 0, sizeof(Vec3));
    const Vec3 depth = space->count == 1 ? can_depth(last, volume) : (Vec3){0};
    for (size_t i = 0; points && i < last->rim.count; i++) {
        points[i] = bs_add(points[i], depth);
    }
    const Loop far = {points, last->rim.count};
    *enclosed = points && !space->heads[0].holed && !last->holed && has_room(space, far);
    return !*enclosed || add_wall(space, far, volume, error);
}

/* The first wall that meets the first sheet's rim takes it. */
static void give_volume(Enclosure *space, double volume)
{
    for (size_t w = 0; w < space->system->wall_count; w++) {
        Wall *wall = &space->system->walls[w];
        if (wall->volume == 0.0 && touches_rim(&wall->surface, space->heads, &space->scratch)) {
            wall->volume = volume;
            return;
        }
    }
}

static bool enclose(BeadSystem *system, const Cavity *cavity, bool *enclosed, Error *error)
{
    Enclosure space = {.system = system};
    bool rimmed = true;
    for (size_t h = 0; h < 2 && cavity->sheets[h]; h++, space.count++) {
        space.heads[h] = head_of(system, cavity->sheets[h], cavity->outsides[h], &space.scratch);
        rimmed =
            rimmed && space.heads[h].radius > 0.0 && bs_part_bounds_air(system, cavity->sheets[h]);
    }
    assert(space.count > 0);
    *enclosed = rimmed && is_enclosed(&space);
    if (*enclosed && cavity->volume_given) {
        give_volume(&space, cavity->volume);
    }
    const bool ok =
        (*enclosed || !rimmed || close_space(&space, cavity->volume, enclosed, error)) &&
        bs_arena_ok(&space.scratch, error);
    bs_arena_free(&space.scratch);
    return ok;
}

/* Those between two sheets come first, since a can has to keep out of their way. */
static int compare_cavities(const void *left, const void *right)
{
    const Cavity *a = left;
    const Cavity *b = right;
    if (!a->sheets[1] != !b->sheets[1]) {
        return a->sheets[1] ? -1 : 1;
    }
    for (size_t s = 0; s < 2; s++) {
        if (a->sheets[s] != b->sheets[s]) {
            return a->sheets[s] < b->sheets[s] ? -1 : 1;
        }
    }
    return (a->volume > b->volume) - (a->volume < b->volume);
}

bool bs_cavities_enclose(BeadSystem *system, Cavity *cavities, size_t count, Error *error)
{
    qsort(cavities, count, sizeof(Cavity), compare_cavities);
    for (size_t c = 0; c < count; c++) {
        bool enclosed;
        if (!enclose(system, &cavities[c], &enclosed, error)) {
            return false;
        }
        cavities[c].spring->stiffness *= !enclosed;
    }
    size_t kept = 0;
    for (size_t s = 0; s < system->support_count; s++) {
        const Support support = system->supports[s];
        system->supports[kept] = support;
        kept += !support.wide || support.stiffness > 0.0 || support.dashpot > 0.0;
    }
    system->support_count = kept;
    return true;
}
