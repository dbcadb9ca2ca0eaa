#include "solver/drop/pickups.h"

#include "model/part_kind.h"

#include <string.h>

enum { RIGID_SOURCES = 6, SHORTEST_PERIOD = 16, LONGEST_PERIOD = 256 };

/* The paths are found again once the part has turned this far as the microphone sees it, rad, or
 * its rim has moved this far round, m. A fade then errs by under 0.2% at 20 kHz. */
static const double most_turn = 0.02;
static const double most_travel = 3e-4;
/* A part fades out as it nears this distance from where it started, m, over the last quarter. */
static const double furthest = 40.0;
/* Beads may unfold to this many times their radius at rest. */
static const double most_unfolding = 2.0;

static double ticks_for(const DropPickups *pickups, double distance)
{
    return distance / BS_SOUND_SPEED * pickups->tick_rate;
}

static double distance_to(const DropPickups *pickups, const DropProbe *own)
{
    return bs_length(bs_sub(own->probe->position, pickups->flight->pose.origin));
}

static void add_probe(DropPickups *pickups, const Probe *probe, size_t index, bool monopoles,
                      Arena *arena)
{
    DropProbe *own = &pickups->probes[pickups->count++];
    *own = (DropProbe){
        .probe = probe,
        .index = index,
        .monopoles = monopoles,
        .rim = bs_shelf_filter(monopoles ? (Shelf){0} : probe->microphone.rim, pickups->tick_rate)};
    if (probe->kind == BS_PROBE_MOTION) {
        own->line = bs_delay_line_create(pickups->tick_rate, 1, 0, probe->derivative, arena);
        return;
    }
    own->range = distance_to(pickups, own) + furthest;
    own->line =
        bs_delay_line_create(pickups->tick_rate, 1,
                             (size_t)ticks_for(pickups, own->range) + pickups->tap_count, 0, arena);
    for (size_t k = 0; k < 2; k++) {
        own->paths[k] = BS_NEW(arena, NodePath, pickups->flight->dropped->part->count);
        own->filters[k] = BS_NEW(arena, double, pickups->tap_count * pickups->source_count);
    }
}

/* The tick before the start is taken as one of free flight. */
static void start_sources(DropPickups *pickups)
{
    const Flight *flight = pickups->flight;
    const double tick = 1.0 / pickups->tick_rate;
    pickups->frame->turned = bs_scale(tick, flight->spin);
    for (size_t axis = 0; axis < 3; axis++) {
        const double fall = axis == 2 ? BS_GRAVITY * tick * tick : 0.0;
        const double travel = tick * bs_component(flight->velocity, axis) + 0.5 * fall;
        pickups->positions[axis] = bs_component(flight->pose.origin, axis) - travel;
        pickups->travels[axis] = travel + fall;
        pickups->travels[3 + axis] = bs_component(pickups->frame->turned, axis);
    }
}

DropPickups bs_drop_pickups_create(FloatingFrame *frame, const FallingBeads *beads,
                                   const Schedule *schedule, const Kernels *kernels, Arena *arena)
{
    DropPickups pickups = {.flight = frame ? frame->flight : beads->flight,
                           .frame = frame,
                           .beads = beads,
                           .kernels = kernels,
                           .tick_rate = schedule->tick_rate,
                           .probes = BS_NEW(arena, DropProbe, 2 * schedule->probe_count)};
    const DroppedPart *dropped = pickups.flight->dropped;
    pickups.middle =
        (size_t)ticks_for(&pickups, (frame ? 1.0 : most_unfolding) * dropped->radius) + 2;
    pickups.tap_count = 2 * pickups.middle + 2;
    pickups.taps = BS_NEW(arena, double, pickups.tap_count);
    pickups.spread = BS_NEW(arena, double, pickups.tap_count + BS_DELAY_TAPS + 1);
    pickups.source_count = frame ? bs_whole_blocks(RIGID_SOURCES + dropped->mode_count) : 0;
    pickups.sources = BS_NEW(arena, double, pickups.source_count);
    pickups.positions = BS_NEW(arena, double, pickups.source_count);
    pickups.travels = BS_NEW(arena, double, pickups.source_count);
    for (size_t p = 0; p < schedule->probe_count && !arena->failed; p++) {
        const Probe *probe = &schedule->probes[p];
        if (probe->part == dropped->index &&
            (probe->kind == BS_PROBE_MICROPHONE || (frame && probe->kind == BS_PROBE_MOTION))) {
            add_probe(&pickups, probe, p, false, arena);
            if (probe->microphone.rim.corner > 0.0 && dropped->part->solid &&
                bs_part_is_sheet_or_solid(dropped->system, dropped->part)) {
                add_probe(&pickups, probe, p, true, arena);
            }
        }
    }
    if (frame && !arena->failed) {
        start_sources(&pickups);
    }
    return pickups;
}

static Vec3 weight_of(const DroppedPart *dropped, const DropProbe *own, size_t node, Vec3 ray)
{
    return own->monopoles ? bs_monopole_weight(&dropped->system->nodes[node], ray)
                          : bs_microphone_weight(dropped->system, dropped->part, node,
                                                 own->probe->microphone.side, ray);
}

/* The weights are in a frame's own axes, or else in the assembly's. */
static void find_paths(const DropPickups *pickups, const DropProbe *own, NodePath *paths)
{
    const DroppedPart *dropped = pickups->flight->dropped;
    const Frame *pose = &pickups->flight->pose;
    const Vec3 microphone = bs_frame_inside(pose, own->probe->position);
    const double distance = bs_length(microphone);
    const double gain = bs_ease(4.0 * (own->range - distance) / furthest);
    const double limit = (double)pickups->middle - 1.0;
    for (size_t i = 0; i < dropped->part->count; i++) {
        const size_t node = dropped->part->first + i;
        const Vec3 ray =
            bs_sub(microphone, pickups->frame ? bs_dropped_arm(dropped, node)
                                              : bs_frame_inside(pose, pickups->beads->places[i]));
        const Vec3 weight = weight_of(dropped, own, node, ray);
        const double ticks =
            (double)pickups->middle +
            fmax(-limit, fmin(limit, ticks_for(pickups, bs_length(ray) - distance)));
        paths[i].weight = pickups->frame ? weight : bs_frame_turn(pose, weight);
        paths[i].first = (size_t)ticks - 1;
        bs_delay_taps(gain, ticks - (double)(size_t)ticks, paths[i].taps);
    }
}

static void find_filter(const DropPickups *pickups, size_t channel, const NodePath *paths,
                        double *filter)
{
    const DroppedPart *dropped = pickups->flight->dropped;
    double *row = pickups->sources;
    memset(filter, 0, pickups->tap_count * pickups->source_count * sizeof(double));
    for (size_t i = 0; i < dropped->part->count; i++) {
        const Vec3 weight = paths[i].weight;
        if (bs_dot(weight, weight) == 0.0) {
            continue;
        }
        const Vec3 moment = bs_cross(bs_dropped_arm(dropped, dropped->part->first + i), weight);
        const Vec3 *shapes = bs_dropped_shapes(dropped, dropped->part->first + i);
        for (size_t axis = 0; axis < 3; axis++) {
            row[axis] = bs_component(weight, axis);
            row[3 + axis] = bs_component(moment, axis);
        }
        for (size_t m = 0; m < dropped->mode_count; m++) {
            row[RIGID_SOURCES + m] =
                bs_dot(weight, shapes[m]) * bs_trim_gain(dropped->modes[m].trim, channel);
        }
        for (size_t tap = 0; tap < BS_DELAY_TAPS; tap++) {
            pickups->kernels->add_scaled(filter + (paths[i].first + tap) * pickups->source_count,
                                         paths[i].taps[tap], row, pickups->source_count);
        }
    }
}

/* The port's displacement, and what the trims' gains add to that. */
static double read_contact(const FloatingFrame *frame, const Probe *probe)
{
    const DroppedPart *dropped = frame->flight->dropped;
    const Port *port = probe->port;
    double sum = bs_floating_position(frame, port);
    for (size_t i = 0; dropped->part->trims.count > 0 && i < port->count; i++) {
        const Vec3 weight = bs_frame_unturn(&frame->flight->pose, port->weights[i]);
        const Vec3 *shapes = bs_dropped_shapes(dropped, port->nodes[i]);
        for (size_t m = 0; m < dropped->mode_count; m++) {
            sum += (bs_trim_gain(dropped->modes[m].trim, probe->channel) - 1.0) *
                   frame->amplitudes[m] * bs_dot(weight, shapes[m]);
        }
    }
    return sum;
}

static void renew_paths(DropPickups *pickups)
{
    const Flight *flight = pickups->flight;
    double nearest = HUGE_VAL;
    for (DropProbe *own = pickups->probes; own < pickups->probes + pickups->count; own++) {
        for (size_t pass = pickups->period > 0; own->paths[0] && pass < 2; pass++) {
            NodePath *paths = own->paths[0];
            double *filter = own->filters[0];
            own->paths[0] = own->paths[1];
            own->filters[0] = own->filters[1];
            own->paths[1] = paths;
            own->filters[1] = filter;
            find_paths(pickups, own, paths);
            if (pickups->frame) {
                find_filter(pickups, own->probe->channel, paths, filter);
            }
            nearest = fmin(nearest, distance_to(pickups, own));
        }
    }
    const double rate = bs_length(flight->spin) + bs_length(flight->velocity) / (nearest + 1e-3);
    const double turn = fmin(most_turn, most_travel / (flight->dropped->radius + most_travel));
    pickups->period =
        (size_t)fmax(SHORTEST_PERIOD, fmin(LONGEST_PERIOD, turn * pickups->tick_rate / rate));
    pickups->age = 0;
}

/* Gravity moves the air round a part hardly at all, and leaving it out keeps the start silent. */
static Vec3 felt(const DropProbe *own, Vec3 acceleration)
{
    acceleration.z += own->probe->microphone.side == 0.0 ? BS_GRAVITY : 0.0;
    return acceleration;
}

/* By second differences, a tick late. Returns the centre's acceleration. */
static Vec3 read_sources(DropPickups *pickups)
{
    FloatingFrame *frame = pickups->frame;
    const double gain = pickups->tick_rate * pickups->tick_rate;
    for (size_t s = 0; s < RIGID_SOURCES + pickups->flight->dropped->mode_count; s++) {
        const double position = s < 3               ? bs_component(pickups->flight->pose.origin, s)
                                : s < RIGID_SOURCES ? 0.0
                                                    : frame->amplitudes[s - RIGID_SOURCES];
        const double travel = s >= 3 && s < RIGID_SOURCES ? bs_component(frame->turned, s - 3)
                                                          : position - pickups->positions[s];
        pickups->sources[s] = gain * (travel - pickups->travels[s]);
        pickups->positions[s] = position;
        pickups->travels[s] = travel;
    }
    frame->turned = (Vec3){0};
    return (Vec3){pickups->sources[0], pickups->sources[1], pickups->sources[2]};
}

static void filter_frame(const DropPickups *pickups, const DropProbe *own, Vec3 acceleration,
                         const double shares[2])
{
    const Vec3 inside = bs_frame_unturn(&pickups->flight->pose, felt(own, acceleration));
    for (size_t axis = 0; axis < 3; axis++) {
        pickups->sources[axis] = bs_component(inside, axis);
    }
    const size_t count = pickups->source_count;
    for (size_t tap = 0; tap < pickups->tap_count; tap++) {
        pickups->taps[tap] = shares[0] * pickups->kernels->dot(own->filters[0] + tap * count,
                                                               pickups->sources, count) +
                             shares[1] * pickups->kernels->dot(own->filters[1] + tap * count,
                                                               pickups->sources, count);
    }
}

static void filter_beads(const DropPickups *pickups, const DropProbe *own, const double shares[2])
{
    memset(pickups->taps, 0, pickups->tap_count * sizeof(double));
    for (size_t i = 0; i < pickups->flight->dropped->part->count; i++) {
        const Vec3 acceleration = felt(own, pickups->beads->accelerations[i]);
        for (size_t k = 0; k < 2; k++) {
            const NodePath *path = &own->paths[k][i];
            const double pressure = shares[k] * bs_dot(path->weight, acceleration);
            for (size_t tap = 0; tap < BS_DELAY_TAPS; tap++) {
                pickups->taps[path->first + tap] += pressure * path->taps[tap];
            }
        }
    }
}

/* Delays the taps by the centre's distance. A second difference is dull by a twelfth of the second
 * difference of itself, which is made up here. */
static void send(const DropPickups *pickups, DropProbe *own)
{
    enum { WIDTH = BS_DELAY_TAPS + 2 };
    const double ticks = ticks_for(pickups, fmin(distance_to(pickups, own), own->range));
    double lagrange[BS_DELAY_TAPS + 4] = {0};
    bs_delay_taps(1.0, ticks - floor(ticks), lagrange + 2);
    const size_t count = pickups->tap_count + WIDTH - 1;
    memset(pickups->spread, 0, count * sizeof(double));
    for (size_t k = 0; k < WIDTH; k++) {
        const double weight = (14.0 * lagrange[k + 1] - lagrange[k] - lagrange[k + 2]) / 12.0;
        for (size_t tap = 0; tap < pickups->tap_count; tap++) {
            pickups->spread[tap + k] += weight * pickups->taps[tap];
        }
    }
    /* The filter starts two ticks early, and the accelerations are one late. Taps from before the
     * present are empty, since no path has a negative length. */
    const ptrdiff_t first = (ptrdiff_t)ticks - (ptrdiff_t)pickups->middle - 3;
    const ptrdiff_t skipped = first < -BS_DELAY_LINE_PAST ? -BS_DELAY_LINE_PAST - first : 0;
    bs_delay_line_add(&own->line, first + skipped, pickups->spread + skipped,
                      count - (size_t)skipped);
}

void bs_drop_pickups_listen(DropPickups *pickups)
{
    if (pickups->age == pickups->period) {
        renew_paths(pickups);
    }
    const double share = (double)++pickups->age / (double)pickups->period;
    const double shares[2] = {1.0 - share, share};
    const Vec3 acceleration = pickups->frame ? read_sources(pickups) : (Vec3){0};
    for (DropProbe *own = pickups->probes; own < pickups->probes + pickups->count; own++) {
        if (pickups->frame && own->probe->kind == BS_PROBE_MOTION) {
            bs_delay_line_feed(&own->line, read_contact(pickups->frame, own->probe) - own->datum);
            continue;
        }
        if (pickups->frame) {
            filter_frame(pickups, own, acceleration, shares);
        } else {
            filter_beads(pickups, own, shares);
        }
        send(pickups, own);
    }
}

void bs_drop_pickups_hear(DropPickups *pickups, double *frame)
{
    for (DropProbe *own = pickups->probes; own < pickups->probes + pickups->count; own++) {
        const double corner = own->probe->microphone.rim.corner;
        if (corner > 0.0) {
            own->rim.low =
                BS_SOUND_SPEED / fmax(BS_SOUND_SPEED, corner * distance_to(pickups, own));
        }
        const double signal = bs_shelf_next(&own->rim, bs_delay_line_next(&own->line));
        frame[own->index] = own->monopoles ? frame[own->index] + signal : signal;
    }
}

void bs_drop_pickups_rebase(DropPickups *pickups, double sign)
{
    for (size_t m = 0; pickups->frame && m < pickups->flight->dropped->mode_count; m++) {
        pickups->positions[RIGID_SOURCES + m] += sign * pickups->frame->amplitudes[m];
    }
    for (DropProbe *own = pickups->probes; own < pickups->probes + pickups->count; own++) {
        if (pickups->frame && own->probe->kind == BS_PROBE_MOTION && own->probe->derivative > 0) {
            own->datum += sign * read_contact(pickups->frame, own->probe);
        }
    }
}
