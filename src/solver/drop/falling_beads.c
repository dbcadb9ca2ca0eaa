#include "solver/drop/falling_beads.h"

#include "model/mass.h"
#include "solver/fem/discrete_damping.h"

#include <string.h>

/* The share of the inertia that is added about every axis, since beads in a line have none about
 * that line. */
static const double least_inertia = 1e-10;

FallingBeads bs_falling_create(Flight *flight, Points *points, double tick, Arena *arena)
{
    const Part *part = flight->dropped->part;
    const FallingBeads beads = {.flight = flight,
                                .tick = tick,
                                .places = BS_NEW(arena, Vec3, part->count),
                                .before = BS_NEW(arena, Vec3, part->count),
                                .refunds = BS_NEW(arena, Vec3, part->count),
                                .travels = BS_NEW(arena, Vec3, part->count),
                                .accelerations = BS_NEW(arena, Vec3, part->count)};
    for (size_t i = 0; i < part->count && !arena->failed; i++) {
        /* The tick before the start is taken as one of free flight. */
        const Vec3 arm = bs_dropped_arm(flight->dropped, part->first + i);
        const Vec3 back = bs_turn_change(arm, bs_scale(-tick, flight->spin));
        Vec3 travel = bs_sub(bs_scale(tick, flight->velocity), back);
        travel.z += 0.5 * BS_GRAVITY * tick * tick;
        beads.places[i] = bs_sub(bs_points_place(points, part->first + i), travel);
        beads.before[i] = bs_add_scaled(beads.places[i], 1.0 - points->engine->dt / tick, travel);
    }
    return beads;
}

/* By Cramer's rule. */
static Vec3 spin_of(const FallingBeads *beads, Vec3 momentum)
{
    const Vec3 *rows = beads->inertia;
    const double determinant = bs_dot(rows[0], bs_cross(rows[1], rows[2]));
    const Vec3 spin = {bs_dot(momentum, bs_cross(rows[1], rows[2])),
                       bs_dot(momentum, bs_cross(rows[2], rows[0])),
                       bs_dot(momentum, bs_cross(rows[0], rows[1]))};
    return beads->flight->dropped->rigid.count > 3 ? bs_scale(1.0 / determinant, spin) : (Vec3){0};
}

static Screw screw_add(Screw a, double factor, Screw b)
{
    return (Screw){bs_add_scaled(a.linear, factor, b.linear),
                   bs_add_scaled(a.angular, factor, b.angular)};
}

/* Reads the nodes, and returns the mean momentum over the last tick, but for its angular part. */
static Screw read_travels(FallingBeads *beads, Points *points)
{
    Flight *flight = beads->flight;
    const DroppedPart *dropped = flight->dropped;
    Screw momentum = {0};
    Vec3 moment = {0};
    double longest = 0.0;
    for (size_t i = 0; i < dropped->part->count; i++) {
        const double mass = bs_mass_diagonal(dropped->system, dropped->part->first + i);
        const Vec3 place = bs_points_place(points, dropped->part->first + i);
        const Vec3 travel = bs_sub(place, beads->places[i]);
        beads->accelerations[i] = beads->started ? bs_scale(1.0 / (beads->tick * beads->tick),
                                                            bs_sub(travel, beads->travels[i]))
                                                 : (Vec3){0.0, 0.0, -BS_GRAVITY};
        beads->places[i] = place;
        beads->travels[i] = travel;
        moment = bs_add_scaled(moment, mass, bs_sub(place, flight->pose.origin));
        momentum.linear = bs_add_scaled(momentum.linear, mass / beads->tick, travel);
        longest = fmax(longest, bs_dot(travel, travel));
    }
    flight->pose.origin = bs_add_scaled(flight->pose.origin, 1.0 / dropped->mass, moment);
    flight->velocity = bs_scale(1.0 / dropped->mass, momentum.linear);
    flight->speed = sqrt(longest) / beads->tick;
    return momentum;
}

/* Sets the inertia, and returns the angular momentum. */
static Vec3 read_turn(FallingBeads *beads)
{
    const Flight *flight = beads->flight;
    const DroppedPart *dropped = flight->dropped;
    const Vec3 centre = bs_add_scaled(flight->pose.origin, -0.5 * beads->tick, flight->velocity);
    Vec3 spread[3] = {{0}};
    Vec3 momentum = {0};
    for (size_t i = 0; i < dropped->part->count; i++) {
        const double mass = bs_mass_diagonal(dropped->system, dropped->part->first + i);
        const Vec3 arm = bs_sub(bs_add_scaled(beads->places[i], -0.5, beads->travels[i]), centre);
        momentum = bs_add_scaled(momentum, mass / beads->tick, bs_cross(arm, beads->travels[i]));
        spread[0] = bs_add_scaled(spread[0], mass * arm.x, arm);
        spread[1] = bs_add_scaled(spread[1], mass * arm.y, arm);
        spread[2] = bs_add_scaled(spread[2], mass * arm.z, arm);
    }
    const double trace = (1.0 + least_inertia) * (spread[0].x + spread[1].y + spread[2].z);
    for (size_t axis = 0; axis < 3; axis++) {
        beads->inertia[axis] = bs_sub(bs_scale(trace, bs_axis(axis)), spread[axis]);
    }
    return momentum;
}

/* The drag of fem/discrete_damping.h is linear and alike on all the beads, so it holds for their
 * momentum too. */
static Screw drag_of(const FallingBeads *beads, Screw momentum, Screw hidden[BS_MAX_FILTERS])
{
    const Damping *damping = &beads->flight->dropped->part->damping;
    Screw taken = screw_add((Screw){0}, 2.0 * damping->sigma0 * beads->tick, momentum);
    for (size_t k = 0; k < damping->filter_count; k++) {
        const double share = -expm1(-damping->filters[k].corner * beads->tick);
        const Screw lag = screw_add(momentum, -1.0, hidden[k]);
        hidden[k] = screw_add(hidden[k], share, lag);
        taken = screw_add(taken, share * bs_filter_mass(damping->filters[k]), lag);
    }
    return taken;
}

void bs_falling_follow(FallingBeads *beads, Points *points)
{
    Screw momentum = read_travels(beads, points);
    momentum.angular = read_turn(beads);
    beads->flight->spin = spin_of(beads, momentum.angular);
    if (beads->started) {
        bs_frame_rotate(&beads->flight->pose, bs_scale(beads->tick, beads->flight->spin));
        beads->refund = screw_add(drag_of(beads, momentum, beads->hidden), -1.0, beads->advance);
    }
    Screw foreseen[BS_MAX_FILTERS];
    memcpy(foreseen, beads->hidden, sizeof(foreseen));
    beads->advance = screw_add((Screw){0}, 0.5, drag_of(beads, momentum, foreseen));
    beads->refund = screw_add(beads->refund, 1.0, beads->advance);
}

/* A refund's work is its impulse times the mean of the velocities in the steps on either side. */
void bs_falling_kick(FallingBeads *beads, Points *points)
{
    const DroppedPart *dropped = beads->flight->dropped;
    const Vec3 fall = {0.0, 0.0, -(beads->started ? 1.0 : 0.5) * BS_GRAVITY * beads->tick};
    const Vec3 shift = bs_scale(1.0 / dropped->mass, beads->refund.linear);
    const Vec3 turn = spin_of(beads, beads->refund.angular);
    for (size_t i = 0; i < dropped->part->count; i++) {
        const size_t node = dropped->part->first + i;
        const double mass = bs_mass_diagonal(dropped->system, node);
        const Vec3 arm = bs_sub(beads->places[i], beads->flight->pose.origin);
        beads->refunds[i] = bs_scale(mass, bs_add(shift, bs_cross(turn, arm)));
        beads->work += 0.5 / points->engine->dt *
                       bs_dot(beads->refunds[i], bs_sub(beads->places[i], beads->before[i]));
        bs_points_kick(points, node, bs_add_scaled(beads->refunds[i], mass, fall));
    }
    beads->started = true;
}

void bs_falling_after_first_step(FallingBeads *beads, Points *points)
{
    const Part *part = beads->flight->dropped->part;
    for (size_t i = 0; i < part->count; i++) {
        const Vec3 travel = bs_sub(bs_points_place(points, part->first + i), beads->places[i]);
        beads->work += 0.5 / points->engine->dt * bs_dot(beads->refunds[i], travel);
    }
}

void bs_falling_before_last_step(FallingBeads *beads, Points *points)
{
    const Part *part = beads->flight->dropped->part;
    for (size_t i = 0; i < part->count; i++) {
        beads->before[i] = bs_points_place(points, part->first + i);
    }
}

void bs_falling_audit(const FallingBeads *beads, EngineAudit *audit)
{
    const DroppedPart *dropped = beads->flight->dropped;
    const Damping *damping = &dropped->part->damping;
    double stored = 0.0;
    for (size_t k = 0; k < damping->filter_count; k++) {
        const Screw *hidden = &beads->hidden[k];
        stored += 0.5 * bs_filter_mass(damping->filters[k]) *
                  (bs_dot(hidden->linear, hidden->linear) / dropped->mass +
                   bs_dot(hidden->angular, spin_of(beads, hidden->angular)));
    }
    audit->energy -= stored;
    audit->heat += stored - beads->work;
}

void bs_falling_rebase(FallingBeads *beads, Points *points, double sign)
{
    const Part *part = beads->flight->dropped->part;
    for (size_t i = 0; i < part->count; i++) {
        const Vec3 place = bs_points_place(points, part->first + i);
        beads->places[i] = bs_add_scaled(beads->places[i], sign, place);
        beads->before[i] = bs_add_scaled(beads->before[i], sign, place);
    }
}
