#include "job/scoring.h"

#include "solver/potential.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Score *score;
    const Preset *preset;
    List events;
    const Body *body;
    Arena *arena;
    Warnings *warnings;
    Error *error;
    char path[48]; /* of the event or pickup in hand */
    Modes modes;   /* as many as events start from */
} Scoring;

static bool locate(const Scoring *scoring, const Place *place, double radius, Patch *patch)
{
    const Tagged *instrument = &scoring->preset->instrument;
    if (bs_instrument_of(instrument)
            ->locate(instrument->spec, scoring->body->system, place, radius, patch, scoring->arena,
                     scoring->error)) {
        return true;
    }
    bs_error_prefix(scoring->error, "%s.at", scoring->path);
    return false;
}

static bool choose_direction(const Scoring *scoring, Vec3 given, Vec3 usual, Vec3 *direction)
{
    *direction = isnan(given.x) ? usual : bs_unit(given);
    return bs_length(*direction) > 0.5 ||
           BS_FAIL(scoring->error, BS_BAD_INPUT,
                   "%s.direction is [%g, %g, %g]; expected a vector that points somewhere",
                   scoring->path, given.x, given.y, given.z);
}

static size_t add_port(const Scoring *scoring, const Patch *patch, Vec3 direction)
{
    Score *score = scoring->score;
    score->ports[score->port_count] = bs_port_along(patch, direction, scoring->arena);
    return score->port_count++;
}

static bool is_held(const Scoring *scoring, size_t port)
{
    return bs_system_mobility(scoring->body->system, &scoring->score->ports[port]) == 0.0;
}

static void aim_strike(const Scoring *scoring, const EventSpec *event, const Patch *patch,
                       Action *action)
{
    const Vec3 inward = action->axes[0];
    Vec3 ahead = bs_add_scaled(patch->ahead, -bs_dot(patch->ahead, inward), inward);
    if (bs_length(ahead) < 1e-6) {
        ahead = bs_add_scaled(patch->up, -bs_dot(patch->up, inward), inward);
    }
    action->axes[1] = bs_unit(ahead);
    action->axes[2] = bs_cross(action->axes[1], inward);
    add_port(scoring, patch, action->axes[1]);
    add_port(scoring, patch, action->axes[2]);
    const double angle = event->angle * M_PI / 180.0;
    const double heading = event->heading * M_PI / 180.0;
    action->velocity[0] = event->speed * cos(angle);
    action->velocity[1] = event->speed * sin(angle) * cos(heading);
    action->velocity[2] = event->speed * sin(angle) * sin(heading);
    double total = 0.0;
    for (size_t i = 0; i < patch->count; i++) {
        const Vec3 position = scoring->body->system->nodes[patch->nodes[i]].position;
        action->place = bs_add_scaled(action->place, fabs(patch->shares[i]), position);
        total += fabs(patch->shares[i]);
    }
    action->place = bs_scale(total > 0.0 ? 1.0 / total : 0.0, action->place);
    action->kind = BS_STRIKE;
    action->energy = 0.5 * event->mallet.mass * event->speed * event->speed;
    action->mallet = event->mallet;
    action->hold = event->hold;
    action->number = scoring->score->strike_count++;
}

static bool pull_aside(const Scoring *scoring, const EventSpec *event, Action *action)
{
    if (is_held(scoring, action->port)) {
        return BS_FAIL(scoring->error, BS_BAD_INPUT,
                       "%s.at is a place that is held; expected one that can be pulled aside",
                       scoring->path);
    }
    Vec3 *deflection = BS_NEW(scoring->arena, Vec3, scoring->body->system->node_count);
    action->kind = BS_JUMP;
    action->displacement = deflection;
    if (!bs_arena_ok(scoring->arena, scoring->error)) {
        return false;
    }
    if (event->amplitude != 0.0 &&
        !bs_body_deflect(scoring->body, &scoring->score->ports[action->port], event->amplitude,
                         deflection, scoring->error)) {
        bs_error_prefix(scoring->error, "%s.", scoring->path);
        return false;
    }
    return true;
}

/* The patch's bead that is furthest from those chosen so far, or at first the one in its middle. */
static size_t next_bead(const Scoring *scoring, const Patch *patch, const Action *action)
{
    const Node *nodes = scoring->body->system->nodes;
    size_t best = BS_NONE;
    double most = 0.0;
    for (size_t i = 0; i < patch->count; i++) {
        double merit = action->port_count > 0 ? HUGE_VAL : fabs(patch->shares[i]);
        for (size_t p = 0; p < action->port_count; p++) {
            const Node *chosen = &nodes[scoring->score->ports[action->port + p].nodes[0]];
            merit =
                fmin(merit, bs_length(bs_sub(nodes[patch->nodes[i]].position, chosen->position)));
        }
        if (nodes[patch->nodes[i]].kind == BS_FREE && merit > most) {
            best = patch->nodes[i];
            most = merit;
        }
    }
    return best;
}

/* One dashpot on the patch's mean motion would let every short wave pass under it. */
static bool score_mute(const Scoring *scoring, const EventSpec *event, const Patch *patch,
                       Action *action)
{
    action->kind = BS_MUTE;
    action->port = scoring->score->port_count;
    for (size_t bead = 0; action->port_count < BS_MAX_PORTS && !scoring->arena->failed &&
                          (bead = next_bead(scoring, patch, action)) != BS_NONE;
         action->port_count++) {
        double share = 1.0;
        Port *port = &scoring->score->ports[add_port(
            scoring, &(Patch){.count = 1, .nodes = &bead, .shares = &share}, action->axes[0])];
        port->nodes = bs_arena_copy(scoring->arena, &bead, 1, 0, sizeof(bead));
    }
    action->duration = event->duration;
    action->dashpot = event->dashpot / fmax(1.0, (double)action->port_count);
    return action->port_count > 0 ||
           BS_FAIL(scoring->error, BS_BAD_INPUT,
                   "%s.at is a place that is held; expected one that moves", scoring->path);
}

static bool score_touch(const Scoring *scoring, const Tagged *tagged, Action *action)
{
    const EventSpec *event = tagged->spec;
    const double radius = tagged->type == &bs_strike_event  ? event->mallet.radius
                          : tagged->type == &bs_pluck_event ? event->width / 2.0
                          : tagged->type == &bs_mute_event  ? event->radius
                                                            : 0.0;
    Patch patch;
    if (!locate(scoring, &event->at, radius, &patch) ||
        !choose_direction(scoring, event->direction, bs_scale(-1.0, patch.up), &action->axes[0])) {
        return false;
    }
    if (tagged->type == &bs_mute_event) {
        return score_mute(scoring, event, &patch, action);
    }
    action->port = add_port(scoring, &patch, action->axes[0]);
    if (tagged->type == &bs_pluck_event) {
        return pull_aside(scoring, event, action);
    }
    if (is_held(scoring, action->port)) {
        bs_warn(scoring->warnings, "%s.at is a place that is held, so the body stays still",
                scoring->path);
    }
    if (tagged->type == &bs_strike_event) {
        aim_strike(scoring, event, &patch, action);
    } else {
        action->kind = BS_PULSE;
        action->peak = event->peak;
        action->duration = event->duration;
    }
    return true;
}

/* From one vector per bead to one per node. */
static bool spread_field(const Scoring *scoring, const char *key, List given, const Vec3 **field)
{
    const BeadSystem *system = scoring->body->system;
    if (!given.items) {
        return true;
    }
    if (given.count != bs_system_beads(system)) {
        return BS_FAIL(scoring->error, BS_BAD_INPUT,
                       "%s.%s has %zu vectors; expected one for each of the %zu beads",
                       scoring->path, key, given.count, bs_system_beads(system));
    }
    Vec3 *nodes = BS_NEW(scoring->arena, Vec3, system->node_count);
    if (!nodes) {
        return BS_FAIL_MEMORY(scoring->error);
    }
    const Vec3 *next = given.items;
    for (size_t i = 0; i < system->node_count; i++) {
        const Vec3 vector = bs_node_is_bead(&system->nodes[i]) ? *next++ : (Vec3){0};
        if (system->nodes[i].kind == BS_FREE) {
            nodes[i] = vector;
        } else if (bs_length(vector) > 1e-12) {
            bs_warn(scoring->warnings, "%s.%s is ignored for beads that are pinned", scoring->path,
                    key);
        }
    }
    bs_rings_follow(system, nodes);
    *field = nodes;
    return true;
}

/* The mode's shape, with its largest displacement `amplitude` long and mostly positive. */
static bool shape_mode(const Scoring *scoring, const EventSpec *event, Action *action)
{
    const BeadSystem *system = scoring->body->system;
    const Mode *mode = bs_modes_numbered(&scoring->modes, event->mode);
    if (!mode) {
        return BS_FAIL(scoring->error, BS_BAD_INPUT,
                       "%s.mode is %zu, and the body has fewer modes; see beadsynth modes",
                       scoring->path, event->mode);
    }
    Vec3 largest = {0};
    for (size_t i = 0; i < system->node_count; i++) {
        largest = bs_length(mode->shape[i]) > bs_length(largest) ? mode->shape[i] : largest;
    }
    Vec3 *field = BS_NEW(scoring->arena, Vec3, system->node_count);
    if (field) {
        const double size = copysign(bs_length(largest), largest.x + largest.y + largest.z);
        bs_mode_add(mode, system, event->amplitude / size, field);
    }
    action->displacement = field;
    return bs_arena_ok(scoring->arena, scoring->error);
}

static bool score_initial(const Scoring *scoring, const EventSpec *event, Action *action)
{
    action->kind = BS_JUMP;
    const bool fields = event->displacement.items || event->velocity.items;
    const bool modal = event->mode != BS_NONE;
    if (fields == modal || modal == isnan(event->amplitude)) {
        return BS_FAIL(scoring->error, BS_BAD_INPUT,
                       "%s%s; expected displacement or velocity, or else mode and amplitude",
                       scoring->path,
                       fields  ? " has keys of both kinds"
                       : modal ? ".amplitude is missing"
                               : ".mode is missing");
    }
    return modal ? shape_mode(scoring, event, action)
                 : spread_field(scoring, "displacement", event->displacement,
                                &action->displacement) &&
                       spread_field(scoring, "velocity", event->velocity, &action->speeds);
}

static bool weigh_jump(const Scoring *scoring, Action *action)
{
    const Body *body = scoring->body;
    Arena scratch = {0};
    Vec3 *moved = bs_arena_copy(&scratch, body->settled, body->system->node_count, 0, sizeof(Vec3));
    for (size_t i = 0; moved && i < body->system->node_count; i++) {
        moved[i] = action->displacement ? bs_add(moved[i], action->displacement[i]) : moved[i];
        if (action->speeds) {
            action->energy +=
                0.5 * body->system->nodes[i].mass * bs_dot(action->speeds[i], action->speeds[i]);
        }
    }
    action->energy += moved ? bs_body_energy(body, moved, NULL) : 0.0;
    const bool ok = bs_arena_ok(&scratch, scoring->error);
    bs_arena_free(&scratch);
    return ok;
}

static bool find_starting_modes(Scoring *scoring)
{
    size_t highest = 0;
    for (size_t e = 0; e < scoring->events.count; e++) {
        const Tagged *tagged = (const Tagged *)scoring->events.items + e;
        const size_t mode = ((const EventSpec *)tagged->spec)->mode;
        if (tagged->type == &bs_initial_event && mode != BS_NONE && mode > highest) {
            highest = mode;
        }
    }
    return highest == 0 ||
           bs_modes_find(scoring->body, highest, HUGE_VAL, &scoring->modes, scoring->error);
}

static bool score_contact(const Scoring *scoring, const PickupSpec *pickup, Probe *probe)
{
    Patch patch;
    Vec3 direction;
    if (!locate(scoring, &pickup->at, 0.0, &patch) ||
        !choose_direction(scoring, pickup->direction, patch.up, &direction)) {
        return false;
    }
    probe->port = add_port(scoring, &patch, direction);
    if (pickup->quantity == BS_FORCE) {
        probe->kind = BS_PROBE_REACTION;
        return (is_held(scoring, probe->port) && scoring->body->system->triangle_count == 0) ||
               BS_FAIL(scoring->error, BS_BAD_INPUT,
                       "%s.quantity is \"force\", which is read only on a string's fixed end (at 0 "
                       "or 1) or a pinned bead among springs; move it there, or read a motion",
                       scoring->path);
    }
    if (is_held(scoring, probe->port)) {
        bs_warn(scoring->warnings, "%s.at is a place that is held, so that channel is silent",
                scoring->path);
    }
    probe->kind = BS_PROBE_MOTION;
    probe->derivative = (int)pickup->quantity;
    return true;
}

static bool score_pickup(const Scoring *scoring, const Tagged *tagged, Probe *probe)
{
    const PickupSpec *pickup = tagged->spec;
    probe->gain = pow(10.0, pickup->gain / 20.0);
    if (tagged->type == &bs_contact_pickup) {
        return score_contact(scoring, pickup, probe);
    }
    probe->kind = tagged->type == &bs_mallet_pickup ? BS_PROBE_MALLETS : BS_PROBE_MICROPHONE;
    if (probe->kind == BS_PROBE_MICROPHONE) {
        probe->derivative = 2;
        probe->microphone =
            bs_microphone_place(scoring->body->system, pickup->position, pickup->baffle == BS_YES,
                                scoring->score->tick_rate, scoring->arena);
    }
    return true;
}

static int compare_actions(const void *left, const void *right)
{
    const Action *a = left;
    const Action *b = right;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

bool bs_score_create(Score *score, const Preset *preset, List events, const Body *body,
                     double tick_rate, Arena *arena, Warnings *warnings, Error *error)
{
    *score =
        (Score){.actions = BS_NEW(arena, Action, events.count),
                .ports = BS_NEW(arena, Port, BS_MAX_PORTS * events.count + preset->pickups.count),
                .probes = BS_NEW(arena, Probe, preset->pickups.count),
                .action_count = events.count,
                .probe_count = preset->pickups.count,
                .tick_rate = tick_rate};
    Scoring scoring = {score, preset, events, body, arena, warnings, error, "", {.count = 0}};
    bool ok = bs_arena_ok(arena, error) && find_starting_modes(&scoring);
    for (size_t e = 0; ok && e < events.count; e++) {
        const Tagged *tagged = (const Tagged *)events.items + e;
        Action *action = &score->actions[e];
        const EventSpec *event = tagged->spec;
        *action = (Action){.time = event->time, .event = event->origin, .order = e};
        if (event->origin == BS_NONE) {
            snprintf(scoring.path, sizeof(scoring.path), "damper");
        } else {
            snprintf(scoring.path, sizeof(scoring.path), "play.%zu", event->origin);
        }
        ok = (tagged->type == &bs_initial_event ? score_initial(&scoring, tagged->spec, action)
                                                : score_touch(&scoring, tagged, action)) &&
             bs_arena_ok(arena, error) && (action->kind != BS_JUMP || weigh_jump(&scoring, action));
    }
    bs_arena_free(&scoring.modes.arena);
    for (size_t p = 0; ok && p < preset->pickups.count; p++) {
        snprintf(scoring.path, sizeof(scoring.path), "pickups.%zu", p);
        ok = score_pickup(&scoring, (const Tagged *)preset->pickups.items + p, &score->probes[p]) &&
             bs_arena_ok(arena, error);
    }
    if (ok) {
        qsort(score->actions, score->action_count, sizeof(Action), compare_actions);
    }
    return ok;
}
