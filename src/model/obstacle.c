#include "model/obstacle.h"

#include "model/patch.h"

/* A string is taken to reach a peg only where that slopes by less than this. */
static const double steepest = 0.25;

typedef struct {
    BeadSystem *system;
    double radius;
    Contact *contacts; /* NULL while they are counted */
    size_t count;
} Meeting;

static void add_contact(Meeting *meeting, Patch patch, Vec3 out, double gap,
                        const Obstacle *obstacle)
{
    Arena *arena = &meeting->system->arena;
    if (meeting->contacts) {
        patch.nodes = bs_arena_copy(arena, patch.nodes, patch.count, 0, sizeof(size_t));
        meeting->contacts[meeting->count] =
            bs_contact_create(&patch, bs_scale(-1.0, out), gap, obstacle->law, arena);
    }
    meeting->count++;
}

static void add_bead(Meeting *meeting, size_t node, Vec3 out, double gap, const Obstacle *obstacle)
{
    double share = 1.0;
    if (meeting->system->nodes[node].kind == BS_FREE) {
        add_contact(meeting, (Patch){.count = 1, .nodes = &node, .shares = &share}, out, gap,
                    obstacle);
    }
}

static void meet_floor(Meeting *meeting, const Obstacle *floor)
{
    for (size_t i = 0; i < meeting->system->node_count; i++) {
        Vec3 out;
        const double clearance =
            bs_obstacle_clearance(floor, meeting->system->nodes[i].position, &out);
        add_bead(meeting, i, out, clearance - meeting->radius, floor);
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

static bool meet_peg(Meeting *meeting, const Obstacle *peg, Arena *scratch, Error *error)
{
    const BeadSystem *system = meeting->system;
    const Vec3 nearest = nearest_point(system, peg);
    Patch patch;
    if (!bs_patch_on_springs(system, nearest, 0.0, &patch, scratch, error)) {
        return false;
    }
    Vec3 out;
    const double gap = bs_obstacle_clearance(peg, nearest, &out) - meeting->radius;
    if (patch.count > 1 || system->nodes[patch.nodes[0]].kind == BS_FREE) {
        add_contact(meeting, patch, out, gap, peg);
    }
    const double crown = peg->radius + meeting->radius;
    const double cell = bs_length(bs_sub(system->nodes[2].position, system->nodes[1].position));
    for (size_t i = 0; i < system->node_count; i++) {
        const Vec3 position = system->nodes[i].position;
        const Vec3 offset = bs_across(bs_sub(position, peg->point), peg->axis);
        const double aside = bs_length(bs_across(offset, out));
        if (aside < steepest * crown && bs_length(bs_sub(position, nearest)) > 0.25 * cell) {
            add_bead(meeting, i, out, bs_dot(offset, out) - sqrt(crown * crown - aside * aside),
                     peg);
        }
    }
    return true;
}

static bool meet_all(Meeting *meeting, Error *error)
{
    const Part *part = meeting->system->parts;
    Arena scratch = {0};
    bool ok = true;
    for (size_t o = 0; ok && o < part->obstacle_count; o++) {
        if (part->obstacles[o].flat) {
            meet_floor(meeting, &part->obstacles[o]);
        } else {
            ok = meet_peg(meeting, &part->obstacles[o], &scratch, error);
        }
    }
    bs_arena_free(&scratch);
    return ok;
}

bool bs_obstacles_meet_string(BeadSystem *system, double radius, Error *error)
{
    Meeting meeting = {.system = system, .radius = radius};
    if (!meet_all(&meeting, error)) {
        return false;
    }
    if (meeting.count > BS_MAX_CONTACTS) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.pegs and floor meet the string at %zu places; expected at most "
                       "%d, so use a larger spacing or fewer pegs",
                       meeting.count, BS_MAX_CONTACTS);
    }
    meeting.contacts = BS_APPEND(system, contact, meeting.count);
    meeting.count = 0;
    return bs_arena_ok(&system->arena, error) && meet_all(&meeting, error) &&
           bs_arena_ok(&system->arena, error);
}
