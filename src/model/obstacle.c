#include "model/obstacle.h"

#include "model/patch.h"

/* A bead gets a contact with a peg only where the peg's surface slopes by less than this. */
static const double steepest = 0.25;

typedef struct {
    BeadSystem *system;
    double radius;
    Contact *contacts; /* NULL while they are counted */
    size_t count;
} ContactList;

static void add_contact(ContactList *list, Patch patch, Vec3 out, double gap,
                        const Obstacle *obstacle)
{
    Arena *arena = &list->system->arena;
    if (list->contacts) {
        patch.nodes = bs_arena_copy(arena, patch.nodes, patch.count, 0, sizeof(size_t));
        list->contacts[list->count] =
            bs_contact_create(&patch, bs_scale(-1.0, out), gap, obstacle->law, arena);
    }
    list->count++;
}

static void add_bead(ContactList *list, size_t node, Vec3 out, double gap, const Obstacle *obstacle)
{
    double share = 1.0;
    if (list->system->nodes[node].kind == BS_FREE) {
        add_contact(list, (Patch){.count = 1, .nodes = &node, .shares = &share}, out, gap,
                    obstacle);
    }
}

static void add_floor(ContactList *list, const Obstacle *floor)
{
    for (size_t i = 0; i < list->system->node_count; i++) {
        Vec3 out;
        const double clearance =
            bs_obstacle_clearance(floor, list->system->nodes[i].position, &out);
        add_bead(list, i, out, clearance - list->radius, floor);
    }
}

static Vec3 nearest_point(const BeadSystem *system, const Obstacle *peg)
{
    const Vec3 first = system->nodes[0].position;
    const Vec3 span = bs_sub(system->nodes[system->node_count - 1].position, first);
    const Vec3 seen = bs_across(span, peg->axis);
    const double square = bs_dot(seen, seen);
    const double along = square > 0.0 ? bs_dot(bs_sub(peg->point, first), seen) / square : 0.5;
    return bs_add_scaled(first, fmax(0.0, fmin(along, 1.0)), span);
}

static bool add_peg(ContactList *list, const Obstacle *peg, Arena *scratch, Error *error)
{
    const BeadSystem *system = list->system;
    const Vec3 nearest = nearest_point(system, peg);
    Patch patch = {0};
    if (!bs_patch_on_springs(system, nearest, 0.0, &patch, scratch, error)) {
        return false;
    }
    Vec3 out;
    const double gap = bs_obstacle_clearance(peg, nearest, &out) - list->radius;
    if (patch.count > 1 || system->nodes[patch.nodes[0]].kind == BS_FREE) {
        add_contact(list, patch, out, gap, peg);
    }
    const double crown = peg->radius + list->radius;
    const double cell = bs_length(bs_sub(system->nodes[2].position, system->nodes[1].position));
    for (size_t i = 0; i < system->node_count; i++) {
        const Vec3 position = system->nodes[i].position;
        const Vec3 offset = bs_across(bs_sub(position, peg->point), peg->axis);
        const double aside = bs_length(bs_across(offset, out));
        if (aside < steepest * crown && bs_length(bs_sub(position, nearest)) > 0.25 * cell) {
            add_bead(list, i, out, bs_dot(offset, out) - sqrt(crown * crown - aside * aside), peg);
        }
    }
    return true;
}

static bool add_obstacles(ContactList *list, Error *error)
{
    const Part *part = list->system->parts;
    Arena scratch = {0};
    bool ok = true;
    for (size_t o = 0; ok && o < part->obstacle_count; o++) {
        if (part->obstacles[o].flat) {
            add_floor(list, &part->obstacles[o]);
        } else {
            ok = add_peg(list, &part->obstacles[o], &scratch, error);
        }
    }
    bs_arena_free(&scratch);
    return ok;
}

bool bs_obstacles_meet_string(BeadSystem *system, double radius, Error *error)
{
    ContactList list = {.system = system, .radius = radius};
    if (!add_obstacles(&list, error)) {
        return false;
    }
    if (list.count > BS_MAX_CONTACTS) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.pegs and floor meet the string at %zu places; expected at most "
                       "%d, so use a larger spacing or fewer pegs",
                       list.count, BS_MAX_CONTACTS);
    }
    list.contacts = BS_APPEND(system, contact, list.count);
    list.count = 0;
    return bs_arena_ok(&system->arena, error) && add_obstacles(&list, error) &&
           bs_arena_ok(&system->arena, error);
}
