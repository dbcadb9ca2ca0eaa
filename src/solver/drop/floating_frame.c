#include "solver/drop/floating_frame.h"

#include "model/mass.h"

#include <string.h>

/* Each pass gains a factor of the turn in a stride, which is a few hundredths at most. */
enum { MIDPOINT_PASSES = 3 };

static ModeStride *tabulate(const DroppedPart *dropped, double interval, Arena *arena)
{
    ModeStride *strides = BS_NEW(arena, ModeStride, dropped->mode_count);
    for (size_t m = 0; strides && m < dropped->mode_count; m++) {
        const FrameMode *mode = &dropped->modes[m];
        strides[m] =
            (ModeStride){cos(mode->omega * interval), sin(mode->omega * interval) / mode->omega,
                         exp(-2.0 * mode->rate * interval)};
    }
    return strides;
}

FloatingFrame bs_floating_create(Flight *flight, double dt, size_t steps_per_tick, Arena *arena)
{
    const DroppedPart *dropped = flight->dropped;
    FloatingFrame frame = {.flight = flight,
                           .amplitudes = BS_NEW(arena, double, dropped->mode_count),
                           .rates = BS_NEW(arena, double, dropped->mode_count),
                           .dt = dt,
                           .last = 1,
                           .next = 1,
                           .strides = BS_NEW(arena, ModeStride *, steps_per_tick + 1),
                           .earlier = BS_NEW(arena, double, dropped->mode_count),
                           .mark.rates = BS_NEW(arena, double, dropped->mode_count)};
    for (size_t steps = 1; frame.strides && steps <= steps_per_tick; steps++) {
        frame.strides[steps] =
            steps_per_tick % steps == 0 ? tabulate(dropped, (double)steps * dt, arena) : NULL;
    }
    for (size_t m = 3; m < dropped->rigid.count; m++) {
        const Vec3 turn = dropped->rigid.turns[m];
        frame.momentum = bs_add_scaled(
            frame.momentum, bs_dot(turn, flight->spin) / pow(bs_dot(turn, turn), 2), turn);
    }
    return frame;
}

static Vec3 blend(const DroppedPart *dropped, size_t node, const double *amounts)
{
    const Vec3 *shapes = bs_dropped_shapes(dropped, node);
    Vec3 sum = {0};
    for (size_t m = 0; m < dropped->mode_count; m++) {
        sum = bs_add_scaled(sum, amounts[m], shapes[m]);
    }
    return sum;
}

static Vec3 spin_of(const FloatingFrame *frame)
{
    const Frame *pose = &frame->flight->pose;
    return bs_frame_turn(
        pose, bs_dropped_spin(frame->flight->dropped, bs_frame_unturn(pose, frame->momentum)));
}

Vec3 bs_floating_bend(const FloatingFrame *frame, size_t node)
{
    return blend(frame->flight->dropped, node, frame->amplitudes);
}

Vec3 bs_floating_place(const FloatingFrame *frame, size_t node)
{
    const Flight *flight = frame->flight;
    return bs_add(flight->pose.origin,
                  bs_frame_turn(&flight->pose, bs_add(bs_dropped_arm(flight->dropped, node),
                                                      bs_floating_bend(frame, node))));
}

double bs_floating_position(const FloatingFrame *frame, const Port *port)
{
    const Node *nodes = frame->flight->dropped->system->nodes;
    double sum = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        const size_t node = port->nodes[i];
        sum +=
            bs_dot(port->weights[i], bs_sub(bs_floating_place(frame, node), nodes[node].position));
    }
    return sum;
}

Vec3 bs_floating_velocity(const FloatingFrame *frame, size_t node)
{
    const Flight *flight = frame->flight;
    const Vec3 arm = bs_sub(bs_floating_place(frame, node), flight->pose.origin);
    return bs_add(bs_add(flight->velocity, bs_cross(spin_of(frame), arm)),
                  bs_frame_turn(&flight->pose, blend(flight->dropped, node, frame->rates)));
}

void bs_floating_kick(FloatingFrame *frame, size_t node, Vec3 place, Vec3 impulse)
{
    Flight *flight = frame->flight;
    const DroppedPart *dropped = flight->dropped;
    flight->velocity = bs_add_scaled(flight->velocity, 1.0 / dropped->mass, impulse);
    frame->momentum =
        bs_add(frame->momentum, bs_cross(bs_sub(place, flight->pose.origin), impulse));
    const Vec3 own = bs_frame_unturn(&flight->pose, impulse);
    const Vec3 *shapes = bs_dropped_shapes(dropped, node);
    const ModeStride *last = frame->strides[frame->last];
    const ModeStride *next = frame->strides[frame->next];
    const double rate = 1.0 / ((double)(frame->last + frame->next) * frame->dt);
    for (size_t m = 0; m < dropped->mode_count; m++) {
        frame->rates[m] += rate * (last[m].sine + next[m].sine) * bs_dot(shapes[m], own);
    }
}

/* A port's displacement per unit of one of the rigid motions, or of the modes that follow them. */
static double share_of(const FloatingFrame *frame, const Port *port, size_t index)
{
    const DroppedPart *dropped = frame->flight->dropped;
    const RigidMotions *rigid = &dropped->rigid;
    double sum = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        const size_t node = port->nodes[i];
        sum += bs_dot(bs_frame_unturn(&frame->flight->pose, port->weights[i]),
                      index < rigid->count
                          ? bs_rigid_shape(rigid, index, dropped->system->nodes[node].position)
                          : bs_dropped_shapes(dropped, node)[index - rigid->count]);
    }
    return sum;
}

double bs_floating_mobility(const FloatingFrame *frame, const Port *port, const Port *pushed)
{
    const DroppedPart *dropped = frame->flight->dropped;
    double sum = 0.0;
    for (size_t index = 0; index < dropped->rigid.count + dropped->mode_count; index++) {
        sum += share_of(frame, port, index) * share_of(frame, pushed, index);
    }
    return sum;
}

static void advance_rigid(FloatingFrame *frame, double interval)
{
    Flight *flight = frame->flight;
    flight->velocity.z -= 0.5 * BS_GRAVITY * interval;
    flight->pose.origin = bs_add_scaled(flight->pose.origin, interval, flight->velocity);
    flight->velocity.z -= 0.5 * BS_GRAVITY * interval;

    const Vec3 start = bs_frame_unturn(&flight->pose, frame->momentum);
    Vec3 middle = start;
    for (size_t pass = 0; pass < MIDPOINT_PASSES; pass++) {
        middle = bs_add_scaled(start, 0.5 * interval,
                               bs_cross(middle, bs_dropped_spin(flight->dropped, middle)));
    }
    const Vec3 turn = bs_scale(interval, bs_dropped_spin(flight->dropped, middle));
    frame->turned = bs_add(frame->turned, turn);
    bs_frame_rotate(&flight->pose, bs_frame_turn(&flight->pose, turn));
}

void bs_floating_advance(FloatingFrame *frame)
{
    const size_t steps = frame->last = frame->next;
    advance_rigid(frame, (double)steps * frame->dt);
    const DroppedPart *dropped = frame->flight->dropped;
    const ModeStride *strides = frame->strides[steps];
    double heat = 0.0;
    double radiated = 0.0;
    for (size_t m = 0; m < dropped->mode_count; m++) {
        const double omega = dropped->modes[m].omega;
        const double amplitude = frame->amplitudes[m];
        const double rate =
            strides[m].cosine * frame->rates[m] - omega * omega * strides[m].sine * amplitude;
        frame->amplitudes[m] = strides[m].cosine * amplitude + strides[m].sine * frame->rates[m];
        frame->rates[m] = strides[m].keep * rate;
        const double lost = 0.5 * (rate - frame->rates[m]) * (rate + frame->rates[m]);
        heat += lost;
        radiated += dropped->modes[m].radiated * lost;
    }
    frame->heat += heat;
    frame->radiated += radiated;
}

double bs_floating_measure(FloatingFrame *frame, double tick)
{
    Flight *flight = frame->flight;
    const DroppedPart *dropped = flight->dropped;
    double square = 0.0;
    flight->spin = spin_of(frame);
    flight->speed = bs_length(flight->velocity) + bs_length(flight->spin) * dropped->radius;
    double travel = bs_length(bs_sub(flight->pose.origin, frame->earlier_centre)) +
                    tick * bs_length(flight->spin) * dropped->radius;
    frame->earlier_centre = flight->pose.origin;
    for (size_t m = 0; m < dropped->mode_count; m++) {
        const FrameMode *mode = &dropped->modes[m];
        const double swing = mode->omega * frame->amplitudes[m];
        const double speed = mode->reach * sqrt(swing * swing + frame->rates[m] * frame->rates[m]);
        flight->speed += speed;
        square += speed * speed;
        travel += mode->reach * fabs(frame->amplitudes[m] - frame->earlier[m]);
        frame->earlier[m] = frame->amplitudes[m];
    }
    flight->ringing = sqrt(square);
    return travel;
}

static double kinetic_energy(const FloatingFrame *frame)
{
    const Flight *flight = frame->flight;
    double sum = flight->dropped->mass * bs_dot(flight->velocity, flight->velocity) +
                 bs_dot(frame->momentum, spin_of(frame));
    for (size_t m = 0; m < flight->dropped->mode_count; m++) {
        sum += frame->rates[m] * frame->rates[m];
    }
    return 0.5 * sum;
}

static double elastic_energy(const FloatingFrame *frame)
{
    const DroppedPart *dropped = frame->flight->dropped;
    double sum = 0.0;
    for (size_t m = 0; m < dropped->mode_count; m++) {
        sum += 0.5 * pow(dropped->modes[m].omega * frame->amplitudes[m], 2);
    }
    return sum;
}

double bs_floating_energy(const FloatingFrame *frame)
{
    return kinetic_energy(frame) + elastic_energy(frame);
}

void bs_floating_mark(FloatingFrame *frame)
{
    frame->mark = (FrameMark){frame->flight->velocity, spin_of(frame), frame->momentum,
                              frame->mark.rates, bs_floating_energy(frame)};
    memcpy(frame->mark.rates, frame->rates, frame->flight->dropped->mode_count * sizeof(double));
}

/* The work is each force times half of the last stride's travel. */
double bs_floating_audit(const FloatingFrame *frame)
{
    const Flight *flight = frame->flight;
    const FrameMark *mark = &frame->mark;
    const double power =
        flight->dropped->mass * bs_dot(bs_sub(flight->velocity, mark->velocity), mark->velocity) +
        bs_dot(bs_sub(frame->momentum, mark->momentum), mark->spin);
    double work = power * (double)frame->last / (double)(frame->last + frame->next);
    const ModeStride *last = frame->strides[frame->last];
    const ModeStride *next = frame->strides[frame->next];
    for (size_t m = 0; m < flight->dropped->mode_count; m++) {
        const double travel =
            (1.0 - last[m].cosine) * frame->amplitudes[m] + last[m].sine * mark->rates[m];
        work += (frame->rates[m] - mark->rates[m]) * travel / (last[m].sine + next[m].sine);
    }
    return mark->energy + work;
}

void bs_floating_jump(FloatingFrame *frame, const Vec3 *displacement, const Vec3 *velocity)
{
    const DroppedPart *dropped = frame->flight->dropped;
    for (size_t i = dropped->part->first; i < dropped->part->first + dropped->part->count; i++) {
        const double mass = bs_mass_diagonal(dropped->system, i);
        for (size_t m = 0; displacement && m < dropped->mode_count; m++) {
            frame->amplitudes[m] += mass *
                                    bs_dot(bs_dropped_shapes(dropped, i)[m], displacement[i]) /
                                    pow(dropped->modes[m].scale, 2);
        }
        if (velocity) {
            bs_floating_kick(frame, i, bs_floating_place(frame, i),
                             bs_scale(mass, bs_frame_turn(&frame->flight->pose, velocity[i])));
        }
    }
}
