#include "solver/pickups/sampled.h"

static size_t widest_delays(const Schedule *schedule)
{
    ptrdiff_t widest = 0;
    for (size_t p = 0; p < schedule->probe_count; p++) {
        const Microphone *microphone = &schedule->probes[p].microphone;
        widest = microphone->end - microphone->first > widest ? microphone->end - microphone->first
                                                              : widest;
    }
    return (size_t)widest;
}

/* Returns each face's place in a surface. On failure the arena is marked. */
static const size_t *place_faces(SampledPickups *pickups, Arena *arena)
{
    const BeadSystem *system = pickups->body->system;
    const size_t nodes = system->node_count;
    const size_t *slots =
        pickups->engine->beads->surface_slots(pickups->engine, &pickups->slot_count);
    size_t *places =
        bs_arena_copy(arena, slots, nodes, (BS_FACES_PER_NODE - 1) * nodes, sizeof(size_t));
    pickups->sides = BS_NEW(arena, Port, (BS_FACES_PER_NODE - 1) * nodes);
    for (size_t p = 0; p < pickups->schedule->probe_count; p++) {
        const Microphone *microphone = &pickups->schedule->probes[p].microphone;
        for (size_t k = 0; k < microphone->count && !arena->failed; k++) {
            const size_t face = microphone->paths[k].face;
            if (face >= nodes && places[face] == 0) {
                places[face] = pickups->slot_count + pickups->side_count;
                const size_t node = face % nodes;
                const Vec3 normal = bs_unit(bs_face_area(system, face));
                pickups->sides[pickups->side_count++] =
                    (Port){.count = 1,
                           .nodes = bs_arena_copy(arena, &node, 1, 0, sizeof(node)),
                           .weights = bs_arena_copy(arena, &normal, 1, 0, sizeof(normal))};
            }
        }
    }
    return places;
}

/* `heights` may be the datum itself. */
static void read_surface(const SampledPickups *pickups, double *heights)
{
    const Engine *engine = pickups->engine;
    engine->beads->surface(engine, pickups->sum.datum, heights);
    for (size_t s = 0, place = pickups->slot_count; s < pickups->side_count; s++, place++) {
        heights[place] =
            engine->methods->position(engine, &pickups->sides[s]) - pickups->sum.datum[place];
    }
}

SampledPickups bs_sampled_pickups_create(const Body *body, const Schedule *schedule,
                                         const Engine *engine, const Kernels *kernels,
                                         size_t readings_per_tick, Arena *arena)
{
    SampledPickups pickups = {.body = body,
                              .schedule = schedule,
                              .engine = engine,
                              .lines = BS_NEW(arena, DelayLine, schedule->probe_count),
                              .rims = BS_NEW(arena, ShelfFilter, schedule->probe_count),
                              .datums = BS_NEW(arena, double, schedule->probe_count)};
    const size_t *places = place_faces(&pickups, arena);
    pickups.sum = bs_rayleigh_sum_create(kernels, places, pickups.slot_count + pickups.side_count,
                                         widest_delays(schedule), arena);
    Vec3 *forces = BS_NEW(arena, Vec3, body->system->node_count);
    if (arena->failed) {
        return pickups;
    }
    bs_body_energy(body, body->settled, forces);
    read_surface(&pickups, pickups.sum.datum);
    for (size_t p = 0; p < schedule->probe_count; p++) {
        const Probe *probe = &schedule->probes[p];
        pickups.lines[p] =
            bs_delay_line_create(schedule->tick_rate, readings_per_tick,
                                 (size_t)probe->microphone.end, probe->derivative, arena);
        pickups.rims[p] = bs_shelf_filter(probe->microphone.rim, schedule->tick_rate);
        pickups.has_microphones = pickups.has_microphones || probe->kind == BS_PROBE_MICROPHONE;
        if (probe->kind == BS_PROBE_MOTION || probe->kind == BS_PROBE_REACTION) {
            pickups.datums[p] =
                bs_port_read(probe->port, probe->kind == BS_PROBE_MOTION ? body->settled : forces);
        }
    }
    return pickups;
}

void bs_sampled_pickups_listen(SampledPickups *pickups, bool first_of_tick)
{
    const Engine *engine = pickups->engine;
    bool batch = false;
    if (first_of_tick && pickups->has_microphones) {
        read_surface(pickups, bs_rayleigh_sum_surface(&pickups->sum));
        batch = bs_rayleigh_sum_take(&pickups->sum);
    }
    for (size_t p = 0; p < pickups->schedule->probe_count; p++) {
        const Probe *probe = &pickups->schedule->probes[p];
        if (probe->kind == BS_PROBE_MOTION || probe->kind == BS_PROBE_REACTION) {
            const Port *port = probe->port;
            const double value = probe->kind == BS_PROBE_MOTION
                                     ? engine->methods->position(engine, port)
                                     : engine->beads->reaction(engine, port);
            bs_delay_line_feed(&pickups->lines[p], value - pickups->datums[p]);
        } else if (probe->kind == BS_PROBE_MICROPHONE && batch) {
            bs_rayleigh_sum_hear(&pickups->sum, &probe->microphone, &pickups->lines[p]);
        }
    }
}

void bs_sampled_pickups_hear(SampledPickups *pickups, double *frame)
{
    for (size_t p = 0; p < pickups->schedule->probe_count; p++) {
        frame[p] = bs_shelf_next(&pickups->rims[p], bs_delay_line_next(&pickups->lines[p]));
    }
}

void bs_sampled_pickups_ignore(SampledPickups *pickups, const Vec3 *jump)
{
    const BeadSystem *system = pickups->body->system;
    for (size_t p = 0; p < pickups->schedule->probe_count; p++) {
        const Probe *probe = &pickups->schedule->probes[p];
        if (probe->kind == BS_PROBE_MOTION && probe->derivative > 0) {
            pickups->datums[p] += bs_port_read(probe->port, jump);
        }
    }
    for (size_t i = 0; i < system->node_count; i++) {
        pickups->sum.datum[pickups->sum.places[i]] +=
            bs_dot(jump[i], bs_node_up(&system->nodes[i]));
    }
    for (size_t s = 0; s < pickups->side_count; s++) {
        pickups->sum.datum[pickups->slot_count + s] += bs_port_read(&pickups->sides[s], jump);
    }
}
