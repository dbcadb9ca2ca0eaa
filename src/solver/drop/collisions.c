#include "solver/drop/collisions.h"

/* The tangential stiffness over the normal one: Mindlin's 2 (1 - nu) / (2 - nu), at nu = 0.3. */
static const double shear_ratio = 0.82;
/* The share of a surface's velocity that a contact's dashpot may take in one stride. */
static const double most_drag_share = 0.25;
/* A tip is near if it could touch within this many ticks. */
static const double near_ticks = 3.0;
/* The share of a tip's pace that is remembered a tick later. */
static const double pace_kept = 0.9;
/* A standing part is taken to move as fast as what has touched it, and to slow down over this time,
 * s. */
static const double calming_time = 0.2;
/* A depth that changes by under this share of itself has a correction that is lost in rounding. */
static const double least_change = 0.01;
/* A standing part's modes gain just the work that is counted only if a stride is one step, and
 * otherwise a sixth of the phase squared more. A touch may err by this share of the landing's
 * energy. */
static const double standing_error = 5e-6;
/* The radians a stride that the softest touches may turn: about half of the limit of stability. */
static const double longest_phase = 1.0;

Collisions bs_collisions_create(const CollisionPair *pair, const Flight *mover,
                                const Flight *target, Arena *arena)
{
    const Collisions collisions = {.pair = pair,
                                   .mover = mover,
                                   .target = target,
                                   .tips = BS_NEW(arena, Tip, pair->tip_count),
                                   .due = BS_NEW(arena, double, pair->tip_count),
                                   .near = BS_NEW(arena, size_t, pair->tip_count)};
    for (size_t t = 0; collisions.tips && t < pair->tip_count; t++) {
        collisions.tips[t].touch.node = pair->tips[t];
    }
    return collisions;
}

/* A bound on how fast any gap closes, m/s. */
static double closing_speed(Collisions *collisions, const Outlook *outlook)
{
    const double own = collisions->mover->speed + BS_GRAVITY * outlook->tick;
    if (collisions->target || !collisions->pair->target) {
        return own + (collisions->target ? collisions->target->speed : 0.0);
    }
    collisions->stirred *= 1.0 - outlook->tick / calming_time;
    collisions->stirred = fmax(collisions->stirred, outlook->fastest);
    return own + outlook->caution * (collisions->stirred + outlook->struck);
}

/* A tip stays near until it is twice as far off as one that becomes near. */
static void release_far_tips(Collisions *collisions, double reach)
{
    size_t kept = 0;
    for (size_t n = 0; n < collisions->near_count; n++) {
        const size_t t = collisions->near[n];
        const double clearance = -collisions->tips[t].touch.depth;
        if (clearance > 2.0 * reach) {
            collisions->due[t] = collisions->odometer + clearance - 0.5 * reach;
            collisions->next_due = fmin(collisions->next_due, collisions->due[t]);
        } else {
            collisions->near[kept++] = t;
        }
    }
    collisions->near_count = kept;
}

static void look_at_due_tips(Collisions *collisions, double reach, Points *points)
{
    const double horizon = collisions->odometer + reach;
    if (collisions->next_due > horizon) {
        return;
    }
    double next = HUGE_VAL;
    for (size_t t = 0; t < collisions->pair->tip_count; t++) {
        if (collisions->due[t] <= horizon) {
            Tip *tip = &collisions->tips[t];
            *tip = (Tip){.touch = tip->touch};
            bs_touch_measure(&tip->touch, collisions->pair, false, points);
            collisions->due[t] = collisions->odometer - tip->touch.depth;
            if (-tip->touch.depth <= 1.5 * reach) {
                collisions->due[t] = HUGE_VAL;
                collisions->near[collisions->near_count++] = t;
            }
        }
        next = collisions->due[t] < next ? collisions->due[t] : next;
    }
    collisions->next_due = next;
}

/* A bounce's error is its energy times a power of the phase, so soft ones may take longer strides.
 */
static double needed_rate(const Collisions *collisions, const Outlook *outlook, double speed)
{
    const CollisionPair *pair = collisions->pair;
    double energy = collisions->energy;
    /* A wave from another blow may reach a tip at any moment. */
    const double ringing =
        collisions->mover->ringing + (collisions->target ? collisions->target->ringing : 0.0);
    double count = 0.0;
    double fastest = 0.0;
    for (size_t n = 0; n < collisions->near_count; n++) {
        Tip *tip = &collisions->tips[collisions->near[n]];
        const double pace = tip->tracked && !isnan(tip->rate) ? tip->pace + ringing : speed;
        tip->pace *= pace_kept;
        if (tip->touch.depth + 2.5 * outlook->caution * outlook->tick * pace > 0.0) {
            fastest = pace > fastest ? pace : fastest;
            count++;
        }
    }
    if (count == 0.0) {
        return 0.0;
    }
    energy += 0.5 * pair->mover->mass * fastest * fastest;
    const double most = 0.5 * pair->mover->mass * pow(bs_pair_speed(pair), 2);
    const double softness = fmax(most / energy, 1.0);
    double phase = fmin(longest_phase, BS_LANDING_PHASE * pow(softness, 0.15));
    if (pair->target && !pair->dropped) {
        phase = fmin(phase, sqrt(6.0 * standing_error * softness));
    }
    const double stiffness = count * bs_pair_stiffness(pair, energy / count);
    return outlook->caution * sqrt(stiffness * (pair->mobility + pair->local_mobility)) / phase;
}

double bs_collisions_plan(Collisions *collisions, const Outlook *outlook, Points *points)
{
    if (bs_collisions_asleep(collisions)) {
        return 0.0;
    }
    const double speed = closing_speed(collisions, outlook);
    const double reach =
        near_ticks * outlook->caution * outlook->tick * fmax(speed, outlook->fastest);
    release_far_tips(collisions, reach);
    look_at_due_tips(collisions, reach, points);
    collisions->odometer += outlook->caution * speed * outlook->tick;
    collisions->clear_for += outlook->tick;
    return collisions->pair->bead_mobility > 0.0 && collisions->near_count > 0
               ? HUGE_VAL
               : needed_rate(collisions, outlook, speed);
}

static double mobility_of(const Flight *flight, Vec3 place, Vec3 direction)
{
    return flight ? bs_dropped_mobility(flight->dropped, bs_frame_inside(&flight->pose, place),
                                        bs_frame_unturn(&flight->pose, direction))
                  : 0.0;
}

/* Stepping does a force's work by the trapezoidal rule, which errs where the force curves. The
 * correction is the force that makes up the last stride's error, so that such errors do not add up.
 */
static void set_elastic(Tip *tip, const ContactLaw *law, double before)
{
    const double depth = tip->touch.depth;
    const double elastic = bs_contact_force(law, depth);
    const double energy = elastic > 0.0 ? bs_contact_energy(law, elastic, depth) : 0.0;
    const bool curves = !isnan(tip->rate) && fabs(depth - before) > least_change * fabs(depth);
    tip->correction =
        curves ? (energy - tip->energy) / (depth - before) - 0.5 * (tip->elastic + elastic) : 0.0;
    tip->elastic = elastic;
    tip->energy = energy;
}

/* Measures the near tips and finds their elastic forces. Returns the loss, s/m. */
static double measure_tips(Collisions *collisions, double last, Points *points)
{
    const CollisionPair *pair = collisions->pair;
    Vec3 moment = {0};
    Vec3 direction = {0};
    double total = 0.0;
    collisions->energy = 0.0;
    for (size_t n = 0; n < collisions->near_count; n++) {
        Tip *tip = &collisions->tips[collisions->near[n]];
        Touch *touch = &tip->touch;
        const double before = touch->depth;
        bs_touch_measure(touch, pair, true, points);
        const double rate = tip->tracked ? (touch->depth - before) / last : (double)NAN;
        tip->rate = rate;
        tip->pace = fabs(rate) > tip->pace ? fabs(rate) : tip->pace;
        tip->tracked = true;
        set_elastic(tip, &pair->law, before);
        if (tip->elastic > 0.0) {
            collisions->energy += tip->energy;
            moment = bs_add_scaled(moment, tip->elastic, bs_points_place(points, touch->node));
            direction = bs_add_scaled(direction, tip->elastic, touch->normal);
            total += tip->elastic;
        }
    }
    if (!(collisions->energy > 0.0)) {
        return 0.0;
    }
    const Vec3 centre = bs_scale(1.0 / total, moment);
    const double mobility = mobility_of(collisions->mover, centre, bs_unit(direction)) +
                            mobility_of(collisions->target, centre, bs_unit(direction));
    return pair->law.loss + pair->damping / sqrt(2.0 * collisions->energy * mobility);
}

/* A spring that softens keeps its stretch and one that stiffens keeps its force, so neither gains
 * energy. */
static Vec3 friction_of(Tip *tip, const ContactLaw *law, double drag, double last)
{
    const Touch *touch = &tip->touch;
    const double stiffness = bs_contact_tangent(law, tip->elastic, touch->depth);
    const double kept = stiffness < tip->stiffness ? stiffness / tip->stiffness : 1.0;
    const double limit = law->friction * (tip->elastic + tip->lossy);
    const Vec3 slip = bs_across(touch->slip, touch->normal);
    tip->stiffness = stiffness;
    tip->spring = bs_limit(bs_add_scaled(bs_scale(kept, bs_across(tip->spring, touch->normal)),
                                         shear_ratio * stiffness, slip),
                           limit);
    return bs_limit(bs_add_scaled(tip->spring, drag / last, slip), limit);
}

void bs_collisions_apply(Collisions *collisions, double last, double next, Points *points)
{
    const CollisionPair *pair = collisions->pair;
    const double loss = measure_tips(collisions, last, points);
    const double interval = 0.5 * (last + next);
    const double most_drag = most_drag_share / ((pair->mobility + pair->local_mobility) * interval);
    double total = 0.0;
    for (size_t n = 0; n < collisions->near_count; n++) {
        Tip *tip = &collisions->tips[collisions->near[n]];
        if (tip->elastic == 0.0 && tip->stiffness == 0.0) {
            continue;
        }
        if (!isnan(tip->rate)) {
            const double drag = loss * tip->elastic < most_drag ? loss * tip->elastic : most_drag;
            const double lossy =
                drag * tip->rate > -tip->elastic ? drag * tip->rate : -tip->elastic;
            collisions->heat += 0.5 * (tip->lossy + lossy) * tip->rate * last;
            tip->lossy = lossy;
            const Vec3 friction = friction_of(tip, &pair->law, drag, last);
            collisions->heat += 0.5 * bs_dot(bs_add(tip->friction, friction), tip->touch.slip);
            tip->friction = friction;
        }
        const double force = tip->elastic + tip->lossy;
        bs_touch_kick(
            &tip->touch,
            bs_scale(interval,
                     bs_sub(bs_scale(force + tip->correction, tip->touch.normal), tip->friction)),
            points);
        total += force;
    }
    collisions->force = total;
    collisions->clear_for = total > 0.0 ? 0.0 : collisions->clear_for;
}

double bs_collisions_rebase(Collisions *collisions, bool jumped, Points *points)
{
    const CollisionPair *pair = collisions->pair;
    double energy = 0.0;
    for (size_t t = 0; t < pair->tip_count; t++) {
        Tip *tip = &collisions->tips[t];
        Touch touch = tip->touch;
        bs_touch_measure(&touch, pair, isinf(collisions->due[t]), points);
        energy +=
            bs_contact_energy(&pair->law, bs_contact_force(&pair->law, touch.depth), touch.depth);
        if (jumped) {
            *tip = (Tip){.touch = touch};
            collisions->due[t] = isinf(collisions->due[t]) ? HUGE_VAL : 0.0;
            collisions->next_due = 0.0;
        }
    }
    return energy;
}
