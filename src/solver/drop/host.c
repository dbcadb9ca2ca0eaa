#include "solver/drop/host.h"

#include "solver/spectral/spectral.h"

/* Marks the nodes that need ports, and returns their number. */
static size_t mark_nodes(const DropPlan *plan, const BeadSystem *system, bool *marked)
{
    for (const DroppedPart *own = plan->parts; own < plan->parts + plan->part_count; own++) {
        for (size_t i = 0; i < own->part->count; i++) {
            marked[own->part->first + i] = !own->floats;
        }
    }
    for (const CollisionPair *pair = plan->pairs; pair < plan->pairs + plan->pair_count; pair++) {
        for (size_t k = 0; !pair->dropped && k < 3 * pair->tree.count; k++) {
            const size_t node = pair->tree.panels[k / 3].corners[k % 3];
            marked[node] = bs_node_moves(&system->nodes[node]);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < system->node_count; i++) {
        count += marked[i];
    }
    return count;
}

static void add_ports(Host *host, Points *points, Arena *arena)
{
    const BeadSystem *system = points->system;
    Schedule *own = &host->schedule;
    bool *marked = BS_NEW(arena, bool, system->node_count);
    size_t *nodes = BS_NEW(arena, size_t, system->node_count);
    Vec3 *axes = BS_NEW(arena, Vec3, 3);
    const size_t count = marked ? mark_nodes(host->method.drops, system, marked) : 0;
    own->ports = bs_arena_copy(arena, own->ports, own->port_count, 3 * count, sizeof(Port));
    for (size_t i = 0; i < system->node_count && !arena->failed; i++) {
        nodes[i] = i;
        points->points[i].ports = marked[i] ? own->ports + own->port_count : NULL;
        for (size_t axis = 0; marked[i] && axis < 3; axis++) {
            axes[axis] = bs_axis(axis);
            own->ports[own->port_count++] = (Port){
                .count = 1, .nodes = &nodes[i], .weights = &axes[axis], .direction = axes[axis]};
        }
    }
}

/* Its microphones are deaf to the dropped parts. */
static void carry_schedule(Host *host, const BeadSystem *system, Arena *arena)
{
    Schedule *own = &host->schedule;
    own->actions = bs_arena_copy(arena, own->actions, own->action_count, 0, sizeof(Action));
    own->probes = bs_arena_copy(arena, own->probes, own->probe_count, 0, sizeof(Probe));
    for (size_t a = 0; a < own->action_count && !arena->failed; a++) {
        own->actions[a].ports = bs_host_port(host, own->actions[a].ports);
    }
    for (size_t p = 0; p < own->probe_count && !arena->failed; p++) {
        Probe *probe = &own->probes[p];
        probe->port = bs_host_port(host, probe->port);
        if (system->parts[probe->part].drop) {
            probe->microphone = (Microphone){0};
        }
    }
}

static bool launch(const Host *host, const BeadSystem *system, Error *error)
{
    const DropPlan *plan = host->method.drops;
    Arena scratch = {0};
    Vec3 *velocity = BS_NEW(&scratch, Vec3, system->node_count);
    bool moves = false;
    for (size_t d = 0; velocity && d < plan->part_count; d++) {
        const DroppedPart *own = &plan->parts[d];
        const Part *part = own->part;
        for (size_t i = part->first; !own->floats && i < part->first + part->count; i++) {
            velocity[i] =
                bs_add(part->drop->velocity, bs_cross(part->drop->spin, bs_dropped_arm(own, i)));
            moves = true;
        }
    }
    if (moves) {
        host->engine->methods->jump(host->engine, NULL, velocity);
    }
    const bool ok = bs_arena_ok(&scratch, error);
    bs_arena_free(&scratch);
    return ok;
}

bool bs_host_create(Host *host, const EngineContext *context, const EngineType *type,
                    Points *points, Arena *arena, Error *error)
{
    const DropPlan *plan = context->method->drops;
    *host = (Host){
        .whole = context->schedule,
        .schedule = *context->schedule,
        .method = *context->method,
        .context = {.body = context->body, .schedule = &host->schedule, .method = &host->method}};
    host->method.floating = plan->floating;
    bs_drop_plan_bound(plan, host->whole, &host->method.bounds);
    add_ports(host, points, arena);
    carry_schedule(host, points->system, arena);
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    points->engine = host->engine =
        (plan->floating ? &bs_spectral_engine : type)->create(&host->context, false, error);
    return host->engine && launch(host, points->system, error);
}

void bs_host_free(Host *host)
{
    bs_engine_destroy(host->engine);
    bs_basis_free(&host->context.basis);
}
