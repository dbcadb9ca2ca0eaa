#include "solver/drop/pair.h"

#include "model/mesh/mesh.h"

/* On a flat target, a flat face has tips only this share of the part's radius apart. */
static const double face_spacing = 0.4;
/* Radians a step that the surface may turn as it rings on a contact. It holds little of the energy,
 * so this is a margin on stability. */
static const double surface_phase = 0.6;
/* A body that tumbles is taken to land on this many tips at once. */
static const double usual_together = 2.0;

/* The rebound of a unit mass at unit speed, by the midpoint rule. Its contact holds the energy
 * depth^(exponent + 1) / 2, so it sinks to a depth of 1 at most. */
static double rebound_of(double exponent, double damping)
{
    const double dt = 1e-3;
    double depth = 0.5 * dt;
    double speed = 1.0;
    for (size_t step = 0; depth > 0.0 && step < 20000; step++) {
        const double elastic = 0.5 * (exponent + 1.0) * pow(depth, exponent);
        const double loss = damping / pow(depth, 0.5 * (exponent + 1.0));
        const double force = elastic * (1.0 + loss * speed) / (1.0 + 0.5 * dt * elastic * loss);
        speed -= dt * fmax(force, 0.0);
        depth += dt * speed;
    }
    return -speed;
}

static double damping_for(double exponent, double restitution)
{
    double low = 0.0;
    double high = 8.0;
    for (size_t pass = 0; pass < 16 && restitution < 1.0; pass++) {
        const double middle = 0.5 * (low + high);
        *(rebound_of(exponent, middle) > restitution ? &low : &high) = middle;
    }
    return low;
}

/* The panels round a node. */
typedef struct {
    Vec3 area;
    double size, angle;
} Fan;

static Fan *gather_fans(const BeadSystem *system, const Part *part, Arena *arena)
{
    Fan *fans = BS_NEW(arena, Fan, part->count);
    for (const Panel *panel = system->panels; fans && panel < system->panels + system->panel_count;
         panel++) {
        for (size_t c = 0; c < 3 && bs_part_has(part, panel->corners[0]); c++) {
            const size_t *nodes = panel->corners;
            const Vec3 area = bs_area_between(system, nodes);
            Fan *fan = &fans[nodes[c] - part->first];
            fan->area = bs_add(fan->area, area);
            fan->size += bs_length(area);
            fan->angle +=
                atan2(2.0 * bs_length(area), bs_dot(bs_span(system, nodes[c], nodes[(c + 1) % 3]),
                                                    bs_span(system, nodes[c], nodes[(c + 2) % 3])));
        }
    }
    return fans;
}

static bool is_level(Vec3 area, double size)
{
    return bs_length(area) > (1.0 - 1e-9) * size;
}

/* Whether the target is a plane that is wider than the mover. */
static bool is_target_flat(const CollisionPair *pair)
{
    const PanelTree *tree = &pair->tree;
    Vec3 area = {0};
    double size = 0.0;
    for (size_t p = 0; p < tree->count; p++) {
        const Vec3 own = bs_area_between(tree->system, tree->panels[p].corners);
        area = bs_add(area, own);
        size += bs_length(own);
    }
    return !pair->target || (is_level(area, size) && size > pow(2.0 * pair->mover->radius, 2));
}

static bool is_crowded(const CollisionPair *pair, const size_t *others, size_t count, size_t node)
{
    bool found = false;
    for (size_t k = 0; k < count && !found; k++) {
        found = bs_length(bs_span(pair->mover->system, others[k], node)) <
                face_spacing * pair->mover->radius;
    }
    return found;
}

/* The inside of a flat face meets a plane only if its rim does, or if it bends. */
static void list_tips(CollisionPair *pair, Arena *arena)
{
    const Part *part = pair->mover->part;
    Arena scratch = {0};
    const Fan *fans = gather_fans(pair->mover->system, part, &scratch);
    size_t *inner = BS_NEW(&scratch, size_t, part->count);
    size_t inner_count = 0;
    pair->tips = BS_NEW(arena, size_t, part->count);
    arena->failed = arena->failed || scratch.failed;
    const bool thins = !arena->failed && is_target_flat(pair);
    for (size_t i = 0; i < part->count && !arena->failed; i++) {
        if (thins && fans[i].angle > 2.0 * M_PI - 1e-6 && is_level(fans[i].area, fans[i].size)) {
            if (is_crowded(pair, inner, inner_count, part->first + i)) {
                continue;
            }
            inner[inner_count++] = part->first + i;
        }
        if (fans[i].size > 0.0 || !part->solid) {
            pair->tips[pair->tip_count++] = part->first + i;
        }
    }
    bs_arena_free(&scratch);
}

/* Over its nodes, and along its principal axes. */
static double worst_mobility(const DroppedPart *dropped)
{
    double worst = 1.0 / dropped->mass;
    for (size_t i = dropped->part->first; i < dropped->part->first + dropped->part->count; i++) {
        for (size_t m = 3; m < dropped->rigid.count; m++) {
            worst = fmax(worst, bs_dropped_mobility(dropped, bs_dropped_arm(dropped, i),
                                                    bs_unit(dropped->rigid.turns[m])));
        }
    }
    return worst;
}

static size_t count_together(const CollisionPair *pair)
{
    const DroppedPart *mover = pair->mover;
    const Node *nodes = mover->system->nodes;
    double lowest = HUGE_VAL;
    for (size_t t = 0; t < pair->tip_count; t++) {
        lowest = fmin(lowest, nodes[pair->tips[t]].position.z);
    }
    const double depth = bs_impact_depth(pair->law, mover->mass, bs_pair_speed(pair));
    size_t count = 0;
    for (size_t t = 0; t < pair->tip_count; t++) {
        count += nodes[pair->tips[t]].position.z <= lowest + depth;
    }
    return count;
}

CollisionPair bs_pair_create(const DroppedPart *mover, const Landing *landing,
                             const DroppedPart *dropped, const PointResponse responses[2],
                             Arena *arena)
{
    const BeadSystem *system = mover->system;
    CollisionPair pair = {
        .mover = mover,
        .target = landing->target == BS_NONE ? NULL : &system->parts[landing->target],
        .dropped = dropped,
        .law = landing->law,
        .damping = damping_for(landing->law.exponent, landing->restitution),
        .mobility = worst_mobility(mover) + (dropped ? worst_mobility(dropped) : 0.0)};
    for (size_t side = 0; side < 2; side++) {
        pair.law.series += responses[side].residual;
        pair.local_mobility += responses[side].mobility;
        pair.bead_mobility += responses[side].beads ? responses[side].mobility : 0.0;
    }
    if (pair.target) {
        pair.tree = bs_panel_tree_create(system, pair.target, arena);
    }
    list_tips(&pair, arena);
    pair.together = count_together(&pair);
    return pair;
}

double bs_pair_stiffness(const CollisionPair *pair, double energy)
{
    const ContactLaw *law = &pair->law;
    const double power = law->exponent + 1.0;
    const double own = law->exponent * law->stiffness *
                       pow(power * energy / law->stiffness, (law->exponent - 1.0) / power);
    return own / (1.0 + law->series * own);
}

void bs_pair_bound(const CollisionPair *pair, double speed, StepBounds *bounds)
{
    const double mass = pair->mover->mass;
    const double energy = 0.5 * mass * speed * speed;
    const double together = (double)pair->together;
    const double flat = together * bs_pair_stiffness(pair, energy / together);
    const double tumbling =
        usual_together *
        bs_pair_stiffness(pair, 0.5 * speed * speed / pair->mobility / usual_together);
    const double whole = fmax(flat / mass, tumbling * pair->mobility);
    /* Tips that land together share a mode, but seldom more than a few share a bead. */
    const double beads = 2.0 * bs_pair_stiffness(pair, energy) * pair->bead_mobility;
    const double surface = beads + flat * (pair->local_mobility - pair->bead_mobility);
    bounds->single_rate = bounds->single_rate || pair->bead_mobility > 0.0;
    bounds->stiffness = fmax(bounds->stiffness, beads);
    bounds->rate =
        fmax(bounds->rate, fmax(sqrt(whole) / BS_LANDING_PHASE, sqrt(surface) / surface_phase));
}
